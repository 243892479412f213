// Finds the far values of a block of rows: once for each different target where the `TargetCache` helps, and
// else once for each row. Which of the two it is, and where runs end, follows from state alone.

#include <weft/query/detail/far_cursor.hpp>

#include <algorithm>
#include <array>

#include <weft/query/private/link_terms.hpp>
#include <weft/query/private/target_cache.hpp>

namespace weft::detail {
namespace {

constexpr std::array<std::uint16_t, FarCursor::block_rows> own_indices = [] {
    std::array<std::uint16_t, FarCursor::block_rows> indices{};
    for (std::size_t row = 0; row < indices.size(); ++row) indices[row] = static_cast<std::uint16_t>(row);
    return indices;
}();

// Whether a column is all it takes to find a value of the type.
bool lies_in_columns(const Store& store) {
    return !store.sparse && !store.type->traits.switchable && store.type->size != 0;
}

// Whether the search for a row's value may end at the row's own entity.
bool may_end_at_once(const FarTerm& term, std::uint32_t rank) {
    if (!term.inherits) return false;
    if (term.stowed != nullptr && term.stowed->column_in(rank) != nullptr) return true;
    return term.store->sparse ? term.store->set.size != 0 : term.store->column_in(rank) != nullptr;
}

bool find_for_targets(const FarTerm& term, std::span<const std::uint32_t> targets, const void** values) {
    const Slot* slots = term.links->slots.all().data();
    const Column* const* columns = term.store->by_rank.array();
    const std::size_t ranks = lies_in_columns(*term.store) ? term.store->by_rank.array_size() : 0;
    bool complete = true;
    for (const std::uint32_t target : targets) {
        if (target != none && slots[target].rank < ranks && columns[slots[target].rank] != nullptr)
            [[likely]] {
            *values = columns[slots[target].rank]->at(slots[target].row);
        } else {
            *values = term.value_from(target);
            complete = complete && *values != nullptr;
        }
        ++values;
    }
    return complete;
}

}  // namespace

FarCursor::FarCursor(Matches& matches, const Piece* piece, Found* found)
    : tables_(matches, 0, piece),
      all_tables_(matches.storage.tables),
      terms_(matches.link_terms_->far_terms().data()),
      found_(found),
      count_(matches.link_terms_->far_terms().size()) {}

bool FarCursor::find_row_by_row(const FarTerm& term, Found& found) const {
    found.indices = own_indices.data();
    found.run_ends = nullptr;
    const void** value = found.values + row_ % block_rows;
    const Column* own =
        term.inherits && lies_in_columns(*term.store) ? term.store->column_in(table_->rank) : nullptr;
    bool complete = true;
    for (std::uint32_t row = row_; row != stop_; ++row, ++value) {
        *value = own != nullptr ? own->at(row) : term.value_for(slot_of(table_->entities()[row]));
        complete = complete && *value != nullptr;
    }
    return complete;
}

bool FarCursor::find_values(const FarTerm& term, Found& found) const {
    constexpr std::uint32_t worth_a_block = 16;
    if (stop_ - row_ < worth_a_block || may_end_at_once(term, table_->rank))
        return find_row_by_row(term, found);
    const TargetBlock& block = term.targets->block(*table_, row_);
    // A piece of a parallel pass may have fewer rows than its block has targets.
    if (stop_ - row_ < block.targets.size()) return find_row_by_row(term, found);
    found.indices = block.indices.data();
    found.run_ends = block.has_long_runs ? block.run_ends.data() : nullptr;
    return find_for_targets(term, view(block.targets), found.values);
}

bool FarCursor::next_block() {
    if (row_ == end_) {
        Run rows;
        if (!tables_.next(rows)) return false;
        table_ = &all_tables_.ranked(rows.rank);
        row_ = rows.row;
        end_ = rows.row + rows.count;
    }
    stop_ = row_ + std::min(end_ - row_, block_rows - row_ % block_rows);
    uniform_ = complete_ = true;
    for (std::size_t index = 0; index < count_; ++index) {
        complete_ = find_values(terms_[index], found_[index]) && complete_;
        uniform_ = uniform_ && found_[index].run_ends != nullptr;
    }
    return true;
}

bool FarCursor::has_values(std::uint32_t row) const {
    return std::all_of(found_, found_ + count_, [&](const Found& found) {
        return found.values[found.indices[row % block_rows]] != nullptr;
    });
}

bool FarCursor::next(Run& run) {
    while (row_ != stop_ || next_block()) {
        const std::uint32_t first = row_;
        const bool matches = complete_ || has_values(first);
        if (uniform_) {
            row_ = stop_;
            for (Found& found : std::span{found_, count_}) {
                while (*found.run_ends <= first % block_rows) ++found.run_ends;
                row_ = std::min(row_, first - first % block_rows + *found.run_ends);
            }
        } else if (complete_) {
            row_ = stop_;
        } else {
            ++row_;
            while (row_ != stop_ && has_values(row_) == matches) ++row_;
        }
        if (!matches) continue;
        run = {table_->entities() + first, table_->rank, first, row_ - first};
        return true;
    }
    return false;
}

}  // namespace weft::detail
