// Fixed steps: a simulation at 4 steps a second, drawn smoothly by frames of any length.

#include <iostream>

#include <weft/weft.hpp>

using weft::Res, weft::Time;

struct Ball {
    float before = 0;
    float now = 0;
};
struct Bounce {};

constexpr auto late_physics = weft::Stage::after(weft::stage::fixed_update, "late_physics");

void roll(Ball& ball, Res<const Time> time) {
    ball.before = ball.now;
    ball.now += 8 * time->delta;
    std::cout << " step " << time->tick << ',';
}

void bounce(const Ball&, weft::EventWriter<Bounce> bounces) {
    bounces.send({});
}

void draw(const Ball& ball, Res<const Time> time) {
    std::cout << " ball at " << ball.before + (ball.now - ball.before) * time->fraction;
}

void play_sounds(weft::EventReader<Bounce> bounces) {
    std::cout << ", bounces heard: " << bounces.size() << '\n';
    bounces.clear();
}

int main() {
    weft::World world;
    world.spawn(Ball{});

    weft::Schedule schedule;
    schedule.set_fixed_step(0.25);
    schedule.add<roll>(weft::stage::fixed_update);
    schedule.add<bounce>(late_physics);
    schedule.add<draw>(weft::stage::render);
    schedule.add<play_sounds>(weft::stage::render);

    for (const double seconds : {0.25, 0.125, 0.125, 0.5}) {
        std::cout << seconds << " s:";
        schedule.run(world, seconds);
    }

    // Netcode drives the parts itself. Here it goes back one step, replays it and goes on.
    weft::Snapshot confirmed;
    world.snapshot(confirmed);
    std::cout << "predict:";
    schedule.step(world);
    schedule.present(world, 0.25);

    std::cout << "roll back:";
    world.restore(confirmed);
    schedule.step(world, weft::Replay::yes);
    schedule.step(world);
    schedule.present(world, 0.25);
}
