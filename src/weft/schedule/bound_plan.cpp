#include <weft/schedule/private/bound_plan.hpp>

namespace weft::detail {
namespace {

BoundPlan& find_attached(Core& core, Roster& roster) {
    for (const Attachment& attachment : core.attachments) {
        if (attachment.key == &roster && !attachment.owner.expired())
            return *static_cast<BoundPlan*>(attachment.data.get());
    }
    std::erase_if(core.attachments, [](const Attachment& attachment) {
        if (!attachment.owner.expired()) return false;
        for (const BoundSystem* system : static_cast<BoundPlan*>(attachment.data.get())->readers) {
            for (Reader& reader : system->state.readers) reader.claim = Reader::Claim::unclaimed;
        }
        return true;
    });
    core.attachments.push_back({roster.weak_from_this(), &roster, std::make_shared<BoundPlan>()});
    return *static_cast<BoundPlan*>(core.attachments.back().data.get());
}

// Unnamed systems of two schedules get the same names. If they differ, they were not meant to share state.
void refuse_namesake(const BoundSystem& system, const BoundPlan& other_schedule) {
    const SystemEntry& entry = *system.step.entry;
    for (const BoundStage& stage : other_schedule.stages) {
        for (const BoundSystem& other : stage.systems) {
            const SystemEntry& its = *other.step.entry;
            refuse_contested_name(entry, its);
            refuse_contested_name(its, entry);
            if (!entry.given_name.empty() || !its.given_name.empty() || its.removed ||
                its.callback.routine == entry.callback.routine || !system.shares_state_with(other))
                continue;
            fail({"Two schedules that run this world each have an unnamed system '", system.step.name,
                  "', and the two would share what they keep in it: a Local, a place among events, or a last "
                  "run. ",
                  "Give one of them a .name()."});
        }
    }
}

void carry_over_startup(const BoundPlan& old, BoundSystem& system) {
    for (const BoundStage& stage : old.stages) {
        for (const BoundSystem& earlier : stage.systems) {
            if (earlier.step.entry == system.step.entry) system.finished_on = earlier.finished_on;
        }
    }
}

void rebind(BoundPlan& bound, Core& core, Roster& roster) {
    install_modules(core, roster);
    BoundPlan fresh{roster.plan(), {}, {}};
    fresh.stages.reserve(fresh.plan->stages.size());
    for (const StagePlan& stage : fresh.plan->stages) {
        for (BoundSystem& system : fresh.stages.emplace_back(core, roster, stage).systems) {
            if (!core.time.started && family_of(stage.stage) == Family::startup)
                carry_over_startup(bound, system);
            if (system.has_readers()) fresh.readers.push_back(&system);
            for (const Attachment& other : core.attachments) {
                if (other.data.get() != &bound && !other.owner.expired())
                    refuse_namesake(system, *static_cast<const BoundPlan*>(other.data.get()));
            }
        }
    }
    for (BoundStage& stage : bound.stages) {
        for (BoundSystem& system : stage.systems) {
            const SystemEntry& entry = *system.step.entry;
            if (entry.removed || (entry.name != system.step.name && !entry.was_named(system.step.name)))
                system.state.reset();
        }
    }
    bound.stages.clear();
    bound = std::move(fresh);
}

}  // namespace

BoundPlan& bind_plan(Core& core, Roster& roster, std::string_view call) {
    core.require_unlocked(call);
    BoundPlan& bound = find_attached(core, roster);
    if (bound.running) {
        fail({call,
              " was called by one of the schedule's own systems or commands. Put the inner systems in a "
              "second Schedule."});
    }
    if (bound.plan != roster.plan()) rebind(bound, core, roster);
    return bound;
}

}  // namespace weft::detail
