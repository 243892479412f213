// Installs modules, so that doing it twice changes nothing, and a new world gets what the old one had.

#include <weft/schedule/detail/module.hpp>

#include <algorithm>

#include <weft/schedule/private/bound_plan.hpp>
#include <weft/schedule/schedule.hpp>

namespace weft::detail {
namespace {

void install_if_new(const Module& description, const ScheduleHost& host) {
    if (std::ranges::find(host.state.modules, description.prefix) != host.state.modules.end()) return;
    description.add_resources(*host.commands.world);
    description.connect(*host.commands.world);
    host.state.modules.emplace_back(description.prefix);
}

}  // namespace

void install(const Module& description, World& world, Schedule& schedule) {
    description.add_resources(world);
    install_if_new(description, schedule_host(world));

    Roster& roster = schedule.roster();
    const auto is_its_system = [&](const Roster::Entries::value_type& entry) {
        return entry.second->given_name.text().starts_with(description.prefix);
    };
    if (std::ranges::find(roster.modules, description.prefix, &Module::prefix) == roster.modules.end()) {
        roster.modules.push_back(description);
    } else if (std::ranges::any_of(roster.named(), is_its_system)) {
        return;
    }
    description.add_systems(schedule);
}

void install_modules(const ScheduleHost& host, const Roster& roster) {
    for (const Module& description : roster.modules) install_if_new(description, host);
}

}  // namespace weft::detail
