// A function that runs with the world unlocked may remove a resource that it was given.

#include <memory>

#include <gtest/gtest.h>

#include <weft/weft.hpp>

namespace {

using weft::Res;
using weft::World;

struct Level {
    std::shared_ptr<int> number;
};
struct Ended {};

struct HeldResources : testing::Test {
    HeldResources() {
        world.snapshot(without_level);
        number = world.set_resource(Level{std::make_shared<int>(7)}).number;
    }

    World world;
    weft::Schedule schedule;
    weft::Snapshot without_level;
    std::weak_ptr<int> number;
};

TEST_F(HeldResources, OutlastARestoreUntilTheirSystemReturns) {
    schedule.add(weft::stage::update, [&](World& own, Res<Level>) {
        own.restore(without_level);
        EXPECT_EQ(own.try_resource<Level>(), nullptr);
        EXPECT_FALSE(number.expired());
    });
    schedule.run(world, 0);
    EXPECT_TRUE(number.expired());
}

TEST_F(HeldResources, OutlastTheirRemovalByAHandlerAndAreNoLongerState) {
    weft::Snapshot during;
    const auto remove = [&](const Ended&, World& own, weft::Optional<Res<Level>>) {
        EXPECT_TRUE(own.remove_resource<Level>());
        EXPECT_FALSE(own.remove_resource<Level>());
        own.snapshot(during);
        EXPECT_EQ(number.use_count(), 1);
    };
    world.connect<Ended>(remove).detach();
    world.emit(Ended{});
    EXPECT_TRUE(number.expired());
    world.restore(during);
    EXPECT_EQ(world.try_resource<Level>(), nullptr);
}

TEST_F(HeldResources, AreReplacedInPlaceWhenSetAgain) {
    schedule.add(weft::stage::update, [&](World& own, Res<Level> level) {
        own.remove_resource<Level>();
        own.set_resource(Level{std::make_shared<int>(8)});
        EXPECT_EQ(*level->number, 8);
    });
    schedule.run(world, 0);
    EXPECT_EQ(*world.resource<Level>().number, 8);
}

TEST_F(HeldResources, EndAtOnceIfNothingHoldsThem) {
    schedule.add(weft::stage::update, [&](World& own) {
        own.remove_resource<Level>();
        EXPECT_TRUE(number.expired());
    });
    schedule.run(world, 0);
}

}  // namespace
