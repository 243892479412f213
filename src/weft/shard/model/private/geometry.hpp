#pragma once

// The arithmetic of the grid. A border is one float, which both of its tiles work out alike, so every
// position is on exactly one tile. A tile's "number" runs over all members of an ensemble, and its "index"
// over one grid.

#include <cstdint>
#include <optional>
#include <string>

#include <weft/shard/model/model.hpp>

namespace weft::detail::sharding {

/// Which of the eight neighbours, by its step along each axis.
struct Side {
    int x;
    int y;

    [[nodiscard]] std::uint8_t code() const { return static_cast<std::uint8_t>((y + 1) * 3 + x + 1); }
};

struct Neighbour {
    std::uint32_t number;
    /// What to add to a position here, to get the one at which that tile sees it.
    space::Vec2 shift;
};

class Geometry {
public:
    /// Reports misuse if the model's grid, halo or members make no sense.
    explicit Geometry(const shard::Model& model);

    [[nodiscard]] std::uint32_t tile_count() const { return per_member_ * members_; }
    [[nodiscard]] shard::Tile tile(std::uint32_t number) const;
    [[nodiscard]] std::uint32_t index_of(std::uint32_t number) const { return number % per_member_; }
    /// The number of the tile with this index, in the same member as another. None if there is no such index.
    [[nodiscard]] std::optional<std::uint32_t> beside(std::uint32_t number, std::uint32_t index) const;

    /// False for the one tile that allows any position.
    [[nodiscard]] bool is_bounded() const { return x_.size != 0; }
    /// The halo, and a little more, so that no rounding hides a neighbour that a search would find.
    [[nodiscard]] float reach() const { return reach_; }

    /// Wraps the position, and gives the index of its tile. None if it is off the grid or not finite.
    [[nodiscard]] std::optional<std::uint32_t> place(space::Vec2& position) const;
    [[nodiscard]] std::optional<Neighbour> neighbour(std::uint32_t number, Side side) const;

    /// As in "tile 5", or "tile 5 of member 2".
    [[nodiscard]] std::string name_of(std::uint32_t number) const;

private:
    struct Axis {
        float size;
        std::uint32_t cells;
        bool wraps;

        [[nodiscard]] float border(std::uint32_t cell) const;
        [[nodiscard]] std::optional<std::uint32_t> place(float& at) const;
        /// Moves to the next cell, and adds the shift of a wrap. False if there is none.
        bool step(std::uint32_t& cell, int by, float& shift) const;
    };

    Axis x_;
    Axis y_;
    std::uint32_t per_member_;
    std::uint32_t members_;
    float reach_ = 0;
};

/// The shortest text that reads back as the number.
[[nodiscard]] std::string to_text(float number);
/// As in "(3, 4.5)".
[[nodiscard]] std::string to_text(space::Vec2 point);

}  // namespace weft::detail::sharding
