// The C++ system that bench.py compares a kernel with. It prints the seconds per frame, and the checksum that
// the world had after its first three frames.

#include <chrono>
#include <cstddef>
#include <iomanip>
#include <iostream>
#include <string>
#include <tuple>

#include <weft/weft.hpp>

namespace yardstick {

struct Position {
    double x, y;
};

struct Velocity {
    double x, y;
};

void move(Position& position, const Velocity& velocity, weft::Res<const weft::Time> time) {
    position.x += velocity.x * time->delta;
    position.y += velocity.y * time->delta;
}

}  // namespace yardstick

int main(int count, char** arguments) {
    using namespace yardstick;
    if (count != 3) {
        std::cerr << "Usage: weft-python-yardstick ENTITIES FRAMES\n";
        return 2;
    }
    weft::World world;
    world.spawn_many(std::stoul(arguments[1]), [](std::size_t index) {
        return std::tuple{Position{0, 0}, Velocity{static_cast<double>(index % 7), 1}};
    });
    weft::Schedule schedule;
    schedule.add<move>(weft::stage::update);
    const auto run = [&](int frames) {
        for (int frame = 0; frame < frames; ++frame) schedule.run(world, 1.0 / 64);
    };

    run(3);
    double checksum = 0;
    world.each([&](const Position& position) { checksum += position.x + position.y; });

    const int frames = std::stoi(arguments[2]);
    run(frames);
    const auto start = std::chrono::steady_clock::now();
    run(frames);
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    std::cout << std::setprecision(17) << seconds.count() / frames << ' ' << checksum << '\n';
}
