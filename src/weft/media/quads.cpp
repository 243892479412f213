// A graphics card gets batches of triangles. In software, an upright quad is copied instead, between whole
// pixels that are chosen here, because SDL's own choice drops a column of the image or leaves a gap.

#include <weft/media/private/quads.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

namespace weft::detail {
namespace {

using space::Vec2;

constexpr int quads_per_call = 2048;
constexpr float most_tiles = 1 << 18;

/// More than rounding takes from a coordinate of the largest image, and too little to see.
constexpr float slack = 1.0F / 256;

/// NaN gives 0.
float within(float value, float most) {
    return value > 0 ? std::min(value, most) : 0;
}

Vec2 within(Vec2 point, Vec2 size) {
    return {within(point.x, size.x), within(point.y, size.y)};
}

struct Pixels {
    int first, count;
};

/// The pixels of the screen whose middles lie between two edges, so that neighbours meet without a gap.
Pixels covered(float edge, float other) {
    const auto next = [](float at) {
        constexpr float far = 1 << 24;
        return static_cast<int>(std::ceil(std::clamp(at, -far, far) - 0.5F - slack));
    };
    const int first = next(std::min(edge, other));
    return {first, next(std::max(edge, other)) - first};
}

/// The pixels of an image that a stretch of it touches, and at least one.
Pixels touched(float edge, float other, float size) {
    const int first = static_cast<int>(std::min(std::min(edge, other) + slack, size - 1));
    return {first, std::max(static_cast<int>(std::ceil(std::max(edge, other) - slack)) - first, 1)};
}

/// One axis of a quad across which an image repeats. A share runs from 0 to 1 along the quad's side.
struct Repeats {
    struct Piece {
        float start, share, from, to;
    };

    Repeats(float source_from, float source_to, float image_size, std::pair<float, float> visible_shares)
        : from(source_from), to(source_to), size(image_size) {
        const float one = std::lerp(from, to, within(visible_shares.first, 1));
        const float other = std::lerp(from, to, within(visible_shares.second, 1));
        first = std::floor((std::min(one, other) + slack) / size);
        count = std::max(std::ceil((std::max(one, other) - slack) / size) - first, 1.0F);
    }

    [[nodiscard]] Piece piece(int index) const {
        const float edge = (first + static_cast<float>(index)) * size;
        const float start = within(from - edge, size);
        const float end = within(to - edge, size);
        if (from == to) return {0, 1, start, end};
        return {(edge + start - from) / (to - from), (end - start) / (to - from), start, end};
    }

    float from, to, size;
    float first = 0;
    float count = 0;
};

/// How far along `side` the rectangle begins and ends, for a quad whose other side is `other`.
std::pair<float, float> shares_of(const SDL_Rect& rect, Vec2 corner, Vec2 side, Vec2 other) {
    const auto share = [&](int x, int y) {
        return cross(Vec2{static_cast<float>(x), static_cast<float>(y)} - corner, other) / cross(side, other);
    };
    return std::minmax({share(rect.x, rect.y), share(rect.x + rect.w, rect.y), share(rect.x, rect.y + rect.h),
                        share(rect.x + rect.w, rect.y + rect.h)});
}

}  // namespace

QuadBatch::QuadBatch(SDL_Renderer* renderer)
    : renderer_(renderer), software_(is_software(renderer)), vertices_(4 * quads_per_call) {
    for (int quad = 0; quad < quads_per_call; ++quad) {
        for (const int corner : {0, 1, 2, 0, 2, 3}) indices_.push_back(4 * quad + corner);
    }
}

void QuadBatch::use(SDL_Texture* texture, Vec2 size) {
    if (texture != texture_) flush();
    texture_ = texture;
    size_ = size;
}

void QuadBatch::add(const Quad& quad) {
    const bool upright = quad.across.y == 0 && quad.down.x == 0;
    if (software_ && (upright || (quad.across.x == 0 && quad.down.y == 0))) {
        flush();
        copy(quad, !upright);
        return;
    }
    if (vertex_count_ == vertices_.size()) flush();
    add_vertex(quad.corner, quad.from, quad.tint);
    add_vertex(quad.corner + quad.across, {quad.to.x, quad.from.y}, quad.tint);
    add_vertex(quad.corner + quad.across + quad.down, quad.to, quad.tint);
    add_vertex(quad.corner + quad.down, {quad.from.x, quad.to.y}, quad.tint);
}

void QuadBatch::add_tiled(const Quad& quad, const SDL_Rect& visible) {
    const float area = cross(quad.across, quad.down);
    if (area == 0 || !std::isfinite(area + quad.corner.x + quad.corner.y)) return;
    const Repeats x(quad.from.x, quad.to.x, size_.x, shares_of(visible, quad.corner, quad.across, quad.down));
    const Repeats y(quad.from.y, quad.to.y, size_.y, shares_of(visible, quad.corner, quad.down, quad.across));
    if (!(x.count * y.count <= most_tiles)) {
        add({quad.corner, quad.across, quad.down, {}, size_, quad.tint});
        return;
    }
    for (int row = 0; row < static_cast<int>(y.count); ++row) {
        const Repeats::Piece down = y.piece(row);
        for (int column = 0; column < static_cast<int>(x.count); ++column) {
            const Repeats::Piece across = x.piece(column);
            add({quad.corner + quad.across * across.start + quad.down * down.start,
                 quad.across * across.share,
                 quad.down * down.share,
                 {across.from, down.from},
                 {across.to, down.to},
                 quad.tint});
        }
    }
}

void QuadBatch::add(std::array<Corner, 3> triangle) {
    // In software, a triangle that lies wholly on the image's far edge would read the pixel beyond it.
    Vec2 most = size_ - Vec2{0.5F, 0.5F};
    for (const Corner& corner : triangle) {
        if (corner.source.x < size_.x - 0.5F) most.x = size_.x;
        if (corner.source.y < size_.y - 0.5F) most.y = size_.y;
    }
    if (vertex_count_ == vertices_.size()) flush();
    // It is a quad whose second half is empty.
    for (const Corner& corner : {triangle[0], triangle[1], triangle[2], triangle[2]}) {
        add_vertex(corner.place, within(corner.source, most), corner.tint);
    }
}

bool QuadBatch::finish() {
    flush();
    return !std::exchange(failed_, false);
}

void QuadBatch::flush() {
    const int count = static_cast<int>(std::exchange(vertex_count_, 0));
    if (count == 0) return;
    failed_ |=
        SDL_RenderGeometry(renderer_, texture_, vertices_.data(), count, indices_.data(), count / 4 * 6) != 0;
}

void QuadBatch::add_vertex(Vec2 place, Vec2 source, media::Color tint) {
    // In software, SDL multiplies by the size again and truncates, which must not give the pixel before.
    if (software_) source = within(source + Vec2{2 * slack, 2 * slack}, size_);
    vertices_[vertex_count_++] = {
        {place.x, place.y}, {tint.r, tint.g, tint.b, tint.a}, {source.x / size_.x, source.y / size_.y}};
}

void QuadBatch::copy(const Quad& quad, bool quarter_turned) {
    const Vec2 diagonal = quad.across + quad.down;
    const Pixels x = covered(quad.corner.x, quad.corner.x + diagonal.x);
    const Pixels y = covered(quad.corner.y, quad.corner.y + diagonal.y);
    if (x.count == 0 || y.count == 0) return;
    SDL_Rect target{x.first, y.first, x.count, y.count};
    if (texture_ == nullptr) {
        SDL_SetRenderDrawColor(renderer_, quad.tint.r, quad.tint.g, quad.tint.b, quad.tint.a);
        failed_ |= SDL_RenderFillRect(renderer_, &target) != 0;
        return;
    }

    const Pixels columns = touched(quad.from.x, quad.to.x, size_.x);
    const Pixels rows = touched(quad.from.y, quad.to.y, size_.y);
    const SDL_Rect source{columns.first, rows.first, columns.count, rows.count};
    // SDL flips first, and then turns clockwise about the target's top left corner.
    const Vec2 sides = quarter_turned ? Vec2{diagonal.y, -diagonal.x} : diagonal;
    if (quarter_turned) target = {x.first + x.count, y.first, y.count, x.count};
    const int flips = ((sides.x < 0) != (quad.to.x < quad.from.x) ? SDL_FLIP_HORIZONTAL : 0) |
                      ((sides.y < 0) != (quad.to.y < quad.from.y) ? SDL_FLIP_VERTICAL : 0);
    const SDL_Point pivot{0, 0};
    SDL_SetTextureColorMod(texture_, quad.tint.r, quad.tint.g, quad.tint.b);
    SDL_SetTextureAlphaMod(texture_, quad.tint.a);
    failed_ |= SDL_RenderCopyEx(renderer_, texture_, &source, &target, quarter_turned ? 90 : 0, &pivot,
                                static_cast<SDL_RendererFlip>(flips)) != 0;
}

}  // namespace weft::detail
