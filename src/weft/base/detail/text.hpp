#pragma once

// The text helpers that the core and the modules share: UTF-8, whole numbers, entity handles and JSON
// strings. None of them depends on the locale.

#include <charconv>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include <weft/base/entity.hpp>

namespace weft::detail {

/// The bytes in the first character, or zero if they are not UTF-8. The text must not be empty.
inline std::size_t character_size(std::string_view text) {
    const auto byte = [&](std::size_t index) { return static_cast<unsigned char>(text[index]); };
    const unsigned lead = byte(0);
    if (lead < 0x80) return 1;
    const std::size_t size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (lead < 0xC2 || lead > 0xF4 || size > text.size()) return 0;
    // These bounds keep out overlong forms, surrogates and what lies past U+10FFFF.
    const unsigned lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    const unsigned highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    if (byte(1) < lowest || byte(1) > highest) return 0;
    for (std::size_t index = 2; index < size; ++index) {
        if ((byte(index) & 0xC0U) != 0x80) return 0;
    }
    return size;
}

/// The text, with U+FFFD in place of each byte that is not part of a UTF-8 character.
[[nodiscard]] std::string as_utf8(std::string_view text);

/// Removes the prefix, and returns whether it was there.
inline bool skip_prefix(std::string_view& text, std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    if (found) text.remove_prefix(prefix.size());
    return found;
}

/// The number that the whole of the text spells, if it fits the type.
template <class Integer>
[[nodiscard]] std::optional<Integer> parse_integer(std::string_view text, int base = 10) {
    Integer value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
    if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    return value;
}

/// Reads "12v3" or "null". It is the reverse of `to_string(Entity)`.
[[nodiscard]] std::optional<Entity> parse_handle(std::string_view text);

/// Two digits, as in "7f".
[[nodiscard]] std::string in_hex(unsigned char byte);

/// Appends UTF-8 text as a JSON string.
void append_quoted(std::string& json, std::string_view text);
/// A JSON string of any bytes, which go through `as_utf8` first.
[[nodiscard]] std::string quote_for_json(std::string_view text);

}  // namespace weft::detail
