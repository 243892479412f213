#pragma once

// All that a world holds: entities with their components, links, events and resources. Storage knows nothing
// of hooks, commands or systems, and leaves checks for misuse to its callers. Each change is all or nothing.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include <weft/storage/events/detail/channel.hpp>
#include <weft/storage/links/detail/link_store.hpp>
#include <weft/storage/memory/detail/scratch.hpp>
#include <weft/storage/memory/detail/type_table.hpp>
#include <weft/storage/resources/detail/resources.hpp>
#include <weft/storage/tables/detail/guard.hpp>
#include <weft/storage/tables/detail/tables.hpp>

namespace weft::detail {

struct DefinedTypes;

/// A list of different component types, as one constant.
struct Pack {
    std::span<const TypeInfo* const> types;
    std::uint64_t hash = 0;
};

template <class... Ts>
inline constexpr const TypeInfo* pack_types[] = {type_info<Ts>..., nullptr};

template <class... Ts>
inline constexpr Pack pack_of{{pack_types<Ts...>, sizeof...(Ts)},
                              (std::uint64_t{0} + ... + type_info<Ts>->name_hash)};

/// Where the values of a pack go in a new entity.
struct SpawnPlan {
    Table* table = nullptr;
    /// For each type of the pack, in the table or in the type's sparse set.
    Vector<const Column*> columns;
};

/// A value on its way in. It will be moved from, and stays its owner's to destroy.
struct NewValue {
    Store* store;
    void* value;
};

class Storage : public Guard {
public:
    /// `defined_types` must outlast the storage, which adds to it each defined type that it is given.
    Storage(Memory& source, DefinedTypes& defined_types);
    ~Storage();
    Storage(const Storage&) = delete;
    Storage& operator=(const Storage&) = delete;

    /// Where the type's shortcut nearly always is, if it has a store. The caller must check `Shortcut::type`.
    [[nodiscard]] WEFT_INLINE const Shortcut& likely_shortcut(const TypeInfo& type) const {
        return shortcuts_[first_place(type)];
    }
    [[nodiscard]] WEFT_INLINE Store* find_store(const TypeInfo& type) const {
        const Shortcut* shortcut = shortcuts_ + first_place(type);
        if (shortcut->type != &type) [[unlikely]] {
            shortcut = shortcuts_ + second_place(type);
            if (shortcut->type != &type) return search_stores(type);
        }
        assume(shortcut->store != nullptr);
        return shortcut->store;
    }
    /// The type's column in the table of that rank, or null.
    [[nodiscard]] const Column* search_column(const TypeInfo& type, std::uint32_t rank) const;
    /// The type's store, which is made on first use and never moves.
    Store& store(const TypeInfo& type);
    /// Call before the world keeps anything of a type that may have been defined at run time, in any role. It
    /// gives such a type a store, which `find_type` finds and which keeps its record alive. Returns the type.
    const TypeInfo& meet(const TypeInfo& type) {
        if (type.defined != nullptr) meet_defined(type);
        return type;  // NOLINT(bugprone-return-const-ref-from-parameter): a record is never a temporary.
    }
    /// The plan for a pack that is a constant, which is made once.
    SpawnPlan& plan(const Pack& pack);
    [[nodiscard]] SpawnPlan make_plan(std::span<const TypeInfo* const> types);
    [[nodiscard]] WEFT_INLINE SpawnPlan* find_plan(const Pack& pack) const {
        return static_cast<SpawnPlan*>(plans_by_pack_.find(&pack, pack.hash));
    }

    /// Where the entity's value is. It is null if the entity has none or is dead.
    [[nodiscard]] Location locate(Entity entity, const TypeInfo& type) const {
        const Store* its = find_store(type);
        const Slot* slot = slots.find(entity);
        return its != nullptr && slot != nullptr ? its->locate(entity, *slot) : Location{};
    }

    [[nodiscard]] Table& table_of(const Slot& slot) const { return tables.ranked(slot.rank); }
    /// The table to which an entity of `table` moves when it gains the values. Sparse types make no
    /// difference.
    Table& table_with(Table& table, std::span<const NewValue> values);
    /// The table to which an entity of `table` moves when it loses the types.
    Table& table_without(Table& table, std::span<Store* const> lost);
    /// Makes room for one more entity, in that slot, in the sets of those values that are sparse.
    void make_room_in_sets(std::uint32_t slot, std::span<const NewValue> values);

    /// Makes an entity with the values. `table` must be the table of those that are not sparse.
    Entity insert(Table& table, std::span<const NewValue> values);
    /// Gives a living entity values of types that it lacks.
    void add(Entity entity, Slot& slot, std::span<const NewValue> values);
    /// Makes entities of the `count` rows past the end of a table, whose values are built and for which there
    /// is room in the slots. It writes their handles to `handles`.
    void append(Table& table, Entity* handles, std::size_t count);
    /// Replaces a value, and marks it. Unless `old` is null, the old value is moved there first.
    void overwrite(Entity entity, Location location, void* value, void* old = nullptr) noexcept;
    /// Makes sure that `remove` cannot fail, and returns the table for it.
    Table& prepare_removal(const Slot& slot, std::span<Store* const> lost);
    /// Takes from a living entity types that it has.
    void remove(Entity entity, Slot& slot, std::span<Store* const> lost, Table& to) noexcept;
    /// Takes types that a living entity has, and gives it values of types that it lacks, in one move to `to`.
    /// There must be room for its rows, and for the table's rank.
    void exchange(Entity entity, std::span<Store* const> lost, std::span<const NewValue> values,
                  Table& to) noexcept;
    /// Adds or removes one plain table type. It leaves that type's values to the caller, who writes an added
    /// one, or copies the one past the last row into the gap.
    void toggle(Entity entity, Slot& slot, Store& store);
    /// Destroys a living entity's values and frees its slot. Its links must have been cut.
    void erase(Entity entity, Slot& slot) noexcept;
    /// Erases every entity and link.
    void erase_all() noexcept;
    /// Erases the entities of a table that is not watched, from its first row on.
    void erase_rows(Table& table) noexcept;
    /// Moves every entity of a table to the end of another, and leaves added values to the caller. No type
    /// that is added or lost may be watched.
    void move_rows(Table& from, Table& to);

    /// Call after rows were replaced wholesale, as by a restore.
    void drop_caches() noexcept;
    /// The entity in the lowest slot that has this value of an indexed type, or null. Any thread may ask.
    [[nodiscard]] Entity find_value(const TypeInfo& type, const void* value) const;

    /// Call after a store's `hooked` or `match_hooks` has changed.
    void update_watch(Store& store) noexcept;
    /// Whether any type of the living entity is watched.
    [[nodiscard]] bool is_watched(Entity entity, const Slot& slot) const;

    /// Calls `visit(Location)` for each component of a living entity, in an order that is not state.
    template <class Visit>
    void each_component(Entity entity, const Slot& slot, Visit visit) const {
        for (const Column& column : table_of(slot).columns) visit(Location{&column, slot.row});
        for (const Store* store : sparse_stores) {
            if (const Location location = store->locate_in_set(entity)) visit(location);
        }
    }

    /// Says whether writes must be marked in `Written`.
    void set_incremental(bool on) noexcept;

    void shrink_to_fit();

    Memory& memory;
    Slots slots;
    TypeTable<Store> stores;
    Tables tables;
    Vector<Store*> sparse_stores;
    ChangeClock clock;
    ScratchPool scratch;
    LinkStores links;
    Channels channels;
    Resources resources;
    /// Those of the types with the trait `hides`, in an order that is not state.
    Vector<const Store*> hiding_stores;

private:
    friend class Validator;

    static constexpr std::size_t shortcut_count = 512;

    // A type has a second place for its shortcut, in case another has taken the first.
    WEFT_INLINE static constexpr std::size_t first_place(const TypeInfo& type) {
        return type.name_hash % shortcut_count;
    }
    WEFT_INLINE static constexpr std::size_t second_place(const TypeInfo& type) {
        return type.name_hash / shortcut_count % shortcut_count;
    }

    [[nodiscard]] WEFT_READS_ONLY WEFT_COLD Store* search_stores(const TypeInfo& type) const;
    void meet_defined(const TypeInfo& type);
    void place_values(Entity entity, const Slot& slot, std::span<const NewValue> values) noexcept;
    void move_row(Entity entity, Slot& slot, Table& to) noexcept;
    void toggle_slowly(Entity entity, Slot& slot, Store& store);
    /// Moves the table's last row into a row whose values are gone.
    void close_gap(Table& table, std::uint32_t row) noexcept;

    Vector<Owned<ValueIndex>> indexes_;
    AddressMap plans_by_pack_;
    Vector<Owned<SpawnPlan>> plans_;
    Shortcut shortcuts_[shortcut_count];
    bool incremental_ = false;
    DefinedTypes& defined_types_;
};

}  // namespace weft::detail
