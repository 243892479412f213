#pragma once

// Writes and resumes checkpoints, as collective calls. Each rank handles the files of its own tiles, and only
// rank 0 touches the manifest.

#include <filesystem>
#include <span>

#include <weft/shard/run/private/runner.hpp>

namespace weft::detail::sharding {

Result<> save_checkpoint(Runner& runner, const std::filesystem::path& folder,
                         std::span<const std::byte> attachment);

/// Gives a runner that has no tiles those of the checkpoint.
Result<> load_checkpoint(Runner& runner, const std::filesystem::path& folder);

}  // namespace weft::detail::sharding
