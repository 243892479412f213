#pragma once

// Working memory for calls that need a temporary array, such as the list of a query's matches. A buffer goes
// back to the world's pool when the call ends, and what it held is never state.

#include <cstddef>
#include <memory>

#include <weft/storage/memory/detail/memory.hpp>

namespace weft::detail {

/// Buffers that are lent for the length of a call and then reused, so that steady frames allocate nothing.
/// Any thread may borrow.
class ScratchPool {
public:
    explicit ScratchPool(Memory& memory);
    ~ScratchPool();

    [[nodiscard]] Buffer take(std::size_t size, std::size_t alignment);
    void give_back(Buffer buffer) noexcept;
    void shrink_to_fit() noexcept;

private:
    struct Shelf;
    Owned<Shelf> shelf_;
};

/// An array of up to `capacity` values in a borrowed buffer.
template <class T>
class Scratch {
public:
    Scratch(ScratchPool& pool, std::size_t capacity)
        : pool_(pool), buffer_(pool.take(bytes_for(capacity, sizeof(T)), alignof(T))) {}
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() {
        std::destroy_n(begin(), size_);
        pool_.give_back(std::move(buffer_));
    }

    void push(T value) {
        ::new (static_cast<void*>(end())) T(std::move(value));
        ++size_;
    }
    /// Takes in values that were written past the end.
    void commit(std::size_t count) { size_ += count; }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] T* begin() const { return buffer_.as<T>(); }
    [[nodiscard]] T* end() const { return begin() + size_; }
    T& operator[](std::size_t index) const { return begin()[index]; }

private:
    ScratchPool& pool_;
    Buffer buffer_;
    std::size_t size_ = 0;
};

}  // namespace weft::detail
