#pragma once

// The seam for looking into a binary save without the game's code, as weft-save does. A binary save describes
// its own types, so it can be checked, printed, hashed and compared with no schema.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include <weft/base/result.hpp>
#include <weft/save/compare/compare.hpp>
#include <weft/save/io/options.hpp>

namespace weft::detail::saving {

/// The content of a save. Outside the save module it is only passed to the functions below.
struct Document;

/// Reads a binary save, and checks all that can be checked without the game's types. The document points into
/// the bytes, which must outlive it.
Result<std::shared_ptr<Document>> examine(std::span<const std::byte> bytes, LoadOptions options);
/// As `examine`, for a file. The document keeps the file's bytes alive.
Result<std::shared_ptr<Document>> examine_file(const std::filesystem::path& path, const LoadLimits& limits);

struct SaveSummary {
    std::size_t entities = 0;
    std::size_t types = 0;
    /// The number of the last fixed step.
    std::uint64_t step = 0;
    /// Equals `weft::hash` of the world that was saved.
    std::uint64_t hash = 0;
};

[[nodiscard]] SaveSummary summarise(const Document& save);

/// Writes the save as JSON, piece by piece. The text repeats each field's name for every value, so it can be
/// far larger than the save.
void print_json(const Document& save, const std::function<void(std::string_view)>& write);

/// The first `most` differences, as `weft::diff` would find them between the two worlds.
[[nodiscard]] std::vector<Difference> diff_saves(const Document& left, const Document& right,
                                                 std::size_t most);

}  // namespace weft::detail::saving
