#pragma once

// Where entities are. A program writes the `Transform`, which is relative to the parent, and the physics
// stage works out each `WorldTransform` from those.

#include <weft/space/vec2.hpp>

namespace weft {
class World;
}

namespace weft::space {

/// Where an entity is: relative to its `ChildOf` parent if it has one, else in the world.
struct Transform {
    /// The place of the entity's origin.
    Vec2 position{};
    /// In radians, clockwise on screen.
    float rotation = 0;
    /// Applied before the rotation. A negative factor mirrors.
    Vec2 scale{1, 1};

    /// Compares exactly.
    friend constexpr bool operator==(const Transform&, const Transform&) = default;
};
WEFT_FIELDS(Transform, position, rotation, scale);

/// Where an entity was in the world when the `physics` stage last ran, which overwrites it. That stage adds
/// one to every child that has a `Transform`. Any other entity has one only if you add it.
struct WorldTransform : Transform {};
WEFT_FIELDS(WorldTransform, position, rotation, scale);

/// `child`, which is relative to `parent`, made relative to whatever `parent` is relative to.
/// Scales multiply axis by axis, so nothing is ever sheared.
[[nodiscard]] Transform combine(const Transform& parent, const Transform& child);

/// Where the entity is in the world right now, found by walking up its parents. One that lacks a
/// `Transform` counts as having the default.
[[nodiscard]] Transform locate(const World& world, Entity entity);

}  // namespace weft::space
