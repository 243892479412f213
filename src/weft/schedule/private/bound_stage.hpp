#pragma once

// The systems of one stage, bound to one world. The stage measures what they cost, and uses that to choose
// between threads and running in order. The choice never affects the result.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <weft/schedule/private/bound_system.hpp>

namespace weft::detail {

/// A stage in one world, and the running of it.
class BoundStage {
public:
    BoundStage(const ScheduleHost& host, Roster& roster, const StagePlan& its_plan);

    void run();
    /// Lets renamed systems take over their state, which a restore or load may have brought.
    void inherit() noexcept {
        if (has_heirs_) inherit_anew();
    }

    const StagePlan& plan;
    std::vector<BoundSystem> systems;

private:
    /// A share of a system's run.
    struct Task {
        std::size_t system;
        Share share;
        double seconds = 0;
        FirstError error;
    };

    void catch_up();
    void inherit_anew() noexcept;
    void run_startup_segment(std::size_t index);
    void run_segment(std::size_t index);
    [[nodiscard]] std::span<BoundSystem> systems_of(const Segment& segment) {
        return std::span{systems}.subspan(segment.begin, segment.end - segment.begin);
    }
    void run_in_order(const Segment& segment);
    void run_alone(BoundSystem& system);
    void apply_commands(const Segment& segment);

    // On threads. These are in waves.cpp.
    /// Returns how long the systems took, in all.
    double run_in_waves(const Segment& segment);
    void start(std::size_t system, std::vector<Task>& tasks) noexcept;
    void run_tasks(std::span<Task> tasks);
    void run_task(Task& task) const noexcept;
    void note_failure(std::size_t system, FirstError& error) noexcept;

    const ScheduleHost host_;
    Roster& roster_;
    /// The systems that take `Commands`.
    std::vector<std::size_t> queuers_;
    /// How long each segment last took on one thread. Negative before its first run with an executor.
    std::vector<double> costs_;
    std::uint64_t switches_seen_ = 0;
    std::uint64_t resources_seen_ = 0;
    bool has_heirs_ = false;
    std::optional<std::uint64_t> inherited_on_;

    std::vector<Task> pinned_tasks_;
    std::vector<Task> free_tasks_;
    std::vector<std::size_t> opened_;
    /// The earliest system that has thrown in this segment, and what.
    std::size_t failed_ = 0;
    FirstError failure_;
};

/// Seconds on a steady clock.
[[nodiscard]] double seconds_now();

/// Does the work between a profiler's `begin` and `end`.
template <class Action>
void profiled(Profiler* profiler, const Work& work, Action action) {
    if (profiler == nullptr) return action();
    profiler->begin(work);
    FirstError error;
    error.attempt(action);
    error.attempt([&] { profiler->end(work); });
    error.rethrow();
}

/// Adds to what `Schedule::systems` reports.
void record_time(SystemEntry& entry, double seconds, Work::Kind kind);

}  // namespace weft::detail
