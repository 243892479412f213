#include <weft/weft.hpp>

#include "game.hpp"

namespace game {

void move(Position& p, const Velocity& v, weft::Res<const weft::Time> time) {
    p.x += v.x * time->delta;
    p.y += v.y * time->delta;
}

void bury(weft::Entity e, const Health& health, weft::Commands& commands) {
    if (health.points <= 0) commands.despawn(e);
}

template <int... Systems, int... Types>
void play(std::integer_sequence<int, Systems...>, std::integer_sequence<int, Types...>) {
    weft::World world;
    world.spawn(Position{0, 0}, Velocity{2, 0}, Health{100}, Value<Types>{}...);

    weft::Schedule schedule;
    schedule.add<move>(weft::stage::update);
    schedule.add<bury>(weft::stage::update);
    (schedule.add<blend<Systems>>(weft::stage::update), ...);
    for (int frame = 0; frame < 60; ++frame) schedule.run(world, 1.0 / 60);
}

}  // namespace game

int main() {
    game::play(game::MoreSystems{}, game::MoreTypes{});
}
