#pragma once

// What counts as a name in a file, and the wording that several messages share. A file may hold any bytes, so
// its text reaches a message only through `excerpt` or `in_quotes`.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <weft/base/detail/text.hpp>

namespace weft::detail::saving {

inline constexpr std::size_t longest_name = 255;

[[nodiscard]] bool is_utf8(std::string_view text);

/// Whether files can call a type or field this: 1 to `longest_name` bytes of UTF-8, and no control character.
[[nodiscard]] bool is_name(std::string_view text);

/// Someone's text made fit for a message: short, on one line, and valid UTF-8.
[[nodiscard]] std::string excerpt(std::string_view text, std::size_t most = 80);
/// `excerpt` in double quotes.
[[nodiscard]] std::string in_quotes(std::string_view text);

/// Drops what people vary without meaning to: case and separators.
[[nodiscard]] std::string folded(std::string_view name);

/// A sentence that offers the nearest of the known names, or the first few if none is near.
[[nodiscard]] std::string suggest(std::string_view name, const std::vector<std::string_view>& known);

/// A sentence about a file that asks for more than the named member of `LoadLimits` allows.
[[nodiscard]] std::string over_limit(std::string_view what, std::string_view limit, std::size_t value);

/// Puts the name of a file, if there is one, before a message.
[[nodiscard]] std::string from_source(std::string_view source, std::string_view message);

}  // namespace weft::detail::saving
