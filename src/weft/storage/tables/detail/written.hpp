#pragma once

// Which blocks of an array were written since an incremental world last copied them. The flags cover only the
// rows that the array had then, since a block with another number of rows differs anyway. So adding a row at
// the end needs no mark, and in a world that is not incremental every mark is one comparison that fails.

#include <cstddef>

#include <weft/base/detail/compiler.hpp>

namespace weft::detail {

/// The unit in which incremental worlds copy rows, and in which all worlds hash them.
inline constexpr std::size_t block_rows = 1024;

struct TrackedArray;

struct Written {
    /// Any number of threads may mark at once.
    WEFT_INLINE void mark(std::size_t row) const {
        if (row < rows) [[unlikely]] {
            raise_flag(flags[row / block_rows]);
        }
    }
    void mark(std::size_t first, std::size_t count) const;
    void mark_all() const { mark(0, rows); }

    std::size_t rows = 0;
    SharedFlag* flags = nullptr;
    /// The owner of the flags, which storage never looks into.
    TrackedArray* tracked = nullptr;
};

}  // namespace weft::detail
