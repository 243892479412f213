// Co-op: a hero for each seat of a network session, and a horde that hunts the nearest of them. Only a game
// that is hosted or joined has this feature.
#pragma once

#include <weft/net.hpp>

#include "players.hpp"
#include "waves.hpp"

namespace arena {

inline constexpr std::size_t most_heroes = 4;

using Pads = net::Inputs<Pad>;

/// A resource: the heroes as the horde sees them.
struct Party {
    InlineVector<Quarry, most_heroes> heroes{};

    /// The living come before the dead.
    [[nodiscard]] Quarry nearest(Vec2 from) const {
        Quarry best{from, false};
        float best_gap = unlimited;
        for (const Quarry& hero : heroes) {
            const float gap = dot(hero.position - from, hero.position - from);
            if (hero.alive != best.alive ? hero.alive : gap < best_gap) best = hero, best_gap = gap;
        }
        return best;
    }
};
WEFT_FIELDS(Party, heroes);

/// The hero of a seat, even while its player is away, or null.
inline Entity hero_of(const World& world, std::size_t seat) {
    for (const auto [hero, player] : world.query<Entity, const Player, IncludeDisabled>()) {
        if (player.seat == seat) return hero;
    }
    return {};
}

/// A hero whose player has gone is put aside, until that player returns or another takes the seat.
inline void seat_heroes(World& world) {
    const Pads& pads = world.resource<const Pads>();
    for (std::size_t seat = 0; seat < std::min(pads.seats.size(), most_heroes); ++seat) {
        const net::Seat& place = pads.seats[seat];
        if (!place.joined && !place.left) continue;
        const Entity hero = hero_of(world, seat);
        const Transform beside{world.resource<const Quarry>().position +
                               Vec2{48 * static_cast<float>(seat), 0}};
        if (place.left) {
            if (hero) world.set(hero, Disabled{});
        } else if (place.returned && hero) {
            world.remove<Disabled>(hero);
            world.set(hero, beside);
        } else {
            world.despawn(hero);
            spawn_prefab(world, "hero", beside, Player{static_cast<std::uint8_t>(seat)});
        }
    }
}

inline void take_pad(Player& player, Res<const Pads> pads) {
    player.pad = pads->of(player.seat);
}

/// The waves gather round the `Quarry`, which is each hero in turn.
inline void spot_heroes(Query<const Transform, Optional<const Dead>, With<Hero>> heroes, Res<Party> party,
                        Res<Quarry> quarry, Res<const Time> time) {
    party->heroes.clear();
    for (const auto [at, dead] : heroes) {
        if (!party->heroes.try_push_back({at.position, dead == nullptr})) break;
    }
    if (!party->heroes.empty()) *quarry = party->heroes[time->tick % party->heroes.size()];
}

inline void hunt_nearest(const Brain& brain, const Transform& at, Intent& intent, Res<const Party> party) {
    chase(brain, at.position, party->nearest(at.position), intent);
}

inline void dismiss_far_from_all(Query<Entity, const Transform, With<InHorde>> horde, Res<const Party> party,
                                 Res<const Siege> siege, Res<const Waves> waves, Commands& commands) {
    const float limit = straggling_distance(*siege, *waves);
    for (const auto [entity, at] : horde) {
        const auto is_close = [&, here = at.position](const Quarry& hero) {
            return dot(here - hero.position, here - hero.position) <= limit * limit;
        };
        if (std::ranges::none_of(party->heroes, is_close)) commands.despawn(entity);
    }
}

/// Turns a game that has just been started into one whose heroes come with their seats.
inline void add_coop(Scene& scene, Schema& schema) {
    schema.component<Player>("player");
    schema.resource<Party>("party");
    scene.world.set_resource(Party{});
    scene.world.despawn(scene.world.find("hero"));
    for (const char* alone : {"spot_hero", "hunt", "dismiss_stragglers"}) scene.schedule.disable(alone);
    scene.schedule.add<seat_heroes>(Stage::before(think, "seating"));
    scene.schedule.add<take_pad>(think).before("steer_hero").before("handle_things");
    scene.schedule.add<spot_heroes>(think);
    scene.schedule.add<hunt_nearest>(think).after("spot_heroes").parallel();
    scene.schedule.add<dismiss_far_from_all>(aftermath);
}

/// A key that was just pressed is not pressed again.
inline Pad predict_pad(Pad last) {
    last.pressed = 0;
    return last;
}

}  // namespace arena
