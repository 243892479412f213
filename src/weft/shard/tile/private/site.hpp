#pragma once

// What the parts of one tile share: its world, its place in the grid, and the batches that it is filling. One
// thread at a time works on a tile.

#include <cstdint>
#include <string>
#include <vector>

#include <weft/save/stream/packer.hpp>
#include <weft/shard/model/private/rules.hpp>
#include <weft/shard/tile/private/batch.hpp>

namespace weft::detail::sharding {

/// An entity of the tile that a neighbour may be able to see, and its place in the world.
struct Placed {
    Entity entity;
    shard::Id id;
    space::Transform place;
};

struct Site {
    Site(const Rules& its_rules, std::uint32_t its_number);

    /// Brings `hiding_types` and `has_children` up to date. Call it whenever entities may have been added.
    void take_stock();
    /// Reports misuse if an entity has a component that is neither transient nor saved.
    void require_carried_components();
    /// A query that no `Disabled` or hiding type keeps an entity from. It sees ghosts only if it names them.
    [[nodiscard]] UntypedQuery query_all(std::vector<TypeTerm> terms);
    /// As in "entity 12v3 (id 5:120)".
    [[nodiscard]] std::string name_of(Entity entity) const;

    const Rules& rules;
    const std::uint32_t number;
    /// The grid's own word on the tile, which a system cannot change as it can the resource.
    const shard::Tile bounds;
    World world;
    Packer packer;
    Outbox outbox;
    /// The model's own types that hide entities.
    std::vector<TypeId> hiding_types;
    /// False if no entity here has ever had a parent.
    bool has_children = false;
};

}  // namespace weft::detail::sharding
