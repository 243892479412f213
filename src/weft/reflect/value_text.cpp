// Turns values into text for people, and back. A number that does not fit is refused instead of being cut
// down, and nothing here depends on the locale.

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <clocale>
#include <cmath>
#include <cstdlib>

#include <weft/base/detail/text.hpp>
#include <weft/reflect/private/value_checks.hpp>
#include <weft/reflect/value.hpp>

namespace weft {
namespace detail {
namespace {

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blank = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blank), text.size()));
    return text.substr(0, text.find_last_not_of(blank) + 1);
}

/// As `std::from_chars` would, which libc++ 19 has only for integers.
template <class Real>
bool read_real(std::string_view text, Real& value) {
    const std::string_view point = std::localeconv()->decimal_point;
    // The C library also takes a plus, white space, hexadecimal, and the locale's point in place of a dot.
    if (text.empty() || text[0] == '+' || text.find_first_of(" \t\n\v\f\rxX") != text.npos) return false;
    if (point != "." && text.find(point) != text.npos) return false;
    std::string local{text};
    if (const std::size_t dot = local.find('.'); dot != local.npos) local.replace(dot, 1, point);
    char* stop = nullptr;
    errno = 0;
    if constexpr (std::is_same_v<Real, float>) {
        value = std::strtof(local.c_str(), &stop);
    } else {
        value = std::strtod(local.c_str(), &stop);
    }
    const bool out_of_range = errno == ERANGE && (value == 0 || std::isinf(value));
    return !out_of_range && stop == local.data() + local.size();
}

Error is_not(std::string_view text, std::string_view wanted) {
    return Error(join({"\"", text, "\" is not ", wanted, "."}));
}

Result<> integer_from_text(std::string_view text, const ValueView& value) {
    const Description& type = value.type();
    const auto named = std::ranges::find(type.enumerators, text, &Enumerator::name);
    if (named != type.enumerators.end() && value.set_bits(named->value)) return {};
    std::string_view digits = text;
    const bool negative = !skip_prefix(digits, "+") && skip_prefix(digits, "-");
    const int base = skip_prefix(digits, "0x") || skip_prefix(digits, "0X") ? 16 : 10;
    const auto magnitude = parse_integer<std::uint64_t>(digits, base);
    if (!magnitude || !value.range().holds(negative, *magnitude)) {
        if (!type.enumerators.empty()) return is_not(text, join({"a value of ", type.name}));
        return is_not(text, "a whole number " + value.range().text());
    }
    value.set_bits(negative ? 0 - *magnitude : *magnitude);
    return {};
}

template <class Real>
Result<> real_from_text(std::string_view text, const ValueView& value) {
    std::string_view digits = text;
    skip_prefix(digits, "+");
    // As pasted from C++: 1.5f.
    if (digits.ends_with('F') || (digits.ends_with('f') && !digits.ends_with("inf"))) digits.remove_suffix(1);
    Real number = 0;
    if (!read_real(digits, number))
        return is_not(text,
                      join({"a number that fits a ", sizeof(Real) == sizeof(float) ? "float" : "double"}));
    value.set_real(double{number});
    return {};
}

template <class Real>
std::string real_text(Real number) {
    // The shortest form of 100000 is "1e+05".
    const bool plain = number == 0 || (std::abs(number) >= Real{0.0001F} && std::abs(number) < Real{1e9F});
    char text[48];
    const auto format = plain ? std::chars_format::fixed : std::chars_format::general;
    return {text, std::to_chars(text, text + sizeof text, number, format).ptr};
}

std::string text_of_leaf(const ConstValueView& value) {
    const Description& type = value.type();
    if (type.shape == Shape::real)
        return type.size == sizeof(float) ? real_text(static_cast<float>(value.real()))
                                          : real_text(value.real());
    if (type.shape == Shape::string) return value.text();
    if (type.shape == Shape::entity) return to_string(value.entity());
    const std::uint64_t bits = value.bits();
    const auto named = std::ranges::find(type.enumerators, bits, &Enumerator::value);
    if (named != type.enumerators.end()) return std::string{named->name};
    if (type.shape == Shape::boolean) return bits != 0 ? "true" : "false";
    return type.shape == Shape::signed_integer ? std::to_string(static_cast<std::int64_t>(bits))
                                               : std::to_string(bits);
}

/// Within another value, a string is in quotes.
std::string text_of_part(const ConstValue& part) {
    return part.type().kind() == ValueKind::string ? quote_for_json(to_string(part)) : to_string(part);
}

}  // namespace

Result<> parse_into(const ValueView& value, std::string_view text) {
    const Description& type = value.type();
    if (type.shape == Shape::string) {
        value.text() = text;
        return {};
    }
    text = trimmed(text);
    if (type.shape == Shape::real)
        return type.size == sizeof(float) ? real_from_text<float>(text, value)
                                          : real_from_text<double>(text, value);
    if (type.shape == Shape::boolean && type.enumerators.empty()) {
        if (text != "true" && text != "false") return is_not(text, "true or false");
        value.set_bits(text == "true" ? 1 : 0);
        return {};
    }
    if (type.shape != Shape::entity) return integer_from_text(text, value);
    const std::optional<Entity> entity = text.empty() ? Entity{} : parse_handle(text);
    if (!entity) return is_not(text, "an entity, such as 12v3 or null");
    value.set_entity(*entity);
    return {};
}

}  // namespace detail

std::string to_string(const ConstValue& value) {
    const ValueKind kind = value.type().kind();
    if (kind < ValueKind::record) return detail::text_of_leaf(detail::ValueAccess::view_of(value));
    if (kind == ValueKind::opaque) return "?";
    const std::vector<ConstValue> parts = value.parts();
    if (kind == ValueKind::optional) return parts.empty() ? "nothing" : detail::text_of_part(parts[0]);
    if (kind == ValueKind::variant) {
        if (parts.empty()) return "nothing";
        return detail::join({value.alternative(), "(", detail::text_of_part(parts[0]), ")"});
    }
    const std::vector<Field> fields = value.type().fields();
    const std::vector<ConstValue> keys = kind == ValueKind::map ? value.keys() : std::vector<ConstValue>{};
    const bool is_named = kind == ValueKind::record || kind == ValueKind::map;
    std::string text = is_named ? "{" : "[";
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (i != 0) text += ", ";
        if (is_named) text.append(keys.empty() ? fields[i].name : detail::text_of_part(keys[i])).append(": ");
        text += detail::text_of_part(parts[i]);
    }
    return text + (is_named ? '}' : ']');
}

}  // namespace weft
