// Applies an edit to the part of a value that its path names, and works out how far a drag moves a number.

#include <weft/inspect/private/edit.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace weft::inspect {
namespace {

void nudge_real(const Value& value, float pixels) {
    const auto number = value.as<double>();
    if (!std::isfinite(number)) return;
    // A step is a power of ten that suits the number, so that its text stays short.
    double per_unit = 100;
    while (std::abs(number) * per_unit >= 1000) per_unit /= 10;
    const double most = value.type().size() == sizeof(float) ? double{std::numeric_limits<float>::max()}
                                                             : std::numeric_limits<double>::max();
    value.set(std::clamp((std::round(number * per_unit) + std::round(pixels)) / per_unit, -most, most));
}

template <class Integer>
void nudge_integer(const Value& value, float pixels) {
    // Unsigned differences are right for signed ends too.
    const auto lowest = static_cast<std::uint64_t>(value.type().lowest());
    const auto bits = static_cast<std::uint64_t>(value.as<Integer>());
    const auto distance = static_cast<std::uint64_t>(std::round(std::abs(pixels)));
    value.set(static_cast<Integer>(pixels > 0 ? bits + std::min(distance, value.type().highest() - bits)
                                              : bits - std::min(distance, bits - lowest)));
}

}  // namespace

Result<> Edit::operator()(Value value) const {
    for (const std::size_t position : path) {
        if (position >= value.size()) return Error("that element is gone.");
        value = value[position];
    }
    return value.try_edit(change);
}

bool is_number(const ValueType& type) {
    return type.kind() == ValueKind::real || type.kind() == ValueKind::integer;
}

void nudge(const Value& value, float pixels) {
    if (value.type().kind() == ValueKind::real) return nudge_real(value, pixels);
    value.type().lowest() < 0 ? nudge_integer<std::int64_t>(value, pixels)
                              : nudge_integer<std::uint64_t>(value, pixels);
}

}  // namespace weft::inspect
