#include <weft/schedule/private/quote.hpp>

#include <cstddef>

#include <weft/base/detail/text.hpp>

namespace weft::detail {
namespace {

template <class Escape>
std::string quote(std::string_view text, Escape escape) {
    std::string quoted = "\"";
    while (!text.empty()) {
        const std::size_t length = character_size(text);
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
