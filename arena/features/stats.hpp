// Base stats and modifiers give final stats. Gear, levels and status effects are all modifiers: entities
// linked to whom they affect.
#pragma once

#include <array>

#include "basics.hpp"

namespace arena {

/// The final stats, which the rest of the game reads. Only `update_stats` writes them.
struct Stats {
    float health = 0;
    float regen = 0;   ///< Health per second.
    float armor = 0;   ///< 100 halves damage.
    float speed = 0;   ///< Units per second.
    float power = 0;   ///< Extra damage, in percent.
    float haste = 0;   ///< How much faster cooldowns run, in percent.
    float area = 0;    ///< Extra blast radius, in percent.
    float shots = 0;   ///< Extra bolts per cast.
    float pierce = 0;  ///< Extra bodies that a bolt passes through.
};
WEFT_FIELDS(Stats, health, regen, armor, speed, power, haste, area, shots, pierce);

struct StatField {
    const char* name;
    float Stats::* value;
};
inline constexpr std::array<StatField, 9> stat_fields{{
    {"health", &Stats::health},
    {"regen", &Stats::regen},
    {"armor", &Stats::armor},
    {"speed", &Stats::speed},
    {"power", &Stats::power},
    {"haste", &Stats::haste},
    {"area", &Stats::area},
    {"shots", &Stats::shots},
    {"pierce", &Stats::pierce},
}};

struct BaseStats : Stats {};
WEFT_FIELDS(BaseStats, health, regen, armor, speed, power, haste, area, shots, pierce);

/// All that is added counts first, and then the sum of the percentages.
struct Modifier {
    Stats add{};
    Stats percent{};
};
WEFT_FIELDS(Modifier, add, percent);

/// The link from a modifier to its bearer.
struct Affects {};

struct ModifiersChanged {
    Entity bearer{};
};
WEFT_FIELDS(ModifiersChanged, bearer);

}  // namespace arena

template <>
inline constexpr weft::Traits weft::traits<arena::BaseStats>{.tracked = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<arena::Affects>{.despawn_sources = true};

namespace arena {

inline float raised(float value, float percent) {
    return value * (1 + percent / 100);
}

/// Visits only the few whose stats may differ, however large the horde.
inline void update_stats(Query<Entity, Changed<BaseStats>> rebased, EventReader<ModifiersChanged> changes,
                         Query<const BaseStats, Stats> bearers, Query<const Modifier> modifiers) {
    const auto update = [&](Entity entity) {
        const auto bearer = bearers.try_get(entity);
        if (!bearer) return;
        Modifier sum;
        modifiers.linked_to<Affects>(entity).each([&](const Modifier& modifier) {
            for (const auto& [name, value] : stat_fields) {
                sum.add.*value += modifier.add.*value;
                sum.percent.*value += modifier.percent.*value;
            }
        });
        auto& [base, stats] = *bearer;
        for (const auto& [name, value] : stat_fields) {
            stats.*value = std::max(0.0F, raised(base.*value + sum.add.*value, sum.percent.*value));
        }
    };
    rebased.each(update);
    for (const ModifiersChanged& change : changes) update(change.bearer);
}

inline void add_stats(Scene& scene, Schema& schema) {
    schema.component<Stats>("stats");
    schema.component<BaseStats>("base_stats");
    schema.component<Modifier>("modifier");
    schema.link<Affects>("affects");
    schema.event<ModifiersChanged>("modifiers_changed");

    const auto report = [](Entity, Entity bearer, EventWriter<ModifiersChanged> changes) {
        changes.send({bearer});
    };
    scene.world.on_link<Affects>(report).detach();
    scene.world.on_unlink<Affects>(report).detach();
    scene.schedule.add<update_stats>(think);
}

}  // namespace arena
