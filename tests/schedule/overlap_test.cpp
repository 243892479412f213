#include <cfenv>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>
#include <tuple>
#include <vector>

#include <gtest/gtest.h>

#include <support/errors.hpp>
#include <support/journal.hpp>
#include <support/shuffler.hpp>
#include <weft/weft.hpp>

#include "random_schedules.hpp"

namespace {

namespace stage = weft::stage;
using support::run_random_schedule;
using support::Shuffler;
using weft::Commands;
using weft::Entity;
using weft::Query;
using weft::Res;

std::vector<std::uint64_t> serial_result(std::uint64_t seed) {
    return run_random_schedule(seed, weft::serial_executor());
}

TEST(RandomSchedules, GiveTheSerialResultWhenTasksAreShuffled) {
    EXPECT_NE(serial_result(0), serial_result(1));
    for (std::uint64_t seed = 0; seed < 50; ++seed) {
        Shuffler shuffler{seed};
        ASSERT_EQ(run_random_schedule(seed, shuffler), serial_result(seed)) << "with seed " << seed;
        ASSERT_GT(shuffler.calls, 0U);
    }
}

TEST(RandomSchedules, GiveTheSerialResultOnAThreadPool) {
    weft::ThreadPool pools[] = {weft::ThreadPool{2, 0}, weft::ThreadPool{7, 0}, weft::ThreadPool{3}};
    for (std::uint64_t seed = 100; seed < 124; ++seed) {
        ASSERT_EQ(run_random_schedule(seed, pools[seed % 3]), serial_result(seed)) << "with seed " << seed;
    }
}

TEST(RandomSchedules, OnTwoThreadsThatShareAPoolAreIndependent) {
    weft::ThreadPool pool{3, 0};
    const auto check = [&](std::uint64_t first) {
        for (std::uint64_t seed = first; seed < first + 4; ++seed)
            EXPECT_EQ(run_random_schedule(seed, pool), serial_result(seed)) << "with seed " << seed;
    };
    std::thread other{check, 300U};
    check(400);
    other.join();
}

struct Number {
    std::size_t value = 0;
};
struct Other {
    std::size_t value = 0;
};

/// Lets a task prove that another runs at the same time, by waiting for it.
class Meeting {
public:
    void attend() {
        std::unique_lock lock{mutex_};
        ++arrived_;
        changed_.notify_all();
        EXPECT_TRUE(changed_.wait_for(lock, std::chrono::seconds{30}, [&] { return arrived_ >= 2; }))
            << "nothing else ran meanwhile";
    }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    int arrived_ = 0;
};

struct Venue {
    Meeting* meeting;
};

struct Overlap : testing::Test, support::Journal {
    Overlap() {
        world.set_resource(Venue{&meeting});
        schedule.run_on(pool);
    }

    static constexpr std::size_t count = 200;

    Meeting meeting;
    weft::ThreadPool pool{4, 0};
    weft::World world;
    std::vector<Entity> entities =
        world.spawn_many(count, [](std::size_t i) { return std::tuple{Number{i}}; });
    weft::Schedule schedule;
};

TEST_F(Overlap, SystemsThatDoNotConflictRunAtTheSameTime) {
    schedule.add(stage::update, [](Query<const Number>, Res<const Venue> venue, Commands&,
                                   weft::EventWriter<Other>) { venue->meeting->attend(); });
    schedule.add(stage::update, [](Query<const Number, Other>, Res<const Venue> venue, Commands&,
                                   weft::EventWriter<Other>) { venue->meeting->attend(); });
    schedule.run(world, 0);
}

TEST_F(Overlap, AChainGoesOnBesideALongSystemThatItDoesNotWaitFor) {
    schedule.add(stage::update, [](Query<Other>, Res<const Venue> venue, weft::EventWriter<Number> out) {
        venue->meeting->attend();
        out.send({1});
    });
    for (int link = 0; link < 3; ++link)
        schedule.add(stage::update, [](Number& number) { number.value *= 2; });
    schedule.add(stage::update, [](Query<Number>, Res<const Venue> venue, weft::EventWriter<Number> out) {
        out.send({2});
        venue->meeting->attend();
    });
    schedule.add(stage::update, [&](weft::EventReader<Number> in) {
        for (const Number& number : in) note(std::to_string(number.value));
    });
    schedule.run(world, 0);
    EXPECT_EQ(world.get<Number>(entities[3]).value, 24U);
    EXPECT_EQ(take(), "1 2");
}

TEST_F(Overlap, SharesOfAParallelSystemWithCapturesRunAtTheSameTime) {
    schedule.add(stage::update, [&](Number&) { meeting.attend(); }).parallel();
    schedule.run(world, 0);
}

TEST_F(Overlap, ACapturingSystemSendsAfterThoseThatItFollowsAndBeforeLaterReaders) {
    Shuffler coarse{0};
    coarse.grain = 1e-5;
    schedule.run_on(coarse);
    schedule.add(stage::input, [&] { world.send(Other{}); });
    schedule.add(stage::input, [](weft::EventReader<Other> in, weft::EventWriter<Number> out) {
        for ([[maybe_unused]] const Other& event : in) out.send({0});
    });
    schedule.add(stage::update, [](weft::EventWriter<Number> out) { out.send({1}); });
    schedule.add(stage::update, [](weft::EventWriter<Number> out) { out.send({2}); }).group("second");
    schedule
        .add(stage::update,
             [&] {
                 std::this_thread::sleep_for(std::chrono::microseconds{200});
                 world.send(Number{3});
             })
        .after("second");
    schedule.add(stage::render, [&](weft::EventReader<Number> in) {
        for (const Number& number : in) note(std::to_string(number.value));
    });
    for (int frame = 0; frame < 4; ++frame) {
        schedule.run(world, 0);
        ASSERT_EQ(take(), "0 1 2 3");
    }
}

TEST_F(Overlap, SharesOfAParallelSystemRunAtTheSameTimeInTheCallersRoundingMode) {
#ifdef __wasm__
    GTEST_SKIP() << "WebAssembly has only one rounding mode.";
#endif
    schedule
        .add(stage::update,
             [](Number& number, Res<const Venue> venue) {
                 venue->meeting->attend();
                 number.value = std::fegetround() == FE_UPWARD ? count : 0;
             })
        .parallel();
    std::fesetround(FE_UPWARD);
    schedule.run(world, 0);
    std::fesetround(FE_TONEAREST);
    world.each([](const Number& number) { ASSERT_EQ(number.value, count); });
}

TEST_F(Overlap, CapturesMainThreadConditionsAndPresentationStayOnTheCallerInOrder) {
    struct Outside {
        support::Journal* journal;
        std::thread::id caller = std::this_thread::get_id();
        void note(const char* word) const {
            journal->note(std::this_thread::get_id() == caller ? word : "elsewhere");
        }
    };
    const Outside& outside = world.set_resource(Outside{this});
    const auto marked = [](Res<const Outside> own) { own->note("marked"); };
    const auto drawn = [](Res<const Outside> own) { own->note("drawn"); };
    schedule.add(stage::update, [](Number&) {}).parallel();
    schedule.add(stage::update, [&](Query<const Number>) { outside.note("captures"); });
    schedule.add(stage::update, marked).main_thread();
    schedule.add(stage::update, [] {}).run_if([&] { return outside.note("condition"), true; });
    schedule.add(stage::render, drawn);
    schedule.add(stage::render, drawn);
    for (int frame = 0; frame < 20; ++frame) {
        schedule.run(world, 0);
        ASSERT_EQ(take(), "captures marked condition drawn drawn");
    }
}

TEST_F(Overlap, AConditionWithoutCapturesKeepsItsPlaceAmongMainThreadSystemsAndOtherConditions) {
    static support::Journal outside;
    // Each of the first two waits for a writer, and nothing in a signature holds back the ones that follow.
    schedule.add(stage::update, [](Number&) {});
    schedule.add(stage::update, [](Query<const Number>) { outside.note("engine"); }).main_thread();
    schedule.add(stage::update, [] {}).run_if([] { return outside.note("first"), true; });
    schedule.add(stage::update, [](Number&) {}).run_if([] { return outside.note("second"), true; });
    schedule.add(stage::update, [] {}).run_if([] { return outside.note("third"), true; });
    schedule.add(stage::update, [] { outside.note("audio"); }).main_thread();
    schedule.run(world, 0);
    EXPECT_EQ(outside.take(), "engine first second third audio");
}

TEST_F(Overlap, WhatAParallelSystemSeesInItsCommandsIsTheSameOnEveryExecutor) {
    const auto count_queued = [](Number& number, Commands& commands) {
        number.value = commands.size();
        commands.call([](weft::World&) {});
    };
    schedule.add(stage::update, count_queued).parallel();
    const auto seen_on = [&](weft::Executor& executor) {
        schedule.run_on(executor);
        schedule.run(world, 0);
        std::vector<std::size_t> seen;
        world.each([&](const Number& number) { seen.push_back(number.value); });
        return seen;
    };
    Shuffler shuffler{1};
    shuffler.threads = 2;
    const std::vector<std::size_t> expected = seen_on(weft::serial_executor());
    EXPECT_EQ(seen_on(pool), expected);
    EXPECT_EQ(seen_on(shuffler), expected);
}

TEST_F(Overlap, EventsAndCommandsMergeInSystemOrderThenRowOrder) {
    std::vector<std::size_t> sent;
    std::vector<std::size_t> spawned;
    const auto produce = [](const Number& number, weft::EventWriter<Number> out, Commands& commands) {
        out.send(number);
        commands.link<weft::ChildOf>(commands.spawn(Other{number.value}), commands.spawn());
    };
    schedule.add(stage::update, produce).parallel();
    schedule.add(stage::update, produce).parallel();
    schedule.add(stage::update, [&](weft::EventReader<Number> in) {
        for (const Number& number : in) sent.push_back(number.value);
    });
    schedule.run(world, 0);
    world.each([&](Entity entity, const Other& other) {
        if (world.target<weft::ChildOf>(entity)) spawned.push_back(other.value);
    });
    std::vector<std::size_t> expected(2 * count);
    for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = i % count;
    EXPECT_EQ(sent, expected);
    EXPECT_EQ(spawned, expected);
}

TEST_F(Overlap, TheEarliestExceptionInSystemThenRowOrderPropagatesThoughItIsThrownLast) {
    schedule.add(stage::update, [](Entity entity, Number&, Commands& commands) { commands.despawn(entity); })
        .parallel()
        .group("failing");
    schedule
        .add(stage::update,
             [](const Number& number) {
                 if (number.value >= 70) throw weft::Error{"row " + std::to_string(number.value)};
             })
        .parallel()
        .group("failing");
    schedule.add(stage::update, [] { throw std::out_of_range{"later"}; }).group("failing");
    for (int frame = 0; frame < 10; ++frame) EXPECT_ERROR("row 70", schedule.run(world, 0));
    schedule.disable("failing");
    schedule.run(world, 0);
    EXPECT_EQ(world.size(), count);
    EXPECT_TRUE(world.despawn(entities[0]));
}

TEST_F(Overlap, ChangingTheWorldFromATaskIsRefused) {
    const auto handler = world.connect<Other>([](const Other&) {});
    schedule.add(stage::input, [&](Entity entity) { world.despawn(entity); }).parallel();
    schedule.add(stage::fixed_update, [&](Entity) { world.send(Other{}); }).parallel();
    schedule.add(stage::update, [&](Entity) { world.emit(Other{}); }).parallel();
    EXPECT_ERROR("despawn(...commands.despawn()", schedule.run_stage(world, stage::input));
    EXPECT_ERROR("several threads...EventWriter", schedule.run_stage(world, stage::fixed_update));
    EXPECT_ERROR("signal emitted...several threads", schedule.run_stage(world, stage::update));
}

TEST_F(Overlap, WorkBelowTheGrainStaysOnTheCallerOnceMeasured) {
    Shuffler coarse{0};
    coarse.grain = 3600;
    schedule.run_on(coarse);
    schedule.add(stage::update, [](Number& number) { ++number.value; }).parallel();
    for (int frame = 0; frame < 10; ++frame) schedule.run(world, 0);
    EXPECT_LE(coarse.calls, 1U);
    EXPECT_EQ(world.get<Number>(entities[0]).value, 10U);
}

TEST_F(Overlap, ATraceShowsEachThreadAndATimeCountsEachRunOnce) {
    weft::ChromeTrace trace;
    schedule.set_profiler(&trace);
    schedule.measure();
    schedule.add(stage::update, [](const Number&, Res<const Venue> venue) { venue->meeting->attend(); })
        .parallel();
    schedule.run(world, 0);
    EXPECT_TRUE(support::mentions(trace.to_json(), "\"tid\":2"));
    EXPECT_EQ(schedule.systems().at(0).runs, 1U);
}

template <int Index>
struct Numbered {
    int value = Index;
};

TEST(TwoWorlds, ThatMeetTypesInDifferentOrdersOnTwoThreadsAreIndependent) {
    Meeting meeting;
    const auto play = [&]<class First, class Second>(First, Second) {
        meeting.attend();
        weft::World world;
        weft::Schedule schedule;
        schedule.add(stage::update, [](Commands& commands) { commands.spawn(First{}, Second{}); });
        schedule.add(stage::update, [](First& first, const Second& second) { first.value += second.value; });
        const Entity entity = world.spawn(First{});
        world.set(entity, Second{});
        for (int frame = 0; frame < 100; ++frame) schedule.run(world, 0);
        EXPECT_EQ(world.size(), 101U);
        EXPECT_EQ(world.get<First>(entity).value, First{}.value + 100 * Second{}.value);
    };
    std::thread other{[&] { play(Numbered<1>{}, Numbered<2>{}); }};
    play(Numbered<2>{}, Numbered<1>{});
    other.join();
}

}  // namespace
