#pragma once

// The files of a checkpoint. Each attempt to write one has a generation, which is part of the names of its
// pieces, so it never touches a file that the manifest in force lists. While it is under way, an empty file
// called a claim marks each generation that may have to go. No piece is removed without one, since a
// program's own files may have names like those of pieces.

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include <weft/shard/run/checkpoint.hpp>
#include <weft/shard/run/private/digest.hpp>

namespace weft::detail::sharding {

struct Manifest {
    static constexpr std::uint32_t present_format = 1;

    std::uint32_t format = present_format;
    std::uint64_t generation = 0;
    std::uint64_t steps = 0;
    shard::Settings settings{};
    /// What `partition_terms` gives.
    shard::Settings partition{};
    /// By tile number.
    std::vector<FileDigest> pieces{};
    std::vector<std::byte> attachment{};
};
WEFT_FIELDS(Manifest, format, generation, steps, settings, partition, pieces, attachment);

[[nodiscard]] Result<Manifest> read_manifest(const std::filesystem::path& folder, const LoadLimits& limits);
/// Puts the checkpoint in force.
Result<> write_manifest(const std::filesystem::path& folder, Manifest manifest);

/// Makes the folder if need be, and gives a generation that no file in it has. It claims that one and the one
/// in force. It fails if the folder has something else under the manifest's name.
[[nodiscard]] Result<std::uint64_t> begin_generation(const std::filesystem::path& folder,
                                                     std::uint32_t tiles);
/// Fails unless this rank sees the claim that rank 0 has made, and so has the same folder.
Result<> require_claim(const std::filesystem::path& folder, std::uint64_t generation, std::uint32_t tiles);
/// Removes the claims, and their pieces unless the manifest in force lists them, as far as it can.
void sweep(const std::filesystem::path& folder);

[[nodiscard]] Result<FileDigest> write_piece(const World& world, const Schema& schema,
                                             const std::filesystem::path& folder, std::uint64_t generation,
                                             std::uint32_t tile);
/// Fails, with the file's name, unless it is the very one that the manifest lists.
Result<> read_piece(World& world, const Schema& schema, const std::filesystem::path& folder,
                    const Manifest& manifest, std::uint32_t tile, const LoadLimits& limits);

}  // namespace weft::detail::sharding
