// A value that is larger than any thread's stack goes into a world without being copied there.

#include <cstdint>
#include <memory>

#include <gtest/gtest.h>

#include <weft/weft.hpp>

namespace {

using weft::Entity;

// The usual stack is 8 MiB.
struct Tiles {
    std::uint32_t cells[3 * 1024][1024];
};
struct Owner {
    std::unique_ptr<int> value;
};
struct Chunk {
    int cells[2048];
};

struct LargeValues : testing::Test {
    LargeValues() { last(*tiles) = 7; }
    static std::uint32_t& last(Tiles& its) { return its.cells[3 * 1024 - 1][1023]; }

    std::unique_ptr<Tiles> tiles = std::make_unique<Tiles>();
    weft::World world;
};

TEST_F(LargeValues, AreSpawnedAndSetBesideSmallOnesThatOnlyMove) {
    const Entity entity = world.spawn(Owner{std::make_unique<int>(3)}, *tiles);
    EXPECT_EQ(last(world.get<Tiles>(entity)), 7U);
    EXPECT_EQ(*world.get<Owner>(entity).value, 3);

    last(*tiles) = 8;
    world.set(entity, std::as_const(*tiles));
    EXPECT_EQ(last(world.get<Tiles>(entity)), 8U);
    EXPECT_EQ(last(world.entity(world.spawn()).set(*tiles).get<Tiles>()), 8U);
}

TEST_F(LargeValues, AreQueuedAsTheyWereThen) {
    const Entity entity = world.spawn();
    weft::Commands commands;
    commands.set(entity, *tiles);
    commands.spawn(*tiles);
    last(*tiles) = 0;
    commands.apply(world);
    std::uint32_t total = 0;
    world.each([&](Tiles& its) { total += last(its); });
    EXPECT_EQ(total, 14U);
}

TEST_F(LargeValues, AreResourcesOfWorldsAndApps) {
    weft::App app;
    EXPECT_EQ(last(world.set_resource(*tiles)), 7U);
    EXPECT_EQ(last(world.set_resource(world.resource<Tiles>())), 7U);
    EXPECT_EQ(last(app.set_resource(*tiles)), 7U);
}

TEST_F(LargeValues, SurviveClonesAndSnapshots) {
    const Entity copy = world.clone(world.spawn(*tiles));
    weft::Snapshot snapshot;
    world.snapshot(snapshot);
    world.clear();
    world.restore(snapshot);
    EXPECT_EQ(last(world.get<Tiles>(copy)), 7U);
}

TEST_F(LargeValues, MayBeTheWorldsOwnWhileTheirTableGrows) {
    const Entity first = world.spawn(Chunk{{5}});
    for (int i = 0; i < 40; ++i)
        EXPECT_EQ(world.get<Chunk>(world.spawn(world.get<Chunk>(first))).cells[0], 5);
}

TEST_F(LargeValues, CanStillBeGivenWithTheirTypeNamed) {
    Chunk chunk{{1}};
    const Entity entity = world.spawn<Chunk>(chunk);
    world.set<Chunk>(entity, {{2}});
    EXPECT_EQ(world.get<Chunk>(entity).cells[0], 2);
    EXPECT_EQ(world.set_resource<Chunk>(chunk).cells[0], 1);
    EXPECT_EQ(world.set_resource<Chunk>({{3}}).cells[0], 3);
    weft::Commands commands;
    commands.set<Chunk>(entity, chunk);
    commands.apply(world);
    EXPECT_EQ(world.get<Chunk>(entity).cells[0], 1);
}

}  // namespace
