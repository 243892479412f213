#pragma once

// The game: two ships that shoot at each other. It knows nothing of networks or rewinding.

#include <array>
#include <cstdint>

#include <weft/save.hpp>
#include <weft/weft.hpp>

namespace duel {

/// What one player is pressing.
struct Controls {
    int x = 0;
    int y = 0;
    bool fire = false;

    friend bool operator==(Controls, Controls) = default;
};
WEFT_FIELDS(Controls, x, y, fire);

/// The resource through which input enters the simulation. Set it before each step.
struct Input {
    std::array<Controls, 2> players;
};
WEFT_FIELDS(Input, players);

/// What presentation has done. Each peer has its own, so it is not state.
struct Shown {
    std::uint64_t frames = 0;
    std::uint64_t explosions = 0;
};

struct Rules {
    std::uint64_t seed = 1;
    /// The step from which one system is not repeatable, or zero.
    std::uint64_t bug_from = 0;
};

void set_up(weft::World& world, weft::Schedule& schedule, const Rules& rules);

[[nodiscard]] weft::Schema make_schema();

/// Stands in for a player, who presses something else five times a second.
[[nodiscard]] Controls read_controls(const Rules& rules, std::size_t player, std::uint64_t step);

}  // namespace duel

template <>
inline constexpr weft::Traits weft::traits<duel::Shown>{.transient = true};
