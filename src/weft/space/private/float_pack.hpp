#pragma once

// Tests several floats at once where the processor can, and one at a time elsewhere, with the same results.

#include <bit>
#include <cstdint>
#include <cstring>

#include <weft/base/compiler.hpp>

namespace weft::detail {

struct Lanes {
    static constexpr unsigned width = sizeof(Floats) / sizeof(std::uint32_t);

    struct Truth {
        Words lanes;
        friend Truth operator&(Truth a, Truth b) { return {a.lanes & b.lanes}; }
        [[nodiscard]] unsigned bits() const { return lane_bits(lanes); }
    };

    /// Subtracting zero changes no value, not even -0.
    static Lanes all(float value) { return {value - Floats{}}; }
    static Lanes load(const float& first) { return {read<Floats>(&first)}; }
    static Truth share_a_bit(const std::uint32_t& first, std::uint32_t wanted) {
        return {(read<Words>(&first) & static_cast<std::int32_t>(wanted)) != 0};
    }

    friend Lanes operator+(Lanes a, Lanes b) { return {a.lanes + b.lanes}; }
    friend Lanes operator-(Lanes a, Lanes b) { return {a.lanes - b.lanes}; }
    friend Lanes operator*(Lanes a, Lanes b) { return {a.lanes * b.lanes}; }
    friend Truth operator<=(Lanes a, Lanes b) { return {a.lanes <= b.lanes}; }
    [[nodiscard]] Lanes absolute() const {
        return {std::bit_cast<Floats>(std::bit_cast<Words>(lanes) & 0x7FFFFFFF)};
    }
    [[nodiscard]] Lanes at_least_zero() const { return {lanes > 0 ? lanes : Floats{}}; }

    Floats lanes;

private:
    template <class Several>
    static Several read(const void* first) {
        Several values;
        std::memcpy(&values, first, sizeof values);
        return values;
    }
};

}  // namespace weft::detail
