// Checks and refills the blocks of a `TargetCache`. Rows and links stay as they are while tasks run, so the
// first task to ask for a block refills it, and the others only read it.

#include <weft/query/private/target_cache.hpp>

#include <algorithm>
#include <bit>
#include <cstring>

namespace weft::detail {

void TargetBlock::update(const LinkStore& links, const Table& table, std::uint32_t first_row) {
    const std::span<const Entity> rows{table.entities() + first_row,
                                       std::min(table.size - first_row, FarCursor::block_rows)};
    const bool nobody_left = table_ == &table && departures_ == table.departures;
    const bool is_fresh = links_version_ == links.version() && entities_.size() == rows.size() &&
                          (nobody_left || std::memcmp(entities_.data(), rows.data(), rows.size_bytes()) == 0);
    if (!is_fresh) fill(links, rows);
    table_ = &table;
    departures_ = table.departures;
}

void TargetBlock::fill(const LinkStore& links, std::span<const Entity> entities) {
    // A block without entities is stale, so it stays so if memory runs out.
    entities_.clear();
    targets.clear();
    indices.resize(entities.size());

    // A hash table that is at most half full. An entry is one more than the target's index, or zero.
    constexpr std::uint32_t buckets = 2 * FarCursor::block_rows;
    std::array<std::uint16_t, buckets> known{};
    const auto index_of = [&](std::uint32_t target) {
        std::uint32_t bucket = target * 0x9E3779B1U >> (32 - std::countr_zero(buckets));
        while (known[bucket] != 0 && targets[known[bucket] - 1U] != target) bucket = (bucket + 1) % buckets;
        if (known[bucket] == 0) {
            targets.push_back(target);
            known[bucket] = static_cast<std::uint16_t>(targets.size());
        }
        return static_cast<std::uint16_t>(known[bucket] - 1);
    };

    std::size_t runs = 0;
    for (std::size_t row = 0; row < entities.size(); ++row) {
        indices[row] = index_of(links.target_of(slot_of(entities[row])));
        if (row == 0 || indices[row] != indices[row - 1]) ++runs;
        if (runs <= run_ends.size()) run_ends[runs - 1] = static_cast<std::uint16_t>(row + 1);
    }
    has_long_runs = runs * (FarCursor::block_rows / run_ends.size()) <= entities.size() || runs == 1;
    entities_.assign(entities.begin(), entities.end());
    links_version_ = links.version();
}

TargetBlock& TargetCache::obtain(std::uint32_t rank, std::size_t number) {
    std::unique_lock lock{mutex_, std::defer_lock};
    if (storage_.threaded) lock.lock();
    if (rank >= by_rank_.size()) by_rank_.resize(rank + std::size_t{1});
    Vector<Owned<TargetBlock>>& blocks = by_rank_[rank];
    if (number >= blocks.size()) blocks.resize(number + 1);
    if (blocks[number] == nullptr) blocks[number] = make_owned<TargetBlock>(storage_.memory, storage_.memory);
    return *blocks[number];
}

const TargetBlock& TargetCache::block(const Table& table, std::uint32_t row) {
    TargetBlock& found = obtain(table.rank, row / FarCursor::block_rows);
    std::unique_lock lock{found.mutex_, std::defer_lock};
    if (storage_.threaded) lock.lock();
    found.update(links, table, row - row % FarCursor::block_rows);
    return found;
}

void TargetCache::release() noexcept {
    decltype(by_rank_){&storage_.memory}.swap(by_rank_);
}

TargetCache& QueryCache::targets(const LinkStore& links) {
    Owned<TargetCache>* cache = &target_caches_;
    while (*cache != nullptr && &(*cache)->links != &links) cache = &(*cache)->next;
    if (*cache == nullptr) *cache = make_owned<TargetCache>(storage.memory, storage, links);
    return **cache;
}

void QueryCache::shrink_to_fit() noexcept {
    for (TargetCache* cache = target_caches_.get(); cache != nullptr; cache = cache->next.get())
        cache->release();
}

}  // namespace weft::detail
