#pragma once

// Reads one entry of a JSON save's "links": the pairs of a kind, with their values and the order of targets.

#include <span>

#include <weft/save/load/private/state_builder.hpp>

namespace weft::detail::saving {

/// Adds the links to the builder's flat state. `living` is sorted. On failure the context knows why.
bool read_links_of_kind(StateBuilder& builder, const Destination& kind, Element entry,
                        std::span<const Entity> living);

}  // namespace weft::detail::saving
