#include <cstdint>
#include <string>

#include <gtest/gtest.h>

#include "lambda_game.hpp"

namespace {

using weft::stage::update;

std::string names_in(const weft::Schedule& schedule) {
    std::string names;
    for (const weft::SystemInfo& system : schedule.systems()) names += system.name + ' ';
    return names;
}

struct Level {
    weft::Stage stage = update;

    void fill(weft::Schedule& schedule) const {
        schedule.add<[] {}>(stage);
        [&]() mutable { schedule.add<[] {}>(stage); }();
    }
    void operator()(weft::Schedule& schedule) const {
        schedule.add<[] {}>(stage);
    }
};

/// What the first release called the third system of the game, when built by this compiler.
#ifdef __clang__
constexpr const char* old_name = "fixed_update#2";
#else
constexpr const char* old_name = "set_up#2";
#endif

struct LambdaNames : testing::Test {
    LambdaNames() {
        lambda_game::set_up(schedule);
        world.set_resource(lambda_game::Total{});
    }

    weft::World world;
    weft::Schedule schedule;
    weft::Schema schema = lambda_game::schema();
};

TEST_F(LambdaNames, AreTheSameWithEveryCompiler) {
    EXPECT_EQ(names_in(schedule),
              "lambda_game set_up@fixed_update#1 set_up#2@fixed_update#2 Counter _FUN@__invoke "
              "lambda_game#2@struct ");
}

TEST_F(LambdaNames, LeaveOutTheQualifiersOfTheFunctionAroundThem) {
    weft::Schedule other;
    Level{}.fill(other);
    Level{}(other);
    other.add(update, [] {});
    EXPECT_EQ(names_in(other), "fill@update#0 fill#2@update#1 Level@update#2 update#3 ");
}

TEST_F(LambdaNames, KeepApartInTwoSchedulesWhatEitherCompilerKeptApart) {
    using lambda_game::count;
    using lambda_game::Total;
    weft::Schedule first;
    weft::Schedule second;
    weft::Schedule third;
    // The first two differ only in their scopes, and the last two only in their stages.
    first.add<lambda_game::in_a_namespace>(update);
    second.add<[](weft::Local<int> kept, weft::Res<Total> total) { count(kept, total, 10); }>(update);
    third.add<[](weft::Local<int> kept, weft::Res<Total> total) { count(kept, total, 100); }>(
        weft::stage::fixed_update);
    for (int frame = 0; frame < 2; ++frame) {
        first.run(world, 0);
        second.run(world, 0);
        third.step(world);
    }
    EXPECT_EQ(world.resource<Total>().value, 111 + 222);
}

TEST_F(LambdaNames, FindTheirStateInWhatEitherCompilerSavedWithTheFirstRelease) {
    for (int step = 0; step < 4; ++step) schedule.step(world);
    const std::uint64_t expected = weft::hash(world, schema);
    for (const std::string name : {"gcc.json", "clang.json"}) {
        weft::World loaded;
        weft::load_file(loaded, schema, "saves-1.0/" + name).value();
        schedule.step(loaded);
        EXPECT_EQ(loaded.resource<lambda_game::Total>().value, 10 * 1'001'112) << name;
        EXPECT_EQ(weft::hash(loaded, schema), expected) << name;
    }
}

TEST_F(LambdaNames, TakeNothingFromASystemThatReallyHasTheOldName) {
    int runs = 0;
    weft::Schedule other;
    other.add(weft::stage::fixed_update, [&](weft::Local<int> kept) { runs = ++*kept; }).name("set_up");
    other.step(world);
    schedule.step(world);
    other.step(world);
    EXPECT_EQ(runs, 2);
}

TEST_F(LambdaNames, TheOldNameStillSwitchesAndOrdersTheSystem) {
    schedule.disable(old_name);
    schedule.add(weft::stage::fixed_update, [] {}).name("early").before(old_name);
    const auto systems = schedule.systems();
    ASSERT_EQ(systems.size(), 7U);
    EXPECT_EQ(systems[5].name, "early");
    for (const weft::SystemInfo& system : systems) EXPECT_EQ(system.enabled, &system != &systems[6]);
}

TEST_F(LambdaNames, GiveWayToASystemThatClaimsTheOldName) {
    int seen = 0;
    schedule.add(weft::stage::fixed_update, [&](weft::Local<int> kept) { seen = *kept; })
        .formerly("fixed_update#2");
    weft::load_file(world, schema, "saves-1.0/clang.json").value();
    schedule.step(world);
    EXPECT_EQ(seen, 300);
}

}  // namespace
