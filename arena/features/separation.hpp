// Keeps the horde from piling up on one spot.
#pragma once

#include "movement.hpp"

namespace arena {

/// Its entity is pushed out of other creatures. The hero has none, and so shoves without being shoved.
struct Crowded {
    Vec2 push{};
    float pressure = 0;  ///< The sum of its overlaps, each from 0 for touching to 1 for concentric.
};
WEFT_FIELDS(Crowded, push, pressure);

/// Looking for neighbours is the dearest thing that an enemy does, so each looks only in every few steps.
inline constexpr unsigned steps_per_look = 4;

inline void feel_neighbours(Entity entity, Crowded& crowded, const Transform& at, const Collider& collider,
                            Res<const Broadphase> broadphase, Res<const Time> time) {
    if ((entity.bits() + time->tick) % steps_per_look != 0) return;
    crowded = {};
    const Body own{entity, at.position, collider};
    const Filter others{.layers = layer::hero | layer::enemy, .except = entity};
    broadphase->each_in_radius(at.position, collider.radius, others, [&](const Body& other) {
        const Vec2 overlap = push_out(own, other) / std::max(1.0F, collider.radius + other.collider.radius);
        crowded.push += overlap * other.collider.radius;  // The smaller gives way more.
        crowded.pressure += length(overlap);
    });
    crowded.push = limited(crowded.push, collider.radius) / steps_per_look;
}

/// The squeezed stop walking. Otherwise those behind would crush the front ranks together, and the number
/// of overlaps would grow with the square of the horde.
inline void give_way(const Crowded& crowded, Intent& intent, Transform& at) {
    at.position += crowded.push;
    intent.move *= std::max(0.0F, 1 - 4 * crowded.pressure);
}

inline void add_separation(Scene& scene, Schema& schema) {
    schema.component<Crowded>("crowded");
    scene.schedule.add<feel_neighbours>(think).parallel();
    scene.schedule.add<give_way>(act).before("walk").parallel();
}

}  // namespace arena
