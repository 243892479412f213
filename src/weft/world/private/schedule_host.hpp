#pragma once

// A world as a schedule sees it. The schedule runs systems and applies their commands, and needs no more than
// this.

#include <weft/query/detail/matches.hpp>
#include <weft/world/parameters/private/binder.hpp>
#include <weft/world/state/private/schedule_state.hpp>
#include <weft/world/world.hpp>

namespace weft::detail {

/// It is copied freely, and lasts as long as the world's contents.
struct ScheduleHost {
    Storage& storage;
    QueryCache& queries;
    Binder& binder;
    CommandContext& commands;
    ScheduleState& state;
};

[[nodiscard]] ScheduleHost schedule_host(const World& world);

}  // namespace weft::detail
