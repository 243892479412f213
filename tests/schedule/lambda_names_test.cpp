#include <cstdint>
#include <string>

#include <gtest/gtest.h>

#include "lambda_game.hpp"

namespace {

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
    std::string names;
    for (const weft::SystemInfo& system : schedule.systems()) names += system.name + ' ';
    EXPECT_EQ(names, "fixed_update#0 fixed_update#1 fixed_update#2 Counter fixed_update#4 fixed_update#5 ");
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
    other.add(weft::stage::fixed_update, [&](weft::Local<int> kept) { runs = ++*kept; }).name("lambda_game");
    other.step(world);
    schedule.step(world);
    other.step(world);
    EXPECT_EQ(runs, 2);
}

TEST_F(LambdaNames, TheOldNameStillSwitchesTheSystem) {
    schedule.disable("lambda_game");
    EXPECT_FALSE(schedule.systems().front().enabled);
}

}  // namespace
