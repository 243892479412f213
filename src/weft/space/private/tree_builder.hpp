#pragma once

// What builds a broadphase's tree. It is apart from the `Broadphase` because that is state, which snapshots
// copy, and the memory for sorting is not.

#include <vector>

#include <weft/base/detail/radix_sort.hpp>
#include <weft/space/broadphase.hpp>

namespace weft::detail {

/// Fills a broadphase, and keeps its working memory for the next time.
struct TreeBuilder {
    /// The result depends only on `bodies`. Building again from its own `bodies()` gives the same tree.
    void build(space::Broadphase& broadphase);

    /// For tests of the work that searches do.
    static BodyTree& tree_of(space::Broadphase& broadphase) { return broadphase.tree_; }

    std::vector<space::Body> bodies;
    std::vector<SortEntry> order;
    std::vector<SortEntry> spare;
};

}  // namespace weft::detail

template <>
inline constexpr weft::Traits weft::traits<weft::detail::TreeBuilder>{.transient = true};
