#pragma once

// The state of a system that runs on every nth tick. The world keeps it as a `Local` of the system, and every
// schema lists it.

#include <weft/reflect/fields.hpp>

namespace weft::detail {

struct LastTurn {
    /// The stage's `Time::elapsed` at that turn.
    double elapsed = 0;
};
WEFT_FIELDS(LastTurn, elapsed);

}  // namespace weft::detail
