#pragma once

// One tile: its world and schedule, and the parts that connect it to the others. A step is three calls, with
// an exchange of batches between each two. A tile gets its batches in order of their senders, and knows
// nothing of threads or ranks.

#include <cstdint>
#include <span>
#include <vector>

#include <weft/shard/tile/private/halo.hpp>
#include <weft/shard/tile/private/migration.hpp>
#include <weft/shard/tile/private/post.hpp>

namespace weft::detail::sharding {

/// What a tile has done since it was last asked.
struct Activity {
    std::uint64_t migrations = 0;
    std::uint64_t messages = 0;
};

class TileWorld {
public:
    /// An empty tile, with the model's systems installed.
    TileWorld(const Rules& rules, std::uint32_t number);

    /// Sends the entities that have left, the strips of those that stay, the reports for birth tiles, and the
    /// letters' first hop.
    void send_off();
    /// Takes those in, and sends the strips of the arrivals and the letters' second hop.
    void take_in(std::span<Batch> batches);
    /// Renews the ghosts, delivers the letters, and tells the model who has come and gone.
    void finish(std::span<Batch> batches);

    /// Call after loading the world. It fails unless that was a save of this tile.
    Result<> adopt_loaded_state();

    Site site;
    Schedule schedule;
    Registry registry;
    Halo halo;
    Activity activity;

private:
    Migration migration_;
    Post post_;
};

}  // namespace weft::detail::sharding
