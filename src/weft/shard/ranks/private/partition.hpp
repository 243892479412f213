#pragma once

// Which rank hosts which tile. The tiles lie in a row that keeps neighbours close, and each rank has one
// stretch of it. So a rank's tiles form a compact patch, and balancing only moves the cuts between stretches.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <weft/shard/model/model.hpp>

namespace weft::detail::sharding {

/// Where the stretch of each rank begins, and then where the last one ends. A stretch may be empty.
using Cuts = std::vector<std::uint32_t>;

class Partition {
public:
    /// Gives each rank about as many tiles as any other.
    Partition(const shard::Model& model, std::size_t ranks);

    [[nodiscard]] std::size_t rank_of(std::uint32_t tile) const;
    /// In order of number.
    [[nodiscard]] std::vector<std::uint32_t> tiles_of(std::size_t rank) const;

    /// The cuts that share out these costs, which go by tile number. No rank gets more than an even share
    /// and one tile.
    [[nodiscard]] Cuts even_cuts(std::span<const double> costs) const;
    /// What the busiest rank has under those cuts.
    [[nodiscard]] double highest_load(const Cuts& those, std::span<const double> costs) const;

    Cuts cuts;

private:
    std::vector<std::uint32_t> row_;
    /// The place of each tile in the row.
    std::vector<std::uint32_t> places_;
};

}  // namespace weft::detail::sharding
