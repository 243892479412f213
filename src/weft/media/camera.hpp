#pragma once

// The view of a scene, and the mapping between its world and the window's pixels. In both, x runs to the
// right and y runs down.

#include <weft/media/image.hpp>
#include <weft/space/vec2.hpp>

namespace weft::media {

/// A resource: how a scene's world is seen. It is transient, so presentation may move it freely and
/// simulation must not depend on it.
struct Camera {
    /// The point of the world that is in the middle of the window.
    space::Vec2 position{};
    /// Pixels per world unit. It must be above zero.
    float zoom = 1;
    /// In radians. Turning the camera clockwise turns the picture the other way.
    float rotation = 0;
    /// While this entity has a `Transform`, `position` moves to where it is shown, before each `render`.
    Entity follow{};
    /// What the window is cleared to.
    Color background{24, 26, 33};
    /// The size of the window in pixels, which the `Window` keeps up to date.
    space::Vec2 viewport{};

    /// Where a point of the world is in the window, counted from the top left as in Dear ImGui.
    [[nodiscard]] space::Vec2 to_screen(space::Vec2 point) const {
        return space::rotated(point - position, -rotation) * zoom + viewport / 2;
    }

    /// The reverse of `to_screen`.
    [[nodiscard]] space::Vec2 to_world(space::Vec2 pixel) const {
        return space::rotated((pixel - viewport / 2) / zoom, rotation) + position;
    }
};
WEFT_FIELDS(Camera, position, zoom, rotation, follow, background, viewport);

}  // namespace weft::media

template <>
inline constexpr weft::Traits weft::traits<weft::media::Camera>{.transient = true};
