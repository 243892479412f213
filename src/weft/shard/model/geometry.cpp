// Checks a grid once, and then answers where positions and tiles are. Each axis is worked out alone.

#include <weft/shard/model/private/geometry.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace weft::detail::sharding {
namespace {

constexpr std::uint64_t most_tiles = std::uint64_t{1} << (64 - shard::Id::number_bits);
/// Floats still tell 256 places apart within a tile at the far end of so many.
constexpr std::uint32_t most_cells = 1U << 16U;

void require_sound(const shard::Model& model) {
    const shard::Grid& grid = model.grid;
    const std::uint64_t tiles = std::uint64_t{grid.columns} * grid.rows;
    if (tiles == 0 || model.members == 0 || std::max(grid.columns, grid.rows) > most_cells ||
        tiles > most_tiles / model.members) {
        fail({"the model has ", std::to_string(grid.columns), " by ", std::to_string(grid.rows),
              " tiles and ", std::to_string(model.members),
              " members. Give it at least one of each, at most 65,536 tiles along a side, ",
              "and at most 16,777,216 in all."});
    }
    if (grid.size == space::Vec2{} && tiles == 1 && !grid.wrap_x && !grid.wrap_y && model.halo == 0) return;
    if (!std::isnormal(grid.size.x) || !std::isnormal(grid.size.y) || grid.size.x < 0 || grid.size.y < 0) {
        fail({"the grid's size is ", to_text(grid.size),
              ". A grid with several tiles, a wrap or a halo needs a finite size above zero."});
    }
    if (!(model.halo >= 0)) fail({"the halo is ", to_text(model.halo), ". Make it zero or more."});
    const space::Vec2 tile{grid.size.x / static_cast<float>(grid.columns),
                           grid.size.y / static_cast<float>(grid.rows)};
    // Along an axis with no neighbours, nothing has to fit.
    if (((grid.columns > 1 || grid.wrap_x) && model.halo > tile.x) ||
        ((grid.rows > 1 || grid.wrap_y) && model.halo > tile.y)) {
        fail({"the halo of ", to_text(model.halo), " is wider than a tile, whose size is ", to_text(tile),
              ". Ghosts come from the next tile only, so use fewer tiles or a smaller halo."});
    }
}

}  // namespace

float Geometry::Axis::border(std::uint32_t cell) const {
    return static_cast<float>(double{size} * cell / cells);
}

std::optional<std::uint32_t> Geometry::Axis::place(float& at) const {
    if (!std::isfinite(at)) return std::nullopt;
    if (wraps && (at < 0 || at >= size)) {
        at = std::fmod(at, size);
        if (at < 0) at += size;
        // A tiny negative number rounds up to the size.
        if (at >= size) at = 0;
    }
    // Without a wrap the far edge is on the last tile, since that is where a clamp puts a position.
    if (at < 0 || at > size) return std::nullopt;
    std::uint32_t cell = std::min(cells - 1, static_cast<std::uint32_t>(double{at} / size * cells));
    while (cell + 1 < cells && at >= border(cell + 1)) ++cell;
    while (at < border(cell)) --cell;
    return cell;
}

bool Geometry::Axis::step(std::uint32_t& cell, int by, float& shift) const {
    const bool passes_edge = (by < 0 && cell == 0) || (by > 0 && cell == cells - 1);
    if (passes_edge) shift = by < 0 ? size : -size;
    cell = (cell + cells - 1 + static_cast<std::uint32_t>(by + 1)) % cells;
    return wraps || !passes_edge;
}

Geometry::Geometry(const shard::Model& model)
    : x_{model.grid.size.x, model.grid.columns, model.grid.wrap_x},
      y_{model.grid.size.y, model.grid.rows, model.grid.wrap_y},
      per_member_(x_.cells * y_.cells),
      members_(model.members) {
    require_sound(model);
    if (model.halo > 0) reach_ = model.halo + std::max(x_.size, y_.size) * 0x1p-21F;
}

shard::Tile Geometry::tile(std::uint32_t number) const {
    const std::uint32_t index = index_of(number);
    const std::uint32_t column = index % x_.cells;
    const std::uint32_t row = index / x_.cells;
    return {index,
            column,
            row,
            number / per_member_,
            {x_.border(column), y_.border(row)},
            {x_.border(column + 1), y_.border(row + 1)}};
}

std::optional<std::uint32_t> Geometry::beside(std::uint32_t number, std::uint32_t index) const {
    if (index >= per_member_) return std::nullopt;
    return number - index_of(number) + index;
}

std::optional<std::uint32_t> Geometry::place(space::Vec2& position) const {
    const std::optional<std::uint32_t> column = x_.place(position.x);
    const std::optional<std::uint32_t> row = y_.place(position.y);
    if (!column || !row) return std::nullopt;
    return *row * x_.cells + *column;
}

std::optional<Neighbour> Geometry::neighbour(std::uint32_t number, Side side) const {
    std::uint32_t column = index_of(number) % x_.cells;
    std::uint32_t row = index_of(number) / x_.cells;
    space::Vec2 shift;
    if (!x_.step(column, side.x, shift.x) || !y_.step(row, side.y, shift.y)) return std::nullopt;
    return Neighbour{*beside(number, row * x_.cells + column), shift};
}

std::string Geometry::name_of(std::uint32_t number) const {
    const std::string tile = join({"tile ", std::to_string(index_of(number))});
    return members_ == 1 ? tile : join({tile, " of member ", std::to_string(number / per_member_)});
}

std::string to_text(float number) {
    if (std::isnan(number)) return "NaN";
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr};
}

std::string to_text(space::Vec2 point) {
    return join({"(", to_text(point.x), ", ", to_text(point.y), ")"});
}

}  // namespace weft::detail::sharding
