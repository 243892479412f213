#pragma once

// Times a system's work, for the schedule's own choices, for its figures, and for a profiler.

#include <chrono>

#include <weft/schedule/private/roster.hpp>

namespace weft::detail {

/// Seconds on a steady clock.
[[nodiscard]] inline double seconds_now() {
    return std::chrono::duration<double>{std::chrono::steady_clock::now().time_since_epoch()}.count();
}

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
inline void record_time(SystemEntry& entry, double seconds, Work::Kind kind) {
    if (kind == Work::system) {
        entry.seconds = 0;
        ++entry.runs_measured;
    }
    entry.seconds += seconds;
    entry.total_seconds += seconds;
}

}  // namespace weft::detail
