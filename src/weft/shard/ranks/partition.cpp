// The row of tiles comes from halving the grid across its longer side, again and again. Unlike a Hilbert
// curve, that suits a grid of any shape.

#include <weft/shard/ranks/private/partition.hpp>

#include <algorithm>
#include <numeric>

namespace weft::detail::sharding {
namespace {

/// Appends the tiles of a block, whose first has that number, in a grid of `stride` columns.
void line_up(std::vector<std::uint32_t>& row, std::uint32_t first, std::uint32_t columns, std::uint32_t rows,
             std::uint32_t stride) {
    if (columns == 1 && rows == 1) {
        row.push_back(first);
    } else if (columns > rows) {
        line_up(row, first, columns / 2, rows, stride);
        line_up(row, first + columns / 2, columns - columns / 2, rows, stride);
    } else {
        line_up(row, first, columns, rows / 2, stride);
        line_up(row, first + rows / 2 * stride, columns, rows - rows / 2, stride);
    }
}

}  // namespace

Partition::Partition(const shard::Model& model, std::size_t ranks) : cuts(ranks + 1) {
    const shard::Grid& grid = model.grid;
    for (std::uint32_t member = 0; member < model.members; ++member)
        line_up(row_, member * grid.columns * grid.rows, grid.columns, grid.rows, grid.columns);
    places_.resize(row_.size());
    for (std::uint32_t place = 0; place < row_.size(); ++place) places_[row_[place]] = place;
    cuts = even_cuts(std::vector<double>(row_.size(), 1));
}

std::size_t Partition::rank_of(std::uint32_t tile) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(cuts, places_[tile]) - cuts.begin()) - 1;
}

std::vector<std::uint32_t> Partition::tiles_of(std::size_t rank) const {
    std::vector<std::uint32_t> tiles(row_.data() + cuts[rank], row_.data() + cuts[rank + 1]);
    std::ranges::sort(tiles);
    return tiles;
}

Cuts Partition::even_cuts(std::span<const double> costs) const {
    const std::size_t ranks = cuts.size() - 1;
    const double share = std::accumulate(costs.begin(), costs.end(), 0.0) / static_cast<double>(ranks);
    Cuts even{0};
    double before = 0;
    for (std::uint32_t place = 0; place < row_.size(); ++place) {
        // A tile goes to the rank whose share has its middle.
        const double middle = before + costs[row_[place]] / 2;
        while (even.size() < ranks && middle > share * static_cast<double>(even.size()))
            even.push_back(place);
        before += costs[row_[place]];
    }
    even.resize(ranks + 1, static_cast<std::uint32_t>(row_.size()));
    return even;
}

double Partition::highest_load(const Cuts& those, std::span<const double> costs) const {
    double highest = 0;
    for (std::size_t rank = 0; rank + 1 < those.size(); ++rank) {
        double load = 0;
        for (std::uint32_t place = those[rank]; place < those[rank + 1]; ++place) load += costs[row_[place]];
        highest = std::max(highest, load);
    }
    return highest;
}

}  // namespace weft::detail::sharding
