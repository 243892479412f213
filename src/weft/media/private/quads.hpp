#pragma once

// Draws parts of images, for sprites and for Dear ImGui alike. SDL's triangles refuse coordinates outside an
// image, and in software they truncate every coordinate, so callers speak in pixels and this file makes up
// for both.

#include <array>
#include <vector>

#include <weft/media/image.hpp>
#include <weft/media/private/sdl.hpp>
#include <weft/space/vec2.hpp>

namespace weft::detail {

/// A parallelogram on the screen that shows a rectangle of an image.
struct Quad {
    space::Vec2 corner, across, down;
    /// The points of the image, in its pixels, at `corner` and at the opposite corner.
    space::Vec2 from, to;
    media::Color tint;
};

/// A corner of a triangle: its place on the screen, and the point of the image there, in its pixels.
struct Corner {
    space::Vec2 place, source;
    media::Color tint;
};

/// Draws shapes in the order given, in as few calls as it can. The renderer must outlive it.
class QuadBatch {
public:
    explicit QuadBatch(SDL_Renderer* renderer);

    /// Sets the image of the shapes that follow. Null draws them in their plain tint.
    void use(SDL_Texture* texture, space::Vec2 size);

    /// Adds a quad whose `from` and `to` are within the image.
    void add(const Quad& quad);
    /// Adds a quad across which the image repeats. Repeats outside `visible` are left out.
    void add_tiled(const Quad& quad, const SDL_Rect& visible);
    /// Adds a triangle. A corner beyond the image shows the image's edge.
    void add(std::array<Corner, 3> triangle);

    /// Draws what is waiting, and returns whether SDL has accepted everything since the last call.
    [[nodiscard]] bool finish();

private:
    void flush();
    void add_vertex(space::Vec2 place, space::Vec2 source, media::Color tint);
    void copy(const Quad& quad, bool quarter_turned);

    SDL_Renderer* renderer_;
    bool software_;
    SDL_Texture* texture_ = nullptr;
    space::Vec2 size_{1, 1};
    std::vector<SDL_Vertex> vertices_;
    std::vector<int> indices_;
    std::size_t vertex_count_ = 0;
    bool failed_ = false;
};

}  // namespace weft::detail
