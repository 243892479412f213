#pragma once

// The clock of a system that runs on every nth tick. It adds up the time of the ticks in between, in the
// world, so that the sum is saved and rewound, and shows the system a `Time` of its own.

#include <cstdint>

#include <weft/world/private/schedule_host.hpp>

namespace weft::detail {

class Turns {
public:
    Turns(const ScheduleHost& host, SystemState& state, std::uint64_t period, std::uint64_t offset)
        : slot(host.storage.resources, host.storage.memory, *type_info<Time>),
          stage_time_(host.state.time_slot),
          waited_(state.local(*type_info<Waited>, 0).value),
          period_(period),
          offset_(offset) {
        slot.value = &time_;
    }

    /// Counts the present tick, and returns whether it is the system's turn.
    [[nodiscard]] bool advance() {
        if (waited_.empty()) waited_.push_default();
        double& waited = waited_.as<Waited>().front().seconds;
        time_ = *static_cast<const Time*>(stage_time_.value);
        waited += double{time_.delta};
        if (time_.tick % period_ != offset_) return false;
        time_.delta = static_cast<float>(std::exchange(waited, 0.0));
        return true;
    }

    /// What the system's `Res<const Time>` is bound to.
    ResourceSlot slot;

private:
    Time time_;
    const ResourceSlot& stage_time_;
    Values& waited_;
    std::uint64_t period_;
    std::uint64_t offset_;
};

}  // namespace weft::detail
