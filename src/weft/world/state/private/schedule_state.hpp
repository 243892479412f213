#pragma once

// What schedules keep in a world: the clocks, the systems' states, and each schedule's plan for this world.
// It lives here, and not in a schedule, so that it ends with the world and its state is saved and rewound
// with it.

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include <weft/storage/detail/storage.hpp>
#include <weft/world/state/private/system_states.hpp>
#include <weft/world/stock/time.hpp>

namespace weft::detail {

/// What a schedule has worked out for one world. It goes when either of them does.
struct Attachment {
    std::weak_ptr<const void> owner;
    const void* key = nullptr;
    std::shared_ptr<void> data;
};

struct ScheduleState {
    explicit ScheduleState(Storage& storage)
        : systems(storage.memory), time_slot(storage.resources.slot(*type_info<Time>)) {
        show_resting_time();
    }

    /// Makes `Time` that of the call that last advanced the world.
    void show_resting_time() { time_slot.value = time.stepped ? &time.fixed : &time.frame; }

    // These two members are state, and the others are not.
    SystemStates systems;
    SimulationTime time;

    Time presentation_time;
    /// The resource `Time`, which points to the clock of the running stage.
    ResourceSlot& time_slot;
    std::vector<Attachment> attachments;
    /// The modules whose handlers are connected, by the prefix of their systems.
    std::vector<std::string> modules;
    /// How many calls of schedules are running.
    std::size_t depth = 0;
};

}  // namespace weft::detail
