#pragma once

#include <cstddef>
#include <string_view>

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

}  // namespace weft::detail
