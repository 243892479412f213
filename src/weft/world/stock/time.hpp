#pragma once

// The clocks that systems read. Weft never asks the system what time it is for these: they advance only by
// what the host passes to a schedule, and those of the simulation are state.

#include <cstdint>

#include <weft/reflect/traits.hpp>

namespace weft {

/// The clock of the running stage, read through `Res<const Time>`. Fixed stages, frame stages and
/// presentation each have their own. Outside any stage it is the clock that `run` or `step` last advanced.
struct Time {
    /// Seconds that this step or frame covers.
    float delta = 0;
    /// In presentation, how far the moment shown lies between the last two fixed steps, from 0 to 1.
    float fraction = 0;
    /// The sum of all deltas, this one included.
    double elapsed = 0;
    /// The number of this step or frame. The first is 1.
    std::uint64_t tick = 0;
};

/// Only the schedule advances the time.
template <>
inline constexpr Traits traits<Time>{.immutable = true};

namespace detail {

/// The part of a world's time that is state.
struct SimulationTime {
    Time frame;
    Time fixed;
    /// Seconds of frames that no fixed step has covered yet.
    double owed = 0;
    /// Whether `step`, rather than `run`, last advanced the world.
    bool stepped = false;
    /// Whether the startup stages have run.
    bool started = false;
};

}  // namespace detail
}  // namespace weft
