#pragma once

// Tests several floats at once where SSE2 is there, and one at a time elsewhere, with the same results.

#include <cmath>
#include <cstdint>

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#endif

namespace weft::detail {

#if defined(__SSE2__) || defined(_M_X64)

struct Lanes {
    static constexpr unsigned width = 4;

    struct Truth {
        __m128 lanes;
        friend Truth operator&(Truth a, Truth b) { return {_mm_and_ps(a.lanes, b.lanes)}; }
        [[nodiscard]] unsigned bits() const { return static_cast<unsigned>(_mm_movemask_ps(lanes)); }
    };

    static Lanes all(float value) { return {_mm_set1_ps(value)}; }
    static Lanes load(const float& first) { return {_mm_loadu_ps(&first)}; }
    static Truth share_a_bit(const std::uint32_t& first, std::uint32_t wanted) {
        const __m128i words = _mm_loadu_si128(reinterpret_cast<const __m128i*>(&first));
        const __m128i shared = _mm_and_si128(words, _mm_set1_epi32(static_cast<int>(wanted)));
        const __m128i zero = _mm_setzero_si128();
        return {_mm_castsi128_ps(_mm_cmpeq_epi32(_mm_cmpeq_epi32(shared, zero), zero))};
    }

    friend Lanes operator+(Lanes a, Lanes b) { return {_mm_add_ps(a.lanes, b.lanes)}; }
    friend Lanes operator-(Lanes a, Lanes b) { return {_mm_sub_ps(a.lanes, b.lanes)}; }
    friend Lanes operator*(Lanes a, Lanes b) { return {_mm_mul_ps(a.lanes, b.lanes)}; }
    friend Truth operator<=(Lanes a, Lanes b) { return {_mm_cmple_ps(a.lanes, b.lanes)}; }
    [[nodiscard]] Lanes absolute() const { return {_mm_andnot_ps(_mm_set1_ps(-0.0F), lanes)}; }
    [[nodiscard]] Lanes at_least_zero() const { return {_mm_max_ps(lanes, _mm_setzero_ps())}; }

    __m128 lanes;
};

#else

struct Lanes {
    static constexpr unsigned width = 1;

    struct Truth {
        bool lane;
        friend Truth operator&(Truth a, Truth b) { return {a.lane && b.lane}; }
        [[nodiscard]] unsigned bits() const { return lane ? 1 : 0; }
    };

    static Lanes all(float value) { return {value}; }
    static Lanes load(const float& first) { return {first}; }
    static Truth share_a_bit(std::uint32_t first, std::uint32_t wanted) { return {(first & wanted) != 0}; }

    friend Lanes operator+(Lanes a, Lanes b) { return {a.lane + b.lane}; }
    friend Lanes operator-(Lanes a, Lanes b) { return {a.lane - b.lane}; }
    friend Lanes operator*(Lanes a, Lanes b) { return {a.lane * b.lane}; }
    friend Truth operator<=(Lanes a, Lanes b) { return {a.lane <= b.lane}; }
    [[nodiscard]] Lanes absolute() const { return {std::abs(lane)}; }
    [[nodiscard]] Lanes at_least_zero() const { return {lane > 0 ? lane : 0}; }

    float lane;
};

#endif

}  // namespace weft::detail
