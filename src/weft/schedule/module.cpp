// Installs modules, so that doing it twice changes nothing, and a new world gets what the old one had.

#include <weft/schedule/module.hpp>

#include <algorithm>

#include <weft/schedule/private/bound_plan.hpp>
#include <weft/schedule/schedule.hpp>

namespace weft::detail {
namespace {

void install_if_new(const Module& description, Core& core) {
    if (std::ranges::find(core.modules, description.prefix) != core.modules.end()) return;
    description.add_resources(*core.world);
    description.connect(*core.world);
    core.modules.emplace_back(description.prefix);
}

}  // namespace

void install(const Module& description, World& world, Schedule& schedule) {
    description.add_resources(world);
    install_if_new(description, core_of(world));

    Roster& roster = schedule.roster();
    const auto is_its_system = [&](const Roster::Entries::value_type& entry) {
        return entry.second->given_name.text.starts_with(description.prefix);
    };
    if (std::ranges::find(roster.modules, description.prefix, &Module::prefix) == roster.modules.end()) {
        roster.modules.push_back(description);
    } else if (std::ranges::any_of(roster.named(), is_its_system)) {
        return;
    }
    description.add_systems(schedule);
}

void install_modules(Core& core, const Roster& roster) {
    for (const Module& description : roster.modules) install_if_new(description, core);
}

}  // namespace weft::detail
