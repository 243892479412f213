// A join of four variables: the ships that are docked at a planet whose ruler is an ally of the ship's side.
// Each match adds up the numbers of its ship and its planet, which a contestant works out from their handles.
#pragma once

#include <cstdint>

#include "harness/harness.hpp"

namespace bench::patterns {

inline const Row few_planets{
    .position = 170,
    .name = "pattern_few",
    .title = "a pattern of 4 variables, 10 planets",
    .unit = "ship",
    .targets = {{.ratio = 2}},
};

inline const Row many_planets{
    .position = 171,
    .name = "pattern_many",
    .title = "a pattern of 4 variables, a planet per 10 ships",
    .unit = "ship",
    .targets = {{.ratio = 2}},
};

/// The world is that of `many_planets`. The slowest and the fastest are chosen among all 120 orders.
inline const Row clause_orders{
    .position = 172,
    .name = "pattern_orders",
    .title = "that pattern, in any order of clauses",
    .unit = "ship",
    .targets = {{.ratio = 0.5, .against = "Weft fastest order", .subject = "Weft slowest order"}},
    .weft_only = true,
};

inline constexpr std::size_t sides = 16;

/// Sides form blocs of four, so each has three allies.
inline bool are_allies(std::size_t one, std::size_t other) {
    return one != other && one / 4 == other / 4;
}

/// Who is where, by number. Ships are dealt to planets and sides at random.
class Galaxy {
public:
    Galaxy(std::size_t ship_count, bool many) : ships(ship_count), planets(many ? ship_count / 10 : 10) {}

    [[nodiscard]] std::size_t planet_of(std::size_t ship) const { return scramble(2 * ship) % planets; }
    [[nodiscard]] static std::size_t side_of(std::size_t ship) { return scramble(2 * ship + 1) % sides; }
    [[nodiscard]] static std::size_t ruler_of(std::size_t planet) { return planet * 7 % sides; }

    std::size_t ships;
    std::size_t planets;

private:
    static std::size_t scramble(std::uint64_t number) {
        number = (number + 1) * 0x9E3779B97F4A7C15U;
        return static_cast<std::size_t>((number ^ number >> 32U) * 0xD6E8FEB86659FD93U >> 32U);
    }
};

/// What one match adds to the sum. Handles of entities that were made in a row differ by one.
inline std::uint64_t score(std::uint64_t ship, std::uint64_t planet) {
    return ship + (planet << 20U);
}

}  // namespace bench::patterns
