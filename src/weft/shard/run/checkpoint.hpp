#pragma once

// A checkpoint is a folder with an ordinary binary save for each tile, and a manifest that lists them. The
// manifest is replaced last and at once, so the folder always holds one whole checkpoint, or none.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <vector>

#include <weft/shard/model/model.hpp>

namespace weft::shard {

/// What a checkpoint says about itself.
struct Checkpoint {
    /// How many steps had run.
    std::uint64_t steps = 0;
    /// The `Model::settings` of the run that wrote it.
    Settings settings{};
    /// What the program gave to `Simulation::checkpoint`.
    std::vector<std::byte> attachment{};
};

/// Reads the manifest of the checkpoint in a folder, so that a program can make the model to resume it with.
/// It is not collective, and any thread may call it.
[[nodiscard]] Result<Checkpoint> read_checkpoint(const std::filesystem::path& folder,
                                                 const LoadLimits& limits = {});

}  // namespace weft::shard
