// Saving a world of Position, Velocity and Health to a new buffer, and loading that into a new world.
// The checksum is over those three components in the loaded world.
#pragma once

#include "harness/components.hpp"
#include "harness/harness.hpp"

namespace bench::save {

inline const Row save_and_load{
    .position = 71,
    .name = "save_binary",
    .title = "binary save plus load",
    .targets = {{.ratio = 1}},
    .prepared = true,
    .checked_runs = 1,
};

}  // namespace bench::save
