// Bolts fly straight and strike what they touch. Shells arc under gravity and blast where they land.
#pragma once

#include "health.hpp"

namespace arena {

struct Bolt {
    Strike strike{};
    int hits_left = 1;
};
WEFT_FIELDS(Bolt, strike, hits_left);

/// An event: everything on the layers within the circle is struck.
struct Blast {
    Vec2 position{};
    float radius = 0;
    Layers layers = 0;
    Strike strike{};
    media::Color color{};
};
WEFT_FIELDS(Blast, position, radius, layers, strike, color);

/// The `Transform` is its shadow on the ground.
struct Shell {
    static constexpr float gravity = 900;

    Blast blast{};
    float climb = 0;
    float height = 0;
};
WEFT_FIELDS(Shell, blast, climb, height);

inline void hit_with_bolts(EventReader<CollisionBegan> collisions, Query<Bolt, const Transform> bolts,
                           EventWriter<Struck> strikes, Commands& commands) {
    for (const CollisionBegan& collision : collisions) {
        const auto found = bolts.try_get(collision.entity);
        if (!found) continue;
        auto& [bolt, at] = *found;
        if (bolt.hits_left <= 0) continue;
        strikes.send({collision.other, bolt.strike, at.position});
        if (--bolt.hits_left == 0) commands.despawn(collision.entity);
    }
}

inline void fall(Entity entity, Shell& shell, Res<const Time> time, EventWriter<Blast> blasts,
                 Commands& commands) {
    shell.climb -= Shell::gravity * time->delta;
    shell.height += shell.climb * time->delta;
    if (shell.height > 0) return;
    blasts.send(shell.blast);
    commands.despawn(entity);
}

inline void detonate(EventReader<Blast> blasts, Res<const Broadphase> broadphase,
                     EventWriter<Struck> strikes) {
    for (const Blast& blast : blasts) {
        broadphase->each_in_radius(
            blast.position, blast.radius, {.layers = blast.layers},
            [&](const Body& body) { strikes.send({body.entity, blast.strike, blast.position}); });
    }
}

inline void add_projectiles(Scene& scene, Schema& schema) {
    schema.component<Bolt>("bolt");
    schema.component<Shell>("shell");
    schema.event<Blast>("blast");
    scene.schedule.add<hit_with_bolts>(resolve);
    scene.schedule.add<fall>(resolve);
    scene.schedule.add<detonate>(resolve).after("fall");
}

}  // namespace arena
