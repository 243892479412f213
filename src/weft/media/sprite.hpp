#pragma once

// The one component that this module draws. A sprite names its image rather than holding it, so it is plain
// state that saves and rewinds like any other.

#include <weft/media/assets.hpp>
#include <weft/media/image.hpp>
#include <weft/space/transform.hpp>

namespace weft::media {

/// The name of a stock image: a white disc, 64 pixels wide.
inline constexpr const char* disc = "weft:disc";

/// A part of an image, in pixels from its top left.
struct Rect {
    /// The left edge.
    int x = 0;
    /// The top edge.
    int y = 0;
    /// The width.
    int width = 0;
    /// The height.
    int height = 0;
};
WEFT_FIELDS(Rect, x, y, width, height);

/// A picture, drawn where its entity's `Transform` says. A negative scale flips it.
struct Sprite {
    /// An `Image` asset, loaded when first drawn. With none, the sprite is a plain rectangle.
    AssetName image{};
    /// In world units, before the transform's scale. Zero takes a unit for each pixel of `source`.
    space::Vec2 size{};
    /// Multiplies the image's colours.
    Color tint{};
    /// Higher layers cover lower ones.
    int layer = 0;
    /// The part of the image to show. An empty one is the whole image.
    Rect source{};
    /// The point that sits at the entity's position, from {0, 0} at the top left to {1, 1}.
    space::Vec2 origin{0.5F, 0.5F};
};
WEFT_FIELDS(Sprite, image, size, tint, layer, source, origin);

}  // namespace weft::media

namespace weft::detail {

/// A sprite and its place in the world.
struct PlacedSprite {
    media::Sprite sprite;
    space::Transform at;
};

}  // namespace weft::detail
