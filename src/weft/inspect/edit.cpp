// Applies an edit to the part of a value that its path names, through the value's view. Also turns numbers,
// enums and handles into text and back, and refuses a number that does not fit instead of cutting it down.

#include <weft/inspect/private/edit.hpp>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <clocale>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <type_traits>

#include <weft/base/detail/text.hpp>
#include <weft/inspect/private/text.hpp>

namespace weft::inspect {
namespace {

using detail::join;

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
    const auto named = std::ranges::find(type.enumerators, text, &detail::Enumerator::name);
    if (named != type.enumerators.end() && value.set_bits(named->value)) return {};
    std::string_view digits = text;
    const bool negative = !skip(digits, "+") && skip(digits, "-");
    const int base = skip(digits, "0x") || skip(digits, "0X") ? 16 : 10;
    const auto magnitude = detail::parse_integer<std::uint64_t>(digits, base);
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
    skip(digits, "+");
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

void nudge_real(const ValueView& value, float pixels) {
    const double number = value.real();
    if (!std::isfinite(number)) return;
    // A step is a power of ten that suits the number, so that its text stays short.
    double per_unit = 100;
    while (std::abs(number) * per_unit >= 1000) per_unit /= 10;
    const double most = value.type().size == sizeof(float) ? double{std::numeric_limits<float>::max()}
                                                           : std::numeric_limits<double>::max();
    value.set_real(std::clamp((std::round(number * per_unit) + std::round(pixels)) / per_unit, -most, most));
}

}  // namespace

Result<> apply(const ValueView& value, std::span<const std::size_t> path, const Change& change) {
    if (value.type().shape == Shape::converted) {
        const auto plain = detail::Temporary::plain_of(value);
        const Result<> changed = apply(plain.view(), path, change);
        return changed ? value.set_plain(plain.view()) : changed;
    }
    if (path.empty()) return change(value);
    const std::optional<ValueView> part = value.part(path.front());
    return part ? apply(*part, path.subspan(1), change) : Error("that element is gone.");
}

bool is_number(const Description& type) {
    const bool integer = type.shape == Shape::signed_integer || type.shape == Shape::unsigned_integer;
    return type.shape == Shape::real || (integer && type.enumerators.empty());
}

bool has_text(const Description& type) {
    return is_number(type) || type.shape == Shape::string || type.shape == Shape::entity ||
           !type.enumerators.empty();
}

std::string to_text(const ConstValueView& value) {
    const Description& type = value.type();
    if (type.shape == Shape::real)
        return type.size == sizeof(float) ? real_text(static_cast<float>(value.real()))
                                          : real_text(value.real());
    if (type.shape == Shape::string) return value.text();
    if (type.shape == Shape::entity) return to_string(value.entity());
    const std::uint64_t bits = value.bits();
    const auto named = std::ranges::find(type.enumerators, bits, &detail::Enumerator::value);
    if (named != type.enumerators.end()) return std::string{named->name};
    return type.shape == Shape::signed_integer ? std::to_string(static_cast<std::int64_t>(bits))
                                               : std::to_string(bits);
}

Result<> from_text(std::string_view text, const ValueView& value) {
    const Description& type = value.type();
    if (type.shape == Shape::string) {
        value.text() = text;
        return {};
    }
    text = trimmed(text);
    if (type.shape == Shape::real)
        return type.size == sizeof(float) ? real_from_text<float>(text, value)
                                          : real_from_text<double>(text, value);
    if (type.shape != Shape::entity) return integer_from_text(text, value);
    const std::optional<Entity> entity = text.empty() ? Entity{} : detail::parse_handle(text);
    if (!entity) return is_not(text, "an entity, such as 12v3 or null");
    value.set_entity(*entity);
    return {};
}

void nudge(const ValueView& value, float pixels) {
    if (value.type().shape == Shape::real) return nudge_real(value, pixels);
    const auto [lowest, highest] = value.range();
    const std::uint64_t bits = value.bits();
    const auto distance = static_cast<std::uint64_t>(std::round(std::abs(pixels)));
    // Unsigned differences are right for signed ends too.
    value.set_bits(pixels > 0 ? bits + std::min(distance, highest - bits)
                              : bits - std::min(distance, bits - lowest));
}

}  // namespace weft::inspect
