#include <string>
#include <tuple>

#include <support/components.hpp>
#include <support/errors.hpp>

namespace {

using namespace support;
using weft::Entity;
using weft::TypeId;
using weft::World;
using weft::detail::TypeInfo;

TEST(Slots, HandleStaysDeadHoweverOftenItsSlotIsReused) {
    World world;
    const Entity first = world.spawn();
    world.despawn(first);
    for (int reuse = 0; reuse < 66'000; ++reuse) {
        const Entity next = world.spawn();
        ASSERT_FALSE(world.alive(first)) << next;
        world.despawn(next);
    }
    EXPECT_EQ(to_string(world.spawn()), "0v66002");
}

TEST(Slots, UsedUpSlotIsRetired) {
    for (const bool all_at_once : {false, true}) {
        weft::detail::Slots slots{*std::pmr::get_default_resource()};
        slots.reserve(2);
        const Entity first = slots.acquire(1, 0);
        slots[0].generation = 0xFFFFFFFF;
        const Entity last = slots.entity_in(0);
        all_at_once ? slots.release_all() : slots.release(0);
        slots.release_all();
        EXPECT_EQ(to_string(slots.acquire(1, 0)), "1v1");
        for (const Entity dead : {first, last, Entity{}}) EXPECT_EQ(slots.find(dead), nullptr);
    }
}

TEST(Slots, MoreThanAMillionEntitiesLiveAtOnceAndTheRealLimitIsAnError) {
    World world;
    const Entities all = world.spawn_many(1'100'000, [](std::size_t) { return std::tuple{}; });
    world.set(all.back(), Health<InSparseSet>{5});
    EXPECT_EQ(world.size(), all.size());
    EXPECT_EQ(matches<Health<InSparseSet>>(world), Entities{all.back()});
    EXPECT_ERROR("A world holds at most 4294967294 entities", world.reserve(std::size_t{4'294'967'295U}));
}

STORAGE_SUITE(Stored);

TYPED_TEST(Stored, ValuesAreMovedByTheirOwnOperationsAndDestroyedOnce) {
    using Value = Counted<TypeParam>;
    {
        World world;
        Entities all =
            world.spawn_many(20, [](std::size_t i) { return std::tuple{Value{static_cast<int>(i)}}; });
        for (int i = 20; i < 60; ++i) all.push_back(world.spawn(Value{i}));
        for (std::size_t i = 0; i < all.size(); i += 2) world.set(all[i], Position{});
        for (std::size_t i = 0; i < 10; ++i) world.despawn(all[i]);
        for (std::size_t i = 10; i < 20; ++i) world.remove<Value>(all[i]);
        world.set(all[20], Value{20});
        world.shrink_to_fit();
        world.clone(all[21]);
        EXPECT_EQ(Census::living, 41);
        for (std::size_t i = 20; i < all.size(); ++i) EXPECT_EQ(world.get<Value>(all[i]).value, int(i));
        world.clear();
        EXPECT_EQ(Census::living, 0);
        world.spawn(Value{1});
    }
    EXPECT_EQ(Census::living, 0);
    EXPECT_EQ(Census::misplaced, 0);
}

TYPED_TEST(Stored, OverAlignedValuesAreAlignedEverywhere) {
    using Value = Aligned<TypeParam>;
    World world;
    int old_values = 0;
    const weft::Subscription hook =
        world.on_set<Value>([&](Entity, const Value& old, Value&) { old_values += is_aligned(old) ? 1 : 0; });
    world.spawn_many(3, [](std::size_t) { return std::tuple{Value{}}; });
    for (int i = 0; i < 20; ++i) world.set(world.spawn(Value{}), Position{}, Value{i});
    world.shrink_to_fit();
    int aligned = 0;
    world.each([&](const Value& value) { aligned += is_aligned(value) ? 1 : 0; });
    EXPECT_EQ(aligned, 23);
    EXPECT_EQ(old_values, 20);
}

TYPED_TEST(Stored, ReserveAndShrinkToFitChangeNoState) {
    using Hp = Health<TypeParam>;
    const auto history = [](bool meddle) {
        World world;
        if (meddle) world.reserve<Hp, Position>(100);
        const Entity gone = world.spawn(Hp{}, Frozen<InTable>{});
        world.spawn(Hp{});
        world.spawn(Hp{}, Position{});
        world.despawn(gone);
        if (meddle) world.shrink_to_fit();
        world.spawn(Hp{}, Frozen<InTable>{});
        world.spawn(Hp{}, Position{});
        return matches<Hp>(world);
    };
    EXPECT_EQ(history(true), history(false));
}

TEST(Tables, OneServesEachSetOfTypesHoweverItWasReached) {
    World world;
    world.spawn(Position{}, Health<InTable>{});
    world.spawn(Health<InTable>{}, Frozen<InSparseSet>{}, Position{});
    world.set(world.spawn(), Health<InTable>{}, Position{});
    EXPECT_EQ(world.tables().at(0).size, 3U);
}

TEST(Tables, TagsTakeNoMemory) {
    World world;
    world.spawn(Position{});
    world.spawn(Position{}, Frozen<InTable>{});
    EXPECT_EQ(world.tables().at(0).bytes, world.tables().at(1).bytes);
}

TEST(SparseSets, AddingAndRemovingNeverMovesTheEntity) {
    World world;
    const Entity entity = world.spawn(Position{});
    const Position* place = &world.get<Position>(entity);
    world.set(entity, Health<InSparseSet>{}, Label<InSparseSet>{});
    world.remove<Health<InSparseSet>>(entity);
    EXPECT_EQ(&world.get<Position>(entity), place);
}

TEST(Types, HaveNoFixedLimit) {
    World world;
    const Entity everything = world.spawn();
    std::vector<TypeId> types;
    for (int i = 0; i < 300; ++i) {
        types.push_back(
            world.define_type({std::to_string(i), sizeof i, alignof(int), {.sparse = i % 5 == 0}}));
        world.set_copy(everything, types.back(), &i);
        world.set_copy(world.spawn(), types.back());
    }
    const Entity copy = world.clone(everything);
    for (int i = 0; const TypeId type : types) {
        ASSERT_EQ(*static_cast<const int*>(world.try_get(copy, type)), i++);
        ASSERT_EQ(world.query({type}).count(), 3U);
    }
}

/// `Position`, as a plugin would know it.
TypeInfo position_in(const char& binary) {
    TypeInfo type = weft::detail::info_of(weft::type_id<Position>());
    type.binary = &binary;
    return type;
}

TEST(Types, ThatShareANameInOneBinaryStayDistinct) {
    World world;
    const Entity entity = world.spawn();
    TypeId first;
    {
        struct Twin {
            int value;
        };
        first = weft::type_id<Twin>();
        world.set(entity, Twin{1});
    }
    struct Twin {
        double value;
    };
    ASSERT_EQ(first.name(), weft::type_id<Twin>().name());
    EXPECT_FALSE(world.has<Twin>(entity));
    world.set(entity, Twin{2});
    EXPECT_EQ(world.get<Twin>(entity).value, 2) << "the first has taken the shortcut that both hash to";
    EXPECT_EQ(*static_cast<const int*>(world.try_get(entity, first)), 1);
    EXPECT_ERROR("two types of that name", world.find_type(first.name()));
}

TEST(Types, MatchByNameAcrossBinariesUnlessTheyDisagree) {
    const char plugin = 0;
    const TypeInfo same = position_in(plugin);
    const TypeInfo namesake = position_in(plugin);
    TypeInfo larger = position_in(plugin);
    larger.size = 12;
    TypeInfo sparse = position_in(plugin);
    sparse.traits.sparse = true;

    World world;
    const Entity entity = world.spawn(Position{});
    EXPECT_ERROR("disagree on support::Position: its size is 8 in one and 12",
                 world.has(entity, TypeId{&larger}));
    EXPECT_ERROR("disagree on the traits", world.has(entity, TypeId{&sparse}));
    EXPECT_EQ(world.query({TypeId{&same}}).count(), 1U);
    EXPECT_EQ(world.try_get(entity, TypeId{&same}), world.try_get<Position>(entity));
    EXPECT_ERROR("support::Position is ambiguous", world.has(entity, TypeId{&namesake}));
}

}  // namespace
