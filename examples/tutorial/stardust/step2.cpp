#include <iostream>

#include "ship.hpp"

// Chases the lowest star that is still above the ship, and never looks out for meteors.
void autopilot(const Circle& ship, weft::With<Ship>, weft::Query<const Circle, weft::With<Star>> stars,
               weft::Res<Steering> steering) {
    Circle goal{ship.x, -half_height};
    for (auto [star] : stars) {
        if (star.y > goal.y && star.y < ship.y) goal = star;
    }
    steering->x = goal.x > ship.x + 8 ? 1 : goal.x < ship.x - 8 ? -1 : 0;
}

void play_out(weft::World& world, weft::Schedule& schedule) {
    while (!world.resource<Round>().over) schedule.step(world);
    const Round& round = world.resource<Round>();
    std::cout << "score " << round.score << " after " << round.steps << " steps\n";
}

int main() {
    weft::World world;
    weft::Schedule schedule;
    add_sky(world, schedule);
    add_ship(world, schedule);
    schedule.add<autopilot>(weft::stage::fixed_update).before("steer");

    for (int step = 0; step < 60; ++step) schedule.step(world);
    weft::Snapshot early;
    world.snapshot(early);
    play_out(world, schedule);

    world.restore(early);
    play_out(world, schedule);

    world.restore(early);
    world.set_resource(weft::Random{3});
    play_out(world, schedule);
}
