#pragma once

// A step is three rounds. In each, every tile takes the batches of the round before, and fills new ones:
//
//   systems -- migrants, ghosts, addresses, letters --> arrival -- ghosts of arrivals, letters --> delivery
//
// The third sends nothing, and only tells all ranks whether the step has succeeded.

#include <weft/shard/run/private/runner.hpp>

namespace weft::detail::sharding {

/// Reports misuse if the world has state that the schema lacks. Otherwise a model could run well on one rank,
/// and fail at its first checkpoint or when a tile first changes ranks.
void require_listed(const World& world, const Schema& schema);

/// Makes the tiles, runs `startup`, and exchanges as after a step.
Result<> start(Runner& runner);

Result<> step(Runner& runner);

/// After a resume, has the birth tiles learn where their entities are.
Result<> rebuild_addresses(Runner& runner);

}  // namespace weft::detail::sharding
