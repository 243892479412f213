#pragma once

// The search behind `reaches`. It goes breadth first, in order of linking, and costs by what it finds rather
// than by the size of the world. The links must not change while it lasts.

#include <cstddef>
#include <cstdint>
#include <span>

#include <weft/query/pattern/private/workspace.hpp>
#include <weft/storage/links/detail/link_store.hpp>

namespace weft::detail::patterns {

/// Whether one path at most leads from any slot to another, and none back.
[[nodiscard]] inline bool is_forest(const LinkStore& links) {
    return links.kind.traits.acyclic && !links.kind.traits.many;
}

/// The slots to which one or more links lead from a start. It keeps what it found for the latest start.
class Closure {
public:
    Closure() = default;
    /// Unless it goes `forwards`, it follows links from their targets to their sources.
    Closure(Workspace& workspace, const LinkStore& links, bool forwards)
        : workspace_(&workspace), links_(&links), forwards_(forwards) {}

    /// Each of them once. The list lasts until the next call.
    [[nodiscard]] std::span<const std::uint32_t> all(std::uint32_t start);
    /// Whether the slot is one of them. It searches no further than it must. A forest must go forwards.
    [[nodiscard]] bool contains(std::uint32_t start, std::uint32_t slot);

private:
    void begin(std::uint32_t start);
    void follow_links_of(std::uint32_t slot);
    void add(std::uint32_t slot);
    /// Empties the table, gives it this many entries, and enters all that was found.
    void rebuild_table(std::size_t size);
    /// The entry of the table that holds the slot, or the empty one where it belongs.
    [[nodiscard]] std::uint32_t& entry_for(std::uint32_t slot) const;

    Workspace* workspace_ = nullptr;
    const LinkStore* links_ = nullptr;
    bool forwards_ = true;
    std::uint32_t start_ = none;
    std::span<std::uint32_t> found_;
    std::size_t count_ = 0;
    /// How many of those found have had their own links followed.
    std::size_t followed_ = 0;
    /// The same slots in a hash table that is at most half full. A forest needs none.
    std::span<std::uint32_t> table_;
    std::size_t table_size_ = 0;
};

}  // namespace weft::detail::patterns
