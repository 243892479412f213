#pragma once

// Names and numbers as the window words them. Nothing here draws, or depends on Dear ImGui.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <weft/reflect/type.hpp>

namespace weft::inspect {

/// One line of bounded length, with escapes for control characters and for bytes that are not UTF-8.
[[nodiscard]] std::string printable(std::string_view raw, std::size_t longest = 160);
/// Whether `whole` holds `part`, in any case of the letters A to Z.
[[nodiscard]] bool contains(std::string_view whole, std::string_view part);

/// The type's name without its namespaces.
[[nodiscard]] std::string short_name(TypeId type);
/// In the order of their short names, but with `Name` first.
[[nodiscard]] std::vector<TypeId> in_reading_order(std::vector<TypeId> types);
/// The short names in that order, with commas between them.
[[nodiscard]] std::string short_names(std::vector<TypeId> types);
/// As in "100,000".
[[nodiscard]] std::string grouped(std::uint64_t number);
/// As in "1 entity" and "2 entities".
[[nodiscard]] std::string counted(std::uint64_t number, std::string_view one, std::string_view several);
/// As in "1.5 MiB".
[[nodiscard]] std::string byte_size(std::size_t bytes);

}  // namespace weft::inspect
