// The components that most scenarios use, and the values that entity number `i` starts with.
#pragma once

#include <cstddef>
#include <cstdint>

namespace bench {

inline constexpr float time_step = 1.0F / 60;

struct Position {
    float x, y;
};
struct Velocity {
    float x, y;
};
struct Acceleration {
    float x, y;
};
struct Spin {
    float angle, rate;
};
struct Health {
    std::int32_t points, maximum;
};

inline float as_float(std::size_t small_number) {
    return static_cast<float>(static_cast<std::int32_t>(small_number));
}

inline Position position(std::size_t i) {
    return {as_float(i % 1024), as_float(i / 1024)};
}
inline Velocity velocity(std::size_t i) {
    return {as_float(i % 16) - 7.5F, as_float(i % 32) - 15.5F};
}
inline Acceleration acceleration(std::size_t i) {
    return {as_float(i % 8) - 3.5F, -9.75F};
}
inline Spin spin(std::size_t i) {
    return {0, as_float(i % 8) + 0.5F};
}
inline Health health(std::size_t i) {
    return {static_cast<std::int32_t>(i % 64) + 1, 100};
}

inline void advance(Position& p, const Velocity& v) {
    p.x += v.x * time_step;
    p.y += v.y * time_step;
}

}  // namespace bench
