// Each call of `run` lists a job, from which the caller and any idle workers take task numbers. The caller
// always works on its own job, so a nested or concurrent call finishes even if no worker is free.

#include <weft/base/thread_pool.hpp>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include <weft/base/detail/compiler.hpp>
#include <weft/base/error.hpp>

namespace weft {
namespace {

/// Spins for about as long as the gap between two batches of one frame, since waking a sleeping thread
/// takes longer than that. Returns whether the condition came true.
template <class Condition>
bool spin_until(Condition condition) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point deadline = Clock::now() + std::chrono::microseconds(100);
    do {
        for (int i = 0; i < 64; ++i) {
            if (condition()) return true;
            detail::relax();
        }
        std::this_thread::yield();  // There may be more threads than cores.
    } while (Clock::now() < deadline);
    return false;
}

}  // namespace

class ThreadPool::Workers {
public:
    explicit Workers(std::size_t count) {
        detail::Finally stop_the_started{[this] { stop(); }};
        threads_.reserve(count);
        for (std::size_t i = 0; i < count; ++i) threads_.emplace_back([this] { serve(); });
        stop_the_started.dismiss();
    }
    Workers(const Workers&) = delete;
    Workers& operator=(const Workers&) = delete;
    ~Workers() { stop(); }

    [[nodiscard]] std::size_t count() const { return threads_.size(); }

    void run(Tasks& tasks) {
        Job job{&tasks};
        {
            const std::lock_guard lock{mutex_};
            job.older = newest_;
            newest_ = &job;
            ++posted_;
        }
        work_posted_.notify_all();
        job.work();

        std::unique_lock lock{mutex_};
        Job** link = &newest_;
        while (*link != &job) link = &(*link)->older;
        *link = job.older;
        lock.unlock();

        const auto finished = [&] { return job.helpers == 0; };
        if (spin_until(finished)) return;
        lock.lock();
        helper_left_.wait(lock, finished);
    }

private:
    /// Lives on its caller's stack. Helpers join only while it is listed, and the caller waits for them.
    struct Job {
        Tasks* tasks;
        Job* older = nullptr;
        std::atomic<std::size_t> next{0};
        std::atomic<std::size_t> helpers{0};

        void work() {
            for (std::size_t index = next++; index < tasks->size(); index = next++) tasks->run(index);
        }
    };

    void serve() {
        std::unique_lock lock{mutex_};
        while (!stopping_) {
            Job* job = newest_;
            while (job != nullptr && job->next >= job->tasks->size()) job = job->older;
            if (job != nullptr) {
                ++job->helpers;
                lock.unlock();
                job->work();
                lock.lock();
                --job->helpers;
                helper_left_.notify_all();
                continue;
            }
            const auto news = [this, seen = posted_.load()] { return posted_ != seen; };
            lock.unlock();
            spin_until(news);
            lock.lock();
            work_posted_.wait(lock, news);
        }
    }

    void stop() {
        {
            const std::lock_guard lock{mutex_};
            stopping_ = true;
            ++posted_;
        }
        work_posted_.notify_all();
        for (std::thread& thread : threads_) thread.join();
    }

    std::mutex mutex_;
    std::condition_variable work_posted_;
    std::condition_variable helper_left_;
    Job* newest_ = nullptr;
    std::atomic<std::size_t> posted_{0};
    bool stopping_ = false;
    std::vector<std::thread> threads_;
};

ThreadPool::ThreadPool(std::size_t threads, double grain_seconds) : grain_seconds_(grain_seconds) {
    if (threads > max_threads) {
        detail::fail({"ThreadPool: the thread count must be from 0 to ", std::to_string(max_threads), "."});
    }
    if (threads == 0) threads = std::max(1U, std::thread::hardware_concurrency());
    workers_ = std::make_unique<Workers>(threads - 1);
}

ThreadPool::~ThreadPool() = default;

void ThreadPool::run(Tasks& tasks) {
    workers_->run(tasks);
}

std::size_t ThreadPool::thread_count() const {
    return workers_->count() + 1;
}

double ThreadPool::grain_seconds() const {
    return grain_seconds_;
}

}  // namespace weft
