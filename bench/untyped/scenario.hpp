// A system whose types are defined at run time, beside the same work in a typed per-entity system and in a
// loop over the chunks of a typed query.
#pragma once

#include "harness/components.hpp"
#include "harness/harness.hpp"

namespace bench::untyped {

inline const Row untyped_system{
    .position = 53,
    .name = "untyped_system",
    .title = "one system, typed and untyped",
    .targets = {{.ratio = 1 / 1.1, .against = "Weft", .subject = "Weft untyped"}},
    .weft_only = true,
};

}  // namespace bench::untyped
