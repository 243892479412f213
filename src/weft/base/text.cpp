// Reads entity handles, and writes text as JSON strings. Saves, the profiler's traces and the inspector all
// come here, so that they agree on how each is spelled.

#include <weft/base/detail/text.hpp>

#include <algorithm>
#include <cstdint>

namespace weft::detail {

std::optional<Entity> parse_handle(std::string_view text) {
    if (text == "null") return Entity{};
    const std::size_t split = text.find('v');
    if (split == std::string_view::npos) return std::nullopt;
    const auto slot = parse_integer<std::uint32_t>(text.substr(0, split));
    const auto generation = parse_integer<std::uint32_t>(text.substr(split + 1));
    if (!slot || !generation) return std::nullopt;
    return make_entity(*slot, *generation);
}

std::string in_hex(unsigned char byte) {
    constexpr std::string_view digits = "0123456789abcdef";
    return {digits[byte / 16], digits[byte % 16]};
}

std::string as_utf8(std::string_view text) {
    std::string valid;
    while (!text.empty()) {
        const std::size_t size = character_size(text);
        valid += size != 0 ? text.substr(0, size) : "\xEF\xBF\xBD";
        text.remove_prefix(std::max<std::size_t>(size, 1));
    }
    return valid;
}

void append_quoted(std::string& json, std::string_view text) {
    json += '"';
    for (const char letter : text) {
        constexpr std::string_view special = "\"\\\n\r\t";
        const auto byte = static_cast<unsigned char>(letter);
        if (byte >= 0x20 && letter != '"' && letter != '\\') {
            json += letter;
        } else if (const std::size_t index = special.find(letter); index != std::string_view::npos) {
            json += {'\\', "\"\\nrt"[index]};
        } else {
            json += "\\u00" + in_hex(byte);
        }
    }
    json += '"';
}

std::string quote_for_json(std::string_view text) {
    std::string json;
    append_quoted(json, as_utf8(text));
    return json;
}

}  // namespace weft::detail
