#pragma once

// How a world gets its memory: from one resource, which the host may supply. `Buffer` holds raw arrays and
// `Owned` holds single objects. Each remembers where its memory came from, and returns it there.

#include <cstddef>
#include <memory>
#include <memory_resource>
#include <new>
#include <span>
#include <utility>
#include <vector>

#include <weft/base/error.hpp>

namespace weft::detail {

using Memory = std::pmr::memory_resource;

template <class T>
using Vector = std::pmr::vector<T>;

/// Wraps the host's resource in a lock, since tasks on several threads allocate from it.
/// Null stands for the default resource.
[[nodiscard]] std::shared_ptr<Memory> make_shared_memory(Memory* upstream);

/// Uninitialised bytes, aligned to at least a cache line.
class Buffer {
public:
    Buffer() = default;
    Buffer(Memory& memory, std::size_t size, std::size_t alignment = 1);
    Buffer(Buffer&& other) noexcept { swap(other); }
    Buffer& operator=(Buffer other) noexcept {
        swap(other);
        return *this;
    }
    ~Buffer();

    [[nodiscard]] std::byte* data() const { return data_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t alignment() const { return alignment_; }

    template <class T>
    [[nodiscard]] WEFT_INLINE T* as() const {
        return reinterpret_cast<T*>(data_);
    }

    /// Grows to this size if that takes no copy, and returns whether it did. The address may change.
    [[nodiscard]] bool extend(std::size_t size);
    /// Changes the size, keeping the first `kept` bytes.
    void resize(Memory& memory, std::size_t size, std::size_t kept);

private:
    void swap(Buffer& other) noexcept {
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
        std::swap(alignment_, other.alignment_);
        std::swap(memory_, other.memory_);
    }

    std::byte* data_ = nullptr;
    std::size_t size_ = 0;
    std::size_t alignment_ = 1;
    /// Where the bytes go back to, or null if they are mapped. That is recorded rather than worked out again,
    /// since a plugin with its own copy of the standard library would come to another answer.
    Memory* memory_ = nullptr;
};

/// The size of an array, or an error if no address space could hold it.
[[nodiscard]] std::size_t bytes_for(std::size_t count, std::size_t size);

/// The capacity to grow to, so that repeated growth costs constant time per element.
[[nodiscard]] std::size_t grown(std::size_t capacity, std::size_t needed);

/// Makes sure that the next `push_back` cannot throw.
template <class T>
void reserve_one(Vector<T>& vector) {
    if (vector.size() == vector.capacity()) vector.reserve(grown(vector.capacity(), vector.size() + 1));
}

/// A vector's elements. Unlike the conversion to a span, it costs the compiler next to nothing.
template <class T>
std::span<const T> view(const Vector<T>& vector) {
    return {vector.data(), vector.size()};
}

/// Owns an object at a stable address in a world's memory. A `std::unique_ptr` would do the same, but each
/// instantiation of it adds milliseconds to every file that includes Weft.
template <class T>
class Owned {
public:
    Owned() = default;
    Owned(T* object, Memory& memory) : object_(object), memory_(&memory) {}
    Owned(Owned&& other) noexcept : object_(other.object_), memory_(other.memory_) {
        other.object_ = nullptr;
    }
    Owned& operator=(Owned other) noexcept {
        std::swap(object_, other.object_);
        std::swap(memory_, other.memory_);
        return *this;
    }
    ~Owned() {
        if (object_ == nullptr) return;
        object_->~T();
        memory_->deallocate(object_, sizeof(T), alignof(T));
    }

    [[nodiscard]] T* get() const { return object_; }
    T& operator*() const { return *object_; }
    T* operator->() const { return object_; }
    bool operator==(std::nullptr_t) const { return object_ == nullptr; }

private:
    T* object_ = nullptr;
    Memory* memory_ = nullptr;
};

template <class T, class... Arguments>
Owned<T> make_owned(Memory& memory, Arguments&&... arguments) {
    void* room = memory.allocate(sizeof(T), alignof(T));
    Finally undo{[&] { memory.deallocate(room, sizeof(T), alignof(T)); }};
    T* object = ::new (room) T(std::forward<Arguments>(arguments)...);
    undo.dismiss();
    return {object, memory};
}

}  // namespace weft::detail
