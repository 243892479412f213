#include <array>
#include <memory>
#include <stdexcept>
#include <string>

#include <support/components.hpp>
#include <support/errors.hpp>

namespace {

using namespace support;
using weft::ChildOf;
using weft::Commands;
using weft::Entity;
using weft::Pending;
using weft::World;

struct Inventory {
    std::unique_ptr<int> gold;
};

}  // namespace

template <>
inline constexpr weft::Traits weft::traits<Inventory>{.tracked = true};

namespace {

TEST(Commands, AnUpsertInPlaceCountsAsAChange) {
    World world;
    const Entity entity = world.spawn(Inventory{});
    const auto changed = world.query<weft::Changed<Inventory>>();
    changed.each([] {});
    ASSERT_FALSE(changed.contains(entity));
    Commands commands;
    commands.upsert(entity, Inventory{}, [](Inventory& own) { own.gold = std::make_unique<int>(1); });
    commands.apply(world);
    EXPECT_TRUE(changed.contains(entity));
}

STORAGE_SUITE(Queued);

TYPED_TEST(Queued, CommandsWaitAndThenApplyInOrder) {
    using Hp = Health<TypeParam>;
    World world;
    const Entity entity = world.spawn();
    Commands commands;
    commands.set(entity, Hp{1}, Position{});
    commands.remove<Hp>(entity);
    commands.call([&](World& own) { EXPECT_FALSE(own.has<Hp>(entity)); });
    commands.set(entity, Hp{2});
    EXPECT_EQ(commands.size(), 4U);
    EXPECT_FALSE(world.has<Position>(entity));
    EXPECT_EQ(commands.apply(world), 0U);
    EXPECT_EQ(world.get<Hp>(entity).points, 2);
    EXPECT_TRUE(commands.empty());
}

TYPED_TEST(Queued, CommandsForTheDeadAreSkippedAndCounted) {
    using Value = Counted<TypeParam>;
    World world;
    const Entity doomed = world.spawn();
    const Entity survivor = world.spawn();
    Commands commands;
    commands.despawn(doomed);
    const Pending heir = commands.spawn();
    commands.despawn(doomed);
    commands.set(doomed, Value{1});
    commands.upsert(doomed, Value{2}, [](Value&) { ADD_FAILURE(); });
    commands.link<ChildOf>(survivor, doomed);
    commands.despawn(Entity{});
    commands.despawn(Entity::from_bits(1));
    commands.set(heir, Value{3});
    EXPECT_EQ(commands.apply(world), 6U);
    EXPECT_EQ(world.skipped_commands(), 6U);
    EXPECT_EQ(world.size(), 2U);
    EXPECT_EQ(Census::living, 1);
    EXPECT_EQ(std::get<0>(world.query<Value>().single()).value, 3);
}

TYPED_TEST(Queued, UpsertsAddUp) {
    using Hp = Health<TypeParam>;
    World world;
    const Entity fresh = world.spawn();
    const Entity veteran = world.spawn(Hp{10});
    Commands commands;
    for (const Entity entity : {fresh, veteran, fresh, veteran}) {
        commands.upsert(entity, Hp{100}, [](Hp& health) { health.points += 1; });
    }
    commands.apply(world);
    EXPECT_EQ(world.get<Hp>(fresh).points, 102);
    EXPECT_EQ(world.get<Hp>(veteran).points, 12);
}

TYPED_TEST(Queued, StructuralChangesInALoopAreRefusedAndPointToCommands) {
    using Hp = Health<TypeParam>;
    World world;
    world.set_resource(Position{});
    world.spawn(Hp{1}, Frozen<TypeParam>{});
    const Entity other = world.spawn(Hp{2});
    world.each([&](Entity entity, Hp&, Frozen<TypeParam>) {
        EXPECT_ERROR("spawn() was called while a loop...commands.spawn()", world.spawn(Hp{}));
        EXPECT_ERROR("despawn(0v1) was called...commands.despawn()", world.despawn(entity));
        EXPECT_ERROR("set<...Frozen...(1v1), which adds...commands.set()",
                     world.set(other, Frozen<TypeParam>{}));
        EXPECT_ERROR("set<support::Position>(1v1), which adds", world.set(other, Hp{3}, Position{}));
        EXPECT_ERROR("remove<...Health...(0v1) was called...commands.remove()", world.remove<Hp>(entity));
        EXPECT_ERROR("commands.spawn()", world.spawn_many(1, [](std::size_t) { return std::tuple{}; }));
        EXPECT_ERROR("clone(0v1) was called", world.clone(entity));
        EXPECT_ERROR("clear() was called", world.clear());
        EXPECT_ERROR("reserve() was called", world.reserve(100));
        EXPECT_ERROR("shrink_to_fit() was called", world.shrink_to_fit());
        EXPECT_ERROR("remove_resource<support::Position>() was called", world.remove_resource<Position>());
        world.set(entity, Hp{4});
    });
    EXPECT_EQ(world.size(), 2U);
    EXPECT_EQ(world.get<Hp>(other).points, 2);
    EXPECT_EQ(world.get<Hp>(matches<Frozen<TypeParam>>(world).at(0)).points, 4);
}

TYPED_TEST(Queued, LoopSeesEachRowOnceWhateverItQueues) {
    using Hp = Health<TypeParam>;
    World world;
    for (int i = 0; i < 300; ++i) world.spawn(Hp{i});
    int expected = 0;
    world.each([&](Entity entity, const Hp& health, Commands& commands) {
        EXPECT_EQ(health.points, expected++);
        commands.spawn(Hp{-1});
        if (health.points % 3 == 0) commands.despawn(entity);
        if (health.points % 3 == 1) commands.set(entity, Position{});
    });
    EXPECT_EQ(expected, 300);
    EXPECT_EQ(world.size(), 500U);
    EXPECT_EQ(world.query<Position>().count(), 100U);
}

TEST(Commands, PendingStandsForAnEntityThatIsYetToBe) {
    World world;
    Commands commands;
    Entities real;
    const auto keep = [&](World&, Entity entity) { real.push_back(entity); };
    const Pending ship = commands.spawn().then(keep);
    const Pending light = commands.spawn().then(keep);
    const Pending spark = commands.spawn();
    commands.link<ChildOf>(light, ship);
    commands.link<ChildOf>(spark, ship);
    commands.unlink<ChildOf>(spark);
    commands.despawn(spark);
    spark.then(keep);
    commands.set(light, Position{1, 2});
    EXPECT_EQ(commands.apply(world), 1U);
    ASSERT_EQ(real.size(), 2U);
    EXPECT_EQ(world.target<ChildOf>(real[1]), real[0]);
    EXPECT_EQ(matches<Position>(world), Entities{real[1]});
}

TEST(Commands, PendingIsGoodOnlyInItsOwnBufferUntilThatApplies) {
    World world;
    Commands commands;
    Commands others;
    const Pending pending = commands.spawn();
    EXPECT_ERROR("A Pending was used with another buffer", others.despawn(pending));
    commands.apply(world);
    commands.spawn();
    EXPECT_ERROR("after its own was applied", commands.despawn(pending));
    EXPECT_ERROR("after its own was applied", pending.then([](World&, Entity) {}));
}

TEST(Commands, PayloadsEndWithABufferThatIsDropped) {
    {
        Commands commands;
        commands.spawn(Counted<InTable>{1});
        commands.clear();
        EXPECT_EQ(Census::living, 0);
        for (int i = 0; i < 200; ++i) commands.spawn(Counted<InTable>{i});
        commands.call([held = Counted<InTable>{0}](World&) { ADD_FAILURE(); });
        EXPECT_EQ(Census::living, 201);
    }
    EXPECT_EQ(Census::living, 0);
    EXPECT_EQ(Census::misplaced, 0);
}

TEST(Commands, PayloadsOfAnySizeAndAlignmentArrive) {
    World world;
    Commands commands;
    int sum = 0;
    for (int i = 0; i < 20; ++i) {
        commands.despawn(Entity{});
        commands.call(
            [&sum, held = Aligned<InTable>{i}](World&) { sum += is_aligned(held) ? held.value : -1000; });
        commands.call([&sum, large = std::array<int, 5000>{1}](World&) { sum += large[0]; });
    }
    commands.apply(world);
    EXPECT_EQ(sum, 190 + 20);
}

TEST(Commands, TheRestApplyAfterOneThrowsAndTheFirstErrorIsRethrown) {
    World world;
    const weft::Subscription rule = world.validate<Position>([](const Position& at) { return at.x >= 0; });
    Commands commands;
    const Pending refused = commands.spawn(Position{-1, 0});
    commands.call([](World&) { throw std::runtime_error{"second"}; });
    const Pending accepted = commands.spawn();
    commands.despawn(refused);
    commands.set(accepted, Position{1, 0});
    EXPECT_ERROR("a rule refused", commands.apply(world));
    EXPECT_EQ(world.size(), 1U);
    EXPECT_EQ(world.query<Position>().count(), 1U);
    EXPECT_EQ(world.skipped_commands(), 1U);
}

TEST(Commands, OneMayQueueMoreOnItsOwnBufferButNotApplyIt) {
    World world;
    Commands commands;
    commands.call([&](World& own) {
        for (int i = 0; i < 500; ++i) commands.set(commands.spawn(), Position{});
        EXPECT_ERROR("apply() was called by one of the commands", commands.apply(own));
    });
    commands.apply(world);
    EXPECT_EQ(world.query<Position>().count(), 500U);
}

TEST(Commands, BufferThatCannotApplyInALoopKeepsItsCommands) {
    World world;
    world.spawn();
    Commands commands;
    commands.spawn();
    world.each([&](Entity) { EXPECT_ERROR("apply() was called while a loop", commands.apply(world)); });
    commands.apply(world);
    EXPECT_EQ(world.size(), 2U);
}

TEST(Commands, UpsertGoesThroughRulesAndHooks) {
    World world;
    const Entity entity = world.spawn(Position{1, 0});
    std::vector<float> seen;
    const weft::Subscription rule = world.validate<Position>([](const Position& at) { return at.x < 3; });
    const weft::Subscription hook =
        world.on_set<Position>([&](Entity, const Position& old, Position& now) { seen = {old.x, now.x}; });
    Commands commands;
    for (int i = 0; i < 2; ++i) commands.upsert(entity, Position{}, [](Position& at) { at.x += 1; });
    EXPECT_ERROR("a rule refused", commands.apply(world));
    EXPECT_EQ(seen, (std::vector<float>{1, 2}));
    EXPECT_EQ(world.get<Position>(entity).x, 2);
}

TEST(Commands, UpsertOfAMoveOnlyValueNeverSlipsPastARule) {
    World world;
    const Entity entity = world.spawn(Inventory{std::make_unique<int>(1)});
    Commands commands;
    const auto spend = [&] {
        commands.upsert(entity, Inventory{}, [](Inventory& inventory) { *inventory.gold -= 1; });
        commands.apply(world);
    };
    spend();
    const weft::Subscription rule =
        world.validate<Inventory>([](const Inventory& own) { return *own.gold >= 0; });
    EXPECT_ERROR("upsert<...Inventory>(0v1)...cannot be copied...commands.set()", spend());
    EXPECT_EQ(*world.get<Inventory>(entity).gold, 0);
}

TEST(Commands, EmitReachesHandlersThatMayChangeTheWorld) {
    World world;
    world.spawn(Position{4, 0});
    const weft::Subscription handler =
        world.connect<Position>([](const Position& at, World& own) { own.spawn(Position{at.x, 1}); });
    world.each([](const Position& at, Commands& commands) { commands.emit(at); });
    EXPECT_EQ(world.get<Position>(matches<Position>(world).at(1)).x, 4);
}

void drift(Position& position) {
    position.x += 1;
}

TEST(Each, TakesFunctionsAndObjects) {
    struct Counter {
        void operator()(const Position& /*position*/) { ++calls; }
        int calls = 0;
    };
    World world;
    const Entity entity = world.spawn(Position{});
    world.each(drift);
    world.each(&drift);
    world.each<drift>();
    EXPECT_EQ(world.get<Position>(entity).x, 3);
    Counter counter;
    world.each(counter);
    EXPECT_EQ(counter.calls, 1);
}

TEST(Each, BuildsItsQueryFromTheParameters) {
    using Hp = Health<InSparseSet>;
    World world;
    world.set_resource(Label<InTable>{"#"});
    world.spawn(Position{}, Hp{7});
    world.spawn(Position{});
    world.spawn(Position{}, Frozen<InTable>{});
    world.spawn(Hp{8});
    std::string log;
    world.each([&](weft::Res<const Label<InTable>> mark, weft::With<Position>, const Hp* health,
                   Entity entity, weft::Without<Frozen<InTable>>, weft::Query<const Hp> all) {
        log += mark->text + to_string(entity) + ':' + std::to_string(health != nullptr ? health->points : 0) +
               '/' + std::to_string(all.count());
    });
    EXPECT_EQ(log, "#0v1:7/2#1v1:0/2");
}

TEST(Each, RefusesAComponentThatExistsOnlyAsAResource) {
    World world;
    world.set_resource(Position{});
    EXPECT_ERROR("takes support::Position as a component...Res<support::Position>", world.each(drift));
    const Entity entity = world.spawn(Position{});
    world.each(drift);
    EXPECT_EQ(world.get<Position>(entity).x, 1);
}

TEST(Each, SaysWhichResourceIsMissing) {
    World world;
    world.spawn();
    EXPECT_ERROR("no resource support::Position, which...takes as a Res...set_resource()...is a component",
                 world.each([](Entity, weft::Res<const Position>) {}));
}

TEST(Each, CommandsOfAnInnerLoopWaitForTheOutermost) {
    World world;
    world.spawn(Position{});
    world.spawn(Position{});
    for ([[maybe_unused]] const auto item : world.query<Position>()) {
        world.each([](const Position&, Commands& commands) { commands.spawn(); });
        EXPECT_EQ(world.size(), 2U);
    }
    EXPECT_EQ(world.size(), 6U);
}

TEST(Each, ThrowingDropsItsCommandsAndUnlocksTheWorld) {
    World world;
    const Entity entity = world.spawn();
    const auto trip = [](Entity, Commands& commands) {
        commands.spawn(Counted<InTable>{1});
        throw std::runtime_error{"trip"};
    };
    EXPECT_THROW(world.each(trip), std::runtime_error);
    EXPECT_EQ(Census::living, 0);
    EXPECT_TRUE(world.despawn(entity));
    EXPECT_EQ(world.size(), 0U);
}

}  // namespace
