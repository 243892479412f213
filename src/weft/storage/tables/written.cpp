// Marks the blocks that a stretch of rows lies in.

#include <weft/storage/tables/detail/written.hpp>

#include <algorithm>

namespace weft::detail {

void Written::mark(std::size_t first, std::size_t count) const {
    const std::size_t end = std::min(first + count, rows);
    if (first >= end) return;
    for (std::size_t block = first / block_rows; block * block_rows < end; ++block) raise_flag(flags[block]);
}

}  // namespace weft::detail
