#include <weft/inspect/private/edit.hpp>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <clocale>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <type_traits>

#include <weft/inspect/private/text.hpp>

namespace weft::inspect {
namespace {

using detail::join;
using detail::read_as;
using detail::write_as;

/// The range of an integer type, as `read_integer` gives its ends.
struct Range {
    explicit Range(const Description& type)
        : is_signed(type.shape == Shape::signed_integer),
          highest(~std::uint64_t{0} >> (64 - type.size * 8 + (is_signed ? 1 : 0))),
          lowest(is_signed ? ~highest : 0) {}

    [[nodiscard]] std::string text(std::uint64_t bits) const {
        return is_signed ? std::to_string(static_cast<std::int64_t>(bits)) : std::to_string(bits);
    }

    bool is_signed;
    std::uint64_t highest;
    std::uint64_t lowest;
};

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blank = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blank), text.size()));
    return text.substr(0, text.find_last_not_of(blank) + 1);
}

template <class Integer>
bool read_all(std::string_view text, Integer& value, int base = 10) {
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
    return error == std::errc{} && stop == text.data() + text.size();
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

Result<> parse_integer(const Description& type, std::string_view text, void* value) {
    for (const detail::Enumerator& enumerator : type.enumerators) {
        if (enumerator.name != text) continue;
        detail::write_integer(type, value, enumerator.value);
        return {};
    }
    const Range range{type};
    std::string_view digits = text;
    const bool negative = !skip(digits, "+") && skip(digits, "-");
    const int base = skip(digits, "0x") || skip(digits, "0X") ? 16 : 10;
    std::uint64_t magnitude = 0;
    if (!read_all(digits, magnitude, base) || magnitude > (negative ? 0 - range.lowest : range.highest)) {
        if (!type.enumerators.empty()) return is_not(text, join({"a value of ", type.name}));
        return is_not(text, join({"a whole number from ", range.text(range.lowest), " to ",
                                  range.text(range.highest)}));
    }
    detail::write_integer(type, value, negative ? 0 - magnitude : magnitude);
    return {};
}

template <class Real>
Result<> parse_real(std::string_view text, void* value) {
    std::string_view digits = text;
    skip(digits, "+");
    // As pasted from C++: 1.5f.
    if (digits.ends_with('F') || (digits.ends_with('f') && !digits.ends_with("inf"))) digits.remove_suffix(1);
    Real number = 0;
    if (!read_real(digits, number))
        return is_not(text,
                      join({"a number that fits a ", sizeof(Real) == sizeof(float) ? "float" : "double"}));
    write_as(value, number);
    return {};
}

template <class Real>
std::string real_text(const void* value) {
    const Real number = read_as<Real>(value);
    // The shortest form of 100000 is "1e+05".
    const bool plain = number == 0 || (std::abs(number) >= Real{0.0001F} && std::abs(number) < Real{1e9F});
    char text[48];
    const auto format = plain ? std::chars_format::fixed : std::chars_format::general;
    return {text, std::to_chars(text, text + sizeof text, number, format).ptr};
}

template <class Real>
void nudge_real(void* value, float pixels) {
    const Real number = read_as<Real>(value);
    if (!std::isfinite(number)) return;
    // A power of ten that suits the number, so that it stays short.
    double per_unit = 100;
    while (std::abs(number) * per_unit >= 1000) per_unit /= 10;
    const double most = std::numeric_limits<Real>::max();
    const double moved = (std::round(number * per_unit) + std::round(pixels)) / per_unit;
    write_as(value, static_cast<Real>(std::clamp(moved, -most, most)));
}

void* part_of(const Description& type, void* value, std::size_t index) {
    if (type.shape == Shape::record) return type.fields[index].in(value);
    if (type.shape != Shape::map) return index < type.count(value) ? type.at(value, index) : nullptr;
    void* found = nullptr;
    std::size_t position = 0;
    type.each_entry(value, [&](const void*, void* entry) { found = position++ == index ? entry : found; });
    return found;
}

}  // namespace

Result<> apply(const Description& type, void* value, std::span<const std::size_t> path,
               const Change& change) {
    if (type.shape == Shape::converted) {
        const detail::Temporary plain{type.element()};
        type.to_plain(value, plain.get());
        const Result<> changed = apply(type.element(), plain.get(), path, change);
        return changed ? type.from_plain(value, plain.get()) : changed;
    }
    if (path.empty()) return change(value);
    void* const part = part_of(type, value, path.front());
    if (part == nullptr) return Error("that element is gone.");
    const Description& inner =
        type.shape == Shape::record ? type.fields[path.front()].type() : type.element();
    return apply(inner, part, path.subspan(1), change);
}

bool is_number(const Description& type) {
    const bool integer = type.shape == Shape::signed_integer || type.shape == Shape::unsigned_integer;
    return type.shape == Shape::real || (integer && type.enumerators.empty());
}

bool has_text(const Description& type) {
    return is_number(type) || type.shape == Shape::string || type.shape == Shape::entity ||
           !type.enumerators.empty();
}

std::string to_text(const Description& type, const void* value) {
    if (type.shape == Shape::string) return *static_cast<const std::string*>(value);
    if (type.shape == Shape::entity) return to_string(read_as<Entity>(value));
    if (type.shape == Shape::real)
        return type.size == sizeof(float) ? real_text<float>(value) : real_text<double>(value);
    const std::uint64_t bits = detail::read_integer(type, value);
    const auto named = std::ranges::find(type.enumerators, bits, &detail::Enumerator::value);
    return named != type.enumerators.end() ? std::string{named->name} : Range{type}.text(bits);
}

Result<> from_text(const Description& type, std::string_view text, void* value) {
    if (type.shape == Shape::string) {
        *static_cast<std::string*>(value) = text;
        return {};
    }
    text = trimmed(text);
    if (type.shape == Shape::real)
        return type.size == sizeof(float) ? parse_real<float>(text, value) : parse_real<double>(text, value);
    if (type.shape != Shape::entity) return parse_integer(type, text, value);
    const std::optional<Entity> entity = text.empty() ? Entity{} : parse_entity(text);
    if (!entity) return is_not(text, "an entity, such as 12v3 or null");
    write_as(value, *entity);
    return {};
}

void nudge(const Description& type, void* value, float pixels) {
    if (type.shape == Shape::real)
        return type.size == sizeof(float) ? nudge_real<float>(value, pixels)
                                          : nudge_real<double>(value, pixels);
    const Range range{type};
    const std::uint64_t bits = detail::read_integer(type, value);
    const auto distance = static_cast<std::uint64_t>(std::round(std::abs(pixels)));
    // Unsigned differences are right for signed ends too.
    detail::write_integer(type, value,
                          pixels > 0 ? bits + std::min(distance, range.highest - bits)
                                     : bits - std::min(distance, bits - range.lowest));
}

std::optional<Entity> parse_entity(std::string_view text) {
    if (text == "null") return Entity{};
    const std::size_t mark = text.find('v');
    std::uint32_t slot = 0;
    std::uint32_t generation = 0;
    if (mark == text.npos || !read_all(text.substr(0, mark), slot) ||
        !read_all(text.substr(mark + 1), generation))
        return std::nullopt;
    return detail::make_entity(slot, generation);
}

}  // namespace weft::inspect
