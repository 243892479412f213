// The order of a frame: startup if it is due, input, the fixed steps that are owed, update and then
// presentation. Only the outermost call on a world lets go of events, and a call that only presents changes
// no state.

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
      host_(schedule_host(world)),
      bound_(bind_plan(host_, roster, call)),
      outer_time_(host_.state.time_slot.value),
      outer_executor_(std::exchange(host_.queries.executor, roster.executor)) {
    bound_.running = true;
    ++roster.running;
    ++host_.state.depth;
    claim_readers(false);
}

Frame::~Frame() {
    host_.state.time_slot.value = outer_time_;
    if (--host_.state.depth == 0) host_.state.show_resting_time();
    host_.queries.executor = outer_executor_;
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
    Time* time = family == Family::fixed_update ? &host_.state.time.fixed : &host_.state.time.frame;
    host_.state.time_slot.value = is_presentation(family) ? &host_.state.presentation_time : time;
}

void Frame::start() {
    claim_readers(true);
    if (std::exchange(host_.state.time.started, true)) return;
    // After an exception it is still due, unless one of its systems has loaded another world.
    Finally still_due{[this, timeline = host_.storage.clock.timeline] {
        if (host_.storage.clock.timeline == timeline) host_.state.time.started = false;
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
        host_.state.time.fixed.delta = static_cast<float>(roster_->fixed_step);
    show_time(family_of(stage));
    for (BoundStage& bound : bound_.stages) {
        if (bound.plan.stage == stage) bound.run();
    }
}

void Frame::run_fixed_step() {
    advance(host_.state.time.fixed, roster_->fixed_step);
    run(Family::fixed_update);
}

void Frame::simulate(double seconds) {
    require_duration(seconds);
    start();
    SimulationTime& time = host_.state.time;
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
    const Override hidden{host_.storage.channels.replaying, host_.storage.channels.replaying || replay};
    start();
    host_.state.time.stepped = true;
    run_fixed_step();
}

void Frame::present(double seconds, std::optional<float> fraction) {
    require_duration(seconds);
    const double left_over =
        host_.state.time.stepped ? 1 : std::min(1.0, host_.state.time.owed / roster_->fixed_step);
    advance(host_.state.presentation_time, seconds);
    host_.state.presentation_time.fraction = fraction.value_or(static_cast<float>(left_over));
    run(Family::render);
    run(Family::render_ui);
    end_presentation();
}

void Frame::end_simulation() noexcept {
    if (host_.state.depth != 1) return;
    claim_readers(true);
    host_.storage.channels.each([](Channel& channel) { channel.trim(); });
}

void Frame::end_presentation() noexcept {
    if (host_.state.depth != 1) return;
    host_.storage.channels.each([](Channel& channel) {
        if (channel.is_state()) {
            channel.compact();
        } else {
            channel.trim();
        }
    });
}

}  // namespace weft::detail
