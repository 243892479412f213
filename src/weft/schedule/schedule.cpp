// The calls of `Schedule` check their arguments and hand over: those that run a world go to a `Frame`, and
// the others to the `Roster`.

#include <weft/schedule/schedule.hpp>

#include <weft/schedule/private/frame.hpp>

namespace weft {

using detail::Frame;

Schedule::Schedule() : roster_(std::make_shared<detail::Roster>()) {}
Schedule::Schedule(Schedule&& other) noexcept = default;
Schedule& Schedule::operator=(Schedule&& other) noexcept = default;
Schedule::~Schedule() = default;

detail::Roster& Schedule::roster() const {
    if (roster_ == nullptr) {
        detail::fail(
            "A Schedule was used after its systems were moved to another. Use that one, or assign a new "
            "Schedule.");
    }
    return *roster_;
}

System Schedule::add_system(const Stage& stage, detail::Callback callback, std::string_view signature,
                            std::string_view scope) {
    return {roster_, roster().add(stage, std::move(callback), detail::name_in_signature(signature, scope))};
}

System Schedule::add_untyped(const Stage& stage, const AccessList& access, detail::UntypedFunction system) {
    return add_system(stage, detail::make_untyped_callback("Schedule::add()", access, std::move(system)), {},
                      {});
}

void Schedule::enable(std::string_view name) {
    roster().set_enabled(name, true);
}

void Schedule::disable(std::string_view name) {
    roster().set_enabled(name, false);
}

void Schedule::run(World& world, double seconds) {
    Frame frame{roster(), world, "Schedule::run()"};
    frame.simulate(seconds);
    frame.end_simulation();
    frame.present(seconds, std::nullopt);
}

void Schedule::step(World& world, Replay replay) {
    Frame frame{roster(), world, "Schedule::step()"};
    frame.step(replay == Replay::yes);
    frame.end_simulation();
}

void Schedule::present(World& world, double seconds) {
    Frame{roster(), world, "Schedule::present()"}.present(seconds, std::nullopt);
}

void Schedule::present(World& world, double seconds, float fraction) {
    if (!(fraction >= 0 && fraction <= 1)) {
        detail::fail({"present(): the fraction between two steps must be from 0 to 1, not ",
                      std::to_string(fraction), "."});
    }
    Frame{roster(), world, "Schedule::present()"}.present(seconds, fraction);
}

void Schedule::run_stage(World& world, const Stage& stage) {
    Frame frame{roster(), world, "Schedule::run_stage()"};
    frame.run(stage);
    if (is_presentation(detail::family_of(stage))) {
        frame.end_presentation();
    } else {
        frame.end_simulation();
    }
}

void Schedule::run_family(World& world, detail::Family family) {
    Frame frame{roster(), world, "A change of scene"};
    frame.start();
    frame.run(family);
    frame.end_simulation();
}

void Schedule::set_fixed_step(double seconds) {
    constexpr double shortest = 1e-9;
    constexpr double longest = 1e12;
    if (!(seconds >= shortest && seconds <= longest)) {
        detail::fail({"set_fixed_step(", std::to_string(seconds),
                      "): a step lasts from 1e-9 to 1e12 seconds. ",
                      "For 60 steps a second, write 1.0 / 60."});
    }
    roster().fixed_step = seconds;
}

double Schedule::fixed_step() const {
    return roster().fixed_step;
}

void Schedule::set_max_steps(std::size_t steps) {
    if (steps == 0) detail::fail("set_max_steps(0): a frame must be allowed at least one fixed step.");
    roster().max_steps = steps;
}

void Schedule::run_on(Executor& executor) {
    roster().executor = &executor;
}

Executor& Schedule::executor() const {
    return *roster().executor;
}

void Schedule::measure(bool on) {
    roster().measuring = on;
}

Profiler* Schedule::set_profiler(Profiler* profiler) {
    return std::exchange(roster().profiler, profiler);
}

std::vector<SystemInfo> Schedule::systems() const {
    std::vector<SystemInfo> list;
    for (const detail::StagePlan& stage : roster().plan()->stages) {
        for (const detail::PlannedSystem& planned : stage.systems) {
            const detail::SystemEntry& entry = *planned.entry;
            list.push_back({System{roster_, planned.entry}, planned.name, stage.stage, entry.enabled,
                            entry.seconds, entry.total_seconds, entry.runs_measured});
        }
    }
    return list;
}

std::string Schedule::to_graphviz() const {
    return detail::to_graphviz(*roster().plan());
}

}  // namespace weft
