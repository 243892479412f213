#pragma once

// Remembers, for a kind of link with one target, the targets of each table's rows. Neighbouring rows often
// share targets, so a loop looks up each different target of a block once, and reaches it by a small index.
//
// The cache holds slots, and no values or addresses, so nothing that happens to a target makes it stale. A
// block is checked whenever it is asked for, and its contents follow from state alone.

#include <array>
#include <cstdint>
#include <mutex>

#include <weft/query/detail/far_cursor.hpp>

namespace weft::detail {

/// The targets of up to `FarCursor::block_rows` rows, which start at a multiple of that number.
class TargetBlock {
public:
    explicit TargetBlock(Memory& memory) : targets(&memory), indices(&memory), entities_(&memory) {}

    /// The different targets, with `none` for a row that has no target.
    Vector<std::uint32_t> targets;
    /// For each row, which of them is its own.
    Vector<std::uint16_t> indices;
    /// Whether the rows form so few runs with one target each that `run_ends` holds them all.
    bool has_long_runs = false;
    std::array<std::uint16_t, 16> run_ends{};

private:
    friend class TargetCache;

    void update(const LinkStore& links, const Table& table, std::uint32_t first_row);
    void fill(const LinkStore& links, std::span<const Entity> entities);

    // What it was filled from. It is stale if either differs.
    Vector<Entity> entities_;
    std::uint64_t links_version_ = 0;
    // While these match, the entities need not be compared.
    const Table* table_ = nullptr;
    std::uint64_t departures_ = 0;
    std::mutex mutex_;
};

class TargetCache {
public:
    TargetCache(Storage& storage, const LinkStore& its_links)
        : links(its_links), storage_(storage), by_rank_(&storage.memory) {}

    /// The block that has this row. It lasts while the world stays locked, and any thread may ask for it.
    [[nodiscard]] const TargetBlock& block(const Table& table, std::uint32_t row);
    void release() noexcept;

    const LinkStore& links;
    /// That of another kind.
    Owned<TargetCache> next;

private:
    [[nodiscard]] TargetBlock& obtain(std::uint32_t rank, std::size_t number);

    Storage& storage_;
    Vector<Vector<Owned<TargetBlock>>> by_rank_;
    std::mutex mutex_;
};

}  // namespace weft::detail
