// Whatever is damaged turns white for a moment.
#pragma once

#include "features/health.hpp"

namespace arena {

struct Flash {
    float seconds = 0.08F;
};
WEFT_FIELDS(Flash, seconds);

}  // namespace arena

/// Transient, so presentation may put it on the game's own entities without changing state.
template <>
inline constexpr weft::Traits weft::traits<arena::Flash>{.transient = true};

namespace arena {

inline void fade_flashes(Entity entity, Flash& flash, Res<const Time> time, Commands& commands) {
    flash.seconds -= time->delta;
    if (flash.seconds <= 0) commands.remove<Flash>(entity);
}

inline void start_flashes(EventReader<Damaged> damage, Commands& commands) {
    for (const Damaged& damaged : damage) commands.set(damaged.entity, Flash{});
}

inline void add_hit_flash(Scene& scene) {
    scene.schedule.add<fade_flashes>(stage::render);
    scene.schedule.add<start_flashes>(stage::render);
}

}  // namespace arena
