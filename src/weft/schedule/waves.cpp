// Runs a segment on several threads. Measured times decide how many tasks share the pieces of a parallel
// system, and whether they leave the calling thread. They never decide what a piece is, nor the result.

#include <algorithm>

#include <weft/schedule/private/bound_stage.hpp>

namespace weft::detail {
namespace {

std::size_t count_parts(const BoundSystem& system, const Executor& executor) {
    if (!system.planned.parallel) return 1;
    // More parts than threads let a thread that is done early take on more.
    constexpr std::size_t parts_per_thread = 8;
    const std::size_t most = std::min(executor.thread_count() * parts_per_thread, system.most_pieces());
    const double grain = executor.grain_seconds();
    const bool plenty = system.cost < 0 || system.cost >= grain * static_cast<double>(most);
    return std::max<std::size_t>(1, plenty ? most : static_cast<std::size_t>(system.cost / grain));
}

}  // namespace

void BoundStage::note_failure(std::size_t system, FirstError& error) noexcept {
    if (!error || system >= failed_) return;
    failed_ = system;
    failure_ = std::move(error);
}

void BoundStage::start(std::size_t system, std::vector<Task>& tasks) noexcept {
    BoundSystem& bound = systems[system];
    FirstError error;
    opened_.push_back(system);
    error.attempt([&] {
        if (!bound.open()) return;
        const std::size_t parts = count_parts(bound, *roster_.executor);
        bound.split(parts);
        if (tasks.capacity() < tasks.size() + parts)
            tasks.reserve(grown(tasks.capacity(), tasks.size() + parts));
        for (std::size_t index = 0; index < parts; ++index) tasks.push_back({system, {index, parts}, 0, {}});
    });
    note_failure(system, error);
}

void BoundStage::run_task(Task& task) const noexcept {
    const BoundSystem& system = systems[task.system];
    const double start = seconds_now();
    task.error.attempt(
        [&] { profiled(roster_.profiler, system.work(Work::system), [&] { system.run(task.share); }); });
    task.seconds = seconds_now() - start;
}

void BoundStage::run_tasks(std::span<Task> tasks) {
    double total = 0;
    double longest = 0;
    bool unknown = false;
    for (const Task& task : tasks) {
        const double expected = systems[task.system].cost / static_cast<double>(task.share.parts);
        unknown = unknown || expected < 0;
        total += expected;
        longest = std::max(longest, expected);
    }
    if (tasks.size() > 1 && (unknown || total - longest >= roster_.executor->grain_seconds())) {
        auto work = [&](std::size_t index) { run_task(tasks[index]); };
        host_.queries.run_threaded(
            *roster_.executor, tasks.size(), &work,
            [](void* erased, std::size_t index) { (*static_cast<decltype(work)*>(erased))(index); });
    } else {
        for (Task& task : tasks) run_task(task);
    }
    for (Task& task : tasks) {
        BoundSystem& system = systems[task.system];
        system.cost = (task.share.index == 0 ? 0 : system.cost) + task.seconds;
        const bool last = task.share.index + 1 == task.share.parts;
        if (last && roster_.measuring) record_time(*system.planned.entry, system.cost, Work::system);
        note_failure(task.system, task.error);
    }
}

double BoundStage::run_in_waves(const Segment& segment) {
    opened_.reserve(segment.end - segment.begin);
    ChangeClock planned_clock = host_.storage.clock;
    for (std::size_t system = segment.begin; system < segment.end; ++system) {
        systems[system].start_window(planned_clock);
        systems[system].end_window(planned_clock);
    }
    double cost = 0;
    failed_ = segment.end;
    // An executor may throw too, and what was opened must still be closed.
    const auto run_all = [&](std::vector<Task>& tasks) {
        FirstError error;
        error.attempt([&] { run_tasks(tasks); });
        note_failure(segment.begin, error);
        for (const Task& task : tasks) cost += task.seconds;
        tasks.clear();
    };
    for (const std::vector<std::size_t>& wave : segment.waves) {
        for (const std::size_t system : wave) {
            // After a failure only earlier systems run, since one of them may have an earlier exception.
            if (!systems[system].enabled || system >= failed_) continue;
            const PlannedSystem& planned = systems[system].planned;
            host_.storage.system = planned.name;
            if (planned.footprint.undeclared)
                host_.storage.clock.now = std::max(host_.storage.clock.now, systems[system].stamp());
            start(system, planned.footprint.pinned ? pinned_tasks_ : free_tasks_);
            if (planned.footprint.pinned) run_all(pinned_tasks_);
        }
        host_.storage.system = {};
        run_all(free_tasks_);
        for (const std::size_t system : opened_) {
            FirstError error;
            error.attempt([&] { systems[system].close(system < failed_); });
            note_failure(system, error);
        }
        opened_.clear();
    }
    host_.storage.clock.now = std::max(host_.storage.clock.now, planned_clock.now);
    failure_.rethrow();
    return cost;
}

}  // namespace weft::detail
