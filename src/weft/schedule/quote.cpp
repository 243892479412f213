#include <weft/schedule/private/quote.hpp>

#include <cstddef>

namespace weft::detail {
namespace {

// The length of the UTF-8 character at the start, or zero if it is malformed.
std::size_t character_length(std::string_view text) {
    const auto byte = [&](std::size_t at) {
        return at < text.size() ? static_cast<unsigned char>(text[at]) : 0U;
    };
    const unsigned lead = byte(0);
    if (lead < 0x80) return 1;
    if (lead < 0xC2 || lead > 0xF4) return 0;
    const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    const unsigned lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    const unsigned highest = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    if (byte(1) < lowest || byte(1) > highest) return 0;
    for (std::size_t at = 2; at < length; ++at) {
        if ((byte(at) & 0xC0U) != 0x80) return 0;
    }
    return length;
}

template <class Escape>
std::string quote(std::string_view text, Escape escape) {
    std::string quoted = "\"";
    while (!text.empty()) {
        const std::size_t length = character_length(text);
        if (text[0] == '"' || text[0] == '\\') quoted += '\\';
        if (length == 1) {
            quoted += escape(text[0]);
        } else {
            quoted += length != 0 ? text.substr(0, length) : "\xEF\xBF\xBD";
        }
        text.remove_prefix(length != 0 ? length : 1);
    }
    return quoted + '"';
}

}  // namespace

std::string quote_for_json(std::string_view text) {
    return quote(text, [](char letter) {
        if (letter >= ' ') return std::string(1, letter);
        return std::string{"\\u00"} + "01"[letter / 16] + "0123456789abcdef"[letter % 16];
    });
}

std::string quote_for_graphviz(std::string_view text) {
    return quote(text, [](char letter) -> std::string {
        if (letter == '\n') return "\\n";
        if (letter == '&') return "&amp;";
        return {letter >= ' ' ? letter : ' '};
    });
}

}  // namespace weft::detail
