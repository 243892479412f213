// Listing and sorting a query's matches. The sort moves indices and never the world's rows, so it changes no
// state, and it gives the same order on every platform.

#include <weft/query/detail/gather.hpp>

#include <algorithm>
#include <numeric>

namespace weft::detail {

Gathered::Gathered(Matches& matches, Tick since, const Piece* scope)
    : Gathered(matches, since, scope, matches.count(since, scope)) {}

Gathered::Gathered(Matches& matches, Tick since, const Piece* scope, std::size_t count)
    : Scratch(matches.storage.scratch, count), source_(matches.storage.scratch) {
    commit(Cursor{matches, since, scope}.next(begin(), count));
}

// A merge sort of our own: std::stable_sort allocates, and its result for an inconsistent comparison
// differs between standard libraries.
void Gathered::sort(const void* keys, Less less) {
    const std::size_t count = size();
    const Scratch<std::uint32_t> indices{source_, 2 * count};
    std::uint32_t* from = indices.begin();
    std::uint32_t* to = from + count;
    std::iota(from, from + count, 0U);
    for (std::size_t width = 1; width < count; width *= 2, std::swap(from, to)) {
        for (std::size_t start = 0; start < count; start += 2 * width) {
            const std::size_t middle = std::min(start + width, count);
            const std::size_t stop = std::min(middle + width, count);
            std::size_t left = start;
            std::size_t right = middle;
            std::uint32_t* out = to + start;
            if (middle < stop && less(keys, from[middle], from[middle - 1])) {
                while (left < middle && right < stop) {
                    *out++ = less(keys, from[right], from[left]) ? from[right++] : from[left++];
                }
            }
            std::copy(from + right, from + stop, std::copy(from + left, from + middle, out));
        }
    }
    Scratch<Spot> sorted{source_, count};
    for (std::size_t i = 0; i < count; ++i) sorted.push((*this)[from[i]]);
    std::copy(sorted.begin(), sorted.end(), begin());
}

}  // namespace weft::detail
