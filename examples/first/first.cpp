// A first program: components, two systems and sixty frames.

#include <iostream>

#include <weft/weft.hpp>

// clang-format off
struct Position { float x, y; };
struct Velocity { float x, y; };
struct Health { int points; };
// clang-format on

void move(Position& p, const Velocity& v, weft::Res<const weft::Time> time) {
    p.x += v.x * time->delta;
    p.y += v.y * time->delta;
}

void bury(weft::Entity e, const Health& health, weft::Commands& commands) {
    if (health.points <= 0) commands.despawn(e);
}

int main() {
    weft::World world;
    const weft::Entity hero = world.spawn(Position{0, 0}, Velocity{2, 0}, Health{100});
    world.spawn(Position{5, 5}, Health{0});

    weft::Schedule schedule;
    schedule.add<move>(weft::stage::update);
    schedule.add<bury>(weft::stage::update);
    for (int frame = 0; frame < 60; ++frame) schedule.run(world, 1.0 / 60);

    std::cout << world.size() << " alive, at x = " << world.get<Position>(hero).x << '\n';
}
