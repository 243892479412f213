// One step of a crowd: move every circle, bring the broadphase up to date, and find every overlapping pair.
// The circles are a metre wide, move at up to 4 m/s on each axis, and overlap about one other each. The
// density is the same at every size. The checksum is the number of pairs and the sum of their positions.
#pragma once

#include <bit>
#include <cmath>

#include "harness/harness.hpp"

namespace bench::broadphase {

inline const Row all_pairs{
    .position = 80,
    .name = "broadphase",
    .title = "all pairs among moving bodies",
    .unit = "body",
    .sizes = {50'000, 500'000},
    .targets = {{.ratio = 1}},
    // Box2D's fattened boxes run out in waves about six steps apart, so single steps differ tenfold.
    .fixed_runs = [](std::size_t) -> std::size_t { return 6; },
    .slow = true,
};

inline constexpr float radius = 0.5F;
inline constexpr float step_seconds = 1.0F / 60;
/// Everything turns back after this many steps, so the crowd never thins out.
inline constexpr std::uint64_t steps_each_way = 60;

struct Circle {
    float x, y, speed_x, speed_y;
};

inline Circle circle(std::size_t i, std::size_t count) {
    const auto random = [i](std::uint64_t stream) {
        std::uint64_t bits = (4 * i + stream + 1) * 0x9E3779B97F4A7C15U;
        for (int round = 0; round < 2; ++round) bits = (bits ^ bits >> 31U) * 0xBF58476D1CE4E5B9U;
        return static_cast<float>(bits >> 40U) / (1U << 24U) - 0.5F;
    };
    const float side = std::sqrt(3.0F * static_cast<float>(count));
    return {random(0) * side, random(1) * side, random(2) * 8, random(3) * 8};
}

/// What a pair adds to the checksum, whichever way round it comes.
inline std::uint64_t pair_sum(float x, float other_x) {
    return (std::uint64_t{1} << 44U) + std::bit_cast<std::uint32_t>(x) +
           std::bit_cast<std::uint32_t>(other_x);
}

}  // namespace bench::broadphase
