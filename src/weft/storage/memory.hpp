#pragma once

#include <cstddef>
#include <memory>
#include <memory_resource>
#include <utility>
#include <vector>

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
    [[nodiscard]] T* as() const {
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

template <class T>
struct Deleter {
    Memory* memory = nullptr;
    void operator()(T* object) const { std::pmr::polymorphic_allocator<>{memory}.delete_object(object); }
};

/// An object at a stable address in a world's memory.
template <class T>
using Owned = std::unique_ptr<T, Deleter<T>>;

template <class T, class... Arguments>
Owned<T> make_owned(Memory& memory, Arguments&&... arguments) {
    return {std::pmr::polymorphic_allocator<>{&memory}.new_object<T>(std::forward<Arguments>(arguments)...),
            Deleter<T>{&memory}};
}

}  // namespace weft::detail
