#pragma once

// A model that has been checked and completed. All tiles of a rank share one, and only read it. The two
// resources here are the module's own part of a tile's state.

#include <cstdint>
#include <limits>
#include <vector>

#include <weft/shard/model/private/geometry.hpp>

namespace weft::detail::sharding {

/// The births and deaths since the tile last told the others of them.
struct Vitals {
    /// The entities that were given an `Id`, in that order.
    std::vector<Entity> born;
    std::vector<shard::Id> died;
    /// What `Tile::ids_issued` was then.
    std::uint64_t ids_settled = 0;
};
WEFT_FIELDS(Vitals, born, died, ids_settled);

struct GhostEntry {
    shard::Id id;
    /// The `Side::code` at which its original's tile has this one. On a small grid, one id may have several.
    std::uint8_t side = 0;
    /// The index of its original's tile.
    std::uint32_t origin = 0;
    Entity entity;
};
WEFT_FIELDS(GhostEntry, id, side, origin, entity);

/// The tile's ghosts, in order of id and then of side.
struct Ghosts {
    std::vector<GhostEntry> all;
};
WEFT_FIELDS(Ghosts, all);

/// For the bytes that one tile of a run gives to another, which are as large as the model makes them.
inline constexpr LoadLimits no_limits{.max_bytes = std::numeric_limits<std::size_t>::max() / 2,
                                      .max_memory = std::numeric_limits<std::size_t>::max() / 2,
                                      .max_depth = 1024,
                                      .max_entities = std::numeric_limits<std::uint32_t>::max()};

struct Rules {
    /// Reports misuse if the model makes no sense.
    explicit Rules(shard::Model given);

    /// Its schema has this module's types too, and its ghost components are those that the packer copies.
    shard::Model model;
    Geometry geometry;
    /// The types of the components that are saved, and that travel with their entity.
    std::vector<TypeId> carried;
};

}  // namespace weft::detail::sharding
