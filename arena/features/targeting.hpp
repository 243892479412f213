// The hero keeps the nearest enemy in sight.
#pragma once

#include "basics.hpp"

namespace arena {

struct Targeting {
    float range = 300;
    Entity target{};  ///< Null if none is in range.
    Vec2 position{};
};
WEFT_FIELDS(Targeting, range, target, position);

inline void pick_target(Targeting& targeting, const Transform& at, Res<const Broadphase> broadphase) {
    const auto nearest = broadphase->nearest(at.position, targeting.range, {.layers = layer::enemy});
    targeting.target = nearest ? nearest->entity : Entity{};
    // Its edge may be right under our feet, so aim a little way in.
    if (nearest) targeting.position = nearest->point - nearest->normal * 8;
}

inline void add_targeting(Scene& scene, Schema& schema) {
    schema.component<Targeting>("targeting");
    scene.schedule.add<pick_target>(think);
}

}  // namespace arena
