#include <algorithm>
#include <limits>
#include <ranges>
#include <set>
#include <span>
#include <string>

#include <support/components.hpp>
#include <support/errors.hpp>

namespace {

using namespace support;
using weft::AnyOf;
using weft::Disabled;
using weft::Entity;
using weft::Optional;
using weft::With;
using weft::Without;
using weft::World;

struct Sprite {};

template <class Kind>
struct Score {
    int points = 0;
};

}  // namespace

template <>
inline constexpr weft::Traits weft::traits<Sprite>{.transient = true};
template <class Kind>
inline constexpr weft::Traits weft::traits<Score<Kind>>{.sparse = Kind::sparse, .tracked = true};

namespace {

Entities sorted(Entities entities) {
    std::sort(entities.begin(), entities.end());
    return entities;
}

STORAGE_SUITE(Queries);

TYPED_TEST(Queries, FiltersPickTheirEntities) {
    using Hp = Health<TypeParam>;
    using Ice = Frozen<TypeParam>;
    World world;
    const Entity bare = world.spawn();
    const Entity placed = world.spawn(Position{});
    const Entity living = world.spawn(Position{}, Hp{});
    const Entity frozen = world.spawn(Position{}, Hp{}, Ice{});
    const Entity icicle = world.spawn(Ice{});
    EXPECT_EQ(matches<>(world).size(), 5U);
    EXPECT_EQ((matches<Position, const Hp>(world)), (Entities{living, frozen}));
    EXPECT_EQ((matches<With<Hp, Ice>>(world)), Entities{frozen});
    EXPECT_EQ((matches<Hp, Without<Ice>>(world)), Entities{living});
    EXPECT_EQ(sorted(matches<Without<Hp, Ice>>(world)), (Entities{bare, placed}));
    EXPECT_EQ(sorted(matches<AnyOf<Hp, Ice>>(world)), (Entities{living, frozen, icicle}));
    EXPECT_EQ(sorted(matches<AnyOf<Position, Ice>, Without<Hp>>(world)), (Entities{placed, icicle}));
    EXPECT_EQ((matches<AnyOf<Position, Hp>, AnyOf<Ice>>(world)), Entities{frozen});
    EXPECT_ERROR("both needs and excludes...Health", world.query<Hp, Without<Hp>>());
}

TYPED_TEST(Queries, DisabledHidesThatOneEntityUnlessItIsAskedFor) {
    using Hp = Health<TypeParam>;
    World world;
    const Entity child = world.spawn(Hp{});
    const Entity hidden = world.spawn(Hp{}, Disabled{});
    world.link<weft::ChildOf>(child, hidden);
    EXPECT_EQ(matches<Hp>(world), Entities{child});
    EXPECT_EQ(world.query<Hp>().count(), 1U);
    EXPECT_FALSE(world.query<Hp>().contains(hidden));
    EXPECT_TRUE(world.has<Hp>(hidden));
    EXPECT_EQ((matches<Hp, weft::IncludeDisabled>(world)), (Entities{child, hidden}));
    EXPECT_EQ(matches<With<Disabled>>(world), Entities{hidden});
    world.remove<Disabled>(hidden);
    EXPECT_EQ(matches<Hp>(world), (Entities{child, hidden}));
}

TYPED_TEST(Queries, SeeTablesMadeBeforeAndAfterThemOnce) {
    using Hp = Health<TypeParam>;
    World world;
    const auto early = world.query<Hp>();
    EXPECT_TRUE(early.empty());
    Entities all;
    for (int i = 0; i < 150; ++i) {
        all.push_back(world.spawn(Hp{}));
        world.set_copy(all.back(), world.define_type({std::to_string(i)}));
        ASSERT_EQ(early.count(), all.size());
    }
    early.each([](Hp& health) { ++health.points; });
    world.query<Hp, Without<Position>>().each([](Hp& health) { ++health.points; });
    for (const Entity entity : all) EXPECT_EQ(world.get<Hp>(entity).points, 2);
}

/// Entities whose rows lie in other orders in their tables than in the sparse sets.
template <class Kind>
World shuffled_world() {
    World world;
    weft::Random random{5};
    const Entities all = world.spawn_many(300, [](std::size_t) { return std::tuple{Position{}}; });
    for (int i = 0; i < 100; ++i) world.set(all[static_cast<std::size_t>(i)], Health<Kind>{i % 7});
    for (int i = 0; i < 200; ++i) {
        world.set(all[random.below(all.size())], Health<Kind>{i % 7});
        world.set(all[random.below(all.size())], Label<Kind>{});
        if (i % 8 == 0) world.set(all[random.below(all.size())], Frozen<Kind>{});
    }
    return world;
}

TYPED_TEST(Queries, EveryKindOfLoopHandsOutTheSameValuesInTheSameOrder) {
    using Hp = Health<TypeParam>;
    using Text = Label<TypeParam>;
    World world = shuffled_world<TypeParam>();
    const auto query = world.query<Position, const Hp, Optional<Text>, Without<Frozen<TypeParam>>>();
    Entities seen;
    const auto see = [&](Entity entity, Position& position, const Hp& health, Text* label) {
        seen.push_back(entity);
        EXPECT_EQ(&position, world.try_get<Position>(entity));
        EXPECT_EQ(&health, world.try_get<Hp>(entity));
        EXPECT_EQ(label, world.try_get<Text>(entity));
    };
    query.each(see);
    const Entities expected = std::exchange(seen, {});
    ASSERT_GT(expected.size(), 128U);
    EXPECT_EQ(query.count(), expected.size());

    for (auto [position, health, label] : query) see(expected.at(seen.size()), position, health, label);
    EXPECT_EQ(std::exchange(seen, {}), expected);

    query.chunks([&](std::span<const Entity> entities, std::span<Position> positions,
                     std::span<const Hp> healths, std::span<Text> labels) {
        ASSERT_TRUE(!entities.empty() && healths.size() == entities.size());
        for (std::size_t i = 0; i < entities.size(); ++i) {
            see(entities[i], positions[i], healths[i], labels.empty() ? nullptr : &labels[i]);
        }
    });
    EXPECT_EQ(std::exchange(seen, {}), expected);

    query.par_each(see);
    EXPECT_EQ(seen, expected);
}

TYPED_TEST(Queries, EachSortedKeepsTheOrderOfEqualKeys) {
    using Hp = Health<TypeParam>;
    World world = shuffled_world<TypeParam>();
    Entities expected;
    for (int points = 0; points < 7; ++points) {
        world.query<const Hp>().each([&](Entity entity, const Hp& health) {
            if (health.points == points) expected.push_back(entity);
        });
    }
    Entities seen;
    world.query<Hp>().each_sorted([](const Hp& health) { return std::to_string(health.points); },
                                  [&](Entity entity, Hp& health) {
                                      seen.push_back(entity);
                                      health.points = -health.points;
                                  });
    EXPECT_EQ(seen, expected);
}

TYPED_TEST(Queries, EachPairVisitsEveryPairOnceAcrossTables) {
    using Hp = Health<TypeParam>;
    World world;
    const auto query = world.query<const Hp>();
    std::string pairs;
    const auto note = [&](const Hp& a, const Hp& b) {
        pairs += std::to_string(a.points * 10 + b.points) + ' ';
    };
    query.each_pair(note);
    world.spawn(Hp{1});
    query.each_pair(note);
    world.spawn(Hp{2});
    world.spawn(Hp{3}, Position{});
    query.each_pair(note);
    EXPECT_EQ(pairs, "12 13 23 ");
    query.each_pair([](Entity a, const Hp&, Entity b, const Hp&) { EXPECT_LT(a, b); });
}

TYPED_TEST(Queries, LookUpOneEntity) {
    using Hp = Health<TypeParam>;
    World world;
    const auto query = world.query<Entity, Hp, Without<Frozen<TypeParam>>>();
    const Entity frozen = world.spawn(Hp{1}, Frozen<TypeParam>{});
    EXPECT_FALSE(query.try_single() || query.try_get(frozen) || query.try_get(Entity{}));
    EXPECT_ERROR("single() needs exactly one match...Health...has 0...try_single()", query.single());

    const Entity only = world.spawn(Hp{2});
    auto [entity, health] = query.single();
    EXPECT_EQ(entity, only);
    EXPECT_EQ(&health, &world.get<Hp>(only));
    EXPECT_EQ(&std::get<1>(*query.try_get(only)), &health);
    EXPECT_EQ(query.template try_get<Hp>(only), &health);
    EXPECT_EQ(query.template try_get<const Hp>(frozen), nullptr);

    world.remove<Frozen<TypeParam>>(frozen);
    EXPECT_FALSE(query.try_single());
    EXPECT_ERROR("has 2", query.single());
    world.despawn(only);
    world.spawn(Hp{3});
    EXPECT_FALSE(query.contains(only));
}

TYPED_TEST(Queries, TagsAreHandedOutLikeAnyComponent) {
    using Ice = Frozen<TypeParam>;
    World world;
    world.spawn_many(3, [](std::size_t) { return std::tuple{Ice{}}; });
    const Entity thawed = world.spawn();
    std::size_t tags = 0;
    world.query<Ice>().each([&](Ice&) { ++tags; });
    world.query<const Ice>().chunks([&](std::span<const Ice> chunk) { tags += chunk.size(); });
    EXPECT_EQ(tags, 6U);
    world.query<Optional<Ice>>().each(
        [&](Entity entity, Ice* ice) { EXPECT_EQ(ice == nullptr, entity == thawed); });
}

TYPED_TEST(Queries, LoopsLockTheWorldUntilTheyEndInAnyWay) {
    using Hp = Health<TypeParam>;
    World world;
    world.spawn(Hp{});
    world.spawn(Hp{});
    const auto query = world.query<Hp>();
    const auto spawn = [&](auto&&...) { return world.spawn(Hp{}).bits(); };
    EXPECT_ERROR("while a loop", query.each(spawn));
    EXPECT_ERROR("while a loop", query.chunks(spawn));
    EXPECT_ERROR("while a loop", query.each_pair(spawn));
    EXPECT_ERROR("while a loop", query.each_sorted(spawn, spawn));
    EXPECT_ERROR("while a loop", query.par_each(spawn));
    for (const auto item : query) {
        query.each([](Hp&) {});
        EXPECT_ERROR("while a loop", spawn(item));
        break;
    }
    spawn();
    EXPECT_EQ(world.size(), 3U);
}

TYPED_TEST(Queries, FindAFewChangesAmongManyRowsThatMove) {
    using Value = Score<TypeParam>;
    World world;
    Entities all = world.spawn_many(1500, [](std::size_t) { return std::tuple{Value{}}; });
    const auto query = world.query<weft::Changed<Value>>();
    std::set<Entity> expected{all.begin(), all.end()};
    weft::Random random{7};
    for (int round = 0; round < 40; ++round) {
        Entities seen;
        query.each([&](Entity entity) { seen.push_back(entity); });
        ASSERT_EQ(sorted(seen), Entities(expected.begin(), expected.end()));
        expected = {all.back(), all[random.below(all.size())], all[random.below(all.size())]};
        for (const Entity entity : expected) world.get<Value>(entity).points += 1;
        // The last row, which has changed, fills the gap.
        const std::size_t gap = random.below(all.size() - 1);
        expected.erase(all[gap]);
        world.despawn(std::exchange(all[gap], all.back()));
        all.pop_back();
        if (round % 8 == 0) world.shrink_to_fit();
    }
}

TEST(Order, TablesComeByWhenTheyFirstReceivedAnEntity) {
    using Hp = Health<InTable>;
    World world;
    world.reserve<Position>(1);
    const Entity pioneer = world.spawn(Position{}, Hp{});
    const Entity plain = world.spawn(Position{});
    const Entity frozen = world.spawn(Position{}, Frozen<InTable>{});
    world.despawn(pioneer);
    const Entity late = world.spawn(Hp{}, Position{});
    EXPECT_EQ(matches<Position>(world), (Entities{late, plain, frozen}));
}

TEST(Order, SmallestSetDrives) {
    using Hp = Health<InSparseSet>;
    using Ice = Frozen<InSparseSet>;
    World world;
    const Entities all = world.spawn_many(4, [](std::size_t) { return std::tuple{Position{}}; });
    for (const std::size_t i : {2U, 0U, 1U}) world.set(all[i], Hp{});
    for (const std::size_t i : {1U, 0U}) world.set(all[i], Ice{});
    EXPECT_EQ((matches<Position, Hp>(world)), (Entities{all[2], all[0], all[1]}));
    EXPECT_EQ((matches<Position, Hp, With<Ice>>(world)), (Entities{all[1], all[0]}));
    for (int i = 0; i < 5; ++i) world.spawn(Hp{});
    EXPECT_EQ((matches<Position, Hp>(world)), (Entities{all[0], all[1], all[2]}));
}

TEST(Order, TransientSetNeverDecidesThatOfState) {
    World world;
    const Entities all = world.spawn_many(4, [](std::size_t) { return std::tuple{Position{}}; });
    world.set(all[2], Sprite{});
    world.set(all[0], Sprite{});
    EXPECT_EQ((matches<Sprite, const Position>(world)), (Entities{all[0], all[2]}));
    EXPECT_EQ((matches<Sprite, Optional<Position>>(world)), (Entities{all[0], all[2]}));
}

TEST(Query, ChunkIsAWholeTable) {
    World world;
    world.spawn_many(5000, [](std::size_t) { return std::tuple{Position{}}; });
    world.spawn(Position{}, Frozen<InTable>{});
    world.despawn(world.spawn(Position{}, Health<InTable>{}));
    std::vector<std::size_t> sizes;
    world.query<Position>().chunks([&](std::span<Position> chunk) { sizes.push_back(chunk.size()); });
    EXPECT_EQ(sizes, (std::vector<std::size_t>{5000, 1}));
}

TEST(Query, EachSortedVisitsEveryMatchEvenIfKeysAreNotNumbers) {
    World world;
    for (int i = 0; i < 100; ++i) {
        world.spawn(
            Position{i % 3 == 0 ? std::numeric_limits<float>::quiet_NaN() : static_cast<float>(i % 11), 0});
    }
    Entities seen;
    world.query<const Position>().each_sorted(
        [](const Position& at) { return at.x; },
        [&](Entity entity, const Position&) { seen.push_back(entity); });
    EXPECT_EQ(sorted(seen), matches<Position>(world));
}

TEST(Query, OfAConstWorldReadsAndIsARange) {
    World world;
    world.spawn(Position{1, 0}, weft::Name{"a"});
    world.spawn(Position{2, 0}, weft::Name{"b"});
    const auto query = std::as_const(world).query<const Position, weft::Name>();
    static_assert(std::is_same_v<decltype(query)::Item, std::tuple<const Position&, const weft::Name&>>);
    const auto found = std::ranges::find_if(query, [](auto item) { return std::get<0>(item).x == 2; });
    EXPECT_EQ(std::get<1>(*found).value, "b");
}

}  // namespace
