#pragma once

// The part of the random games that computes with floats, in each kind of loop. It is a file of its own so
// that one build of the test can compile it with flags that let the compiler fuse and reorder.

#include <weft/save.hpp>
#include <weft/weft.hpp>

namespace replay {

/// Adds a swarm of particles, with the systems that turn it in every fixed step.
void add_floats(weft::Schedule& schedule, std::uint64_t seed);

void list_floats(weft::Schema& schema);

}  // namespace replay
