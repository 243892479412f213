// Large schedules, and schedules that keep changing. Work is counted in bytes allocated, by replacing the
// global operator new, which is why these tests are a program of their own.

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <new>
#include <optional>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <support/errors.hpp>
#include <support/memory.hpp>
#include <weft/weft.hpp>

namespace {

std::size_t bytes_allocated = 0;
std::size_t blocks_in_use = 0;

}  // namespace

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    bytes_allocated += size;
    ++blocks_in_use;
    return std::malloc(std::max<std::size_t>(size, 1));
}

void* operator new(std::size_t size) {
    if (void* block = operator new(size, std::nothrow)) return block;
    throw std::bad_alloc{};
}

// Kept out of line, since g++ otherwise warns of `free` on a block from `new`.
WEFT_ONE_COPY void operator delete(void* block) noexcept {
    if (block != nullptr) --blocks_in_use;
    std::free(block);
}

void operator delete(void* block, std::size_t /*size*/) noexcept {
    operator delete(block);
}

namespace {

namespace stage = weft::stage;
using weft::Schedule;
using weft::System;
using weft::World;

struct Bell {};

void idle() {}

void listen(weft::Local<int> /*kept*/, weft::EventReader<Bell> /*bells*/) {}

/// How many times as many bytes ten times the systems take, from adding them to the end of a first frame.
template <class Fill>
double growth_of(Fill fill) {
    const auto cost = [&](int count) {
        World world;
        Schedule schedule;
        const std::size_t before = bytes_allocated;
        for (int index = 0; index < count; ++index) fill(schedule, index);
        schedule.run(world, 0);
        return static_cast<double>(bytes_allocated - before);
    };
    return cost(2000) / cost(200);
}

TEST(Growth, OrderingOneGroupByAnotherCostsInProportionToTheirSizes) {
    EXPECT_LT(growth_of([](Schedule& schedule, int index) {
                  const System system = schedule.add<idle>(stage::update);
                  if (index % 3 == 0) system.group("late").after("middle").priority(1);
                  if (index % 3 == 1) system.group("middle");
                  if (index % 3 == 2) system.before("middle");
              }),
              15);
}

TEST(Growth, SyncPointsCostInProportionToTheirNumber) {
    EXPECT_LT(growth_of([](Schedule& schedule, int) {
                  schedule.add(stage::update, [](weft::Commands&) {}).sync_before();
              }),
              15);
}

TEST(Growth, AskingEachNewSystemForItsNameCostsNoMoreThanNamingThemAll) {
    EXPECT_LT(growth_of([](Schedule& schedule, int) {
                  static_cast<void>(schedule.add<idle>(stage::update).name());
              }),
              15);
}

TEST(RemovedSystems, LeaveNothingThatGrowsInTheScheduleOrTheWorld) {
    support::CountingMemory memory;
    World world{&memory};
    Schedule schedule;
    const System lasting = schedule.add<idle>(stage::update);
    const auto churn = [&](int frames) {
        for (int frame = 0; frame < frames; ++frame) {
            const System unnamed = schedule.add(stage::render, listen);
            const System named = schedule.add<listen>(stage::update).group("timers").after(lasting);
            lasting.before(named);
            world.send(Bell{});
            schedule.run(world, 0);
            unnamed.remove();
            named.remove();
        }
    };
    const auto cost_of_a_frame = [&] {
        const std::size_t before = bytes_allocated;
        churn(1);
        return bytes_allocated - before;
    };
    churn(20);
    const std::size_t cost = cost_of_a_frame();
    const std::size_t blocks = blocks_in_use;
    const std::size_t in_world = memory.bytes;
    churn(300);
    EXPECT_EQ(blocks_in_use, blocks);
    EXPECT_EQ(memory.bytes, in_world);
    EXPECT_EQ(cost_of_a_frame(), cost);
}

TEST(RemovedSystems, KeepTheirNamesAndTheirHandlesStaySafe) {
    World world;
    std::optional<Schedule> schedule{std::in_place};
    const System first = schedule->add<idle>(stage::update);
    const System second = schedule->add<idle>(stage::update).group("gone");
    const System third = schedule->add<idle>(stage::update);
    second.remove();
    schedule->add<idle>(stage::update).after("gone").after("idle#2").after(second);
    schedule->disable("gone");
    schedule->run(world, 0);
    EXPECT_EQ(second.name(), "idle#2");
    EXPECT_EQ(schedule->systems().back().name, "idle#4");
    first.name("other");
    EXPECT_EQ(third.name(), "idle#2");
    second.remove();
    EXPECT_FALSE(second.enable().enabled());
    schedule.reset();
    EXPECT_ERROR("after its Schedule was destroyed", second.remove());
}

TEST(RemovedSystems, AreFreedEvenIfTheyHoldEachOthersHandles) {
    const std::size_t blocks = blocks_in_use;
    {
        Schedule schedule;
        const System first = schedule.add<idle>(stage::update);
        const System second = schedule.add(stage::update, [first] {}).after(first);
        first.before(second).run_if([second] { return second.enabled(); });
    }
    EXPECT_EQ(blocks_in_use, blocks);
}

// The rule of docs/systems.md, followed to the letter.
TEST(LargeSchedules, RunInTheOrderThatAPlainModelGives) {
    struct Model {
        int priority;
        int group;
        int after;
        int before;
    };
    constexpr int groups = 8;
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        weft::Random random{seed};
        Schedule schedule;
        std::vector<Model> models;
        for (int index = 0; index < 60; ++index) {
            const int group = index % groups;
            const int after = group != 0 && random.chance(0.3) ? random.between(0, group - 1) : -1;
            const int before =
                group != groups - 1 && random.chance(0.3) ? random.between(group + 1, groups - 1) : -1;
            models.push_back({random.between(-2, 2), group, after, before});
            const System system = schedule.add<idle>(stage::update).name("s" + std::to_string(index));
            system.priority(models.back().priority).group(std::to_string(group));
            if (after >= 0) system.after(std::to_string(after));
            if (before >= 0) system.before(std::to_string(before));
        }
        std::vector<bool> done(models.size());
        const auto is_ready = [&](std::size_t own) {
            for (std::size_t other = 0; other < models.size(); ++other) {
                const bool waits =
                    models[own].after == models[other].group || models[other].before == models[own].group;
                if (waits && !done[other]) return false;
            }
            return !done[own];
        };
        for (const weft::SystemInfo& system : schedule.systems()) {
            std::optional<std::size_t> best;
            for (std::size_t own = 0; own < models.size(); ++own) {
                if (is_ready(own) && (!best || models[own].priority > models[*best].priority)) best = own;
            }
            ASSERT_EQ(system.name, "s" + std::to_string(best.value())) << "with seed " << seed;
            done[*best] = true;
        }
    }
}

}  // namespace
