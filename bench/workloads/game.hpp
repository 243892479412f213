// The components and the seven systems of the workloads, after those of abeimler/ecs_benchmark. No system's
// result depends on the order of entities, so every library ends on the same checksum.
#pragma once

#include <algorithm>
#include <array>

#include "harness/components.hpp"
#include "harness/harness.hpp"

namespace bench::workloads {

struct Brain {
    double clock;
    std::uint64_t random;
    std::uint32_t phase, awake;
};
struct Role {
    std::uint32_t kind;
};
enum class Life : std::uint32_t { born, alive, dead };
struct Vitals {
    std::int32_t points, maximum;
    Life life;
};
struct Wound {
    std::int32_t attack, defence;
};
struct Glyph {
    char letter;
};

/// What the last system draws on.
struct Screen {
    static constexpr int width = 320;
    static constexpr int height = 240;
    std::vector<char> letters = std::vector<char>(std::size_t{width} * height);
};

inline Brain brain(std::size_t i) {
    return {0, i * 0x9E3779B97F4A7C15U + 1, static_cast<std::uint32_t>(i % 10), 0};
}
inline Role role(std::size_t i) {
    return {static_cast<std::uint32_t>(i * 7 % 11 % 3)};
}
inline Vitals vitals(std::size_t i) {
    return {0, static_cast<std::int32_t>(i % 9) + 6, Life::born};
}
inline Wound wound(std::size_t i) {
    return {static_cast<std::int32_t>(i % 7) + 1, 3};
}

/// The component that an entity of a mixed world lacks.
enum class Lacks { nothing, position, velocity, brain };

/// Every tenth entity of the middle half lacks one of three components.
inline Lacks lack_of(std::size_t i, std::size_t count) {
    if (i < count / 4 || i >= count - count / 4 || i % 10 != 0) return Lacks::nothing;
    return static_cast<Lacks>(1 + i / 10 % 3);
}

// The systems in order, after `advance`, which is the first.

inline void think(Brain& b) {
    b.clock += 1e-4 * time_step;
    b.random ^= b.random << 13U;
    b.random ^= b.random >> 7U;
    b.random ^= b.random << 17U;
    b.phase = (b.phase + 1) % 1'000'000;
    b.awake ^= 1U;
}

inline void turn(const Position& p, Velocity& v, const Brain& b) {
    if (b.phase % 10 != 0) return;
    const float fast = as_float(b.random % 16 + 3) - 10;
    const float slow = as_float(b.random >> 8U & 3U);
    v = p.x > p.y ? Velocity{fast, slow} : Velocity{slow, fast};
}

inline void revive(Vitals& v) {
    if (v.points <= 0 && v.life != Life::dead) {
        v = {0, v.maximum, Life::dead};
    } else if (v.life == Life::dead) {
        v = {v.maximum, v.maximum, Life::born};
    } else {
        v.life = Life::alive;
    }
}

inline void bleed(Vitals& v, const Wound& w) {
    if (v.points > 0 && w.attack > w.defence) v.points = std::max(v.points - (w.attack - w.defence), 0);
}

inline void dress(Glyph& g, const Role& r, const Vitals& v) {
    constexpr std::array<char, 3> living{'@', 'k', 'h'};
    g.letter = v.life == Life::alive ? living[r.kind] : v.life == Life::dead ? '|' : '_';
}

inline void draw(const Position& p, const Glyph& g, Screen& screen) {
    const auto x = static_cast<int>(p.x);
    const auto y = static_cast<int>(p.y);
    if (x < 0 || x >= Screen::width || y < 0 || y >= Screen::height) return;
    char& letter = screen.letters[static_cast<std::size_t>(y) * Screen::width + static_cast<std::size_t>(x)];
    letter = std::max(letter, g.letter);
}

inline std::uint64_t checksum_of(const Screen& screen) {
    std::uint64_t sum = 0;
    for (const char letter : screen.letters) sum = sum * 31 + static_cast<unsigned char>(letter);
    return sum;
}

// The rest are for the rows that follow handles and filter on statuses.

inline void aim(const Position& own, const Position& target, Velocity& v) {
    v = {target.x - own.x, target.y - own.y};
}

inline constexpr int status_count = 8;

template <int Number>
struct Status {
    std::int32_t strength;
};

template <int Number>
void suffer(Health& h, const Status<Number>& status) {
    h.points = (h.points + status.strength + Number) & 0xFFFF;
}

/// Calls `use(std::integral_constant<int, N>{})` for each number of a status.
template <class Use>
void for_each_status(Use use) {
    [&]<int... Number>(std::integer_sequence<int, Number...>) {
        (use(std::integral_constant<int, Number>{}), ...);
    }(std::make_integer_sequence<int, status_count>{});
}

}  // namespace bench::workloads
