// The general walk over a query's matches, which tests row by row and joins neighbours into runs. One
// `Changed` filter, or one excluded sparse type, has a loop of its own. Every path gives the same matches in
// the same order.

#include <weft/query/detail/cursor.hpp>

#include <algorithm>

namespace weft::detail {
namespace {

// Short enough that the rows of a filtered run are still in the cache when the caller gets to them.
constexpr std::uint32_t longest_run = 2048;

}  // namespace

Cursor::Cursor(Matches& matches, Tick since, const Piece* piece) : matches_(&matches), since_(since) {
    matches.refresh();
    driver_ = piece != nullptr ? piece->driver : matches.choose_driver();
    if (driver_ == nullptr) {
        tables_ = {matches, since, piece};
        return;
    }
    const Stretch rows = piece != nullptr ? piece->rows : Stretch{0, driver_->set.size};
    entities_ = driver_->set.entities();
    row_ = rows.first;
    end_ = rows.first + rows.count;
    for (const Matches::Check& check : matches.row_checks_) {
        if (check.store == driver_ && reads_marks(check.kind)) marks_ = &driver_->set.column();
    }
}

WEFT_INLINE bool Cursor::next_table() {
    Run rows;
    if (!tables_.next(rows)) return false;
    entities_ = rows.entities - rows.row;
    rank_ = rows.rank;
    row_ = rows.row;
    end_ = rows.row + rows.count;
    return true;
}

WEFT_INLINE bool Cursor::test(Spot& spot) const {
    spot = {entities_[row_], rank_, row_};
    const auto& checks = matches_->row_checks_;
    if (driver_ != nullptr) {
        const Slot& slot = matches_->storage.slots[slot_of(spot.entity)];
        spot.rank = slot.rank;
        spot.row = slot.row;
        if (!matches_->has_rank(slot.rank)) return false;
    }
    if (checks.size() == 1 && checks[0].kind == TermKind::changed && marks_ != nullptr)
        return marks_->changed[row_] > since_;
    if (checks.size() == 1 && !reads_marks(checks[0].kind)) {
        if (checks[0].store == driver_) return true;
        return (checks[0].store->set.row_of(spot.entity) == none) == (checks[0].kind == TermKind::excluded);
    }
    return matches_->passes(spot, since_, driver_);
}

WEFT_INLINE bool Cursor::next_spot(Spot& spot) {
    for (;;) {
        if (marks_ != nullptr && row_ != end_ && marks_->changed[row_] <= since_) {
            row_ = static_cast<std::uint32_t>(marks_->find_changed(row_, end_, since_));
        }
        if (row_ != end_) {
            const bool found = test(spot);
            ++row_;
            if (found) return true;
            continue;
        }
        if (!next_table()) return false;
        for (const Matches::Check& check : matches_->row_checks_) {
            if (!check.store->sparse && reads_marks(check.kind)) marks_ = check.store->column_in(rank_);
        }
    }
}

WEFT_INLINE bool Cursor::follows(const Spot& before, const Spot& spot) const {
    if (spot.rank != before.rank || spot.row != before.row + 1 || matches_->lone_rows_) return false;
    for (const Store* store : matches_->fetched_sets_) {
        const std::uint32_t previous = store->set.row_of(before.entity);
        if (store->set.row_of(spot.entity) != (previous == none ? none : previous + 1)) return false;
    }
    return true;
}

// Reads nothing but the marks: a look at each entity would be a cache miss.
WEFT_INLINE bool Cursor::next_changed(Run& run, const Store& store) {
    for (;;) {
        if (row_ != end_) row_ = static_cast<std::uint32_t>(marks_->find_changed(row_, end_, since_));
        if (row_ != end_) break;
        if (!next_table()) return false;
        marks_ = store.column_in(rank_);
    }
    run = {entities_ + row_, rank_, row_, 0};
    const std::uint32_t stop = row_ + std::min(end_ - row_, longest_run);
    while (row_ != stop && marks_->changed[row_] > since_) ++row_;
    run.count = row_ - run.row;
    return true;
}

bool Cursor::next(Run& run) {
    if (matches_->whole_tables_) return tables_.next(run);
    const auto& checks = matches_->row_checks_;
    const bool one_check = checks.size() == 1 && matches_->fetched_sets_.empty() && driver_ == nullptr;
    if (one_check && checks[0].kind == TermKind::changed && !checks[0].store->sparse)
        return next_changed(run, *checks[0].store);
    Spot last{};
    if (!next_spot(last)) return false;
    run = {entities_ + row_ - 1, last.rank, last.row, 1};
    const std::uint32_t first = row_;
    const std::uint32_t stop = first + std::min(end_ - first, longest_run);
    if (one_check && checks[0].kind == TermKind::excluded) {
        // All of a table but the few that have some status, which is common enough for a loop of its own.
        const SparseSet& excluded = checks[0].store->set;
        const auto has_it = [&](Entity entity) { return excluded.row_of(entity) != none; };
        row_ =
            static_cast<std::uint32_t>(std::find_if(entities_ + first, entities_ + stop, has_it) - entities_);
    } else {
        for (Spot spot{}; row_ != stop && test(spot) && follows(last, spot); ++row_) last = spot;
    }
    run.count += row_ - first;
    return true;
}

bool Cursor::next_candidates(Run& run) {
    if (row_ == end_) return tables_.next(run);
    run = {entities_ + row_, 0, row_, end_ - row_};
    row_ = end_;
    return true;
}

std::size_t Cursor::next(Spot* spots, std::size_t capacity) {
    std::size_t count = 0;
    while (count < capacity && next_spot(spots[count])) ++count;
    return count;
}

}  // namespace weft::detail
