// Words names, counts and sizes for the window. A user's text may hold any bytes, so `printable` escapes
// those that could not be shown.

#include <weft/inspect/private/text.hpp>

#include <algorithm>
#include <array>

#include <weft/base/detail/text.hpp>
#include <weft/world/stock/name.hpp>

namespace weft::inspect {
namespace {

char lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

}  // namespace

std::string printable(std::string_view raw, std::size_t longest) {
    std::string text;
    while (!raw.empty() && text.size() < longest) {
        const auto byte = static_cast<unsigned char>(raw.front());
        const std::size_t size = weft::detail::character_size(raw);
        if (size != 0 && byte >= ' ' && byte != 0x7F) {
            text += raw.substr(0, size);
        } else if (byte == '\n') {
            text += "\\n";
        } else {
            text.append("\\x").append(detail::in_hex(byte));
        }
        raw.remove_prefix(std::max<std::size_t>(size, 1));
    }
    return raw.empty() ? text : text + "...";
}

bool contains(std::string_view whole, std::string_view part) {
    return part.empty() || std::search(whole.begin(), whole.end(), part.begin(), part.end(),
                                       [](char a, char b) { return lower(a) == lower(b); }) != whole.end();
}

std::string short_name(TypeId type) {
    std::string_view rest = type.name();
    if (detail::info_of(type).binary == nullptr) return std::string{rest};
    std::string name;
    // Where the name being read starts, at each level of brackets.
    std::vector<std::size_t> starts{0};
    for (; !rest.empty(); rest.remove_prefix(1)) {
        if (rest.starts_with("::")) {
            name.resize(starts.back());
            rest.remove_prefix(1);
            continue;
        }
        const char letter = rest.front();
        name += letter;
        if (letter == '<' || letter == '(') starts.push_back(name.size());
        if ((letter == '>' || letter == ')') && starts.size() > 1) starts.pop_back();
        if (letter == ' ' && starts.size() > 1) starts.back() = name.size();
    }
    return name;
}

std::vector<TypeId> in_reading_order(std::vector<TypeId> types) {
    std::ranges::sort(types, {}, [](TypeId type) {
        return std::pair{type == type_id<Name>() ? "" : short_name(type), type.name()};
    });
    return types;
}

std::string short_names(std::vector<TypeId> types) {
    std::string names;
    for (const TypeId type : in_reading_order(std::move(types)))
        names += (names.empty() ? "" : ", ") + short_name(type);
    return names;
}

std::string grouped(std::uint64_t number) {
    std::string text = std::to_string(number);
    for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, 1, ',');
    return text;
}

std::string counted(std::uint64_t number, std::string_view one, std::string_view several) {
    return detail::join({grouped(number), " ", number == 1 ? one : several});
}

std::string byte_size(std::size_t bytes) {
    if (bytes < 1024) return std::to_string(bytes) + " B";
    constexpr std::array units{" KiB", " MiB", " GiB"};
    std::size_t unit = 0;
    std::uint64_t tenths = std::uint64_t{bytes} * 10 / 1024;
    for (; tenths >= 10240 && unit + 1 < units.size(); ++unit) tenths /= 1024;
    return detail::join({std::to_string(tenths / 10), ".", std::to_string(tenths % 10), units[unit]});
}

}  // namespace weft::inspect
