#pragma once

// A slot says in which table and row an entity lives, and a handle is the slot's number with its generation.
// Free slots form a list, whose order decides the next handles and so is state. A slot whose generation wraps
// round is never used again.

#include <cstddef>
#include <cstdint>
#include <span>

#include <weft/base/entity.hpp>
#include <weft/storage/memory/detail/memory.hpp>
#include <weft/storage/tables/detail/written.hpp>

namespace weft::detail {

/// No row, or no slot.
inline constexpr std::uint32_t none = 0xFFFFFFFFU;

/// Where an entity lives. It names its table by rank, so that slots are state that any world can take over.
struct Slot {
    /// The living entity's, or the next one's while the slot is free. Zero once the slot is used up.
    std::uint32_t generation;
    /// From 1; zero if the slot holds no entity.
    std::uint32_t rank;
    /// In a free slot, the next free slot or `none`. In a used-up slot, `none`.
    std::uint32_t row;
};

/// Issues handles and finds their entities.
class Slots {
public:
    /// One slot number is kept for `none`, and one so that `slot + 1` fits.
    static constexpr std::size_t limit = none - 1;

    explicit Slots(Memory& memory) : memory_(memory) {}

    /// Null for a dead handle.
    [[nodiscard]] WEFT_INLINE Slot* find(Entity entity) const {
        Slot* slot = find_even_if_free(entity);
        return slot != nullptr && slot->rank != 0 ? slot : nullptr;
    }
    /// As `find`, but a handle that is yet to be issued may give a slot of rank zero.
    [[nodiscard]] WEFT_INLINE Slot* find_even_if_free(Entity entity) const {
        const std::uint32_t index = slot_of(entity);
        if (index >= size_) return nullptr;
        Slot& slot = (*this)[index];
        return slot.generation == generation_of(entity) ? &slot : nullptr;
    }

    WEFT_INLINE Slot& operator[](std::uint32_t index) const { return buffer_.as<Slot>()[index]; }
    [[nodiscard]] Entity entity_in(std::uint32_t index) const {
        return make_entity(index, (*this)[index].generation);
    }
    [[nodiscard]] WEFT_INLINE const Slot* data() const { return buffer_.as<Slot>(); }
    [[nodiscard]] WEFT_INLINE std::size_t size() const { return size_; }
    [[nodiscard]] std::span<const Slot> all() const { return {buffer_.as<Slot>(), size_}; }
    [[nodiscard]] std::uint32_t first_free() const { return first_free_; }
    [[nodiscard]] std::size_t alive() const { return alive_; }

    /// Whether `acquire` needs no `make_room`.
    [[nodiscard]] WEFT_INLINE bool has_room() const { return first_free_ != none || size_ < capacity_; }
    void make_room(std::size_t count);
    /// Makes room for `count` slots in all.
    void reserve(std::size_t count);
    void shrink_to_fit();

    /// The slot that the next `acquire` will take.
    [[nodiscard]] std::uint32_t next() const {
        return first_free_ != none ? first_free_ : static_cast<std::uint32_t>(size_);
    }

    /// The handle that the next `acquire` will return.
    [[nodiscard]] Entity upcoming() const {
        return first_free_ != none ? entity_in(first_free_) : make_entity(next(), 1);
    }

    WEFT_INLINE Entity acquire(std::uint32_t rank, std::uint32_t row) {
        ++alive_;
        if (first_free_ == none) {
            const auto index = static_cast<std::uint32_t>(size_++);
            (*this)[index] = {1, rank, row};
            return make_entity(index, 1);
        }
        const std::uint32_t index = first_free_;
        Slot& slot = (*this)[index];
        written.mark(index);
        first_free_ = slot.row;
        slot.rank = rank;
        slot.row = row;
        return make_entity(index, slot.generation);
    }

    /// Acquires a slot for each of `count` rows from `row` on, as that many calls of `acquire` would.
    void acquire_many(std::uint32_t rank, std::uint32_t row, Entity* handles, std::size_t count);

    void release(std::uint32_t index) {
        --alive_;
        written.mark(index);
        end_generation((*this)[index], index, first_free_);
    }

    /// Releases the slots of living entities, as that many calls of `release` would.
    void release_many(std::span<const Entity> entities);

    /// Releases every slot, so that the lowest is the first to be reused.
    void release_all();

    /// Copies in other slots from `first` on, for which there must be room. `take_over` must follow.
    void overwrite(std::size_t first, std::span<const Slot> slots) noexcept;
    void take_over(std::size_t size, std::uint32_t first_free, std::size_t alive) noexcept;

    /// Whoever changes a slot through `operator[]` or `find` marks it here.
    mutable Written written;

private:
    /// Ends the slot's generation, and puts it at the head of the free list unless it is used up.
    static void end_generation(Slot& slot, std::uint32_t index, std::uint32_t& first_free) {
        slot.rank = 0;
        slot.row = ++slot.generation == 0 ? none : std::exchange(first_free, index);
    }

    Buffer buffer_;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
    std::size_t alive_ = 0;
    std::uint32_t first_free_ = none;
    Memory& memory_;
};

/// The entity's slot among those of a flat state or a world, or null if it is not alive there.
[[nodiscard]] inline const Slot* find_living(std::span<const Slot> slots, Entity entity) {
    if (slot_of(entity) >= slots.size() || generation_of(entity) == 0) return nullptr;
    const Slot& slot = slots[slot_of(entity)];
    return slot.rank != 0 && slot.generation == generation_of(entity) ? &slot : nullptr;
}

/// Calls `visit(entity)` with the handles that the next `count` spawns will get.
template <class Visit>
void each_upcoming(const Slots& slots, std::size_t count, Visit visit) {
    std::uint32_t free = slots.first_free();
    for (; count != 0 && free != none; --count, free = slots[free].row) visit(slots.entity_in(free));
    for (auto fresh = static_cast<std::uint32_t>(slots.all().size()); count != 0; --count)
        visit(make_entity(fresh++, 1));
}

}  // namespace weft::detail
