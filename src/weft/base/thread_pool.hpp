#pragma once

// The executor for programs that have no job system of their own. The threads are hidden in the source file,
// so that this header includes neither <thread> nor <mutex>.

#include <cstddef>
#include <memory>

#include <weft/base/executor.hpp>

namespace weft {

/// An executor with threads of its own, which sleep when there is no work.
/// Several schedules, on several threads, may share one.
class ThreadPool final : public Executor {
public:
    /// The most threads that a pool can have.
    static constexpr std::size_t max_threads = 1024;

    /// Starts `threads - 1` threads: the count includes the caller. Zero means one per processor core.
    explicit ThreadPool(std::size_t threads = 0, double grain_seconds = default_grain_seconds);
    /// Lets `ThreadPool pool{threads}` compile for an `int`. A negative count, or one above `max_threads`, is
    /// an error.
    template <class Integer>
        requires std::is_integral_v<Integer>
    explicit ThreadPool(Integer threads, double grain_seconds = default_grain_seconds)
        : ThreadPool(static_cast<std::size_t>(threads), grain_seconds) {}
    /// Joins the threads. No call of `run` may be under way.
    ~ThreadPool() override;

    void run(Tasks& tasks) override;
    [[nodiscard]] std::size_t thread_count() const override;
    [[nodiscard]] double grain_seconds() const override;

private:
    class Workers;
    std::unique_ptr<Workers> workers_;
    double grain_seconds_;
};

}  // namespace weft
