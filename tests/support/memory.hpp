#pragma once

#include <cstddef>
#include <limits>
#include <memory_resource>
#include <new>

namespace support {

/// A memory resource that keeps count, and can be made to run out.
class CountingMemory final : public std::pmr::memory_resource {
public:
    static constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

    /// Bytes that have not been given back.
    std::size_t bytes = 0;
    /// Allocations so far.
    std::size_t allocations = 0;
    /// Once `allocations` has reached this, each further one throws `std::bad_alloc`.
    std::size_t limit = unlimited;

private:
    void* do_allocate(std::size_t size, std::size_t alignment) override {
        if (allocations >= limit) throw std::bad_alloc{};
        void* block = std::pmr::new_delete_resource()->allocate(size, alignment);
        ++allocations;
        bytes += size;
        return block;
    }
    void do_deallocate(void* block, std::size_t size, std::size_t alignment) override {
        bytes -= size;
        std::pmr::new_delete_resource()->deallocate(block, size, alignment);
    }
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }
};

}  // namespace support
