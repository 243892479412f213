// An array keeps its buffer when it is cleared, changes type or borrows, so refilling it usually allocates
// nothing. While it borrows, `data_` points to someone else's values, and otherwise into the buffer.

#include <weft/storage/memory/detail/values.hpp>

#include <algorithm>

namespace weft::detail {

void Values::reset(const TypeInfo& type) {
    clear();
    if (buffer_.alignment() < type.alignment) buffer_ = {};
    type_ = &type;
    data_ = buffer_.data();
    capacity_ = type.size == 0 ? 0 : buffer_.size() / type.size;
}

void Values::borrow(const TypeInfo& type, const void* values, std::size_t count) {
    clear();
    type_ = &type;
    // Whoever borrows from a const source only reads.
    data_ = static_cast<std::byte*>(const_cast<void*>(values));
    size_ = capacity_ = count;
    borrowed_ = true;
}

void Values::assign(const TypeInfo& type, const void* values, std::size_t count) {
    if (type_ == &type && type.assign != nullptr && !borrowed_ && count <= capacity_) {
        const std::size_t reused = std::min(size_, count);
        destroy_values(type, at(reused), std::exchange(size_, reused) - reused);
        type.assign(data_, values, reused);
        copy_values(type, at(reused), static_cast<const std::byte*>(values) + reused * type.size,
                    count - reused);
        size_ = count;
        return;
    }
    reset(type);
    // A little slack keeps a slowly growing source from costing an allocation each time.
    if (count > capacity_) reserve(capacity_ == 0 ? count : count + count / 4);
    copy_values(type, data_, values, count);
    size_ = count;
}

void Values::reserve(std::size_t capacity) {
    if (capacity <= capacity_) return;
    Buffer fresh{*memory_, bytes_for(capacity, type_->size), type_->alignment};
    relocate_values(*type_, fresh.data(), data_, size_);
    buffer_ = std::move(fresh);
    data_ = buffer_.data();
    capacity_ = capacity;
}

void Values::clear() noexcept {
    const std::size_t count = std::exchange(size_, 0);
    if (borrowed_) {
        borrowed_ = false;
        data_ = buffer_.data();
        capacity_ = 0;
    } else if (count != 0) {
        destroy_values(*type_, data_, count);
    }
}

void Values::push_default() {
    reserve(size_ + 1);
    construct_values(*type_, at(size_), 1);
    commit();
}

void Values::take_all(Values& other) {
    const std::size_t count = other.size_;
    other.relocate_to(extend(count));
    commit(count);
}

void Values::relocate_to(void* destination) noexcept {
    if (size_ != 0) relocate_values(*type_, destination, data_, std::exchange(size_, 0));
}

void Values::erase_front(std::size_t count) noexcept {
    if (count == 0) return;
    destroy_values(*type_, data_, count);
    size_ -= count;
    relocate_values(*type_, data_, at(count), size_);
}

void Values::swap(Values& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
    std::swap(type_, other.type_);
    std::swap(memory_, other.memory_);
    std::swap(buffer_, other.buffer_);
    std::swap(borrowed_, other.borrowed_);
}

}  // namespace weft::detail
