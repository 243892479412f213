#include <array>
#include <memory>
#include <span>
#include <string>

#include <support/components.hpp>
#include <support/errors.hpp>

namespace {

using namespace support;
using weft::Entity;
using weft::type_id;
using weft::TypeId;
using weft::TypeTerm;
using weft::World;
using Types = std::vector<TypeId>;
using Values = std::span<void* const>;

struct Score {
    int points = 0;
};

struct Handle {
    std::unique_ptr<int> target;
};

}  // namespace

template <>
inline constexpr weft::Traits weft::traits<Score>{.tracked = true};

namespace {

Entities visited(const weft::UntypedQuery& query) {
    Entities found;
    query.each([&](Entity entity, Values) { found.push_back(entity); });
    return found;
}

int number_of(const World& world, Entity entity, TypeId type) {
    const void* value = world.try_get(entity, type);
    return value != nullptr ? *static_cast<const int*>(value) : -1;
}

STORAGE_SUITE(Untyped);

TYPED_TEST(Untyped, CallsReachTheSameValuesAsTypedOnes) {
    using Text = Label<TypeParam>;
    const TypeId text = type_id<Text>();
    const TypeId tag = type_id<Frozen<TypeParam>>();
    World world;
    const Entity entity = world.spawn(Position{});
    EXPECT_FALSE(world.has(entity, text) || world.remove(entity, text));
    const Text value{std::string(50, 'x')};
    world.set_copy(entity, text, &value);
    world.set_copy(entity, tag);
    world.set_copy(entity, text, world.try_get(entity, text));
    EXPECT_EQ(world.get<Text>(entity).text, value.text);
    EXPECT_EQ(world.try_get(entity, text), world.try_get<Text>(entity));
    EXPECT_NE(world.try_get(entity, tag), nullptr);
    EXPECT_EQ(world.components(entity), (Types{tag, text, type_id<Position>()}));
    EXPECT_TRUE(world.remove(entity, text));
    EXPECT_FALSE(world.has<Text>(entity));
    world.despawn(entity);
    EXPECT_TRUE(world.components(entity).empty());
    EXPECT_EQ(world.try_get(entity, tag), nullptr);
    EXPECT_ERROR("set_copy<...(0v1): the entity was despawned", world.set_copy(entity, tag));
}

TYPED_TEST(Untyped, QueriesMatchAndOrderAsTypedOnes) {
    using Hp = Health<TypeParam>;
    using Ice = Frozen<TypeParam>;
    World world;
    weft::Random random{3};
    for (int i = 0; i < 200; ++i) {
        const Entity entity = world.spawn();
        if (random.chance(0.5)) world.set(entity, Hp{i});
        if (random.chance(0.7)) world.set(entity, Position{});
        if (random.chance(0.3)) world.set(entity, Ice{});
        if (random.chance(0.1)) world.set(entity, weft::Disabled{});
    }
    const TypeId health = type_id<Hp>();
    const TypeId ice = type_id<Ice>();
    const Entities thawed = matches<Hp, const Position, weft::Without<Ice>>(world);
    const auto query = world.query({health, {type_id<Position>(), TypeTerm::read}, {ice, TypeTerm::without}});
    ASSERT_FALSE(thawed.empty());
    EXPECT_EQ(visited(query), thawed);
    EXPECT_EQ(query.count(), thawed.size());
    EXPECT_TRUE(query.contains(thawed.back()));
    EXPECT_FALSE(query.contains(matches<Ice>(world).at(0)));

    const auto optional =
        world.query({{ice, TypeTerm::with}, {health, TypeTerm::optional_write}}, {.include_disabled = true});
    EXPECT_EQ(visited(optional),
              (matches<weft::With<Ice>, weft::Optional<Hp>, weft::IncludeDisabled>(world)));
    optional.each([&](Entity entity, Values values) {
        EXPECT_EQ(values[0], nullptr);
        EXPECT_EQ(values[1], world.try_get<Hp>(entity));
        EXPECT_ERROR("while a loop", world.despawn(entity));
    });
}

TYPED_TEST(Untyped, DefinedTypesAreComponentsLikeAnyOther) {
    World world;
    const weft::TypeDefinition definition{"mana", 128, 128, {.sparse = TypeParam::sparse}};
    const TypeId mana = world.define_type(definition);
    EXPECT_EQ(world.define_type(definition), mana);
    EXPECT_EQ(world.find_type("mana"), mana);
    const Entity empty = world.spawn();
    const Entity full = world.spawn(Position{});
    const std::array<int, 32> value{40};
    world.set_copy(empty, mana);
    world.set_copy(full, mana, value.data());
    world.query({mana}).each([](Entity, Values values) {
        EXPECT_EQ(reinterpret_cast<std::uintptr_t>(values[0]) % 128, 0U);
        *static_cast<int*>(values[0]) += 2;
    });
    world.remove<Position>(full);
    EXPECT_EQ(number_of(world, empty, mana), 2);
    EXPECT_EQ(number_of(world, world.clone(full), mana), 42);
}

TEST(UntypedSide, QueriesSeeAndLeaveChangeMarks) {
    const TypeId score = type_id<Score>();
    World world;
    const Entities made = world.spawn_many(2, [](std::size_t) { return std::tuple{Score{}}; });
    const auto added = world.query({{score, TypeTerm::added}});
    const auto changed = world.query({{score, TypeTerm::changed}});
    EXPECT_EQ(visited(added), made);
    EXPECT_EQ(visited(changed), made);
    world.get<Score>(made[1]).points = 1;
    visited(world.query({{score, TypeTerm::read}}));
    EXPECT_EQ(visited(changed), Entities{made[1]});
    visited(world.query({score}));
    EXPECT_EQ(visited(changed), made);
    EXPECT_EQ(added.count(), 0U);
    EXPECT_ERROR("support::Position is not tracked", world.query({{type_id<Position>(), TypeTerm::changed}}));
}

TEST(UntypedSide, FlawedDefinitionsAreRefused) {
    World world;
    world.define_type({"mana", 4, 4});
    world.spawn(Position{});
    EXPECT_ERROR("needs a name", world.define_type({"", 4, 4}));
    EXPECT_ERROR("define_type(\"odd\")...power of two", world.define_type({"odd", 6, 3}));
    EXPECT_ERROR("multiple of its alignment", world.define_type({"odd", 6, 4}));
    EXPECT_ERROR("at most 16 MiB", world.define_type({"huge", std::size_t{1} << 31U, 1}));
    EXPECT_ERROR("different type of that name", world.define_type({"mana", 8, 4}));
    EXPECT_ERROR("different type of that name", world.define_type({"support::Position", 8, 4}));
    EXPECT_EQ(world.component_types(), (Types{world.find_type("mana"), type_id<Position>()}));
}

TEST(UntypedSide, SetCopySaysWhatItCannotMake) {
    World world;
    const Entity entity = world.spawn();
    const Handle handle;
    EXPECT_ERROR("Handle cannot be copied", world.set_copy(entity, type_id<Handle>(), &handle));
    EXPECT_ERROR("has no default value", world.set_copy(entity, type_id<Counted<InTable>>()));
    EXPECT_ERROR("null TypeId", world.set_copy(entity, world.find_type("unknown")));
    EXPECT_TRUE(world.components(entity).empty());
}

TEST(UntypedSide, TypeDefinedInAnotherWorldOutlivesThatWorld) {
    World world;
    const Entity entity = world.spawn();
    {
        World editor;
        const TypeId mana = editor.define_type({"mana", 4, 4});
        const TypeId rage = editor.define_type({"rage", 4, 4});
        const int value = 5;
        world.set_copy(entity, mana, &value);
        EXPECT_EQ(world.query({rage}).count(), 0U);
    }
    EXPECT_EQ(number_of(world, entity, world.find_type("mana")), 5);
    EXPECT_EQ(world.find_type("rage").name(), "rage");
}

TEST(UntypedSide, ListsResourcesLinksAndTables) {
    World world;
    world.set_resource(Position{});
    const Entity parent = world.spawn(Position{}, Health<InSparseSet>{});
    const Entity child = world.spawn();
    world.link<weft::ChildOf>(child, parent);
    const TypeId kind = type_id<weft::ChildOf>();
    EXPECT_EQ(world.resource_types(), (Types{type_id<Position>(), type_id<weft::Time>()}));
    EXPECT_EQ(world.try_resource(type_id<Position>()), &world.resource<Position>());
    EXPECT_EQ(world.link_kinds(), Types{kind});
    EXPECT_EQ(world.target(child, kind), parent);
    EXPECT_EQ(*world.sources(parent, kind).begin(), child);
    const std::vector<weft::TableInfo> tables = world.tables();
    ASSERT_EQ(tables.size(), 3U);
    EXPECT_EQ(tables[0].types, Types{type_id<Position>()});
    EXPECT_TRUE(tables[1].types.empty());
    EXPECT_TRUE(tables[2].sparse && tables[2].size == 1);
}

TEST(Untyped, ADetachedArrayKeepsItsValuesAndOutlivesItsWorld) {
    for (const bool sparse : {false, true}) {
        std::pmr::unsynchronized_pool_resource pool;
        std::shared_ptr<void> owner;
        int* lent = nullptr;
        {
            World world{&pool};
            const TypeId number = world.define_type({.name = "Number",
                                                     .size = sizeof(int),
                                                     .alignment = alignof(int),
                                                     .traits = {.sparse = sparse}});
            const std::array numbers{1, 2, 3};
            const Entities all = world.spawn_arrays(3, {{number, numbers.data()}});
            const weft::UntypedQuery query = world.query({number});
            lent = static_cast<int*>(query.try_get(all[0], 0));

            owner = world.detach_array(all[1], number);
            lent[2] = 30;
            world.despawn(all[0]);
            EXPECT_EQ(*static_cast<int*>(query.try_get(all[2], 0)), 3);
        }
        EXPECT_EQ(std::vector(lent, lent + 3), (std::vector{1, 2, 30}));
    }
}

TEST(Untyped, TypedCallsFollowADetachedArray) {
    World world;
    const Entity entity = world.spawn(Score{1});
    const auto query = world.query<Score>();
    const Score& lent = world.get<Score>(entity);
    const std::shared_ptr<void> owner = world.detach_array(entity, type_id<Score>());
    query.each([](Score& score) { ++score.points; });
    EXPECT_EQ(world.get<const Score>(entity).points, 2);
    EXPECT_EQ(lent.points, 1);
}

TEST(Untyped, OnlyAnArrayOfPlainValuesCanBeDetached) {
    World world;
    const Entity entity = world.spawn(weft::Name{"a"}, weft::Disabled{});
    EXPECT_ERROR("weft::Name is not trivially copyable", world.detach_array(entity, type_id<weft::Name>()));
    EXPECT_EQ(world.detach_array(entity, type_id<weft::Disabled>()), nullptr);
    EXPECT_EQ(world.detach_array(entity, type_id<Score>()), nullptr);
}

}  // namespace
