#pragma once

// Finds the entities whose value of an indexed type equals a given one. The index is a cache and no part of
// the state: it is built by the first search, and thrown away whenever keeping it up would be harder.
// `Storage` alone tells it of the values that come and go. It keeps no values, only their hashes.

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string_view>
#include <vector>

#include <weft/storage/index/private/slot_trees.hpp>
#include <weft/storage/tables/detail/store.hpp>

namespace weft::detail {

class ValueIndex {
public:
    ValueIndex(Memory& memory, const Slots& slots, const TypeInfo& type);
    /// Call once, with the type's store, before anything else.
    ValueIndex& follow(const Store& store) noexcept {
        store_ = &store;
        return *this;
    }

    // Any number of threads may search at once.
    /// The entity in the lowest slot that has this value, or null.
    [[nodiscard]] Entity find(const void* value);
    /// The same for a type that holds only a string.
    [[nodiscard]] Entity find_text(std::string_view text);
    /// In order of slot.
    [[nodiscard]] std::vector<Entity> find_all(const void* value);

    /// The entity's value must be in its place.
    void add(Entity entity) noexcept;
    /// It does nothing if the entity is not in the index.
    void remove(Entity entity) noexcept;
    /// Has the next search start afresh.
    void forget() noexcept { complete_.store(false, std::memory_order_relaxed); }

    /// Whether it has an entry for each value.
    [[nodiscard]] bool is_complete() const { return complete_.load(std::memory_order_acquire); }
    /// Whether any search has been made. Until then there is nothing to keep up, even for a task.
    [[nodiscard]] bool is_in_use() const { return in_use_.load(std::memory_order_relaxed); }
    /// How many entities it holds, if it is complete.
    [[nodiscard]] std::size_t size() const { return size_; }

private:
    /// The entities that have one value. The rest of them are in the tree at the same place of `trees_`.
    struct Entry {
        std::uint64_t hash = 0;
        /// Null in a place that is free.
        Entity lowest;
    };
    struct Found {
        std::uint64_t hash;
        /// That of the value's entry, or else the free one where it would go.
        std::size_t place;
    };

    [[nodiscard]] std::size_t home_of(std::uint64_t hash) const {
        return static_cast<std::size_t>(hash >> shift_);
    }
    [[nodiscard]] std::size_t after(std::size_t place) const { return (place + 1) & (entries_.size() - 1); }
    [[nodiscard]] const void* value_of(Entity entity) const;
    template <class IsSame>
    [[nodiscard]] Found search(std::uint64_t hash, IsSame is_same) const;
    [[nodiscard]] Found search_value(const void* value) const;
    [[nodiscard]] Found search_by_key(const void* value) const;
    [[nodiscard]] Found search_key(std::string_view key) const;

    WEFT_COLD void build();
    void insert(Entity entity);
    void resize(std::size_t places);
    void close_gap(std::size_t gap) noexcept;

    /// A hash table with linear probing, which is at most half full.
    Vector<Entry> entries_;
    unsigned shift_ = 0;
    /// Whether a value's bytes are its key.
    bool own_key_;
    /// Whether they also make a number.
    bool is_number_;
    std::atomic<bool> complete_ = false;
    std::atomic<bool> in_use_ = false;
    std::size_t value_size_;

    Vector<SlotTrees::Tree> trees_;
    SlotTrees members_;
    /// By slot, the hash under which its entity was last added.
    Paged<std::uint64_t> hashes_;
    std::size_t values_ = 0;
    std::size_t size_ = 0;
    std::mutex building_;
    Memory& memory_;
    const Slots& slots_;
    const Store* store_ = nullptr;
};

}  // namespace weft::detail
