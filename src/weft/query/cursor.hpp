#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include <weft/query/matches.hpp>

namespace weft::detail {

/// Matches that lie side by side in their table, and in each sparse set that the query hands out.
struct Run {
    const Entity* entities = nullptr;
    std::uint32_t rank = 0;
    std::uint32_t row = 0;
    std::uint32_t count = 0;

    [[nodiscard]] Spot spot(std::uint32_t index) const { return {entities[index], rank, row + index}; }
};

/// One of `parts` consecutive pieces of a pass.
struct Share {
    std::size_t index = 0;
    std::size_t parts = 1;
};

/// Walks a query's matches: by table rank and row, or along the sparse set that drives.
class Cursor {
public:
    Cursor() = default;
    Cursor(Matches& matches, Tick since, Share share = {}) : matches_(&matches), since_(since) {
        matches.refresh();
        word_ = matches.words_.data();
        words_end_ = word_ + matches.words_.size();
        simple_ = matches.whole_tables_ && share.parts == 1;
        if (!simple_) start_slowly(share);
    }

    /// False at the end.
    [[nodiscard]] bool next(Run& run) {
        if (!simple_) return next_slowly(run);
        if (!next_rank()) return false;
        const Table& table = matches_->storage.tables.ranked(rank_);
        run = {table.entities(), rank_, 0, table.size};
        return true;
    }
    /// Finds up to `capacity` matches, and returns how many. Suits matches that seldom lie side by side.
    [[nodiscard]] std::size_t next(Spot* spots, std::size_t capacity);

private:
    [[nodiscard]] bool next_rank() {
        while (bits_ == 0) {
            if (word_ == words_end_) return false;
            rank_ = word_->index * 64;
            bits_ = word_->bits & matches_->storage.tables.occupied()[word_->index];
            ++word_;
        }
        rank_ = rank_ / 64 * 64 + static_cast<std::uint32_t>(std::countr_zero(bits_));
        bits_ &= bits_ - 1;
        return true;
    }

    void start_slowly(Share share);
    [[nodiscard]] bool next_table();
    [[nodiscard]] bool next_slowly(Run& run);
    [[nodiscard]] bool next_changed(Run& run, const Store& store);
    [[nodiscard]] bool next_spot(Spot& spot);
    [[nodiscard]] bool test(Spot& spot) const;
    [[nodiscard]] bool follows(const Spot& before, const Spot& spot) const;

    Matches* matches_ = nullptr;
    const Store* driver_ = nullptr;
    const Entity* entities_ = nullptr;
    /// A column of the walked rows that must have changed, if there is one.
    const Column* marks_ = nullptr;
    Tick since_ = 0;
    const Matches::Word* word_ = nullptr;
    const Matches::Word* words_end_ = nullptr;
    /// The ranks still to visit in this word of the bitmap.
    std::uint64_t bits_ = 0;
    /// The share, as rows to pass over and rows to take.
    std::size_t skip_ = 0;
    std::size_t budget_ = ~std::size_t{0};
    std::uint32_t rank_ = 0;
    std::uint32_t row_ = 0;
    std::uint32_t end_ = 0;
    /// Whether each matching table is one run.
    bool simple_ = false;
};

/// Walks the matches among a list of living entities, in the list's order. The matches must be up to date.
class SlotCursor {
public:
    SlotCursor(const Matches& matches, Tick since, const std::uint32_t* slots, std::size_t count)
        : matches_(matches), since_(since), next_(slots), end_(slots + count) {}

    /// False at the end.
    [[nodiscard]] WEFT_INLINE bool next(Run& run) {
        const Storage& storage = matches_.storage;
        const Slot* slots = storage.slots.all().data();
        while (next_ != end_) {
            const Slot& first = slots[*next_++];
            if (!matches_.has_rank(first.rank)) continue;
            run = {storage.table_of(first).entities() + first.row, first.rank, first.row, 1};
            if (!matches_.whole_tables_) {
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
    Tick since_;
    const std::uint32_t* next_;
    const std::uint32_t* end_;
};

/// Splits a pass into shares, and calls `work(context, share)` for each on the executor. Rethrows the
/// exception of the earliest share. Null stands for the executor of the running schedule, if any.
void run_shares(Matches& matches, Executor* executor, void* context, void (*work)(void*, Share));

}  // namespace weft::detail
