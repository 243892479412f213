#include <iostream>
#include <string>
#include <vector>

#include "sky.hpp"

int main() {
    weft::World world;
    weft::Schedule schedule;
    add_sky(world, schedule);
    for (int frame = 0; frame < 300; ++frame) schedule.run(world, 1.0 / 30);

    std::vector<std::string> rows(8, std::string(48, '.'));
    world.each([&](const Circle& circle, const Star* star) {
        const float row = (circle.y + half_height) / 80;
        const float column = (circle.x + half_width) / 20;
        if (row < 0 || row >= 8 || column < 0 || column >= 48) return;
        rows[static_cast<std::size_t>(row)][static_cast<std::size_t>(column)] = star != nullptr ? '*' : 'O';
    });
    for (const std::string& row : rows) std::cout << row << '\n';
}
