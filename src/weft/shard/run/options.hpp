#pragma once

// How a simulation is hosted, and what that has cost. Nothing here can change a result.

#include <cstddef>
#include <cstdint>
#include <functional>

#include <weft/base/executor.hpp>
#include <weft/save/io/options.hpp>
#include <weft/shard/ranks/cluster.hpp>

namespace weft {
class World;
}

namespace weft::shard {

/// Where and how a `Simulation` runs. The defaults are one process and one thread.
struct SimulationOptions {
    /// The ranks that share the tiles. There may be more ranks than tiles.
    Cluster cluster{};
    /// The threads of this rank, or null for the caller's alone. It must outlive the simulation.
    Executor* executor = nullptr;
    /// Tiles may change ranks after the first step, and then each time that this many more have run. With
    /// zero they never do. It must be the same on every rank.
    std::uint64_t balance_every = 20;
    /// Tiles move only if that takes more than this part off the load of the busiest rank.
    double balance_tolerance = 0.05;
    /// Gives the load of a tile, as a finite number from zero up. If empty, its measured time is used.
    std::function<double(const World&)> load_of{};
    /// Whether to refuse ranks whose executable files differ. Only Linux can tell. Turn it off for a job that
    /// mixes processors, whose builds must then agree on floating point.
    bool same_executable = true;
    /// What each file of a checkpoint may ask for.
    LoadLimits limits{};
};

/// What one rank has, and what it has done since its simulation, or for its cluster's figures its cluster,
/// was made.
struct Stats {
    /// The tiles that it hosts now.
    std::size_t tiles = 0;
    /// The entities on them, without ghosts.
    std::size_t entities = 0;
    /// The ghosts on them.
    std::size_t ghosts = 0;
    /// How often an entity has left one of its tiles.
    std::uint64_t migrations = 0;
    /// The messages that its tiles have sent.
    std::uint64_t messages = 0;
    /// The tiles that balancing has taken from it.
    std::uint64_t tiles_moved = 0;
    /// What its cluster has sent from this rank to others.
    std::uint64_t bytes_sent = 0;
    /// The time in the model's fixed steps, summed over threads.
    double system_seconds = 0;
    /// The time on migration, ghosts and messages, summed over threads.
    double border_seconds = 0;
    /// The time that its cluster has spent in MPI's exchanges, which includes waiting for slower ranks.
    double exchange_seconds = 0;
};

}  // namespace weft::shard
