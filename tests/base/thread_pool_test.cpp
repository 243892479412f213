#include <weft/base/thread_pool.hpp>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <chrono>
#include <ctime>
#include <functional>
#include <set>
#include <thread>
#include <vector>

#include <support/errors.hpp>
#include <support/meeting.hpp>

namespace {

using weft::ThreadPool;
using Work = std::function<void(std::size_t)>;

void run(weft::Executor& executor, std::size_t count, Work work) {
    weft::detail::run_tasks(executor, count, &work,
                            [](void* erased, std::size_t index) { (*static_cast<Work*>(erased))(index); });
}

/// Runs one task on each of the pool's threads: none can end before all have begun.
void run_everywhere(ThreadPool& pool, const Work& work) {
    support::Meeting begun{pool.thread_count()};
    run(pool, pool.thread_count(), [&](std::size_t index) {
        begun.arrive_and_wait();
        work(index);
    });
}

TEST(ThreadPool, CountIncludesTheCaller) {
    ThreadPool pool{3};
    std::vector<std::thread::id> threads(3);
    run_everywhere(pool, [&](std::size_t index) { threads.at(index) = std::this_thread::get_id(); });
    EXPECT_EQ(std::set(threads.begin(), threads.end()).size(), 3U);
    EXPECT_EQ(std::ranges::count(threads, std::this_thread::get_id()), 1);
    EXPECT_EQ(ThreadPool{}.thread_count(), std::max(1U, std::thread::hardware_concurrency()));
    EXPECT_ERROR("from 0 to 1024", ThreadPool{-1});
}

TEST(ThreadPool, RunsEachTaskOnce) {
    for (const int threads : {1, 2, 7}) {
        ThreadPool pool{threads};
        for (const std::size_t count : {0U, 1U, 2U, 1000U}) {
            std::vector<int> runs(count);
            run(pool, count, [&](std::size_t index) { ++runs[index]; });
            EXPECT_EQ(runs, std::vector<int>(count, 1));
        }
    }
}

TEST(ThreadPool, TasksMayRunTasksWhileEveryThreadIsBusy) {
    ThreadPool pool{3};
    std::atomic<int> leaves = 0;
    run_everywhere(pool, [&](std::size_t) {
        run(pool, 4, [&](std::size_t) { run(pool, 5, [&](std::size_t) { ++leaves; }); });
    });
    EXPECT_EQ(leaves, 3 * 4 * 5);
}

TEST(ThreadPool, SeveralThreadsMayShareOne) {
    ThreadPool pool{3};
    std::vector<int> mine(16);
    std::vector<int> theirs(16);
    const auto count_up = [&](std::vector<int>& runs) {
        for (int round = 0; round < 100; ++round) run(pool, runs.size(), [&](std::size_t i) { ++runs[i]; });
    };
    std::thread other{count_up, std::ref(theirs)};
    count_up(mine);
    other.join();
    EXPECT_EQ(mine, std::vector<int>(16, 100));
    EXPECT_EQ(theirs, mine);
}

TEST(ThreadPool, TasksRunInTheCallersFloatingPointMode) {
#ifdef __wasm__
    GTEST_SKIP() << "WebAssembly has only one rounding mode.";
#endif
    ThreadPool pool{3};
    const auto thirds = [&](int rounding) {
        std::vector<float> results(3);
        std::fesetround(rounding);
        run_everywhere(pool, [&](std::size_t index) {
            const volatile float one = 1;
            results[index] = one / 3;
        });
        std::fesetround(FE_TONEAREST);
        return results;
    };
    EXPECT_EQ(thirds(FE_DOWNWARD), std::vector<float>(3, 0x1.555554p-2F));
    EXPECT_EQ(thirds(FE_TONEAREST), std::vector<float>(3, 0x1.555556p-2F));
}

#ifndef _WIN32  // There, std::clock() gives the time on the wall.
TEST(ThreadPool, UsesNoProcessorTimeWhileIdle) {
    ThreadPool pool{4};
    run_everywhere(pool, [](std::size_t) {});
    const std::clock_t before = std::clock();
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    // Three spinning threads would use up to 600 ms.
    EXPECT_LT(std::clock() - before, CLOCKS_PER_SEC / 50);
}
#endif

}  // namespace
