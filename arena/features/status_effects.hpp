// Poison, slow and blessings. Each stack is an entity linked to its bearer, with a lifetime of its own.
#pragma once

#include "health.hpp"
#include "lifetime.hpp"

namespace arena {

/// A row of effects.json.
struct Effect {
    std::string title{};
    float seconds = 1;
    int stacks = 1;
    float damage_per_second = 0;
    Modifier modifier{};
    media::Color tint{};
};
WEFT_FIELDS(Effect, title, seconds, stacks, damage_per_second, modifier, tint);

struct Status {
    Id effect{};
    float since_pulse = 0;
};
WEFT_FIELDS(Status, effect, since_pulse);

/// Adds a stack. At the limit, it replaces the oldest.
inline void afflict(World& world, Entity bearer, Id id) {
    if (!world.alive(bearer)) return;
    const Effect& effect = world.resource<const Table<Effect>>()[id];
    Entity oldest;
    int stacks = 0;
    for (const Entity source : world.sources<Affects>(bearer)) {
        if (world.get_or<Status>(source).effect == id && stacks++ == 0) oldest = source;
    }
    if (stacks >= effect.stacks) world.despawn(oldest);
    world.link<Affects>(world.spawn(Status{id}, Lifetime{effect.seconds}, effect.modifier), bearer);
}

/// Stacks are counted as the commands apply, so two strikes in one step cannot pass the limit.
inline void apply_statuses(EventReader<Struck> strikes, Commands& commands) {
    for (const Struck& struck : strikes) {
        if (!is_set(struck.strike.status)) continue;
        commands.call([struck](World& world) { afflict(world, struck.target, struck.strike.status); });
    }
}

inline void pulse(Entity entity, Status& status, Links<Affects> affects, Res<const Table<Effect>> effects,
                  Res<const Time> time, EventWriter<Struck> strikes) {
    constexpr float interval = 0.5F;
    status.since_pulse += time->delta;
    if (status.since_pulse < interval) return;
    status.since_pulse -= interval;
    const float damage = (*effects)[status.effect].damage_per_second * interval;
    if (damage > 0) strikes.send({affects.target(entity), {.damage = damage}});
}

inline Result<> check_status(const Status& status, Res<const Table<Effect>> effects) {
    return effects->check(status.effect);
}

inline void add_status_effects(Scene& scene, Schema& schema) {
    schema.component<Status>("status");
    scene.world.validate<Status>(check_status).detach();
    scene.schedule.add<pulse>(resolve);
    scene.schedule.add<apply_statuses>(aftermath);
}

}  // namespace arena
