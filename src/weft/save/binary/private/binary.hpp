#pragma once

// The binary format, as docs/save-formats.md specifies it.

#include <cstddef>
#include <string_view>
#include <vector>

#include <weft/save/document/private/document.hpp>
#include <weft/save/io/private/budget.hpp>

namespace weft::detail::saving {

// As in PNG, the odd bytes do not survive a transfer as text.
inline constexpr std::string_view magic = "\x89WEFT\r\n\x1A";
inline constexpr std::size_t header_size = magic.size() + 4 + 8;
inline constexpr std::size_t checksum_size = 8;

[[nodiscard]] bool looks_binary(Bytes bytes);
[[nodiscard]] std::vector<std::byte> write_binary(const Document& document);
/// Checks the checksum and the shape of everything, but not whether handles agree with each other.
Result<Document> read_binary(Bytes bytes, const LoadLimits& limits, Budget& budget);

}  // namespace weft::detail::saving
