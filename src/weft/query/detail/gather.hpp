#pragma once

// `each_pair` and `each_sorted` visit matches out of order, so they first list them in scratch memory. The
// list holds rows, and so is good only while the world stays locked.

#include <cstddef>

#include <weft/query/detail/cursor.hpp>

namespace weft::detail {

/// All of a query's matches in one array, for the loops that do not take them in order.
class Gathered : public Scratch<Spot> {
public:
    Gathered(Matches& matches, Tick since, const Piece* scope = nullptr);

    using Less = bool (*)(const void* keys, std::size_t a, std::size_t b);
    /// Sorts the matches by keys that are indexed by their present positions, keeping the order of equals.
    /// Any comparison is safe, even one that NaN makes inconsistent.
    void sort(const void* keys, Less less);

private:
    Gathered(Matches& matches, Tick since, const Piece* scope, std::size_t count);

    ScratchPool& source_;
};

}  // namespace weft::detail
