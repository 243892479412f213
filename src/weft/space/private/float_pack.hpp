#pragma once

// Tests several floats at once where the processor can, and one at a time elsewhere, with the same results.
// The searches are written once, over this type.

#include <bit>
#include <cstdint>
#include <cstring>

#include <weft/base/detail/compiler.hpp>

namespace weft::detail {

/// As many floats as one instruction can work on.
struct FloatPack {
    static constexpr unsigned width = sizeof(Floats) / sizeof(std::uint32_t);

    /// For each of the floats, whether a test held.
    struct Comparison {
        Words values;
        friend Comparison operator&(Comparison a, Comparison b) { return {a.values & b.values}; }
        [[nodiscard]] unsigned bits() const { return lane_bits(values); }
    };

    /// A pack of copies of the value. Subtracting zeros spreads it, and unlike adding them keeps the sign of
    /// -0.
    static FloatPack all(float value) { return {value - Floats{}}; }
    static FloatPack load(const float& first) { return {read<Floats>(&first)}; }
    static Comparison share_a_bit(const std::uint32_t& first, std::uint32_t wanted) {
        return {(read<Words>(&first) & static_cast<std::int32_t>(wanted)) != 0};
    }

    friend FloatPack operator+(FloatPack a, FloatPack b) { return {a.values + b.values}; }
    friend FloatPack operator-(FloatPack a, FloatPack b) { return {a.values - b.values}; }
    friend FloatPack operator*(FloatPack a, FloatPack b) { return {a.values * b.values}; }
    friend Comparison operator<=(FloatPack a, FloatPack b) { return {a.values <= b.values}; }
    [[nodiscard]] FloatPack absolute() const {
        return {std::bit_cast<Floats>(std::bit_cast<Words>(values) & 0x7FFFFFFF)};
    }
    [[nodiscard]] FloatPack at_least_zero() const { return {values > 0 ? values : Floats{}}; }

    Floats values;

private:
    template <class Several>
    static Several read(const void* first) {
        Several several;
        std::memcpy(&several, first, sizeof several);
        return several;
    }
};

}  // namespace weft::detail
