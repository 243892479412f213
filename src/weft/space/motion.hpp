#pragma once

// Movement without forces or masses: a velocity that acceleration, gravity and drag change in each fixed
// step.

#include <limits>

#include <weft/space/vec2.hpp>

namespace weft::space {

/// A speed or a distance that nothing exceeds. Unlike infinity, it is a number in JSON.
inline constexpr float unlimited = (std::numeric_limits<float>::max)();

/// Moves its entity's `Transform` in each fixed step. Acceleration and gravity apply first, then drag, then
/// the speed limit; the position moves by the velocity that results.
struct Motion {
    /// In units per second.
    Vec2 velocity{};
    /// In units per second squared. It lasts until you change it.
    Vec2 acceleration{};
    /// Each step divides the velocity by `1 + drag * delta`.
    float drag = 0;
    /// How much of the world's `Gravity` acts.
    float gravity_scale = 1;
    /// The speed limit, in units per second.
    float max_speed = unlimited;
};
WEFT_FIELDS(Motion, velocity, acceleration, drag, gravity_scale, max_speed);

/// A resource: the pull on everything that has a `Motion`.
struct Gravity {
    /// In units per second squared.
    Vec2 acceleration{};
};
WEFT_FIELDS(Gravity, acceleration);

}  // namespace weft::space
