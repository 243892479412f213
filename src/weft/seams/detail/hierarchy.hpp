#pragma once

// The seam for walking all the links of a kind by slot, parents first, with no query between. `weft::space`
// places children with it.

#include <weft/world/parameters/links.hpp>

namespace weft::detail {

template <class Kind>
const LinkStore& store_of(Links<Kind> links) {
    return *links.links_;
}

}  // namespace weft::detail
