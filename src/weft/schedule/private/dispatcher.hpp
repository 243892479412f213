#pragma once

// Runs a segment on several threads, and starts each system once those that it waits for have ended.
//
// An executor can only run a set of tasks and wait for all of them. So each of its tasks is a worker, which
// takes jobs from one queue until that is empty. A worker never waits, since the executor may run another on
// top of it, or all of them in turn. When there are more jobs than workers, one starts a further team with a
// nested call. Measured times decide who runs what, and never the result.

#include <cstddef>
#include <mutex>
#include <span>
#include <vector>

#include <weft/schedule/private/bound_system.hpp>

namespace weft::detail {

class Dispatcher {
public:
    Dispatcher(const ScheduleHost& host, Roster& roster, std::span<BoundSystem> systems)
        : host_(host), roster_(roster), systems_(systems) {}

    /// Returns how long the systems took, in all.
    double run(const Segment& segment);

private:
    using Held = std::unique_lock<std::mutex>;

    /// How far a node has come in this run.
    struct Progress {
        std::size_t awaited = 0;
        /// The expected seconds from its start to the end of the segment, with any number of threads.
        double path = 0;
        std::size_t shares_left = 0;
        /// How many systems run in its jobs: itself and those that are fused with it. Zero until it starts.
        std::size_t fused = 0;
        /// How many of its arrows come from systems that it might be fused with.
        std::size_t credit = 0;
        double seconds = 0;
    };
    /// A share of a system's run.
    struct Job {
        double path;
        double seconds;
        std::size_t system;
        Share share;
    };
    /// The workers of one call of the executor.
    struct Team {
        std::size_t unstarted;
        std::size_t left;
    };

    void prepare();
    [[nodiscard]] Progress& progress_of(std::size_t system) {
        return progress_[systems_[system].planned.node];
    }
    [[nodiscard]] bool is_caller_ready();
    [[nodiscard]] bool is_caller_needed() { return is_caller_ready() && running_ == 0; }
    void start_on_caller(Held& held);
    void run_pinned(Held& held, std::size_t system) noexcept;
    void settle() noexcept;
    void start(std::size_t system) noexcept;
    [[nodiscard]] std::size_t fuse(std::size_t first) noexcept;
    void end(std::size_t system) noexcept;
    void release(std::size_t node) noexcept;

    [[nodiscard]] std::size_t workers_worth_starting() const;
    void work_once(Held& held) noexcept;
    /// False if the executor threw.
    template <class Task>
    bool call_executor(Held& held, std::size_t tasks, Task& task) noexcept;
    void run_team(Held& held, std::size_t size) noexcept;
    void run_job(Held& held, Job job) noexcept;
    void note_failure(std::size_t system, std::size_t share, FirstError& error) noexcept;

    const ScheduleHost host_;
    Roster& roster_;
    std::span<BoundSystem> systems_;
    const Segment* segment_ = nullptr;

    /// Guards all that follows, and the opening and closing of systems.
    std::mutex mutex_;
    std::vector<Progress> progress_;
    /// The nodes that wait for nothing more, and that nobody has looked at yet.
    std::vector<std::size_t> released_;
    /// Those of them that wait for the next system on the calling thread.
    std::vector<std::size_t> held_back_;
    /// A heap, with the longest path on top.
    std::vector<Job> jobs_;
    /// The sum of their paths, and the expected seconds of all the work that has not begun.
    double queued_paths_ = 0;
    double seconds_left_ = 0;
    double seconds_taken_ = 0;
    /// The next system that must start on the calling thread, or the end of the segment.
    std::size_t next_on_caller_ = 0;
    /// The threads that are taken or asked for, those workers that have yet to start, and the running jobs.
    std::size_t workers_ = 0;
    std::size_t unstarted_ = 0;
    std::size_t running_ = 0;
    /// Whether some system's cost has never been measured, and whether the executor has thrown.
    bool guessing_ = false;
    bool executor_failed_ = false;
    /// The earliest system and share that have thrown, and what.
    std::pair<std::size_t, std::size_t> failed_;
    FirstError failure_;
};

}  // namespace weft::detail
