// Runs a stage a segment at a time, and applies the commands of each segment in the order of its systems.
// This file has the serial path, which defines the result. The `Dispatcher` gives the same one on threads.

#include <weft/schedule/private/bound_stage.hpp>

#include <algorithm>

#include <weft/schedule/private/fusion.hpp>
#include <weft/schedule/private/timing.hpp>

namespace weft::detail {

BoundStage::BoundStage(const ScheduleHost& host, Roster& roster, const StagePlan& its_plan)
    : plan(its_plan), host_(host), roster_(roster), costs_(plan.segments.size(), -1) {
    systems.reserve(plan.systems.size());
    for (const PlannedSystem& planned : plan.systems) {
        if (systems.emplace_back(host, plan, planned).takes_commands())
            queuers_.push_back(systems.size() - 1);
        has_heirs_ = has_heirs_ || !planned.former_names.empty() || !planned.legacy_names.empty();
    }
}

void BoundStage::catch_up() {
    if (switches_seen_ != roster_.switches) {
        for (BoundSystem& system : systems) system.enabled = system.planned.entry->runs();
        switches_seen_ = roster_.switches;
        resources_seen_ = 0;
    }
    if (resources_seen_ != host_.storage.resources.arrivals()) {
        for (const BoundSystem& system : systems) {
            if (system.enabled) system.check_resources();
        }
        resources_seen_ = host_.storage.resources.arrivals();
    }
}

void BoundStage::inherit_anew() noexcept {
    if (std::exchange(inherited_on_, host_.storage.clock.timeline) == host_.storage.clock.timeline) return;
    for (const BoundSystem& system : systems) system.inherit();
}

void BoundStage::run() {
    catch_up();
    Finally abandon{[&] {
        for (const std::size_t system : queuers_) systems[system].drop_commands();
    }};
    for (std::size_t index = 0; index < plan.segments.size(); ++index) {
        inherit();
        if (family_of(plan.stage) == Family::startup) {
            run_startup_segment(index);
        } else {
            run_segment(index);
        }
        apply_commands(plan.segments[index]);
    }
    abandon.dismiss();
    ++host_.storage.clock.turn;
    // Gives presentation and stand-alone queries a fresh supply of ticks.
    if (!is_presentation(family_of(plan.stage))) host_.storage.clock.advance();
}

// When startup is tried again after an exception, the systems that were done with must not run twice.
void BoundStage::run_startup_segment(std::size_t index) {
    const std::span<BoundSystem> due = systems_of(plan.segments[index]);
    for (BoundSystem& system : due) {
        if (system.finished_on == host_.storage.clock.timeline) system.enabled = false;
    }
    switches_seen_ = 0;
    const std::uint64_t timeline = host_.storage.clock.timeline;
    run_segment(index);
    for (BoundSystem& system : due) {
        if (system.enabled) system.finished_on = timeline;
    }
}

void BoundStage::run_segment(std::size_t index) {
    const Segment& segment = plan.segments[index];
    if (plan.systems[segment.begin].footprint.exclusive) return run_in_order(segment);

    Lock lock{host_.storage};
    {
        const Override outer{host_.storage.system, host_.storage.system};
        double& cost = costs_[index];
        if (is_presentation(family_of(plan.stage)) || roster_.executor->thread_count() <= 1) {
            run_in_order(segment);
        } else if (cost >= 0 && cost < 2 * roster_.executor->grain_seconds()) {
            const double start = seconds_now();
            run_in_order(segment);
            cost = seconds_now() - start;
        } else {
            if (dispatcher_ == nullptr) dispatcher_ = std::make_unique<Dispatcher>(host_, roster_, systems);
            cost = dispatcher_->run(segment);
        }
    }
    lock.release();
}

void BoundStage::run_in_order(const Segment& segment) {
    const bool watched = roster_.is_watched();
    for (BoundSystem *system = systems.data() + segment.begin, *end = systems.data() + segment.end;
         system != end;) {
        // The loops inside an exclusive system are its own, and their messages say so.
        if (!system->planned.footprint.exclusive) host_.storage.system = system->planned.name;
        if (system->is_simple() && !watched) [[likely]] {
            if (system->enabled) system->call_directly(host_.storage.clock.now);
            ++system;
        } else {
            system += run_with_neighbours({system, watched ? system + 1 : end});
        }
    }
}

std::size_t BoundStage::run_with_neighbours(std::span<BoundSystem> due) {
    const std::span<BoundSystem> group = due.first(count_fusible(due));
    for (BoundSystem& system : group) system.start_window(host_.storage.clock);
    // Only a system that looks for changes has a window to end, and none of those is fused.
    const Finally end{[&] { due.front().end_window(host_.storage.clock); }};
    if (std::size_t thrower = 0; group.size() > 1) {
        run_fused(host_, group, {}, thrower);
    } else if (due.front().enabled) {
        run_alone(due.front());
    }
    return group.size();
}

void BoundStage::run_alone(BoundSystem& system) {
    bool open = true;
    const auto close = [&](bool keep_events) {
        if (!std::exchange(open, false)) return;
        FirstError error;
        error.attempt([&] { system.close(); });
        system.send_events(keep_events && !error);
        error.rethrow();
    };
    const Finally abandon{[&] { FirstError{}.attempt([&] { close(false); }); }};
    if (!system.open()) return close(false);
    const bool measuring = roster_.measuring;
    const double start = measuring ? seconds_now() : 0;
    profiled(roster_.profiler, system.work(Work::system), [&] {
        system.split(1);
        system.run({});
        close(true);
    });
    if (measuring) record_time(*system.planned.entry, seconds_now() - start, Work::system);
}

void BoundStage::apply_commands(const Segment& segment) {
    FirstError error;
    auto queuer = std::ranges::lower_bound(queuers_, segment.begin);
    for (; queuer != queuers_.end() && *queuer < segment.end; ++queuer) {
        BoundSystem& system = systems[*queuer];
        if (!system.has_commands()) continue;
        const bool measuring = roster_.measuring;
        const double start = measuring ? seconds_now() : 0;
        error.attempt([&] {
            profiled(roster_.profiler, system.work(Work::commands), [&] { system.apply_commands(error); });
        });
        if (measuring) record_time(*system.planned.entry, seconds_now() - start, Work::commands);
    }
    error.rethrow();
}

}  // namespace weft::detail
