#pragma once

// Finds which link in a list is at fault. The core says only that a list of links is impossible, and a
// message about a file should name the line.

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include <weft/save/schema/private/catalog.hpp>
#include <weft/seams/detail/state.hpp>

namespace weft::detail::saving {

struct BadLink {
    std::size_t index = 0;
    std::string why;
};

/// The first pair that is there twice, or gives a source a second target or closes a cycle that the kind
/// forbids.
[[nodiscard]] std::optional<BadLink> find_bad_link(const Listing& kind, std::span<const LinkPair> pairs);

}  // namespace weft::detail::saving
