#include <weft/schedule/private/frame.hpp>

#include <algorithm>
#include <cmath>
#include <string>

namespace weft::detail {

/// A plan in one world.
struct Binding {
    std::shared_ptr<const Plan> plan;
    std::vector<BoundStage> stages;
    /// The systems that read events.
    std::vector<const BoundSystem*> readers;
    bool running = false;
};

namespace {

// A frame that is a rounding error short of a whole step still gets it.
constexpr double step_tolerance = 1e-6;

Binding& find_binding(Core& core, Roster& roster) {
    for (const Attachment& attachment : core.attachments) {
        if (attachment.key == &roster && !attachment.owner.expired())
            return *static_cast<Binding*>(attachment.data.get());
    }
    std::erase_if(core.attachments, [](const Attachment& attachment) {
        if (!attachment.owner.expired()) return false;
        for (const BoundSystem* system : static_cast<Binding*>(attachment.data.get())->readers) {
            for (Reader& reader : system->state.readers) reader.claim = Reader::Claim::unclaimed;
        }
        return true;
    });
    core.attachments.push_back({roster.weak_from_this(), &roster, std::make_shared<Binding>()});
    return *static_cast<Binding*>(core.attachments.back().data.get());
}

// Unnamed systems of two schedules get the same names. If they differ, they were not meant to share state.
void refuse_namesake(const BoundSystem& system, const Binding& other_schedule) {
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

void carry_over_startup(const Binding& old, BoundSystem& system) {
    for (const BoundStage& stage : old.stages) {
        for (const BoundSystem& earlier : stage.systems) {
            if (earlier.step.entry == system.step.entry) system.finished_on = earlier.finished_on;
        }
    }
}

void rebind(Binding& binding, Core& core, Roster& roster) {
    Binding fresh{roster.plan(), {}, {}};
    fresh.stages.reserve(fresh.plan->stages.size());
    for (const StagePlan& stage : fresh.plan->stages) {
        for (BoundSystem& system : fresh.stages.emplace_back(core, roster, stage).systems) {
            if (!core.time.started && family_of(stage.stage) == Family::startup)
                carry_over_startup(binding, system);
            if (system.has_readers()) fresh.readers.push_back(&system);
            for (const Attachment& other : core.attachments) {
                if (other.data.get() != &binding && !other.owner.expired())
                    refuse_namesake(system, *static_cast<const Binding*>(other.data.get()));
            }
        }
    }
    for (BoundStage& stage : binding.stages) {
        for (BoundSystem& system : stage.systems) {
            const SystemEntry& entry = *system.step.entry;
            if (entry.removed || (entry.name != system.step.name && !entry.was_named(system.step.name)))
                system.state.reset();
        }
    }
    binding.stages.clear();
    binding = std::move(fresh);
}

Binding& prepare(Core& core, Roster& roster, std::string_view call) {
    core.require_unlocked(call);
    Binding& binding = find_binding(core, roster);
    if (binding.running) {
        fail({call,
              " was called by one of the schedule's own systems or commands. Put the inner systems in a "
              "second Schedule."});
    }
    if (binding.plan != roster.plan()) rebind(binding, core, roster);
    return binding;
}

void require_duration(double seconds) {
    constexpr double longest = 1e12;
    if (!(seconds >= 0 && seconds <= longest)) {
        fail({"A frame cannot last ", std::to_string(seconds), " seconds. Give a time from 0 to 1e12."});
    }
}

void advance(Time& time, double seconds) {
    time.delta = static_cast<float>(seconds);
    time.elapsed += seconds;
    ++time.tick;
}

}  // namespace

Frame::Frame(Roster& roster, World& world, std::string_view call)
    : roster_(roster.shared_from_this()),
      core_(core_of(world)),
      binding_(prepare(core_, roster, call)),
      outer_time_(core_.time_slot.value),
      outer_executor_(std::exchange(core_.queries.executor, roster.executor)) {
    binding_.running = true;
    ++roster.running;
    ++core_.schedule_depth;
    claim_readers(false);
}

Frame::~Frame() {
    core_.time_slot.value = outer_time_;
    if (--core_.schedule_depth == 0) core_.show_resting_time();
    core_.queries.executor = outer_executor_;
    binding_.running = false;
    --roster_->running;
    roster_->bury();
}

void Frame::claim_readers(bool simulating) const noexcept {
    for (BoundStage& stage : binding_.stages) {
        if (simulating || is_presentation(family_of(stage.plan.stage))) stage.inherit();
    }
    for (const BoundSystem* system : binding_.readers) {
        if (simulating || system->state.presentation) system->claim_readers();
    }
}

void Frame::show_time(Family family) {
    Time* time = family == Family::fixed_update ? &core_.time.fixed : &core_.time.frame;
    core_.time_slot.value = is_presentation(family) ? &core_.presentation_time : time;
}

void Frame::start() {
    claim_readers(true);
    if (std::exchange(core_.time.started, true)) return;
    // After an exception it is still due, unless one of its systems has loaded another world.
    Finally still_due{[this, timeline = core_.clock.timeline] {
        if (core_.clock.timeline == timeline) core_.time.started = false;
    }};
    run(Family::startup);
    still_due.dismiss();
}

void Frame::run(Family family) {
    show_time(family);
    for (BoundStage& stage : binding_.stages) {
        if (family_of(stage.plan.stage) == family) stage.run();
    }
}

void Frame::run(const Stage& stage) {
    if (family_of(stage) == Family::startup) return start();
    if (!is_presentation(family_of(stage))) claim_readers(true);
    if (family_of(stage) == Family::fixed_update)
        core_.time.fixed.delta = static_cast<float>(roster_->fixed_step);
    show_time(family_of(stage));
    for (BoundStage& bound : binding_.stages) {
        if (bound.plan.stage == stage) bound.run();
    }
}

void Frame::run_fixed_step() {
    advance(core_.time.fixed, roster_->fixed_step);
    run(Family::fixed_update);
}

void Frame::simulate(double seconds) {
    require_duration(seconds);
    start();
    SimulationTime& time = core_.time;
    time.stepped = false;
    advance(time.frame, seconds);
    time.owed += seconds;
    run(Family::input);
    const auto step_is_owed = [&] { return time.owed >= roster_->fixed_step * (1 - step_tolerance); };
    for (std::size_t steps = 0; step_is_owed(); ++steps) {
        if (steps == roster_->max_steps) {
            time.owed = std::fmod(time.owed, roster_->fixed_step);
            if (step_is_owed()) time.owed = 0;
            break;
        }
        time.owed = std::max(0.0, time.owed - roster_->fixed_step);
        run_fixed_step();
    }
    run(Family::update);
}

void Frame::step(bool replay) {
    const Override hidden{core_.channels.replaying, core_.channels.replaying || replay};
    start();
    core_.time.stepped = true;
    run_fixed_step();
}

void Frame::present(double seconds, std::optional<float> fraction) {
    require_duration(seconds);
    const double left_over = core_.time.stepped ? 1 : std::min(1.0, core_.time.owed / roster_->fixed_step);
    advance(core_.presentation_time, seconds);
    core_.presentation_time.fraction = fraction.value_or(static_cast<float>(left_over));
    run(Family::render);
    run(Family::render_ui);
    end_presentation();
}

void Frame::end_simulation() noexcept {
    if (core_.schedule_depth != 1) return;
    claim_readers(true);
    core_.channels.each([](Channel& channel) { channel.trim(); });
}

void Frame::end_presentation() noexcept {
    if (core_.schedule_depth != 1) return;
    core_.channels.each([](Channel& channel) { channel.is_state() ? channel.compact() : channel.trim(); });
}

}  // namespace weft::detail
