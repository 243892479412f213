#pragma once

// Saving state that the schema neither lists nor skips is misuse. A load replaces all of the world's state,
// or fails and changes nothing.

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <weft/base/result.hpp>
#include <weft/save/options.hpp>
#include <weft/save/schema.hpp>

namespace weft {

class World;

/// The world's state as readable JSON, in UTF-8.
[[nodiscard]] std::string to_json(const World& world, const Schema& schema);

/// The world's state in the compact binary format.
[[nodiscard]] std::vector<std::byte> to_binary(const World& world, const Schema& schema);

/// Loads what `to_json` wrote, as it is or as someone has edited it.
Result<> from_json(World& world, const Schema& schema, std::string_view text,
                   const LoadOptions& options = {});

/// Loads what `to_binary` wrote.
Result<> from_binary(World& world, const Schema& schema, std::span<const std::byte> bytes,
                     const LoadOptions& options = {});

/// Writes JSON if the path ends in ".json", and the binary format otherwise. On success the save has reached
/// the disk. After a failure or a crash, the path holds a whole save: the previous one or this one.
Result<> save_file(const World& world, const Schema& schema, const std::filesystem::path& path);

/// Loads a save in either format, which it tells by the content.
Result<> load_file(World& world, const Schema& schema, const std::filesystem::path& path,
                   const LoadOptions& options = {});

}  // namespace weft
