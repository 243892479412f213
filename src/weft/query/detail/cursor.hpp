#pragma once

// The ways of walking a query's matches. `TableCursor` is the fast one, for queries that take whole tables,
// and `Cursor` takes any query. No cursor changes the rows that it walks, and those must not move while it is
// in use.

#include <bit>
#include <cstddef>
#include <cstdint>

#include <weft/query/detail/matches.hpp>

namespace weft::detail {

/// Matches that lie side by side in their table, and in each sparse set that the query hands out. They also
/// have the same optional components, and unless a `FarCursor` gave them, the same far values.
struct Run {
    const Entity* entities = nullptr;
    std::uint32_t rank = 0;
    std::uint32_t row = 0;
    std::uint32_t count = 0;

    [[nodiscard]] Spot spot(std::uint32_t index) const { return {entities[index], rank, row + index}; }
};

/// Short enough that the rows of a filtered run are still in the cache when the caller gets to them.
inline constexpr std::uint32_t longest_filtered_run = 2048;

/// Walks the rows of a query's tables, by rank. For a query that takes whole tables those are its matches.
/// It is small and all inline, so that a loop keeps it in registers.
class TableCursor {
public:
    TableCursor() = default;
    WEFT_INLINE TableCursor(Matches& matches, Tick /*since*/, const Piece* piece = nullptr)
        : tables_(&matches.storage.tables) {
        matches.refresh();
        word_ = matches.words_.data();
        words_end_ = word_ + matches.words_.size();
        if (piece == nullptr) return;
        word_ += piece->word + 1;
        bits_ = piece->bits;
        rows_ = piece->rows;
        longest_run_ = piece->longest_run;
    }

    /// False at the end.
    [[nodiscard]] WEFT_INLINE bool next(Run& run) {
        for (; bits_ == 0; ++word_) {
            if (word_ == words_end_) return false;
            bits_ = word_->bits & tables_->occupied()[word_->index];
        }
        const std::uint32_t rank = word_[-1].index * 64 + static_cast<std::uint32_t>(std::countr_zero(bits_));
        const Table& table = tables_->ranked(rank);
        run = {table.entities(), rank, 0, table.size};
        if (rows_.count != none && !clip(run)) return run.count != 0;
        bits_ &= bits_ - 1;
        return true;
    }

private:
    /// Cuts a table's rows down to the next run of the piece, and returns whether that ends the table.
    [[nodiscard]] WEFT_INLINE bool clip(Run& run) {
        const std::uint32_t left = run.count - rows_.first;
        const std::uint32_t most = rows_.count < longest_run_ ? rows_.count : longest_run_;
        const bool is_last = left <= most;
        run = {run.entities + rows_.first, run.rank, rows_.first, is_last ? left : most};
        rows_ = {is_last ? 0 : run.row + most, rows_.count - run.count};
        return is_last;
    }

    const Tables* tables_ = nullptr;
    const Matches::Word* word_ = nullptr;
    const Matches::Word* words_end_ = nullptr;
    /// The ranks still to visit in the word before `word_`.
    std::uint64_t bits_ = 0;
    /// What is left of the piece.
    Stretch rows_;
    std::uint32_t longest_run_ = none;
};

/// Walks the matches of any query: by table rank and row, along the sparse set that drives, or along the
/// sources that a piece names.
class Cursor {
public:
    static constexpr std::uint64_t all_rows = ~std::uint64_t{0};

    Cursor() = default;
    Cursor(Matches& matches, Tick since, const Piece* piece = nullptr);

    /// False at the end.
    [[nodiscard]] bool next(Run& run);
    /// Finds up to `capacity` matches, and returns how many. Suits matches that seldom lie side by side.
    [[nodiscard]] std::size_t next(Spot* spots, std::size_t capacity);
    /// Gives rows that are yet to be tested, for a `Sieve`. They are those of a table or, if the run's rank
    /// is zero, those of the sparse set that drives.
    [[nodiscard]] bool next_candidates(Run& run);
    /// For a query in which only switches decide about a row, and none of an optional term. It gives either a
    /// run of matches with the mask `all_rows`, or up to 64 rows with a bit for each that matches.
    [[nodiscard]] bool next_masked(Run& run, std::uint64_t& mask);

private:
    [[nodiscard]] bool next_table();
    /// Moves on to the next row of the table that no switch rules out.
    void skip_switched_out();
    /// The same through all tables. False at the end.
    [[nodiscard]] bool find_switched_in();
    /// Takes the rows from there on, up to where a switch makes a difference.
    [[nodiscard]] Run take_switched_in();
    [[nodiscard]] bool next_source(Spot& spot);
    [[nodiscard]] bool next_sources(Run& run);
    /// Whether the next source matches.
    [[nodiscard]] bool test_source(Spot& spot) const;
    void pass_source();
    [[nodiscard]] bool next_changed(Run& run, const Store& store);
    [[nodiscard]] bool next_spot(Spot& spot);
    [[nodiscard]] bool test(Spot& spot) const;
    [[nodiscard]] bool follows(const Spot& before, const Spot& spot) const;

    Matches* matches_ = nullptr;
    /// The tables still to visit. If a sparse set drives, there are none.
    TableCursor tables_;
    /// The sparse type whose set is walked in place of the tables, or null.
    const Store* driver_ = nullptr;
    const Entity* entities_ = nullptr;
    /// A column of the walked rows that must have changed, if there is one.
    const Column* marks_ = nullptr;
    /// The kind of link whose sources are walked in place of the tables, or null. Then `row_` and `end_` only
    /// count them.
    const LinkStore* links_ = nullptr;
    Tick since_ = 0;
    std::uint32_t rank_ = 0;
    std::uint32_t row_ = 0;
    std::uint32_t end_ = 0;
    /// That of the next source, in `links_`.
    std::uint32_t position_ = 0;
};

/// Gives the runs that `Cursor` would, for a query in which only one `Changed` of a table type decides about
/// a row. It searches far ahead, so it would miss a row that the loop's own function changes.
class ChangeCursor {
public:
    ChangeCursor(Matches& matches, Tick since, const Piece* piece);

    /// False at the end.
    [[nodiscard]] WEFT_INLINE bool next(Run& run) {
        while (next_ != listed_ && rows_[next_] < row_) ++next_;
        if (next_ == listed_ && !search()) return false;
        const std::uint32_t first = rows_[next_++];
        const std::uint32_t stop = end_ - first < longest_filtered_run ? end_ : first + longest_filtered_run;
        for (row_ = first + 1; row_ != stop && marks_->changed[row_] > since_;) ++row_;
        run = {entities_ + first, rank_, first, row_ - first};
        return true;
    }

private:
    /// Lists one or more changed rows, or returns false at the end.
    [[nodiscard]] bool search();

    TableCursor tables_;
    const Store& store_;
    const Column* marks_ = nullptr;
    const Entity* entities_ = nullptr;
    Tick since_;
    std::uint32_t rank_ = 0;
    /// Where the last run ended, where the search has got to, and where the table's rows end.
    std::uint32_t row_ = 0;
    std::uint32_t searched_ = 0;
    std::uint32_t end_ = 0;
    std::size_t next_ = 0;
    std::size_t listed_ = 0;
    std::uint32_t rows_[Column::most_listed];
};

/// Tests candidates for a query that needs one sparse type and otherwise looks only at tables.
class Sieve {
public:
    explicit Sieve(const Matches& matches)
        : set_(matches.row_checks_.data()->store->set),
          slots_(matches.storage.slots.all().data()),
          matching_(matches.matching_.data()) {}

    [[nodiscard]] WEFT_INLINE bool passes(const Run& candidates, std::uint32_t index, Spot& spot) const {
        spot = candidates.spot(index);
        if (candidates.rank != 0) [[unlikely]] {
            spot.set_row = set_.row_of(spot.entity);
            return spot.set_row != none;
        }
        const Slot& slot = slots_[slot_of(spot.entity)];
        spot = {spot.entity, slot.rank, slot.row, spot.row};
        assume(spot.set_row != none);
        return matching_[slot.rank] == SharedFlag::raised;
    }

private:
    const SparseSet& set_;
    const Slot* slots_;
    const SharedFlag* matching_;
};

/// Walks the matches among a list of living entities, in the list's order. The matches must be up to date.
class SlotCursor {
public:
    SlotCursor(const Matches& matches, Tick since, const std::uint32_t* slots, std::size_t count,
               const Piece* scope = nullptr)
        : matches_(matches), scope_(scope), since_(since), next_(slots), end_(slots + count) {}

    /// False at the end.
    [[nodiscard]] WEFT_INLINE bool next(Run& run) {
        const Storage& storage = matches_.storage;
        const Slot* slots = storage.slots.all().data();
        while (next_ != end_) {
            const Slot& first = slots[*next_++];
            if (!matches_.has_rank(first.rank)) continue;
            run = {storage.table_of(first).entities() + first.row, first.rank, first.row, 1};
            if (!matches_.whole_tables_ || scope_ != nullptr) {
                if (scope_ != nullptr && !is_source_in(storage, *scope_, *run.entities)) continue;
                if (matches_.passes(run.spot(0), since_, nullptr)) return true;
                continue;
            }
            for (; next_ != end_; ++next_, ++run.count) {
                const Slot& slot = slots[*next_];
                if (slot.rank != run.rank || slot.row != run.row + run.count) break;
            }
            return true;
        }
        return false;
    }

private:
    const Matches& matches_;
    const Piece* scope_;
    Tick since_;
    const std::uint32_t* next_;
    const std::uint32_t* end_;
};

}  // namespace weft::detail
