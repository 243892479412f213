#pragma once

// Links as a plain list of pairs, which is how snapshots, saves and prefabs hold them, and the checks that
// such a list must pass before a world makes its links.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <weft/base/entity.hpp>
#include <weft/storage/links/detail/link_store.hpp>

namespace weft::detail {

struct LinkPair {
    Entity source;
    Entity target;

    friend bool operator==(const LinkPair&, const LinkPair&) = default;
};

/// Whether each source has an order of targets that does not follow from the orders of sources.
constexpr bool orders_targets(LinkTraits kind) {
    return kind.many && !kind.symmetric;
}

/// Of the two directions of a symmetric link, only the one that leads to the lower slot stands for it.
inline bool stands_for_link(LinkPair pair, bool symmetric) {
    return !symmetric || slot_of(pair.source) >= slot_of(pair.target);
}

/// Finds pairs in a list. It is made in linear time, and refers to the list. No two different entities in the
/// list may share a slot, which holds if all are alive.
class PairIndex {
public:
    explicit PairIndex(std::span<const LinkPair> pairs);

    /// The position of a pair in the list.
    [[nodiscard]] std::optional<std::size_t> find(LinkPair pair) const;
    /// The positions of a source's pairs, by the slot of the target.
    [[nodiscard]] std::span<const std::uint32_t> from(Entity source) const;

    /// A pair that is listed twice.
    [[nodiscard]] std::optional<LinkPair> find_repeat() const;
    /// The position of the first pair whose reverse is not listed.
    [[nodiscard]] std::optional<std::size_t> find_half() const;
    /// An entity from which links lead back to itself. It takes linear time.
    [[nodiscard]] std::optional<Entity> find_cycle() const;

private:
    /// For each pair, the place in `by_source_` where those of its target begin, or `none`.
    [[nodiscard]] std::vector<std::uint32_t> find_onward() const;

    std::span<const LinkPair> pairs_;
    std::vector<std::uint32_t> by_target_;
    /// By the slot of the source, and then by that of the target.
    std::vector<std::uint32_t> by_source_;
};

/// Names a link in a message, as in "the link of kind Owes from 1v1 to 2v1".
[[nodiscard]] std::string name_link(const TypeInfo& kind, LinkPair pair);
/// The message for a pair that `PairIndex::find_half` has found.
[[nodiscard]] std::string half_of_a_pair(const TypeInfo& kind, LinkPair pair);

/// Says why these links between living entities cannot all be made, or returns nothing if they can. More
/// pairs never mend a problem, so a symmetric link may be listed in one direction or in both.
[[nodiscard]] std::optional<std::string> find_problem_in_pairs(LinkKind kind,
                                                               std::span<const LinkPair> pairs);

}  // namespace weft::detail
