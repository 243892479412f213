#pragma once

// The changes that both `World` and `Commands` make: a fast path for plain values that nothing watches,
// over a general one that is compiled once.

#include <cstddef>
#include <cstring>
#include <memory>
#include <string_view>
#include <type_traits>

#include <weft/base/detail/held.hpp>
#include <weft/reflect/untyped_value.hpp>
#include <weft/world/changes/detail/mutator.hpp>

namespace weft::detail {

template <class T>
inline constexpr bool is_plain = std::is_trivially_copyable_v<T> && !has_extras(traits_of<T>);

template <class... Ts>
constexpr bool check_components() {
    static_assert((Component<Ts> && ...),
                  "A component must be a movable class or enum. Wrap a number, pointer or Entity in a struct "
                  "that says what it means.");
    static_assert(all_different<std::remove_const_t<Ts>...>,
                  "The same component type is given twice, but an entity has one of each type.");
    static_assert(!(is_stock_link<std::remove_const_t<Ts>> || ...),
                  "ChildOf is a link, not a component. Use link<ChildOf>(child, parent), "
                  "unlink<ChildOf>(child) and target<ChildOf>(child).");
    static_assert(!(is_link_only<Ts> || ...),
                  "A kind of link that is many, symmetric or carries data is not a component. Use link(), "
                  "unlink(), linked() and link_data().");
    static_assert(occurrences<UntypedValue, Ts...> == 0,
                  "An UntypedValue is not itself a component. Use spawn_values() or set_values().");
    return (Component<Ts> && ...);
}

template <class T>
WEFT_INLINE void put([[maybe_unused]] T* place, [[maybe_unused]] T& value) {
    if constexpr (!is_tag<T>) ::new (static_cast<void*>(place)) T(static_cast<T&&>(value));
}

/// Where the entity's `T` is. It is null if the entity has none or is dead.
template <class T>
WEFT_INLINE Location locate(const Storage& storage, Entity entity) {
    const Store* store = storage.find_store(*type_info<T>);
    if (store == nullptr) return {};
    if constexpr (is_sparse<T>) {
        const std::uint32_t* entry = store->set.entry_of(entity);
        return entry != nullptr ? Location{&store->set.column(), *entry - 1} : Location{};
    } else {
        // A free slot has rank zero, which has no column.
        const Slot* slot = storage.slots.find_even_if_free(entity);
        return slot != nullptr ? Location{store->by_rank.in_array(slot->rank), slot->row} : Location{};
    }
}

/// The value at a location, or null. Unless `T` is const, it is marked as written.
template <class T>
WEFT_INLINE Accessed<T>* access([[maybe_unused]] const Storage& storage, Location location) {
    if (!location) return nullptr;
    if constexpr (marks_changes<T>) location.column->mark(location.row, storage.clock.now);
    if constexpr (is_writable<T>) location.column->written.mark(location.row);
    T* value = location.column->as<T>(location.row);
    assume(value != nullptr);
    return value;
}

/// What a type's shortcut says about an entity. Unless it is `sure`, the store must be asked.
struct Answer {
    void* value;
    bool sure;
};

/// For a table type of that size whose writes leave no change marks.
WEFT_INLINE Answer ask_shortcut(const Storage& storage, const TypeInfo& type, std::size_t size, bool writes,
                                Entity entity) {
    // All that does not depend on the entity is read before the first branch, so that a loop can keep it in
    // registers. The fewer instructions a look-up takes, the more look-ups wait for memory at once.
    const Shortcut& shortcut = storage.likely_shortcut(type);
    const TypeInfo* owner = shortcut.type;
    std::byte* const* values = shortcut.values;
    const std::uint32_t ranks = writes ? shortcut.ranks_to_write : shortcut.ranks;
    const Slot* slots = storage.slots.data();
    if (slot_of(entity) >= storage.slots.size()) [[unlikely]] {
        return {nullptr, true};
    }
    const Slot& slot = slots[slot_of(entity)];
    if (slot.generation != generation_of(entity)) [[unlikely]] {
        return {nullptr, true};
    }
    if (owner != &type || slot.rank >= ranks) [[unlikely]] {
        return {nullptr, false};
    }
    if (values[slot.rank] == nullptr) return {nullptr, true};
    void* value = values[slot.rank] + slot.row * size;
    assume(value != nullptr);
    return {value, true};
}

/// The library's copy of that, which may be optimised where the caller is not.
Answer ask_shortcut(const Storage& storage, const TypeInfo& type, bool writes, Entity entity);

/// The entity's `T`, as `access` gives it.
template <class T>
WEFT_INLINE Accessed<T>* look_up(const Storage& storage, Entity entity) {
    if constexpr (!is_sparse<T> && !marks_changes<T>) {
        const Answer answer = is_optimised ? ask_shortcut(storage, *type_info<T>, is_tag<T> ? 0 : sizeof(T),
                                                          is_writable<T>, entity)
                                           : ask_shortcut(storage, *type_info<T>, is_writable<T>, entity);
        if (answer.sure) [[likely]] {
            return static_cast<T*>(answer.value);
        }
    }
    return access<T>(storage, locate<T>(storage, entity));
}

/// How the general path takes a value. A small plain one is copied, so that on the fast path it needs no
/// address and can stay in registers.
template <class T>
using Passed = std::conditional_t<std::is_trivially_copyable_v<T> && !AnyLarge<T>, T, T&&>;

// Here and below the values are moved from. They must be the caller's own copies: one of the world's could
// move under our feet, and a constructor that throws should do so before anything has changed.
template <class... Ts>
WEFT_INLINE Entity spawn(Mutator& world, Ts&... values) {
    if constexpr (((is_plain<Ts> && !is_sparse<Ts>) && ...)) {
        Storage& storage = world.storage;
        const SpawnPlan* plan = storage.find_plan(pack_of<Ts...>);
        if (plan != nullptr && plan->table->size < plan->table->limit && storage.locks == 0 &&
            storage.slots.has_room()) [[likely]] {
            Table& table = *plan->table;
            const std::uint32_t row = table.size++;
            [[maybe_unused]] const Column* const* column = plan->columns.data();
            (put((*column++)->template as<Ts>(row), values), ...);
            return table.entities()[row] = storage.slots.acquire(table.rank, row);
        }
    }
    return [&](Passed<Ts>... own) {
        void* const pointers[] = {std::addressof(own)..., nullptr};
        return spawn_values(world, pack_of<Ts...>, pointers);
    }(std::move(values)...);
}

/// Sets a plain value that nothing watches. False, with nothing changed, if the general path is needed.
template <class T>
WEFT_INLINE bool set_quickly(Storage& storage, Entity entity, T& value) {
    Store* store = storage.find_store(*type_info<T>);
    Slot* slot = storage.slots.find(entity);
    if (store == nullptr || slot == nullptr || store->watched) return false;
    if constexpr (is_sparse<T>) {
        SparseSet& set = store->set;
        std::uint32_t* entry = set.index.find(slot_of(entity));
        if (entry == nullptr) return false;
        if (*entry != 0) {
            if (store->incremental) set.column().written.mark(*entry - 1);
            put(set.column().as<T>(*entry - 1), value);
        } else {
            if (storage.locks != 0 || set.size == set.capacity) return false;
            put(set.column().as<T>(set.push(entity, *entry)), value);
        }
    } else {
        if (const Column* column = store->by_rank.in_array(slot->rank)) {
            if (store->incremental) column->written.mark(slot->row);
        } else {
            if (storage.locks != 0) return false;
            storage.toggle(entity, *slot, *store);
        }
        put(value_in<T>(store->values[slot->rank], slot->row), value);
    }
    return true;
}

template <class... Ts>
WEFT_INLINE void set(Mutator& world, Entity entity, Ts&... values) {
    if constexpr (sizeof...(Ts) == 1 && (is_plain<Ts> && ...)) {
        if (set_quickly(world.storage, entity, values...)) [[likely]] {
            return;
        }
    }
    [&](Passed<Ts>... own) {
        void* const pointers[] = {std::addressof(own)..., nullptr};
        set_values(world, entity, pack_of<Ts...>, pointers);
    }(std::move(values)...);
}

/// Removes a plain value that nothing watches. False if there is none, or the general path is needed.
template <class T>
WEFT_INLINE bool remove_quickly(Storage& storage, Entity entity) {
    Store* store = storage.find_store(*type_info<T>);
    if (store == nullptr || store->watched || storage.locks != 0) return false;
    if constexpr (is_sparse<T>) {
        std::uint32_t* entry = store->set.entry_of(entity);
        if (entry == nullptr) return false;
        const Column& column = store->set.column();
        store->set.pop(*entry, [&](std::uint32_t last, std::uint32_t row) {
            put(column.as<T>(row), *column.as<T>(last));
        });
    } else {
        Slot* slot = storage.slots.find_even_if_free(entity);
        if (slot == nullptr || store->by_rank.in_array(slot->rank) == nullptr) return false;
        const Slot old = *slot;
        storage.toggle(entity, *slot, *store);
        [[maybe_unused]] T* values = value_in<T>(store->values[old.rank], 0);
        if constexpr (!is_tag<T>)
            std::memmove(static_cast<void*>(values + old.row), values + storage.table_of(old).size,
                         sizeof(T));
    }
    return true;
}

template <class T, class... Others>
WEFT_INLINE bool remove(Mutator& world, Entity entity) {
    if constexpr (sizeof...(Others) == 0 && is_plain<T>) {
        if (remove_quickly<T>(world.storage, entity)) [[likely]] {
            return true;
        }
    }
    return remove_types(world, entity, pack_of<T, Others...>);
}

template <class T>
constexpr void check_switchable() {
    static_assert(check_components<T>() && traits_of<T>.switchable,
                  "switch_off, switch_on and is_on need a switchable type: "
                  "template <> inline constexpr weft::Traits weft::traits<T>{.switchable = true};");
}

/// Switches the entity's `T`. False, with nothing changed, if it has none or is dead.
template <class T>
WEFT_INLINE bool switch_to(Mutator& world, Entity entity, bool on) {
    check_switchable<T>();
    const Location location = locate<T>(world.storage, entity);
    if (!location) return false;
    if (world.storage.locks == 0 && !location.column->store->watched) [[likely]] {
        location.column->set_off(location.row, !on);
    } else {
        switch_value(world, entity, location, on);
    }
    return true;
}

/// What the third argument of `link` is taken for, unless it is meant for an untyped overload.
template <class T>
concept LinkValue = !std::is_convertible_v<T, TypeId> && !std::is_convertible_v<T, UntypedValue>;

/// Links with this value, which is moved from.
template <class Kind>
void link_with(Mutator& world, Entity source, Entity target, Kind& value) {
    require_link_data<Kind>();
    link(world, link_kind<Kind>, source, target, std::addressof(value));
}

/// Links with the default value, if the kind carries data.
template <class Kind>
void link_with_default(Mutator& world, Entity source, Entity target) {
    if constexpr (!link_traits<Kind>.data) {
        link(world, link_kind<Kind>, source, target);
    } else if constexpr (std::is_default_constructible_v<Kind>) {
        link_by_type(world, *type_info<Kind>, source, target);
    } else {
        static_assert(never<Kind>,
                      "This kind of link has no default value. Use link(source, target, value).");
    }
}

}  // namespace weft::detail
