#include <vector>

#include "game.hpp"

namespace game {

template <class T>
std::vector<T> column(1);

template <int System>
void run_blend() {
    for (std::size_t i = 0; i < column<Velocity>.size(); ++i) {
        blend<System>(column<Written<System>>[i], column<Read<System>>[i], column<Velocity>[i]);
    }
}

template <int... Systems>
void play(std::integer_sequence<int, Systems...>) {
    column<Velocity>[0] = {2, 0};
    column<Health>[0] = {100};
    for (int frame = 0; frame < 60; ++frame) {
        for (std::size_t i = 0; i < column<Position>.size(); ++i) {
            column<Position>[i].x += column<Velocity>[i].x / 60;
            column<Position>[i].y += column<Velocity>[i].y / 60;
        }
        std::erase_if(column<Health>, [](const Health& health) { return health.points <= 0; });
        (run_blend<Systems>(), ...);
    }
}

}  // namespace game

int main() {
    game::play(game::MoreSystems{});
}
