#pragma once

// Moves one value between rows. It is inline for the few files that move rows, and no template needs it.

#include <cstddef>
#include <cstring>

#include <weft/storage/tables/detail/column.hpp>

namespace weft::detail {

/// Copies one value. The common sizes need no call.
WEFT_INLINE void copy_bytes(std::byte* to, const std::byte* from, std::size_t size) {
    if (size >= 8 && size <= 16) {
        std::memcpy(to, from, 8);
        std::memcpy(to + size - 8, from + size - 8, 8);
    } else if (size == 4) {
        std::memcpy(to, from, 4);
    } else if (size > 16 && size <= 32) {
        std::memcpy(to, from, 16);
        std::memcpy(to + size - 16, from + size - 16, 16);
    } else if (size == 1) {
        *to = *from;
    } else if (size != 0) {
        std::memcpy(to, from, size);
    }
}

/// Moves a value, with its marks, to an empty row.
WEFT_INLINE void relocate(const Column& from, std::size_t row, const Column& to,
                          std::size_t to_row) noexcept {
    if (!from.plain) [[unlikely]] {
        return from.relocate_slowly(row, to, to_row);
    }
    // With this column's stride, the address waits for one load less.
    copy_bytes(to.at(0) + to_row * from.stride, from.at(row), from.stride);
}

}  // namespace weft::detail
