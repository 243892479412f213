#pragma once

// A world has one table for each set of table types that it has needed, and never destroys one. A table gets
// a rank with its first entity, and queries visit tables by rank. Ranks are state, while ids depend on what
// was merely looked up and are not.

#include <cstddef>
#include <cstdint>
#include <span>

#include <weft/storage/tables/detail/store.hpp>

namespace weft::detail {

/// Finds and makes tables, and ranks them.
class Tables {
public:
    explicit Tables(Memory& memory);

    /// The table of exactly these types, which must be different table types. Reorders them.
    Table& of(std::span<Store*> stores);
    [[nodiscard]] Table& without_components() const { return *all_.front(); }

    /// The table that has the type if `table` lacks it, and lacks it if `table` has it.
    Table& across(Table& table, Store& store);
    /// The edge that leads there.
    Edge& edge(Table& table, Store& store) {
        Edge* known = store.edges[table.id];
        return known != nullptr ? *known : add_edge(table, store);
    }

    /// Plans an edge of the type, between tables that are ranked and plain.
    void plan(Edge& edge, Store& store);

    [[nodiscard]] WEFT_INLINE Table& ranked(std::uint32_t rank) const { return *ranked_[rank]; }
    /// From rank 1.
    [[nodiscard]] std::span<Table* const> by_rank() const { return {ranked_.data() + 1, ranked_.size() - 1}; }
    [[nodiscard]] std::span<const Owned<Table>> all() const { return view(all_); }
    /// A bit per rank, set if that table has an entity.
    [[nodiscard]] std::span<const std::uint64_t> occupied() const { return view(occupied_); }

    /// Makes room for more rows, and ranks the table. Call it after all else that can fail.
    void open(Table& table, std::size_t count) {
        if (table.capacity - table.size < count || table.rank == 0) [[unlikely]] {
            open_slowly(table, count);
        }
    }

    /// Call when a ranked table has become empty or stopped being so, or its capacity has changed.
    WEFT_INLINE void update(Table& table) noexcept {
        const std::uint64_t bit = std::uint64_t{1} << (table.rank % 64);
        std::uint64_t& word = occupied_[table.rank / 64];
        word = table.size != 0 ? word | bit : word & ~bit;
        table.limit = table.size != 0 && !table.watched ? table.capacity : 0;
    }

    /// Makes sure that giving the table that rank cannot fail.
    void prepare_rank(const Table& table, std::size_t rank);
    /// Ranks exactly these tables, for which `prepare_rank` has been called.
    void rerank(std::span<Table* const> tables) noexcept;

    /// Changes whenever a rank does.
    std::uint64_t version = 1;
    /// Changes whenever a table loses its rank.
    std::uint64_t epoch = 0;

private:
    Edge& add_edge(Table& table, Store& store);
    Table& make(std::span<Store* const> stores);
    void open_slowly(Table& table, std::size_t count);
    void rank_next(Table& table) noexcept;
    [[nodiscard]] Table*& bucket_for(std::span<Store* const> stores);

    Vector<Table*> ranked_;
    Vector<std::uint64_t> occupied_;
    Vector<Owned<Table>> all_;
    /// Open addressing, by the set of types.
    Vector<Table*> buckets_;
    Vector<Store*> scratch_;
    Vector<Buffer> edges_;
    /// The empty entries that the stores' `TableMap`s may still add to their arrays: 32 MiB at first.
    std::size_t allowance_ = std::size_t{1} << 22U;
    Memory& memory_;
};

}  // namespace weft::detail
