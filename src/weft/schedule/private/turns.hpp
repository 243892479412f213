#pragma once

// The clock of a system that runs on every nth tick. It keeps the moment of the last turn in the world, so
// that it is saved and rewound, and shows the system a `Time` of its own.

#include <algorithm>
#include <cstdint>

#include <weft/world/private/schedule_host.hpp>
#include <weft/world/stock/detail/last_turn.hpp>

namespace weft::detail {

class Turns {
public:
    Turns(const ScheduleHost& host, SystemState& state, std::uint64_t period, std::uint64_t offset)
        : slot(host.storage.resources, host.storage.memory, *type_info<Time>),
          stage_time_(host.state.time_slot),
          last_turn_(state.local(*type_info<LastTurn>, 0).value),
          period_(period),
          offset_(offset) {
        slot.value = &time_;
    }

    /// Returns whether the present tick is the system's turn.
    [[nodiscard]] bool advance() {
        time_ = *static_cast<const Time*>(stage_time_.value);
        if (last_turn_.empty()) {
            last_turn_.push_default();
            last_turn_.as<LastTurn>().front().elapsed = time_.elapsed - double{time_.delta};
        }
        if (time_.tick % period_ != offset_) return false;
        const double last = std::exchange(last_turn_.as<LastTurn>().front().elapsed, time_.elapsed);
        time_.delta = static_cast<float>(std::max(0.0, time_.elapsed - last));
        return true;
    }

    /// What the system's `Res<const Time>` is bound to.
    ResourceSlot slot;

private:
    Time time_;
    const ResourceSlot& stage_time_;
    Values& last_turn_;
    std::uint64_t period_;
    std::uint64_t offset_;
};

}  // namespace weft::detail
