#include <weft/storage/column.hpp>

#include <algorithm>

namespace weft::detail {
namespace {

std::size_t blocks_for(std::size_t rows) {
    return (rows + Column::block_rows - 1) / Column::block_rows;
}

std::size_t regions_for(std::size_t rows) {
    return (rows + Column::region_rows - 1) / Column::region_rows;
}

std::size_t first_above(const Tick* ticks, std::size_t index, std::size_t end, Tick since) {
    while (index < end && load_relaxed(ticks[index]) <= since) ++index;
    return index;
}

}  // namespace

void Column::mark(std::size_t first, std::size_t count, Tick stamp) const {
    std::fill_n(changed + first, count, stamp);
    for (std::size_t at = first / block_rows; at < blocks_for(first + count); ++at) raise(blocks_[at], stamp);
    for (std::size_t at = first / region_rows; at < regions_for(first + count); ++at)
        raise(regions_[at], stamp);
}

void Column::mark_added(std::size_t first, std::size_t count, Tick stamp) const {
    if (added == nullptr) return;
    std::fill_n(added + first, count, stamp);
    mark(first, count, stamp);
}

void Column::summarise_marks(std::size_t rows) const {
    for (std::size_t row = 0; row < rows; row += block_rows) {
        const Tick latest = *std::max_element(changed + row, changed + std::min(rows, row + block_rows));
        Tick& region = regions_[row / region_rows];
        region = row % region_rows == 0 ? latest : std::max(region, latest);
        blocks_[row / block_rows] = latest;
    }
    // A region's bound must cover all its blocks, even those that have no rows now.
    const std::size_t blocks = std::min(regions_for(rows) * (region_rows / block_rows),
                                        static_cast<std::size_t>(regions_ - blocks_));
    std::fill(blocks_ + blocks_for(rows), blocks_ + blocks, Tick{0});
}

std::size_t Column::find_changed(std::size_t row, std::size_t end, Tick since) const {
    while (row < end) {
        const std::size_t region = first_above(regions_, row / region_rows, regions_for(end), since);
        row = std::max(row, region * region_rows);
        const std::size_t region_end = std::min(end, (region + 1) * region_rows);
        while (row < region_end) {
            const std::size_t block = first_above(blocks_, row / block_rows, blocks_for(region_end), since);
            const std::size_t block_end = std::min(region_end, (block + 1) * block_rows);
            row = first_above(changed, std::max(row, block * block_rows), block_end, since);
            if (row < block_end) return row;
        }
    }
    return end;
}

void Column::relocate_slowly(std::size_t row, const Column& to, std::size_t to_row) const noexcept {
    relocate_values(*type, to.at(to_row), at(row), 1);
    if (added == nullptr) return;
    to.added[to_row] = added[row];
    to.mark(to_row, changed[row]);
}

void Column::prepare(Memory& memory, std::size_t capacity, bool rows_stay) {
    extended_ = !rows_stay && type->trivial() && values_.extend(bytes_for(capacity, stride));
    if (!extended_) next_values_ = Buffer{memory, bytes_for(capacity, stride), type->alignment};
    if (type->traits.tracked) {
        next_marks_ = Buffer{
            memory, bytes_for(2 * capacity + blocks_for(capacity) + regions_for(capacity), sizeof(Tick))};
    }
}

void Column::adopt(std::size_t rows, std::size_t capacity) noexcept {
    if (!extended_) {
        relocate_values(*type, next_values_.data(), values_.data(), rows);
        values_ = std::move(next_values_);
    }
    if (!type->traits.tracked) return;
    Tick* fresh = next_marks_.as<Tick>();
    std::copy_n(added, rows, fresh);
    std::copy_n(changed, rows, fresh + capacity);
    marks_ = std::move(next_marks_);
    added = fresh;
    changed = fresh + capacity;
    blocks_ = changed + capacity;
    regions_ = blocks_ + blocks_for(capacity);
    std::fill_n(blocks_, blocks_for(capacity) + regions_for(capacity), Tick{0});
    summarise_marks(rows);
}

void Column::abandon() noexcept {
    next_values_ = {};
    next_marks_ = {};
}

}  // namespace weft::detail
