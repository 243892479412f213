#pragma once

// Moves whole tiles between ranks, between two steps. A tile travels as a binary save, which holds all of its
// state, so the clocks that decide on a move cannot show in the result.

#include <weft/shard/run/private/runner.hpp>

namespace weft::detail::sharding {

Result<> balance_if_due(Runner& runner);

}  // namespace weft::detail::sharding
