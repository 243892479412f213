#include <flecs.h>

#include "game.hpp"

namespace game {

template <int System>
void add_blend(flecs::world& world) {
    world.system<Written<System>, const Read<System>, const Velocity>().each(
        [](Written<System>& out, const Read<System>& in, const Velocity& v) { blend<System>(out, in, v); });
}

template <int... Systems, int... Types>
void play(std::integer_sequence<int, Systems...>, std::integer_sequence<int, Types...>) {
    flecs::world world;
    [[maybe_unused]] const flecs::entity first =
        world.entity().set(Position{0, 0}).set(Velocity{2, 0}).set(Health{100});
    (first.set(Value<Types>{}), ...);

    world.system<Position, const Velocity>().each(
        [](flecs::iter& it, std::size_t, Position& p, const Velocity& v) {
            p.x += v.x * it.delta_time();
            p.y += v.y * it.delta_time();
        });
    world.system<const Health>().each([](flecs::entity e, const Health& health) {
        if (health.points <= 0) e.destruct();
    });
    (add_blend<Systems>(world), ...);
    for (int frame = 0; frame < 60; ++frame) world.progress(1.0F / 60);
}

}  // namespace game

int main() {
    game::play(game::MoreSystems{}, game::MoreTypes{});
}
