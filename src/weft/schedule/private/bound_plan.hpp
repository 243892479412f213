#pragma once

// A plan is the same for every world, and binding it looks up each system's arguments in one of them. The
// world keeps the result, so a schedule holds nothing of the worlds that it runs.

#include <map>
#include <memory>
#include <string_view>
#include <vector>

#include <weft/schedule/private/bound_stage.hpp>

namespace weft::detail {

/// A plan in one world.
struct BoundPlan {
    std::shared_ptr<const Plan> plan;
    std::vector<BoundStage> stages;
    /// The systems that read events.
    std::vector<const BoundSystem*> readers;
    /// The systems, by their names and by their former ones.
    std::multimap<std::string_view, const BoundSystem*> by_name;
    bool running = false;
};

/// Gives the world the resources and handlers of those of the roster's modules that are new to it.
void install_modules(const ScheduleHost& host, const Roster& roster);

/// The roster's present plan in the world, which keeps it. An error, naming `call`, if it cannot run now.
[[nodiscard]] BoundPlan& bind_plan(const ScheduleHost& host, Roster& roster, std::string_view call);

}  // namespace weft::detail
