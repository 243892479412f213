// Enemies die for good. The hero lies dead for a moment, and then gets up.
#pragma once

#include "abilities.hpp"

namespace arena {

/// The entity is still there for those who read this in `aftermath`.
struct Died {
    Entity entity{};
    Vec2 position{};
};
WEFT_FIELDS(Died, entity, position);

struct Respawns {
    float seconds = 3;
    Id ability{};  ///< Cast on getting up, to make some room.
};
WEFT_FIELDS(Respawns, seconds, ability);

struct Dead {
    float seconds = 0;  ///< How long it has been.
};
WEFT_FIELDS(Dead, seconds);

struct Respawned {};

inline void die(EventReader<Damaged> damage, Query<With<Respawns>> respawners, EventWriter<Died> deaths,
                Commands& commands) {
    for (const Damaged& damaged : damage) {
        if (!damaged.fatal) continue;
        deaths.send({damaged.entity, damaged.position});
        if (respawners.contains(damaged.entity)) {
            commands.set(damaged.entity, Dead{}, Intent{});
        } else {
            commands.despawn(damaged.entity);
        }
    }
}

inline void respawn(Entity entity, Dead& dead, const Respawns& respawns, Res<const Time> time,
                    Commands& commands) {
    dead.seconds += time->delta;
    if (dead.seconds < respawns.seconds) return;
    commands.remove<Dead>(entity);
    commands.set(entity, Health{});
    commands.send(Respawned{});
    if (is_set(respawns.ability)) commands.send(Cast{entity, respawns.ability});
}

inline Result<> check_respawns(const Respawns& respawns, Res<const Table<Ability>> abilities) {
    return abilities->check_if_set(respawns.ability);
}

inline void add_death(Scene& scene, Schema& schema) {
    schema.component<Respawns>("respawns");
    schema.component<Dead>("dead");
    schema.event<Died>("died");
    schema.event<Respawned>("respawned");
    scene.world.validate<Respawns>(check_respawns).detach();
    scene.schedule.add<respawn>(think);
    scene.schedule.add<die>(aftermath).after("take_strikes");
}

}  // namespace arena
