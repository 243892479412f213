#include "game.hpp"

// As an older header had them. The host's differ.
namespace game {
struct Resized {
    int old[3];
};
struct Retraited {};
}  // namespace game

template <>
inline constexpr weft::Traits weft::traits<game::Retraited>{.sparse = true};

namespace game {
namespace {

void poison(weft::Entity entity, Health& health, const Poisoned&, weft::Res<const Rules> rules,
            weft::Res<const weft::Time> time, weft::EventWriter<Hurt> hurts) {
    health.points -= rules->damage * static_cast<int>(time->tick);
    hurts.send({entity});
}

void install(weft::World& world, weft::Schedule& schedule) {
    schedule.add<poison>(weft::stage::update);
    world
        .on_remove<Poisoned>([](weft::Entity entity, Poisoned&, weft::Commands& commands) {
            commands.set(entity, Health{1000});
        })
        .detach();
    world.connect<Rules>([](const Rules& rules, weft::World& own) { own.set_resource(rules); }).detach();
}

weft::Entity spawn_hunter(weft::World& world, weft::Entity prey) {
    const weft::Entity hunter = world.spawn(Health{50}, Poisoned{std::string(40, 'p')}, weft::Name{"hunter"});
    world.link<Hunts>(hunter, prey);
    world.link<weft::ChildOf>(world.spawn(Health{}, weft::Disabled{}), hunter);
    return hunter;
}

}  // namespace
}  // namespace game

extern "C" [[gnu::visibility("default")]] const game::Plugin plugin{
    game::install,
    game::spawn_hunter,
    [] { return weft::type_id<game::Health>(); },
    game::spawn_twins,
    [](weft::World& world) { world.spawn(game::Resized{}); },
    [](weft::World& world) { world.spawn(game::Retraited{}); },
    [] { return weft::type_id<game::Bag<int, 4>>(); },
    [] { return weft::type_id<game::Bag<int, 5>>(); },
    [](weft::World& world, std::size_t count) { world.reserve<game::Tile>(count); }};
