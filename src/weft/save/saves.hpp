#pragma once

// Saves a world's whole state and loads it again, as JSON or in a compact binary format. A schema gives the
// types their names in the file. A load either replaces all of the state or changes nothing.

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <weft/base/result.hpp>
#include <weft/save/io/options.hpp>
#include <weft/save/schema/schema.hpp>

namespace weft {

class Snapshot;
class World;

/// The world's state as readable JSON, in UTF-8. State that the schema neither lists nor skips is misuse.
[[nodiscard]] std::string to_json(const World& world, const Schema& schema);
/// What the world would have given when the snapshot was taken. Any thread may ask while that world runs on.
[[nodiscard]] std::string to_json(const Snapshot& snapshot, const Schema& schema);

/// As `to_json`, in the compact binary format.
[[nodiscard]] std::vector<std::byte> to_binary(const World& world, const Schema& schema);
/// The same for a snapshot.
[[nodiscard]] std::vector<std::byte> to_binary(const Snapshot& snapshot, const Schema& schema);

/// Loads what `to_json` wrote, as it is or as someone has edited it. A load replaces all of the world's
/// state, as `World::clear` and then `World::restore` would, or fails and changes nothing.
Result<> from_json(World& world, const Schema& schema, std::string_view text,
                   const LoadOptions& options = {});

/// As `from_json`, for what `to_binary` wrote.
Result<> from_binary(World& world, const Schema& schema, std::span<const std::byte> bytes,
                     const LoadOptions& options = {});

/// Writes JSON if the path ends in ".json", and the binary format otherwise. On success the save has reached
/// the disk. After a failure or a crash, the path holds a whole save: the previous one or this one.
Result<> save_file(const World& world, const Schema& schema, const std::filesystem::path& path);
/// The same for a snapshot, which lets another thread write an autosave.
Result<> save_file(const Snapshot& snapshot, const Schema& schema, const std::filesystem::path& path);

/// As `from_json`, for a file in either format, which it tells by the content.
Result<> load_file(World& world, const Schema& schema, const std::filesystem::path& path,
                   const LoadOptions& options = {});

}  // namespace weft
