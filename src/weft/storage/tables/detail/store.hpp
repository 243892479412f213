#pragma once

// A store is the way from a component type to its values. For a table type it knows the column in each table,
// and for a sparse type it holds the sparse set itself. A world makes one per type on first use, and never
// moves or removes it.

#include <cstdint>

#include <weft/storage/memory/detail/paged.hpp>
#include <weft/storage/tables/detail/rows.hpp>
#include <weft/storage/tables/detail/slots.hpp>
#include <weft/storage/tables/detail/table_map.hpp>

namespace weft::detail {

class Edge;
class ValueIndex;

/// The values of one sparse type, packed, with an index from slot to row.
struct SparseSet : Rows {
    explicit SparseSet(Memory& memory);

    [[nodiscard]] WEFT_INLINE const Column& column() const { return *columns.data(); }

    /// The row of a living entity, or `none`.
    [[nodiscard]] WEFT_INLINE std::uint32_t row_of(Entity entity) const {
        const std::uint32_t* entry = index.find(slot_of(entity));
        return entry != nullptr ? *entry - 1 : none;
    }

    /// The index's entry for any handle, or null if the handle is dead or not in the set.
    [[nodiscard]] WEFT_INLINE std::uint32_t* entry_of(Entity entity) const {
        std::uint32_t* entry = index.find(slot_of(entity));
        return entry != nullptr && *entry != 0 && entities()[*entry - 1] == entity ? entry : nullptr;
    }

    /// Adds a row, for which there must be room here and in the index, and leaves its value to the caller.
    std::uint32_t push(Entity entity) { return push(entity, index[slot_of(entity)]); }
    /// As above, with the entity's entry in the index at hand.
    std::uint32_t push(Entity entity, std::uint32_t& entry) {
        const std::uint32_t row = size;
        entities()[row] = entity;
        entry = size = row + 1;
        return row;
    }

    /// Takes a row out, with `move(last, row)` moving the last value into the gap.
    template <class Move>
    WEFT_INLINE void pop(std::uint32_t& entry, Move move) noexcept {
        const std::uint32_t row = entry - 1;
        const std::uint32_t last = --size;
        note_gap(row);
        if (row != last) {
            const Entity moved = entities()[row] = entities()[last];
            index[slot_of(moved)] = row + 1;
            move(last, row);
        }
        entry = 0;
    }

    void erase(Entity entity, std::uint32_t row) noexcept;
    void erase_all() noexcept;

    /// One more than the row, so that zero means absent.
    Paged<std::uint32_t> index;
};

/// Where one value is. The column is null if there is no such value.
struct Location {
    const Column* column = nullptr;
    std::uint32_t row = 0;

    WEFT_INLINE explicit operator bool() const { return column != nullptr; }
    [[nodiscard]] void* value() const { return column->at(row); }
    /// Whether there is a value, and it is not switched off.
    [[nodiscard]] bool is_on() const { return column != nullptr && !column->is_off(row); }
};

/// The value in a row of an array of `T`.
template <class T>
[[nodiscard]] WEFT_INLINE T* value_in(std::byte* values, [[maybe_unused]] std::size_t row) {
    assume(values != nullptr);
    if constexpr (is_tag<T>) {
        return tag_value<T>();
    } else {
        return reinterpret_cast<T*>(values) + row;
    }
}

struct Store;

/// What a look-up needs of a store, kept where it takes no load to find.
struct Shortcut {
    const TypeInfo* type = nullptr;
    Store* store = nullptr;
    std::byte* const* values = nullptr;
    /// How many ranks `values` covers.
    std::uint32_t ranks = 0;
    /// The same, or zero if writes must be marked.
    std::uint32_t ranks_to_write = 0;
};

/// All that a world has of one component type.
struct Store {
    Store(Memory& memory, const TypeInfo& info, std::uint32_t number);
    ~Store();

    /// Null if the table of that rank lacks the type.
    [[nodiscard]] const Column* column_in(std::uint32_t rank) const { return by_rank[rank]; }

    /// Finds the value of a living entity in the sparse set.
    [[nodiscard]] Location locate_in_set(Entity entity) const {
        const std::uint32_t found = set.row_of(entity);
        return {found != none ? &set.column() : nullptr, found};
    }
    /// Finds the value of a living entity.
    [[nodiscard]] Location locate(Entity entity, const Slot& slot) const {
        return sparse ? locate_in_set(entity) : Location{column_in(slot.rank), slot.row};
    }

    /// How many entities have the type.
    [[nodiscard]] std::size_t count() const;

    /// Makes sure that `enter` cannot fail for that rank. See `TableMap` for the allowance.
    void make_room(std::size_t rank, std::size_t& allowance);
    /// Notes the column of the table with that rank, or with null that there is none.
    void enter(std::uint32_t rank, const Column* column) noexcept;

    /// Brings the type's shortcut up to date, if it has one.
    void update_shortcut() noexcept;

    const TypeInfo* type;
    /// Whether its world is incremental, so that writes must be marked in `Written`.
    bool incremental = false;
    /// For a C++ type, where the values of each column in `by_rank` are now. It saves a look-up one load.
    std::byte** values = nullptr;
    /// For a C++ type it never overflows, so templates read its array alone.
    TableMap<const Column> by_rank;
    /// By table id, the edge to the table that differs only in this type, once it has been needed.
    TableMap<Edge> edges;
    /// By the rank that their table had then, the edges that were planned. It saves a move two loads.
    TableMap<Edge> planned_edges;
    /// The tables that have the type, ranked or not.
    Vector<Table*> tables;
    SparseSet set;
    /// In order of first use, which is not state.
    std::uint32_t id;
    bool sparse;
    /// Whether the type has a hook or a rule.
    bool hooked = false;
    /// Whether it has any hook or is tracked, so that a change to a value must take the general path.
    bool watched = false;
    /// How many of its values are switched off.
    std::size_t switched_off = 0;
    /// How many filters of `on_match` and `on_unmatch` hooks look at the type.
    std::size_t match_hooks = 0;
    /// Null unless the type is indexed.
    ValueIndex* index = nullptr;
    /// Null if other types have taken both of its places.
    Shortcut* shortcut = nullptr;

private:
    Vector<std::byte*> values_;
};

}  // namespace weft::detail
