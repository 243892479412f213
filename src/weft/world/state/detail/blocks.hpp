#pragma once

// In the snapshots of an incremental world, an array is a list of blocks. Neither a block nor a list changes
// while two owners have it, so snapshots share what was not written between them, on any thread. A block's
// address is its version: whoever compares one holds it, so it cannot have been reused.

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include <weft/storage/memory/detail/values.hpp>
#include <weft/storage/tables/detail/written.hpp>

namespace weft::detail {

/// A digest that whoever needs it first works out. Threads that race write the same number.
class Memo {
public:
    template <class Compute>
    std::uint64_t get(Compute compute) const {
        if (!known_.load(std::memory_order_acquire)) {
            digest_.store(compute(), std::memory_order_relaxed);
            known_.store(true, std::memory_order_release);
        }
        return digest_.load(std::memory_order_relaxed);
    }
    void forget() noexcept { known_.store(false, std::memory_order_relaxed); }

private:
    mutable std::atomic<bool> known_ = false;
    mutable std::atomic<std::uint64_t> digest_ = 0;
};

/// Rows of a column.
struct ColumnArrays {
    Values values;
    /// A `Tick` per row for a tracked type, and otherwise empty. Only a mark's `counter_of` is state.
    Values added;
    Values changed;
};

/// Up to `block_rows` rows of a column, or in `values` as many entities or slots.
struct Block : ColumnArrays {
    /// The memory that it takes, without what the values own.
    [[nodiscard]] std::size_t bytes() const {
        return sizeof(Block) + values.bytes_held() + added.bytes_held() + changed.bytes_held() +
               off.bytes_held();
    }

    /// The entities whose value in these rows is switched off.
    Values off;
    Memo digest;
    Memo off_digest;
};

/// A whole array. Every block but the last is full.
struct Blocks {
    std::vector<std::shared_ptr<Block>> list;
    std::size_t rows = 0;
    /// These two are sums over the blocks.
    std::size_t block_bytes = 0;
    std::size_t switched_off = 0;
    Memo digest;
    Memo off_digest;
};

using SharedBlocks = std::shared_ptr<Blocks>;

/// Whether nobody else has the object, so that it may be changed. If so, all that its former owners did with
/// it on other threads has happened.
template <class T>
[[nodiscard]] bool is_sole_owner(const std::shared_ptr<T>& owner) noexcept {
    // `use_count` orders nothing, but destroying a copy does.
    return owner.use_count() == 1 && std::shared_ptr<T>{owner}.use_count() == 2;
}

}  // namespace weft::detail
