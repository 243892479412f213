#include <weft/schedule/private/frame.hpp>

#include <algorithm>
#include <cmath>
#include <string>

namespace weft::detail {
namespace {

// A frame that is a rounding error short of a whole step still gets it.
constexpr double step_tolerance = 1e-6;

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
      bound_(bind_plan(core_, roster, call)),
      outer_time_(core_.time_slot.value),
      outer_executor_(std::exchange(core_.queries.executor, roster.executor)) {
    bound_.running = true;
    ++roster.running;
    ++core_.schedule_depth;
    claim_readers(false);
}

Frame::~Frame() {
    core_.time_slot.value = outer_time_;
    if (--core_.schedule_depth == 0) core_.show_resting_time();
    core_.queries.executor = outer_executor_;
    bound_.running = false;
    --roster_->running;
    roster_->bury();
}

void Frame::claim_readers(bool simulating) const noexcept {
    for (BoundStage& stage : bound_.stages) {
        if (simulating || is_presentation(family_of(stage.plan.stage))) stage.inherit();
    }
    for (const BoundSystem* system : bound_.readers) {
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
    for (BoundStage& stage : bound_.stages) {
        if (family_of(stage.plan.stage) == family) stage.run();
    }
}

void Frame::run(const Stage& stage) {
    if (family_of(stage) == Family::startup) return start();
    if (!is_presentation(family_of(stage))) claim_readers(true);
    if (family_of(stage) == Family::fixed_update)
        core_.time.fixed.delta = static_cast<float>(roster_->fixed_step);
    show_time(family_of(stage));
    for (BoundStage& bound : bound_.stages) {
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
