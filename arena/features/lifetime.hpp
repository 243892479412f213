// Things that go away by themselves.
#pragma once

#include "basics.hpp"

namespace arena {

struct Lifetime {
    float seconds = 0;
};
WEFT_FIELDS(Lifetime, seconds);

inline void expire(Entity entity, Lifetime& lifetime, Res<const Time> time, Commands& commands) {
    lifetime.seconds -= time->delta;
    if (lifetime.seconds <= 0) commands.despawn(entity);
}

inline void add_lifetime(Scene& scene, Schema& schema) {
    schema.component<Lifetime>("lifetime");
    scene.schedule.add<expire>(aftermath);
}

}  // namespace arena
