#pragma once

// Weft starts no threads unless it is asked to. It hands numbered tasks to an `Executor`, which the host may
// implement over its own job system. Results never depend on which thread runs which task.

#include <cstddef>

namespace weft {

/// Numbered pieces of work that may run in any order, on any threads.
class Tasks {
public:
    /// How many there are.
    [[nodiscard]] std::size_t size() const { return size_; }

    /// Does one of them. Call it exactly once for each index below `size()`, from any thread.
    virtual void run(std::size_t index) noexcept = 0;

protected:
    /// A set of `size` tasks.
    explicit Tasks(std::size_t size) : size_(size) {}
    /// Weft destroys them, once `Executor::run` has returned.
    ~Tasks() = default;

private:
    std::size_t size_;
};

/// Lends Weft the host's threads. Results never depend on the executor. It must outlive the schedules' use of
/// it, and its members may be called from any thread that runs a schedule or a task.
class Executor {
public:
    /// The default for `grain_seconds()`.
    static constexpr double default_grain_seconds = 20e-6;

    /// For a derived class.
    Executor() = default;
    /// It cannot be copied or moved.
    Executor(const Executor&) = delete;
    /// It cannot be assigned to.
    Executor& operator=(const Executor&) = delete;
    /// No call of `run` may be under way.
    virtual ~Executor() = default;

    /// Runs every task and returns when all have finished. A task may call `run` again.
    virtual void run(Tasks& tasks) = 0;

    /// How many threads may run tasks, the caller included. With 1, `run` is never called.
    [[nodiscard]] virtual std::size_t thread_count() const = 0;

    /// Work that took less than this when last measured stays on the calling thread. Zero hands over all.
    [[nodiscard]] virtual double grain_seconds() const { return default_grain_seconds; }
};

/// The default executor, which runs everything on the calling thread. It lasts as long as the program, and
/// any number of threads may share it.
[[nodiscard]] Executor& serial_executor();

namespace detail {

/// Calls `work(context, index)` for each index, in the caller's floating-point mode. `work` must not throw.
void run_tasks(Executor& executor, std::size_t count, void* context, void (*work)(void*, std::size_t));

}  // namespace detail
}  // namespace weft
