// The general walk over a query's matches, which tests row by row and joins neighbours into runs. One
// `Changed` filter, or one excluded sparse type, has a loop of its own, and switches are read 64 rows at a
// time. Every path gives the same matches in the same order.

#include <weft/query/detail/cursor.hpp>

#include <algorithm>
#include <bit>

namespace weft::detail {
namespace {

// The first of these rows whose bit is set in `word_at(row / 64)`, or `end`.
template <class WordAt>
std::uint32_t find_bit(std::size_t row, std::uint32_t end, WordAt word_at) {
    for (; row < end; row += 64 - row % 64) {
        const std::uint64_t bits = word_at(row / 64) >> (row % 64);
        if (bits == 0) continue;
        row += static_cast<std::size_t>(std::countr_zero(bits));
        break;
    }
    return static_cast<std::uint32_t>(std::min<std::size_t>(row, end));
}

// Whether the set bits form so few stretches that each is worth a loop of its own.
bool has_few_stretches(std::uint64_t bits) {
    std::uint64_t starts = bits & ~(bits << 1U);
    starts &= starts - 1;
    return (starts & (starts - 1)) == 0;
}

}  // namespace

Cursor::Cursor(Matches& matches, Tick since, const Piece* piece) : matches_(&matches), since_(since) {
    matches.refresh();
    if (piece != nullptr && piece->link != nullptr) {
        const Stretch sources = sources_in(matches.storage, *piece);
        links_ =
            sources.count != 0 ? matches.storage.links.find(*piece->link) : &matches.storage.links.no_links;
        position_ = sources.first;
        end_ = sources.count;
        return;
    }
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
    const Matches::Check* only = matches_->only_check_;
    if (driver_ != nullptr) {
        const Slot& slot = matches_->storage.slots[slot_of(spot.entity)];
        spot.rank = slot.rank;
        spot.row = slot.row;
        if (!matches_->has_rank(slot.rank)) return false;
    }
    if (only != nullptr && only->kind == TermKind::changed && marks_ != nullptr)
        return marks_->changed[row_] > since_;
    if (only != nullptr && !reads_marks(only->kind)) {
        if (only->store == driver_) return true;
        return (only->store->set.row_of(spot.entity) == none) == (only->kind == TermKind::excluded);
    }
    return matches_->passes(spot, since_, driver_);
}

void Cursor::skip_switched_out() {
    row_ = find_bit(row_, end_, [&](std::size_t word) { return matches_->switched_in(rank_, word); });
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
            if (!matches_->switch_checks_.empty() && driver_ == nullptr) skip_switched_out();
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
    return !matches_->rows_differ_ || matches_->are_alike(before, spot);
}

bool Cursor::find_switched_in() {
    for (;;) {
        skip_switched_out();
        if (row_ != end_) return true;
        if (!next_table()) return false;
    }
}

Run Cursor::take_switched_in() {
    const std::uint32_t first = row_;
    const auto differing_rows = [&](std::size_t word) {
        std::uint64_t rows = ~matches_->switched_in(rank_, word);
        for (const Store* store : matches_->optional_switches_) {
            if (const Column* column = store->column_in(rank_))
                rows |= column->is_off(first) ? ~column->off[word] : column->off[word];
        }
        return rows;
    };
    const auto any_off = [](const Store* store) { return store->switched_off != 0; };
    const bool may_differ = std::ranges::any_of(matches_->switch_checks_, any_off, &Matches::Check::store) ||
                            std::ranges::any_of(matches_->optional_switches_, any_off);
    row_ = may_differ ? find_bit(first, end_, differing_rows) : end_;
    return {entities_ + first, rank_, first, row_ - first};
}

bool Cursor::next_masked(Run& run, std::uint64_t& mask) {
    for (;;) {
        if (row_ == end_ && !next_table()) return false;
        const std::uint32_t count = std::min(end_ - row_, 64 - row_ % 64);
        mask = matches_->switched_in(rank_, row_ / 64) >> (row_ % 64) & all_rows >> (64 - count);
        if (mask == 0) {
            row_ += count;
        } else if (has_few_stretches(mask)) {
            row_ += static_cast<std::uint32_t>(std::countr_zero(mask));
            run = take_switched_in();
            mask = all_rows;
            return true;
        } else {
            run = {entities_ + row_, rank_, row_, count};
            row_ += count;
            return true;
        }
    }
}

bool Cursor::test_source(Spot& spot) const {
    const Slots& slots = matches_->storage.slots;
    const std::uint32_t source = links_->source_at(position_);
    spot = {slots.entity_in(source), slots[source].rank, slots[source].row};
    return matches_->has_rank(spot.rank) &&
           (!matches_->tests_rows_ || matches_->passes(spot, since_, nullptr));
}

void Cursor::pass_source() {
    position_ = links_->next_source(position_);
    ++row_;
}

bool Cursor::next_source(Spot& spot) {
    while (row_ != end_) {
        const bool found = test_source(spot);
        pass_source();
        if (found) return true;
    }
    return false;
}

bool Cursor::next_sources(Run& run) {
    Spot last{};
    if (!next_source(last)) return false;
    run = {matches_->storage.tables.ranked(last.rank).entities() + last.row, last.rank, last.row, 1};
    for (Spot spot{}; row_ != end_ && test_source(spot) && follows(last, spot); last = spot) {
        pass_source();
        ++run.count;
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
    const std::uint32_t stop = row_ + std::min(end_ - row_, longest_filtered_run);
    while (row_ != stop && marks_->changed[row_] > since_) ++row_;
    run.count = row_ - run.row;
    return true;
}

bool Cursor::next(Run& run) {
    if (links_ != nullptr) return next_sources(run);
    if (matches_->whole_tables_) return tables_.next(run);
    if (matches_->only_switches_) {
        if (!find_switched_in()) return false;
        run = take_switched_in();
        return true;
    }
    const Matches::Check* only = matches_->only_check_;
    const bool one_check = only != nullptr && matches_->fetched_sets_.empty() && driver_ == nullptr;
    if (one_check && only->kind == TermKind::changed && !only->store->sparse)
        return next_changed(run, *only->store);
    Spot last{};
    if (!next_spot(last)) return false;
    run = {entities_ + row_ - 1, last.rank, last.row, 1};
    const std::uint32_t first = row_;
    const std::uint32_t stop = first + std::min(end_ - first, longest_filtered_run);
    if (one_check && only->kind == TermKind::excluded) {
        // All of a table but the few that have some status, which is common enough for a loop of its own.
        const SparseSet& excluded = only->store->set;
        const auto has_it = [&](Entity entity) { return excluded.row_of(entity) != none; };
        row_ =
            static_cast<std::uint32_t>(std::find_if(entities_ + first, entities_ + stop, has_it) - entities_);
    } else {
        for (Spot spot{}; row_ != stop && test(spot) && follows(last, spot); ++row_) last = spot;
    }
    run.count += row_ - first;
    return true;
}

// NOLINTNEXTLINE(*-member-init): clearing the list would be most of the work for a few changes.
ChangeCursor::ChangeCursor(Matches& matches, Tick since, const Piece* piece)
    : tables_(matches, since, piece), store_(*matches.row_checks_.front().store), since_(since) {}

bool ChangeCursor::search() {
    next_ = 0;
    for (searched_ = std::max(searched_, row_);;) {
        if (searched_ == end_) {
            Run rows;
            if (!tables_.next(rows)) return false;
            marks_ = store_.column_in(rank_ = rows.rank);
            entities_ = rows.entities - rows.row;
            searched_ = rows.row;
            end_ = rows.row + rows.count;
        }
        // Where most rows have changed, one is enough to start the next run.
        if (marks_->changed[searched_] > since_) {
            rows_[0] = searched_++;
            listed_ = 1;
        } else {
            listed_ = marks_->list_changed(searched_, end_, since_, rows_);
        }
        if (listed_ != 0) return true;
    }
}

bool Cursor::next_candidates(Run& run) {
    if (row_ == end_) return tables_.next(run);
    run = {entities_ + row_, 0, row_, end_ - row_};
    row_ = end_;
    return true;
}

std::size_t Cursor::next(Spot* spots, std::size_t capacity) {
    std::size_t count = 0;
    if (links_ != nullptr) {
        while (count < capacity && next_source(spots[count])) ++count;
    } else {
        while (count < capacity && next_spot(spots[count])) ++count;
    }
    return count;
}

}  // namespace weft::detail
