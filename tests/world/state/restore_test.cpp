// What a snapshot holds and a restore brings back, without a schedule.

#include <cstdint>
#include <stdexcept>
#include <string>

#include <support/errors.hpp>
#include <support/lineage.hpp>
#include <support/memory.hpp>

#include "types.hpp"

namespace snapshots {
namespace {

using weft::Entity;
using weft::Snapshot;
using weft::With;
using weft::World;

struct alignas(256) Wide {
    explicit Wide(int number) : value(number) {}
    Wide(const Wide& other) : value(other.value), always_aligned(other.always_aligned && is_aligned()) {}

    [[nodiscard]] bool is_aligned() const { return reinterpret_cast<std::uintptr_t>(this) % 256 == 0; }

    int value;
    bool always_aligned = true;
};

struct Unique {
    std::unique_ptr<int> value;
};

// Its copy throws once the fuse has burnt down.
struct Fragile {
    explicit Fragile(std::shared_ptr<int> its_fuse) : fuse(std::move(its_fuse)) {}
    Fragile(Fragile&&) noexcept = default;
    Fragile(const Fragile& other) : fuse(other.fuse) {
        if ((*fuse)-- == 0) throw std::runtime_error("no copy");
    }

    std::shared_ptr<int> fuse;
};

Entities sources_of(const World& world, Entity target) {
    const weft::Sources sources = world.sources<weft::ChildOf>(target);
    return {sources.begin(), sources.end()};
}

TEST(Restore, BringsBackValuesComponentsAndEntities) {
    World world;
    const Entity kept = world.spawn(Position{1}, Poison{2}, Red{});
    const Entity killed = world.spawn(Position{3}, Poison{4});
    const Entity bare = world.spawn();
    const Snapshot snapshot = snapshot_of(world);

    world.get<Position>(kept).x = 9;
    world.remove<Poison, Red>(kept);
    world.set(bare, Poison{9}, Blue{});
    const Entity later = world.spawn(Position{9});
    world.despawn(killed);
    world.restore(snapshot);

    EXPECT_EQ(world.size(), 3U);
    EXPECT_EQ(world.get<Position>(kept).x, 1);
    EXPECT_EQ(world.get<Poison>(kept).doses, 2);
    EXPECT_TRUE(world.has<Red>(kept));
    EXPECT_EQ(world.get<Poison>(killed).doses, 4);
    EXPECT_TRUE(world.alive(bare) && world.components(bare).empty());
    EXPECT_ERROR("a future that was rewound", world.get<Position>(later));
}

TEST(Restore, BringsBackTheOrderOfRowsAndOfHandlesToCome) {
    World world;
    const Entities all = world.spawn_many(6, [](std::size_t) { return std::tuple{Position{}, Poison{}}; });
    world.despawn(all[3]);
    world.despawn(all[0]);
    world.remove<Poison>(all[1]);
    const Entities rows = visited<With<Position>>(world);
    const Entities set = visited<With<Poison>>(world);
    const Snapshot snapshot = snapshot_of(world);
    const Entities next{world.spawn(), world.spawn(), world.spawn()};

    world.clear();
    world.shrink_to_fit();
    world.restore(snapshot);

    EXPECT_EQ(visited<With<Position>>(world), rows);
    EXPECT_EQ(visited<With<Poison>>(world), set);
    EXPECT_EQ((Entities{world.spawn(), world.spawn(), world.spawn()}), next);
}

TEST(Restore, ForgetsTheRanksOfTablesThatTheFutureMade) {
    World world;
    const Snapshot empty = snapshot_of(world);
    world.spawn(Position{}, Red{});
    world.spawn(Position{}, Blue{});
    ASSERT_EQ(visited<With<Position>>(world).size(), 2U);

    world.restore(empty);
    EXPECT_TRUE(world.tables().empty());
    const Entities order{world.spawn(Position{}, Blue{}), world.spawn(Position{}, Red{})};
    EXPECT_EQ(visited<With<Position>>(world), order);
    EXPECT_EQ(visited<With<Red>>(world), Entities{order[1]});
}

TEST(Restore, KeepsTheRankOfAnEmptyTableInAnyWorld) {
    World world;
    world.despawn(world.spawn(Red{}));
    const Entity blue = world.spawn(Blue{});

    World other;
    other.spawn(Blue{});
    other.restore(snapshot_of(world));
    const Entity red = other.spawn(Red{});
    EXPECT_EQ(visited<>(other), (Entities{red, blue}));
}

TEST(Restore, BringsBackLinksInOrderAndForgetsKindsThatTheFutureUsed) {
    World world;
    const Entity parent = world.spawn();
    const Entity older = world.spawn();
    const Entity younger = world.spawn();
    world.link<weft::ChildOf>(younger, parent);
    world.link<weft::ChildOf>(older, parent);
    const Snapshot snapshot = snapshot_of(world);

    world.link<weft::ChildOf>(younger, older);
    world.link<Follows>(older, younger);
    ASSERT_EQ(support::children_top_down(world).front(), older);
    world.restore(snapshot);

    EXPECT_EQ(sources_of(world, parent), (Entities{younger, older}));
    EXPECT_EQ(support::children_top_down(world).front(), younger);
    EXPECT_FALSE(world.target<Follows>(older));
    EXPECT_EQ(world.link_kinds(), std::vector{weft::type_id<weft::ChildOf>()});
    world.despawn(parent);
    EXPECT_EQ(world.size(), 0U);
}

TEST(Restore, ReplacesResourcesInPlaceAndLeavesTransientOnes) {
    World world;
    const Score& score = world.set_resource(Score{1});
    world.set_resource(Red{});
    world.set_resource(Texture{1});
    const Snapshot snapshot = snapshot_of(world);

    world.set_resource(Score{2});
    world.remove_resource<Red>();
    world.set_resource(Position{});
    world.set_resource(Texture{2});
    world.restore(snapshot);

    EXPECT_EQ(&world.resource<Score>(), &score);
    EXPECT_EQ(score.points, 1);
    EXPECT_NE(world.try_resource<Red>(), nullptr);
    EXPECT_EQ(world.try_resource<Position>(), nullptr);
    EXPECT_EQ(world.resource<Texture>().id, 2);
}

TEST(Restore, NamesAreFoundAsTheyWere) {
    World world;
    const Entity hero = world.spawn(weft::Name{"hero"});
    const Snapshot snapshot = snapshot_of(world);
    world.set(hero, weft::Name{"villain"});
    ASSERT_EQ(world.find("villain"), hero);

    world.restore(snapshot);
    EXPECT_EQ(world.find("hero"), hero);
    EXPECT_FALSE(world.find("villain"));
}

TEST(Snapshot, OutlivesItsWorldWithTheMemoryAndTypesOfThatWorld) {
    Snapshot snapshot;
    Entity entity;
    support::CountingMemory memory;
    {
        World world{&memory};
        const int mana = 7;
        entity = world.spawn(weft::Name{std::string(100, 'n')});
        world.set_copy(entity, world.define_type({"mana", sizeof(int), alignof(int)}), &mana);
        world.snapshot(snapshot);
    }
    EXPECT_EQ(memory.bytes, 0U);

    World other;
    other.restore(snapshot);
    snapshot = {};
    EXPECT_EQ(other.get<weft::Name>(entity).value, std::string(100, 'n'));
    EXPECT_EQ(*static_cast<const int*>(other.try_get(entity, other.find_type("mana"))), 7);
}

TEST(Snapshot, AnEmptyOneIsRefused) {
    World world;
    Snapshot snapshot;
    EXPECT_EQ(snapshot.bytes(), 0U);
    EXPECT_ERROR("the snapshot is empty...world.snapshot()", world.restore(snapshot));
    world.snapshot(snapshot);
    EXPECT_FALSE(snapshot.empty());
}

TEST(Snapshot, EachCopyOfAnOwningValueIsDestroyedOnce) {
    const auto token = std::make_shared<int>();
    World world;
    world.spawn(Shares{token});
    world.set_resource(Shares{token});
    world.send(Shares{token});
    Snapshot snapshot = snapshot_of(world);
    world.snapshot(snapshot);
    EXPECT_EQ(token.use_count(), 1 + 3 + 3);

    world.spawn(Shares{token}, Red{});
    world.restore(snapshot);
    world.restore(snapshot);
    EXPECT_EQ(world.query<Shares>().count(), 1U);
    world = World{};
    EXPECT_EQ(token.use_count(), 1 + 3);
    world.snapshot(snapshot);
    EXPECT_EQ(token.use_count(), 1);
}

TEST(Snapshot, OverAlignedValuesAreAlignedInEveryCopy) {
    World world;
    world.spawn(Position{});
    world.set_resource(Score{});
    Snapshot snapshot = snapshot_of(world);  // Its buffers will be reused for a wider type.

    world = World{};
    const Entity entity = world.spawn(Wide{1});
    world.set_resource(Wide{2});
    world.snapshot(snapshot);
    World other;
    other.restore(snapshot);

    EXPECT_EQ(other.get<Wide>(entity).value + other.resource<Wide>().value, 3);
    EXPECT_TRUE(other.get<Wide>(entity).always_aligned);
    EXPECT_TRUE(other.resource<Wide>().always_aligned);
}

TEST(Snapshot, AValueThatCannotBeCopiedIsNamedAndNothingChanges) {
    World world;
    const Entity entity = world.spawn(Position{1});
    Snapshot snapshot = snapshot_of(world);

    world.set(entity, Position{2}, Unique{});
    EXPECT_ERROR("Unique cannot be copied...transient", world.snapshot(snapshot));
    world.restore(snapshot);
    EXPECT_EQ(world.get<Position>(entity).x, 1);

    world.set_resource(Unique{});
    EXPECT_ERROR("Unique cannot be copied", world.snapshot(snapshot));
    world.restore(snapshot);
    world.send(Unique{});
    EXPECT_ERROR("Unique cannot be copied", world.snapshot(snapshot));
}

TEST(Snapshot, AnEmptyTableOfUncopyableValuesIsNoObstacle) {
    World world;
    world.despawn(world.spawn(Unique{}));
    World other;
    other.restore(snapshot_of(world));
    EXPECT_EQ(other.tables().size(), 1U);
}

TEST(Snapshot, ACopyThatThrowsLeavesItEmpty) {
    const auto fuse = std::make_shared<int>(2);
    World world;
    world.spawn_many(3, [&](std::size_t) { return std::tuple{Fragile{fuse}}; });
    Snapshot snapshot;
    EXPECT_THROW(world.snapshot(snapshot), std::runtime_error);
    EXPECT_TRUE(snapshot.empty());
    EXPECT_EQ(fuse.use_count(), 1 + 3);
    EXPECT_TRUE(world.spawn());
}

TEST(Restore, ACopyThatThrowsLeavesTheWorldAsItWas) {
    const auto fuse = std::make_shared<int>(100);
    World world;
    world.spawn(Fragile{fuse});
    world.spawn(Fragile{fuse}, Red{});
    const Snapshot snapshot = snapshot_of(world);
    world.clear();
    const Entity only = world.spawn(Position{5}, Texture{6});

    *fuse = 1;
    EXPECT_THROW(world.restore(snapshot), std::runtime_error);
    EXPECT_EQ(visited<>(world), Entities{only});
    EXPECT_EQ(world.get<Texture>(only).id, 6);
    EXPECT_EQ(fuse.use_count(), 1 + 2);
}

TEST(Restore, RunningOutOfMemoryAtAnyPointLeavesTheWorldAsItWas) {
    World source;
    const Entity child = source.spawn(Health{1}, Poison{2}, weft::Name{"child"});
    source.link<weft::ChildOf>(child, source.spawn(Red{}));
    source.set_resource(Score{3});
    source.send(Hit{4});
    const Snapshot snapshot = snapshot_of(source);

    for (std::size_t allowed = 0;; ++allowed) {
        support::CountingMemory memory;
        World world{&memory};
        const Entity only = world.spawn(Position{5});
        world.connect<weft::Restored>([](const weft::Restored&) {}).detach();
        memory.limit = memory.allocations + allowed;
        try {
            world.restore(snapshot);
        } catch (const std::bad_alloc&) {
            memory.limit = support::CountingMemory::unlimited;
            ASSERT_EQ(visited<>(world), Entities{only}) << allowed;
            ASSERT_EQ(world.get<Position>(only).x, 5);
            continue;
        }
        memory.limit = support::CountingMemory::unlimited;
        EXPECT_GT(allowed, 10U);
        EXPECT_EQ(world.get<Poison>(child).doses, 2);
        break;
    }
}

TEST(Restore, IsRefusedInsideALoop) {
    World world;
    world.spawn(Position{});
    const Snapshot snapshot = snapshot_of(world);
    EXPECT_ERROR("restore()...commands.call()", world.each([&](Entity) { world.restore(snapshot); }));
}

TEST(Restore, RunsOnlyTheRemovalHooksOfTransientValuesThatVanish) {
    World world;
    const Entity stays = world.spawn(Position{1}, Texture{1});
    const Entity returns = world.spawn(Position{2}, Texture{2});
    const Snapshot snapshot = snapshot_of(world);
    world.set(stays, Texture{10});
    world.despawn(returns);
    const Entity vanishes = world.spawn(Position{3}, Texture{30});  // In the slot of `returns`.

    Numbers seen;
    const auto note_position = [&](Entity, const Position& position) { seen.push_back(position.x); };
    const auto added = world.on_add<Position>(note_position);
    const auto removed = world.on_remove<Position>(note_position);
    const auto freed = world.on_remove<Texture>([&](Entity entity, const Texture& texture) {
        seen.push_back(texture.id + world.get<const Position>(entity).x);
    });
    world.restore(snapshot);

    EXPECT_EQ(seen, Numbers{33});
    EXPECT_EQ(world.get<Texture>(stays).id, 10);
    EXPECT_FALSE(world.has<Texture>(returns));
    EXPECT_FALSE(world.alive(vanishes));
}

TEST(Restore, FinishesAndTellsListenersThoughAHookThrows) {
    World world;
    const Snapshot empty = snapshot_of(world);
    world.spawn(Texture{});
    int signals = 0;
    const auto hook = world.on_remove<Texture>([](Entity, Texture&) { throw std::runtime_error("hook"); });
    const auto listener = world.connect<weft::Restored>([&](const weft::Restored&) { ++signals; });

    EXPECT_THROW(world.restore(empty), std::runtime_error);
    EXPECT_EQ(world.size(), 0U);
    EXPECT_EQ(world.query<Texture>().count(), 0U);
    EXPECT_EQ(signals, 1);
}

TEST(Restored, ListsWhoAppearedAndVanishedSoThatCachesCanFollow) {
    World world;
    world.spawn();
    const Entity returns = world.spawn(Position{7});
    const Snapshot snapshot = snapshot_of(world);
    world.despawn(returns);
    const Entities future{world.spawn(), world.spawn()};

    Entities vanished;
    const auto listener = world.connect<weft::Restored>([&](const weft::Restored& restored, World& own) {
        vanished.assign(restored.vanished.begin(), restored.vanished.end());
        for (const Entity entity : restored.appeared) own.set(entity, Texture{own.get<Position>(entity).x});
    });
    world.restore(snapshot);

    EXPECT_EQ(vanished, future);
    EXPECT_EQ(visited<With<Texture>>(world), Entities{returns});
    EXPECT_EQ(world.get<Texture>(returns).id, 7);
}

TEST(Transient, NeverDecidesTheOrderInWhichStateIsVisited) {
    World world;
    const Entities all = world.spawn_many(9, [](std::size_t) { return std::tuple{Position{}}; });
    world.set(all[5], Texture{});
    world.set(all[2], Texture{});
    EXPECT_EQ((visited<With<Texture, Position>>(world)), (Entities{all[2], all[5]}));
    EXPECT_EQ(visited<With<Position>>(world), all);
}

}  // namespace
}  // namespace snapshots
