// Draws the epidemic's curves and its map, and writes files.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "model.hpp"

namespace epidemic {

/// How many people of each phase are in each cell of a coarse grid. Its size does not grow with theirs.
struct Map {
    /// Along a side.
    std::uint32_t cells = 0;
    /// By `row * cells + column`, for the cells that are not empty.
    std::map<std::uint32_t, std::array<std::uint64_t, 4>> counts;

    Map& operator+=(const Map& other);
};
WEFT_FIELDS(Map, cells, counts);

/// It is collective.
[[nodiscard]] Map survey(weft::shard::Simulation& simulation, const Parameters& parameters);

// Each gives the contents of a PNG file.
[[nodiscard]] std::string draw_curves(std::span<const Census> history);
[[nodiscard]] std::string draw_map(const Map& map, std::uint64_t step);

/// Throws an error that names the path, and the cause that `errno` gives.
[[noreturn]] void fail_to_write(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace epidemic
