#pragma once

// Large arrays straight from the system, where it can grow them without a copy and back them with huge
// pages. Growing a large world is otherwise mostly page faults.

#include <cstddef>

#include <weft/storage/memory/detail/memory.hpp>

namespace weft::detail {

inline constexpr std::size_t cache_line = 64;

/// Whether a new array should be mapped. A host that brings its own memory gets every request itself, and so
/// does the heap under LeakSanitizer, which does not look for pointers in mappings.
[[nodiscard]] bool should_map(const Memory& memory, std::size_t size, std::size_t alignment);

/// Aligned to a cache line. Fails as `new` does.
[[nodiscard]] std::byte* map_array(std::size_t size);
/// Keeps the contents, and may move them. Null if the system will not, as when the host has pinned a part.
/// Then, and after a failure, the array is as it was.
[[nodiscard]] std::byte* remap_array(std::byte* array, std::size_t size, std::size_t new_size);
void unmap_array(std::byte* array, std::size_t size) noexcept;

}  // namespace weft::detail
