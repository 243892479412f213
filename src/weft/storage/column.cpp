#include <weft/storage/column.hpp>

#include <algorithm>

namespace weft::detail {
namespace {

std::size_t blocks_for(std::size_t rows) {
    return (rows + (std::size_t{1} << Column::block_shift) - 1) >> Column::block_shift;
}

}  // namespace

void Column::mark(std::size_t first, std::size_t count, Tick stamp) const {
    std::fill_n(changed + first, count, stamp);
    for (std::size_t block = first >> block_shift; block < blocks_for(first + count); ++block) {
        raise_block(block, stamp);
    }
}

void Column::mark_added(std::size_t first, std::size_t count, Tick stamp) const {
    if (added == nullptr) return;
    std::fill_n(added + first, count, stamp);
    mark(first, count, stamp);
}

void Column::summarise_marks(std::size_t rows) const {
    for (std::size_t block = 0; block < blocks_for(rows); ++block) {
        const std::size_t end = std::min(rows, (block + 1) << block_shift);
        blocks[block] = *std::max_element(changed + (block << block_shift), changed + end);
    }
}

void Column::relocate_slowly(std::size_t row, const Column& to, std::size_t to_row) const noexcept {
    relocate_values(*type, to.at(to_row), at(row), 1);
    if (added == nullptr) return;
    to.added[to_row] = added[row];
    to.mark(to_row, changed[row]);
}

void Column::prepare(Memory& memory, std::size_t capacity) {
    next_values_ = Buffer{memory, bytes_for(capacity, stride), type->alignment};
    if (type->traits.tracked) {
        next_marks_ = Buffer{memory, bytes_for(2 * capacity + blocks_for(capacity), sizeof(Tick))};
    }
}

void Column::adopt(std::size_t rows, std::size_t capacity) noexcept {
    relocate_values(*type, next_values_.data(), values_.data(), rows);
    values_ = std::move(next_values_);
    if (!type->traits.tracked) return;
    Tick* fresh = next_marks_.as<Tick>();
    std::copy_n(added, rows, fresh);
    std::copy_n(changed, rows, fresh + capacity);
    std::fill_n(fresh + 2 * capacity, blocks_for(capacity), Tick{0});
    std::copy_n(blocks, blocks_for(rows), fresh + 2 * capacity);
    marks_ = std::move(next_marks_);
    added = fresh;
    changed = fresh + capacity;
    blocks = fresh + 2 * capacity;
}

void Column::abandon() noexcept {
    next_values_ = {};
    next_marks_ = {};
}

}  // namespace weft::detail
