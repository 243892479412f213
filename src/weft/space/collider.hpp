#pragma once

// The shapes that collide. There is only one, a box grown by a radius, which also covers circles and plain
// boxes. So one test serves every pair of bodies.

#include <cstdint>

#include <weft/reflect/traits.hpp>
#include <weft/space/vec2.hpp>

namespace weft::space {

/// A set of collision layers, one bit each.
using Layers = std::uint32_t;

/// Every layer.
inline constexpr Layers all_layers = ~Layers{0};

/// A shape centred on its entity: a box, grown all round by a radius. It follows the entity's position and
/// scale, but not its rotation.
struct Collider {
    /// Half the box's width and height. Zero for a circle.
    Vec2 half_size{};
    /// Zero for a box with sharp corners.
    float radius = 0;
    /// The layers that it is on.
    Layers layers = 1;
    /// The layers that it wants collision events about.
    Layers mask = all_layers;

    /// A circle.
    [[nodiscard]] static constexpr Collider circle(float radius, Layers layers = 1,
                                                   Layers mask = all_layers) {
        return {{}, radius, layers, mask};
    }

    /// A box of this full width and height.
    [[nodiscard]] static constexpr Collider box(Vec2 size, Layers layers = 1, Layers mask = all_layers) {
        return {size / 2, 0, layers, mask};
    }

    /// Compares exactly.
    friend constexpr bool operator==(const Collider&, const Collider&) = default;
};
WEFT_FIELDS(Collider, half_size, radius, layers, mask);

/// Marks a read-only copy of an entity that another world simulates, as `weft::shard` makes at the border of
/// a tile. Only a query that names it sees such an entity. Its collider is in the broadphase, with no mask.
struct Ghost {};

/// A collider placed in the world, as the broadphase holds it.
struct Body {
    /// Whose it is. The entity may have died since the broadphase was built.
    Entity entity{};
    /// The centre.
    Vec2 position{};
    /// The shape, with the entity's scale applied.
    Collider collider{};

    /// Compares exactly.
    friend constexpr bool operator==(const Body&, const Body&) = default;
};
WEFT_FIELDS(Body, entity, position, collider);

/// The shortest move that takes `body` out of `other`, or zero if it is not inside. Swapping two bodies of
/// different entities gives the opposite move, even when they are at the very same place.
[[nodiscard]] Vec2 push_out(const Body& body, const Body& other);

}  // namespace weft::space

/// A ghost is hidden from the queries that do not ask for it.
template <>
inline constexpr weft::Traits weft::traits<weft::space::Ghost>{.hides = true};
