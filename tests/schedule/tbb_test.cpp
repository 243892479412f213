#include <cstddef>
#include <cstdint>

#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "random_schedules.hpp"

namespace {

class EagerTbb final : public weft::Executor {
public:
    void run(weft::Tasks& tasks) override {
        arena_.execute([&] {
            tbb::parallel_for(std::size_t{0}, tasks.size(), [&](std::size_t index) { tasks.run(index); });
        });
    }
    [[nodiscard]] std::size_t thread_count() const override { return threads; }
    [[nodiscard]] double grain_seconds() const override { return 0; }

private:
    static constexpr int threads = 4;

    // Lifts the default limit of one thread per core.
    tbb::global_control limit_{tbb::global_control::max_allowed_parallelism, threads};
    tbb::task_arena arena_{threads};
};

TEST(RandomSchedules, GiveTheSerialResultOnOneTbb) {
    EagerTbb executor;
    for (std::uint64_t seed = 200; seed < 220; ++seed) {
        ASSERT_EQ(support::run_random_schedule(seed, executor),
                  support::run_random_schedule(seed, weft::serial_executor()))
            << "with seed " << seed;
    }
}

}  // namespace
