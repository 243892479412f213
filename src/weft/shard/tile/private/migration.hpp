#pragma once

// Moves each entity that has left its tile, with its `ChildOf` tree, straight to the tile where it is now.
// One pass over the positions finds both those that leave and those that stay near a border.

#include <map>
#include <span>
#include <vector>

#include <weft/shard/tile/private/registry.hpp>

namespace weft::detail::sharding {

class Migration {
public:
    Migration(Site& site, Registry& registry);

    /// Packs and removes the entities that have left. A position that is on no tile is misuse. Returns those
    /// that stay and may be in sight of a neighbour, children included.
    [[nodiscard]] std::vector<Placed> depart();
    /// Spawns the migrants of the batches, and returns those that have a position.
    [[nodiscard]] std::vector<Placed> arrive(std::span<const Batch> batches);
    /// Sends and emits `Left` and `Arrived`, and returns how many have left.
    std::size_t announce();

private:
    /// The roots that must leave, by the number of their new tile. Those that stay near a border are listed.
    [[nodiscard]] std::map<std::uint32_t, std::vector<Entity>> find_leavers(std::vector<Placed>& near_border);

    Site& site_;
    Registry& registry_;
    std::vector<shard::Left> left_;
    std::vector<shard::Arrived> arrived_;
};

}  // namespace weft::detail::sharding
