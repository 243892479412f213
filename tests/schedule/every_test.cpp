#include <cstdint>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <support/errors.hpp>
#include <weft/weft.hpp>

namespace {

using testing::ElementsAre;
using testing::Pair;
using weft::Res;
using weft::Time;

struct Knock {};

struct Every : testing::Test {
    weft::System add_timer(const weft::Stage& stage) {
        return schedule.add(stage,
                            [this](Res<const Time> time) { turns.emplace_back(time->tick, time->delta); });
    }

    std::vector<std::pair<std::uint64_t, float>> turns;
    weft::World world;
    weft::Schedule schedule;
};

TEST_F(Every, ATurnCoversTheTimeSinceTheLastOne) {
    add_timer(weft::stage::update).every(3, 1);
    float others = 0;
    schedule.add(weft::stage::update, [&](Res<const Time> time) { others += time->delta; });
    for (const double seconds : {1, 2, 4, 8, 1, 1, 1, 9}) schedule.run(world, seconds / 64);
    EXPECT_THAT(turns, ElementsAre(Pair(1, 1 / 64.0F), Pair(4, 14 / 64.0F), Pair(7, 3 / 64.0F)));
    EXPECT_EQ(others, 27 / 64.0F);
}

TEST_F(Every, TimeCountsFromWhenItWasAddedAndWhileItIsDisabled) {
    schedule.run(world, 8);
    const weft::System timer = add_timer(weft::stage::update).every(3);
    for (int tick = 2; tick <= 6; ++tick) {
        if (tick == 4) timer.disable();
        if (tick == 5) timer.enable();
        schedule.run(world, 0.125);
    }
    EXPECT_THAT(turns, ElementsAre(Pair(3, 0.25F), Pair(6, 0.375F)));
}

TEST_F(Every, TheTimeThatHasPassedIsRewound) {
    add_timer(weft::stage::update).every(2);
    schedule.run(world, 0.25);
    weft::Snapshot between;
    world.snapshot(between);
    schedule.run(world, 0.25);
    world.restore(between);
    schedule.run(world, 0.125);
    EXPECT_THAT(turns, ElementsAre(Pair(2, 0.5F), Pair(2, 0.375F)));
}

TEST_F(Every, EventsWaitForTheTurn) {
    std::vector<std::size_t> heard;
    schedule.add(weft::stage::fixed_update, [](weft::EventWriter<Knock> knocks) { knocks.send({}); });
    schedule
        .add(weft::stage::fixed_update,
             [&](weft::EventReader<Knock> knocks) {
                 heard.push_back(knocks.size());
                 knocks.clear();
             })
        .every(5);
    for (int step = 0; step < 12; ++step) schedule.step(world);
    EXPECT_THAT(heard, ElementsAre(5, 5));
}

TEST_F(Every, ASystemThatTakesTheWorldSeesItsOwnTimeAndMayTakeASnapshot) {
    weft::Snapshot autosave;
    schedule
        .add(weft::stage::update,
             [&](weft::World& own) {
                 turns.emplace_back(own.resource<Time>().tick, own.resource<Time>().delta);
                 own.snapshot(autosave);
             })
        .every(2);
    for (int frame = 0; frame < 3; ++frame) schedule.run(world, 0.25);
    EXPECT_THAT(turns, ElementsAre(Pair(2, 0.5F)));
    EXPECT_EQ(world.resource<Time>().delta, 0.25F);
    EXPECT_FALSE(autosave.empty());
}

TEST_F(Every, ATurnThatCannotComeIsAnError) {
    EXPECT_ERROR("never run with .every(0, 0)", add_timer(weft::stage::update).every(0));
    EXPECT_ERROR("never run with .every(3, 3)", add_timer(weft::stage::update).every(3, 3));
    EXPECT_ERROR("at startup", add_timer(weft::stage::startup).every(2));
}

}  // namespace
