#pragma once

// The list for the few types or values that one call deals with. It lives on the stack until it outgrows its
// own room, so an ordinary `set` or `spawn` allocates nothing for it.

#include <cstddef>
#include <cstring>
#include <span>
#include <type_traits>

#include <weft/storage/memory/detail/memory.hpp>

namespace weft::detail {

/// A list of plain values that allocates nothing while it is short.
template <class T>
class SmallVector {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    explicit SmallVector(Memory& memory) : memory_(memory) {}
    SmallVector(const SmallVector&) = delete;
    SmallVector& operator=(const SmallVector&) = delete;
    ~SmallVector() {
        if (capacity_ != short_size) memory_.deallocate(data_, capacity_ * sizeof(T), alignof(T));
    }

    void push(T value) {
        if (size_ == capacity_) grow();
        ::new (static_cast<void*>(data_ + size_++)) T(value);
    }
    void clear() { size_ = 0; }

    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] std::span<T> all() const { return {data_, size_}; }

private:
    static constexpr std::size_t short_size = 24;

    void grow() {
        auto* fresh = static_cast<T*>(memory_.allocate(2 * capacity_ * sizeof(T), alignof(T)));
        std::memcpy(static_cast<void*>(fresh), data_, size_ * sizeof(T));
        if (capacity_ != short_size) memory_.deallocate(data_, capacity_ * sizeof(T), alignof(T));
        data_ = fresh;
        capacity_ *= 2;
    }

    alignas(T) std::byte room_[short_size * sizeof(T)];
    T* data_ = reinterpret_cast<T*>(room_);
    std::size_t size_ = 0;
    std::size_t capacity_ = short_size;
    Memory& memory_;
};

}  // namespace weft::detail
