#pragma once

// Finds what a world keeps for a type, by the address of the type's `TypeInfo`. A plugin has records of its
// own for the same types, so a miss falls back on names. Entries are never removed, and what they point to
// never moves.

#include <cstddef>
#include <cstdint>
#include <span>

#include <weft/reflect/type.hpp>
#include <weft/storage/memory/detail/memory.hpp>

namespace weft::detail {

/// Maps the address of a constant to a pointer. Each key comes with a hash known at compile time, so that
/// a hit is one load and one comparison.
class AddressMap {
public:
    explicit AddressMap(Memory& memory);

    [[nodiscard]] void* find(const void* key, std::uint64_t hash) const {
        const Entry& entry = home(hash);
        if (entry.key == key) [[likely]] {
            return entry.value;
        }
        return probe(key, hash);
    }

    /// The key must be new.
    void add(const void* key, std::uint64_t hash, void* value);

protected:
    struct Entry {
        const void* key = nullptr;
        void* value = nullptr;
    };

    [[nodiscard]] const Entry& home(std::uint64_t hash) const { return entries_[hash & mask_]; }
    [[nodiscard]] WEFT_PURE void* probe(const void* key, std::uint64_t hash) const noexcept;

private:
    void place(Entry entry, std::uint64_t hash) noexcept;

    Vector<Entry> entries_;
    std::size_t mask_;
    Vector<std::pair<Entry, std::uint64_t>> added_;
};

/// An `AddressMap` of types, which also finds a type under the record that another binary has for it.
class TypeMap : private AddressMap {
public:
    explicit TypeMap(Memory& memory) : AddressMap(memory), templates_(&memory) {}

    /// Null for a type that was never added. Changes nothing, so any number of threads may call it.
    [[nodiscard]] void* find(const TypeInfo& type) const {
        const Entry& entry = home(type.name_hash);
        if (entry.key == &type) [[likely]] {
            assume(entry.value != nullptr);
            return entry.value;
        }
        return search(type);
    }

    /// As `find`, but also remembers another binary's record, so that the next search for it is quick.
    [[nodiscard]] void* learn(const TypeInfo& type);
    void add(const TypeInfo& type, void* value);

    /// Calls `visit(type, value)` for each record whose name is spelled exactly so.
    template <class Visit>
    void each_named(std::string_view name, std::uint64_t hash, Visit visit) const {
        for (; home(hash).key != nullptr; ++hash) {
            const auto& known = *static_cast<const TypeInfo*>(home(hash).key);
            if (known.name == name) visit(known, home(hash).value);
        }
    }

private:
    [[nodiscard]] WEFT_READS_ONLY void* search(const TypeInfo& type) const;

    /// The records that another binary may spell differently.
    Vector<Entry> templates_;
    /// The binary that all of those are from, or null if they are from several.
    const void* only_binary_ = nullptr;
};

/// Owns a `T` for each type that has been given one.
template <class T>
class TypeTable {
public:
    explicit TypeTable(Memory& memory) : map_(memory), objects_(&memory), memory_(memory) {}

    [[nodiscard]] T* find(const TypeInfo& type) const { return static_cast<T*>(map_.find(type)); }

    /// The type's `T`, made from the arguments if it has none.
    template <class... Arguments>
    T& obtain(const TypeInfo& type, Arguments&&... arguments) {
        if (void* known = map_.learn(type)) return *static_cast<T*>(known);
        reserve_one(objects_);
        Owned<T> object = make_owned<T>(memory_, std::forward<Arguments>(arguments)...);
        map_.add(type, object.get());
        return *objects_.emplace_back(std::move(object));
    }

    /// Calls `visit(object)` for each type of that name, and again for each other binary that has used it.
    template <class Visit>
    void each_named(std::string_view name, Visit visit) const {
        map_.each_named(name, hash_name(name),
                        [&](const TypeInfo&, void* object) { visit(*static_cast<T*>(object)); });
    }

    /// In order of first use, which is not state.
    [[nodiscard]] std::span<const Owned<T>> all() const { return view(objects_); }

private:
    TypeMap map_;
    Vector<Owned<T>> objects_;
    Memory& memory_;
};

}  // namespace weft::detail
