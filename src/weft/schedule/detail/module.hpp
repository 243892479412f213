#pragma once

// How Weft's own modules install themselves. A module has systems, which stay with a
// schedule, and resources and handlers, which go when a world is replaced. So the schedule remembers its
// modules, and gives those to each world before it first runs it.

#include <string_view>

namespace weft {
class Schedule;
class World;
}  // namespace weft

namespace weft::detail {

/// What installing a module consists of.
struct Module {
    /// The names of its systems start with this, such as "space.".
    std::string_view prefix;
    /// Adds the resources that the world lacks. It may be called any number of times.
    void (*add_resources)(World& world);
    /// Connects its handlers. It is called once for each world.
    void (*connect)(World& world);
    /// It is called once for each schedule, and again only if all of those systems have been removed.
    void (*add_systems)(Schedule& schedule);
};

/// Gives the world and the schedule whatever they lack of the module.
void install(const Module& description, World& world, Schedule& schedule);

}  // namespace weft::detail
