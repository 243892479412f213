// Finds a schedule's bound plan in a world, and makes it anew when the plan has changed. The new one is built
// and checked before the old one is dropped, so an error leaves the old one in place.

#include <weft/schedule/private/bound_plan.hpp>

namespace weft::detail {
namespace {

BoundPlan& find_attached(const ScheduleHost& host, Roster& roster) {
    for (const Attachment& attachment : host.state.attachments) {
        if (attachment.key == &roster && !attachment.owner.expired())
            return *static_cast<BoundPlan*>(attachment.data.get());
    }
    std::erase_if(host.state.attachments, [](const Attachment& attachment) {
        if (!attachment.owner.expired()) return false;
        for (const BoundSystem* system : static_cast<BoundPlan*>(attachment.data.get())->readers) {
            for (Reader& reader : system->state.readers) reader.claim = Reader::Claim::unclaimed;
        }
        return true;
    });
    host.state.attachments.push_back({roster.weak_from_this(), &roster, std::make_shared<BoundPlan>()});
    return *static_cast<BoundPlan*>(host.state.attachments.back().data.get());
}

// Unnamed systems of two schedules get the same names. If they differ, they were not meant to share state.
void refuse_namesake(const BoundSystem& system, const BoundSystem& other) {
    const SystemEntry& entry = *system.planned.entry;
    const SystemEntry& its = *other.planned.entry;
    refuse_contested_name(entry, its);
    refuse_contested_name(its, entry);
    if (!entry.given_name.text().empty() || !its.given_name.text().empty() || its.removed ||
        its.callback.routine == entry.callback.routine || !system.shares_state_with(other))
        return;
    fail({"Two schedules that run this world each have an unnamed system '", system.planned.name,
          "', and the two would share what they keep in it: a Local, a place among events, or a last run. ",
          "Give one of them a .name()."});
}

void refuse_namesakes(const BoundPlan& plan, const BoundPlan& other_schedule) {
    for (const auto& [name, system] : plan.by_name) {
        for (auto [other, end] = other_schedule.by_name.equal_range(name); other != end; ++other)
            refuse_namesake(*system, *other->second);
    }
}

void carry_over_startup(const BoundPlan& old, BoundPlan& fresh) {
    std::map<const SystemEntry*, std::optional<std::uint64_t>> finished_on;
    for (const BoundStage& stage : old.stages) {
        for (const BoundSystem& system : stage.systems)
            finished_on[system.planned.entry.get()] = system.finished_on;
    }
    for (BoundStage& stage : fresh.stages) {
        for (BoundSystem& system : stage.systems)
            system.finished_on = finished_on[system.planned.entry.get()];
    }
}

void rebind(BoundPlan& bound, const ScheduleHost& host, Roster& roster) {
    install_modules(host, roster);
    BoundPlan fresh{roster.plan(), {}, {}, {}};
    fresh.stages.reserve(fresh.plan->stages.size());
    for (const StagePlan& stage : fresh.plan->stages) {
        for (const BoundSystem& system : fresh.stages.emplace_back(host, roster, stage).systems) {
            if (system.has_readers()) fresh.readers.push_back(&system);
            fresh.by_name.emplace(system.planned.name, &system);
            for (const std::string& former : system.planned.former_names)
                fresh.by_name.emplace(former, &system);
        }
    }
    if (!host.state.time.started) carry_over_startup(bound, fresh);
    for (const Attachment& other : host.state.attachments) {
        if (other.data.get() != &bound && !other.owner.expired())
            refuse_namesakes(fresh, *static_cast<const BoundPlan*>(other.data.get()));
    }
    for (BoundStage& stage : bound.stages) {
        for (BoundSystem& system : stage.systems) {
            const SystemEntry& entry = *system.planned.entry;
            if (entry.removed || (entry.name != system.planned.name && !entry.was_named(system.planned.name)))
                system.state.reset();
        }
    }
    bound.stages.clear();
    bound = std::move(fresh);
    host.state.systems.drop_unused();
}

}  // namespace

BoundPlan& bind_plan(const ScheduleHost& host, Roster& roster, std::string_view call) {
    host.storage.require_unlocked(call);
    BoundPlan& bound = find_attached(host, roster);
    if (bound.running) {
        fail({call,
              " was called by one of the schedule's own systems or commands. Put the inner systems in a "
              "second Schedule."});
    }
    if (bound.plan != roster.plan()) rebind(bound, host, roster);
    return bound;
}

}  // namespace weft::detail
