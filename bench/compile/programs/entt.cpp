#include <entt/entity/registry.hpp>

#include "game.hpp"

namespace game {

template <int System>
void run_blend(entt::registry& registry) {
    registry.view<Written<System>, const Read<System>, const Velocity>().each(
        [](auto& out, const auto& in, const Velocity& v) { blend<System>(out, in, v); });
}

template <int... Systems, int... Types>
void play(std::integer_sequence<int, Systems...>, std::integer_sequence<int, Types...>) {
    entt::registry registry;
    const entt::entity first = registry.create();
    registry.emplace<Position>(first, 0.0F, 0.0F);
    registry.emplace<Velocity>(first, 2.0F, 0.0F);
    registry.emplace<Health>(first, 100);
    (registry.emplace<Value<Types>>(first), ...);

    for (int frame = 0; frame < 60; ++frame) {
        registry.view<Position, const Velocity>().each([](Position& p, const Velocity& v) {
            p.x += v.x / 60;
            p.y += v.y / 60;
        });
        registry.view<const Health>().each([&](entt::entity e, const Health& health) {
            if (health.points <= 0) registry.destroy(e);
        });
        (run_blend<Systems>(registry), ...);
    }
}

}  // namespace game

int main() {
    game::play(game::MoreSystems{}, game::MoreTypes{});
}
