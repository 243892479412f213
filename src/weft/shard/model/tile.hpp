#pragma once

// What the systems of a tile can know about the partition: where their tile is, which entities are only
// ghosts, and which have just come or gone. Nothing here tells of threads or ranks, so no result can depend
// on them.

#include <cstdint>

#include <weft/schedule/stage.hpp>
#include <weft/shard/model/id.hpp>
#include <weft/space/collider.hpp>
#include <weft/space/vec2.hpp>

namespace weft::shard {

/// A resource of each tile's world.
struct Tile {
    /// `row * Grid::columns + column`.
    std::uint32_t index = 0;
    /// Its place along x, from 0.
    std::uint32_t column = 0;
    /// Its place along y, from 0.
    std::uint32_t row = 0;
    /// Which of the `Model::members` of an ensemble it belongs to, from 0.
    std::uint32_t member = 0;
    /// The corner with the least x and y, which is on the tile.
    space::Vec2 low{};
    /// The opposite corner, which is on the next one.
    space::Vec2 high{};
    /// @private How many ids it has issued.
    std::uint64_t ids_issued = 0;

    /// An id for an entity that is spawned in this step, so that others can refer to it at once. Any other
    /// id on a new entity, such as that of a clone's original, is replaced when the step ends.
    [[nodiscard]] Id new_id();
};
WEFT_FIELDS(Tile, index, column, row, member, low, high, ids_issued);

/// The tag of a read-only copy of an entity that is on a neighbouring tile. Only a query that names it sees
/// one: `Query<const Health, Optional<const Ghost>>` matches both the tile's own entities and its ghosts.
using Ghost = space::Ghost;

/// Runs before `fixed_update`, when ghosts and arrivals are in place and nothing has moved yet. Build the
/// broadphase in it: `space::install(world, schedule, shard::sense)`.
inline constexpr Stage sense = Stage::before(stage::fixed_update, "sense");

/// An entity has moved to another tile. It is both a signal after the step, and an event for the next one.
struct Left {
    /// The handle that it had here, which is dead now.
    Entity entity{};
    /// Its id.
    Id id{};
    /// The index of the tile that it went to.
    std::uint32_t to = 0;
};
WEFT_FIELDS(Left, entity, id, to);

/// An entity has come from another tile. It is both a signal after the step, and an event for the next one.
struct Arrived {
    /// Its handle here.
    Entity entity{};
    /// Its id.
    Id id{};
    /// The index of the tile that it came from.
    std::uint32_t from = 0;
};
WEFT_FIELDS(Arrived, entity, id, from);

}  // namespace weft::shard
