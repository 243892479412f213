// Whole frames. Every entity has six components; each second has `Damage` too, and each fourth a `Cooldown`.
#pragma once

#include "harness/components.hpp"
#include "harness/harness.hpp"

namespace bench::frames {

/// More entities bounce as time goes on, which makes a frame dearer.
inline std::size_t frames_per_sample(std::size_t size) {
    return size == small ? 600 : 12 * large / size;
}

inline const Row serial_frame{
    .position = 50,
    .name = "frame_serial",
    .title = "a frame of 7 systems",
    .targets = {{.ratio = 1.2, .size = small}, {.ratio = 1, .size = large}},
    .fixed_runs = frames_per_sample,
    .core = true,
};

inline constexpr int thread_count = 2;

inline const Row threaded_frame{
    .position = 51,
    .name = "frame_threads",
    .title = "that frame on 2 threads",
    .sizes = {small, medium, large},
    .targets = {{.ratio = 1}, {.ratio = 1.7, .size = large, .against = "Weft serial"}},
    .fixed_runs = frames_per_sample,
    .core = true,
};

inline constexpr std::size_t system_count = 100;

inline const Row system_overhead{
    .position = 52,
    .name = "system_overhead",
    .title = "100 small systems",
    .unit = "system",
    .units = [](std::size_t) { return system_count; },
    .sizes = {10},
    .targets = {{.ratio = 3}},
    .core = true,
};

struct Damage {
    std::int32_t attack, defence;
};
struct Cooldown {
    float left, period;
};
struct Sprite {
    std::int32_t frame, tint;
};

inline bool has_damage(std::size_t i) {
    return i % 2 == 0;
}
inline bool has_cooldown(std::size_t i) {
    return i % 4 == 0;
}
inline Damage damage(std::size_t i) {
    return {static_cast<std::int32_t>(i % 7) + 2, 1};
}
inline Cooldown cooldown(std::size_t i) {
    return {as_float(i % 16) / 64, 0.5F};
}

// The seven systems, in order: these, with `advance` as the second.

inline void accelerate(Velocity& v, const Acceleration& a) {
    v.x += a.x * time_step;
    v.y += a.y * time_step;
}

inline void bounce(const Position& p, Velocity& v) {
    if (p.x < 0 || p.x > 1024) v.x = -v.x;
    if (p.y < 0 || p.y > 1024) v.y = -v.y;
}

inline void rotate(Spin& s) {
    s.angle += s.rate * time_step;
}

inline void hurt(Health& h, const Damage& d) {
    const std::int32_t left = h.points - (d.attack - d.defence);
    h.points = left > 0 ? left : h.maximum;
}

inline void cool(Cooldown& c) {
    c.left -= time_step;
    if (c.left < 0) c.left = c.period;
}

inline void animate(Sprite& s, const Health& h) {
    s.frame = (s.frame + 1) & 7;
    s.tint = h.points * 4 < h.maximum ? 1 : 0;
}

}  // namespace bench::frames
