// The world that Weft saves, and its schema.
#pragma once

#include <weft/save.hpp>

#include "harness/components.hpp"

namespace bench {

WEFT_FIELDS(Position, x, y);
WEFT_FIELDS(Velocity, x, y);
WEFT_FIELDS(Health, points, maximum);

namespace save {

inline weft::Schema make_schema() {
    weft::Schema schema;
    schema.component<Position>("position");
    schema.component<Velocity>("velocity");
    schema.component<Health>("health");
    return schema;
}

inline weft::World make_world(std::size_t count) {
    weft::World world;
    world.spawn_many(count, [](std::size_t i) { return std::tuple{position(i), velocity(i), health(i)}; });
    return world;
}

}  // namespace save
}  // namespace bench
