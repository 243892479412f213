#pragma once

// The links of one kind while a prefab is built from a file. Bases bring links, and the definition then
// changes, removes and adds some. A pair is linked at most once, and a symmetric pair is found from either
// end.

#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include <weft/reflect/link_traits.hpp>

namespace weft::detail::saving {

/// A component's value or a link's data, while its prefab is built.
struct DraftValue {
    /// Empty in a rehearsal.
    std::vector<std::byte> bytes;
    std::size_t forecast = 0;
};

class DraftLinks {
public:
    struct Link {
        std::uint32_t source = 0;
        std::uint32_t target = 0;
        /// How many were added before it.
        std::size_t place = 0;
        /// Whether it came from a base, and the definition has not spoken of it.
        bool inherited = false;
        bool removed = false;
        DraftValue data{};
    };

    explicit DraftLinks(LinkTraits traits) : traits_(traits) {}

    /// Null if the pair is not linked. The pointer lasts until the next `add`.
    [[nodiscard]] Link* find(std::uint32_t source, std::uint32_t target);
    /// Whether the definition itself has given the source a target.
    [[nodiscard]] bool has_own_target(std::uint32_t source) const;

    /// Links a pair that is not linked. Unless the kind has many targets, that replaces an inherited link.
    Link& add(std::uint32_t source, std::uint32_t target);
    void remove(Link& link);
    /// Removes the links that the source has inherited.
    void remove_inherited(std::uint32_t source);

    /// The links by source, and then in the order of adding. Nothing else may be called afterwards.
    [[nodiscard]] std::vector<Link> finish();

private:
    using Pair = std::pair<std::uint32_t, std::uint32_t>;

    LinkTraits traits_;
    std::vector<Link> links_;
    /// The index of each link that is not removed. A symmetric one is here in both directions.
    std::map<Pair, std::size_t> by_pair_;
};

}  // namespace weft::detail::saving
