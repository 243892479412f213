// What a creature wants to do, and the walking that follows. The player and the enemy AI both write an
// `Intent`, and nothing after that knows which of them did.
#pragma once

#include "stats.hpp"

namespace arena {

struct Intent {
    Vec2 move{};            ///< At most 1 long.
    Vec2 aim{};             ///< A point in the world.
    unsigned casting = 0U;  ///< A bit for each of its abilities.
};
WEFT_FIELDS(Intent, move, aim, casting);

/// Speed is gained gradually, so that a knock carries for a moment.
inline void walk(const Intent& intent, const Stats& stats, Motion& motion, Res<const Time> time) {
    constexpr float grip = 12;
    motion.velocity = lerp(motion.velocity, intent.move * stats.speed, grip * time->delta);
    // Left to fade for ever, it would become a subnormal number, and those are slow.
    if (dot(motion.velocity, motion.velocity) < 1e-4F) motion.velocity = {};
}

inline void add_movement(Scene& scene, Schema& schema) {
    schema.component<Intent>("intent");
    scene.schedule.add<walk>(act).parallel();
}

}  // namespace arena
