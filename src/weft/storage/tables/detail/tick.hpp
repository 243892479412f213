#pragma once

// The clock of change tracking. A write marks its value with a tick, and an observer asks for the marks that
// are later than its last look. Looking from outside the simulation never changes the state.

#include <cstdint>

namespace weft::detail {

/// A moment in the order of changes. The high 44 bits are the change counter, which is state and which only
/// simulation advances. The low 20 order what presentation and stand-alone queries do between two such
/// advances. They are not state: simulation cannot tell apart ticks that differ only there.
using Tick = std::uint64_t;

inline constexpr unsigned tick_shift = 20;
inline constexpr Tick tick_fraction = (Tick{1} << tick_shift) - 1;

/// The part of a tick that is state, and the way back.
constexpr std::uint64_t counter_of(Tick tick) {
    return tick >> tick_shift;
}
constexpr Tick tick_of(std::uint64_t counter) {
    return counter << tick_shift;
}

/// What one pass over the world takes for changed, and how it marks what it writes.
struct TickWindow {
    Tick since = 0;
    Tick stamp = 0;
};

/// When an observer last looked.
struct LastLook {
    Tick tick = 0;
    std::uint64_t timeline = 0;
};

class ChangeClock {
public:
    /// The mark for a write outside any system. It is later than every observer's last look.
    Tick now = tick_of(1);
    /// Counts restores and loads.
    std::uint64_t timeline = 0;
    /// Moves on when commands apply or a stage ends. A window's stamp is too old to mark with after that.
    std::uint64_t turn = 0;

    /// Starts a stretch of simulation, and returns its mark.
    Tick advance() { return now = (now | tick_fraction) + 1; }

    /// What an observer outside the simulation has seen. After a restore, that is nothing.
    [[nodiscard]] Tick seen_by(const LastLook& last) const {
        return last.timeline == timeline ? last.tick : 0;
    }

    /// Starts a pass of an observer outside the simulation, leaving the change counter alone.
    TickWindow look(LastLook& last) {
        const TickWindow window{seen_by(last), now};
        if ((now & tick_fraction) != tick_fraction) {
            last = {now++, timeline};
        } else {
            last = {now - 1, timeline};  // Out of ticks: report a change again rather than miss one.
        }
        return window;
    }
};

}  // namespace weft::detail
