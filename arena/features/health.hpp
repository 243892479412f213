// Hits, armour and healing. `Damaged` is read independently by death, the damage numbers and the hit flash.
#pragma once

#include "stats.hpp"

namespace arena {

struct Health {
    float points = unlimited;  ///< Cut down to `Stats::health` in each step, so a creature starts whole.
};
WEFT_FIELDS(Health, points);

/// What a bite, a bolt or a blast does to whom it reaches.
struct Strike {
    float damage = 0;
    float healing = 0;
    float knock = 0;  ///< The speed at which it throws a creature back.
    Id status{};
};
WEFT_FIELDS(Strike, damage, healing, knock, status);

struct Struck {
    Entity target{};
    Strike strike{};
    Vec2 from{};
};
WEFT_FIELDS(Struck, target, strike, from);

struct Damaged {
    Entity entity{};
    float amount = 0;
    Vec2 position{};
    bool fatal = false;
};
WEFT_FIELDS(Damaged, entity, amount, position, fatal);

struct Healed {
    float amount = 0;
    Vec2 position{};
};
WEFT_FIELDS(Healed, amount, position);

inline void regenerate(Health& health, const Stats& stats, Res<const Time> time) {
    if (health.points > 0) health.points = std::min(stats.health, health.points + stats.regen * time->delta);
}

inline void take_strikes(EventReader<Struck> strikes,
                         Query<Health, Motion, const Stats, const Transform> creatures,
                         EventWriter<Damaged> damaged, EventWriter<Healed> healed) {
    for (const auto& [target, strike, from] : strikes) {
        const auto creature = creatures.try_get(target);
        if (!creature) continue;
        auto& [health, motion, stats, at] = *creature;
        if (health.points <= 0) continue;

        motion.velocity += normalized(at.position - from) * (strike.knock * 100 / (100 + stats.armor));
        if (const float amount = std::min(strike.healing, stats.health - health.points); amount > 0) {
            health.points += amount;
            healed.send({amount, at.position});
        }
        if (const float amount = strike.damage * 100 / (100 + stats.armor); amount > 0) {
            health.points -= amount;
            damaged.send({target, amount, at.position, health.points <= 0});
        }
    }
}

inline void add_health(Scene& scene, Schema& schema) {
    schema.component<Health>("health");
    schema.event<Struck>("struck");
    schema.event<Damaged>("damaged");
    schema.event<Healed>("healed");
    scene.schedule.add<regenerate>(act).parallel();
    scene.schedule.add<take_strikes>(aftermath);
}

}  // namespace arena
