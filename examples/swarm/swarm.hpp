// Particles that circle a wandering attractor, catch fire near it, age, die and are replaced.
#pragma once

#include <cstddef>
#include <cstdint>

#include <weft/weft.hpp>

namespace swarm {

/// Fills an empty world with particles. All that follows depends only on these arguments.
void populate(weft::World& world, std::size_t particles, std::uint64_t seed);

void add_systems(weft::Schedule& schedule);

struct Summary {
    std::uint64_t reborn = 0;
    std::size_t burning = 0;
    /// Covers every handle and value, and their order.
    std::uint64_t hash = 0;
};

Summary summarise(weft::World& world);

}  // namespace swarm
