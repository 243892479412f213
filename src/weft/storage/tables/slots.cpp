// Growing the array of slots, and taking or freeing many at once. `acquire_many` and `release_many` leave the
// free list just as single calls would, so later handles do not depend on which path was taken.

#include <weft/storage/tables/detail/slots.hpp>

#include <algorithm>
#include <cstring>
#include <string>

#include <weft/base/error.hpp>

namespace weft::detail {

void Slots::make_room(std::size_t count) {
    if (capacity_ - size_ >= count) return;
    for (std::uint32_t free = first_free_; free != none && count > 0; free = (*this)[free].row) --count;
    if (capacity_ - size_ >= count) return;
    reserve(count > limit - size_ ? limit + 1 : std::min(grown(capacity_, size_ + count), limit));
}

void Slots::reserve(std::size_t count) {
    if (count > limit) fail({"A world holds at most ", std::to_string(limit), " entities."});
    if (count <= capacity_) return;
    buffer_.resize(memory_, count * sizeof(Slot), size_ * sizeof(Slot));
    capacity_ = count;
}

void Slots::shrink_to_fit() {
    buffer_.resize(memory_, size_ * sizeof(Slot), size_ * sizeof(Slot));
    capacity_ = size_;
}

void Slots::acquire_many(std::uint32_t rank, std::uint32_t row, Entity* handles, std::size_t count) {
    for (; count > 0 && first_free_ != none; --count) *handles++ = acquire(rank, row++);
    const auto first = static_cast<std::uint32_t>(size_);
    Slot* fresh = buffer_.as<Slot>() + first;
    for (std::uint32_t i = 0; i < count; ++i) {
        fresh[i] = {1, rank, row + i};
        handles[i] = make_entity(first + i, 1);
    }
    size_ += count;
    alive_ += count;
}

void Slots::release_many(std::span<const Entity> entities) {
    // A local, which no write to a slot can alias.
    std::uint32_t free = first_free_;
    for (const Entity entity : entities) end_generation((*this)[slot_of(entity)], slot_of(entity), free);
    first_free_ = free;
    alive_ -= entities.size();
    if (written.rows == 0) return;
    for (const Entity entity : entities) written.mark(slot_of(entity));
}

void Slots::release_all() {
    first_free_ = none;
    alive_ = 0;
    written.mark_all();
    for (auto index = static_cast<std::uint32_t>(size_); index-- > 0;) {
        Slot& slot = (*this)[index];
        if (std::exchange(slot.rank, 0) != 0) ++slot.generation;
        slot.row = slot.generation == 0 ? none : std::exchange(first_free_, index);
    }
}

void Slots::overwrite(std::size_t first, std::span<const Slot> slots) noexcept {
    if (!slots.empty()) std::memcpy(buffer_.as<Slot>() + first, slots.data(), slots.size_bytes());
}

void Slots::take_over(std::size_t size, std::uint32_t first_free, std::size_t alive) noexcept {
    size_ = size;
    first_free_ = first_free;
    alive_ = alive;
}

}  // namespace weft::detail
