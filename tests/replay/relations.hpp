#pragma once

// The part of the random games that has links with many targets or data, and switches. It looks at them in
// every way there is: through link terms, patterns, an index, hooks on matches and systems that skip ticks.

#include <cstdint>

#include <weft/save.hpp>
#include <weft/weft.hpp>

namespace replay {

/// Adds the systems and hooks. The name of each system that only looks starts with "see ".
void add_relations(weft::World& world, weft::Schedule& schedule, std::uint64_t seed);
/// Adds presentation, which fills the caches of the same queries and patterns at other times.
void show_relations(weft::Schedule& schedule);
/// Uses some of the types, in ways that change no state.
void meet_relations(weft::World& world, weft::Random& random);

void list_relations(weft::Schema& schema);

}  // namespace replay
