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

inline void jostle(Res<const Broadphase> broadphase, Query<Crowded> crowd) {
    broadphase->each_pair_on(layer::hero | layer::enemy, [&](const Body& a, const Body& b) {
        // The smaller gives way more.
        const Vec2 push = push_out(a, b) / (a.collider.radius + b.collider.radius);
        const float depth = length(push);
        const auto shove = [&](Entity entity, float share) {
            if (auto* crowded = crowd.try_get<Crowded>(entity)) {
                crowded->push += push * share;
                crowded->pressure += depth;
            }
        };
        shove(a.entity, b.collider.radius);
        shove(b.entity, -a.collider.radius);
    });
}

/// The squeezed stop walking. Otherwise those behind would crush the front ranks together, and the number
/// of overlapping pairs would grow with the square of the horde.
inline void give_way(Crowded& crowded, Intent& intent, Transform& at) {
    at.position += limited(crowded.push * 0.5F, 4);
    intent.move *= std::max(0.0F, 1 - 4 * crowded.pressure);
    crowded = {};
}

inline void add_separation(Scene& scene, Schema& schema) {
    schema.component<Crowded>("crowded");
    scene.schedule.add<jostle>(think);
    scene.schedule.add<give_way>(act).before("walk").parallel();
}

}  // namespace arena
