#include <iostream>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>

#include <support/components.hpp>
#include <support/errors.hpp>

namespace {

using namespace support;
using weft::Entity;
using weft::Name;
using weft::World;

struct Unique {
    std::unique_ptr<int> number;
};

struct Brittle {
    Brittle() = default;
    Brittle(const Brittle& /*other*/) { throw std::runtime_error{"copy"}; }
    Brittle(Brittle&&) noexcept = default;
};

enum class Team { red, blue };

STORAGE_SUITE(Components);

TYPED_TEST(Components, ReadsFindWhatTheEntityHas) {
    using Hp = Health<TypeParam>;
    World world;
    const Entity entity = world.spawn(Position{1, 2}, Hp{7}, Team::blue, Frozen<TypeParam>{});
    world.get<Hp>(entity).points += 1;
    EXPECT_EQ(world.get<const Hp>(entity).points, 8);
    EXPECT_EQ(world.try_get<Hp>(entity), &std::as_const(world).get<Hp>(entity));
    EXPECT_EQ(world.get_or<Hp>(entity, {99}).points, 8);
    EXPECT_EQ(world.get<Team>(entity), Team::blue);
    EXPECT_NE(world.try_get<Frozen<TypeParam>>(entity), nullptr);
    EXPECT_TRUE((world.has<Hp, Position>(entity)));
    EXPECT_FALSE((world.has<Hp, Unique>(entity)));
}

TYPED_TEST(Components, OnlyGetMindsThatOneIsAbsent) {
    using Hp = Health<TypeParam>;
    World world;
    const Entity other = world.spawn(Hp{1});
    const Entity entity = world.spawn(Position{});
    EXPECT_ERROR("get<...Health...>(1v1): the entity has no such...try_get()", world.get<Hp>(entity));
    EXPECT_EQ(world.try_get<Hp>(entity), nullptr);
    EXPECT_EQ(world.get_or<Hp>(entity).points, 0);
    EXPECT_EQ(world.get_or<Hp>(entity, {99}).points, 99);
    EXPECT_FALSE(world.has<Hp>(entity));
    EXPECT_FALSE(world.remove<Hp>(entity));
    EXPECT_EQ(world.get<Hp>(other).points, 1);
}

TYPED_TEST(Components, DeadHandlesNeverReachTheNewOwnerOfTheirSlot) {
    using Hp = Health<TypeParam>;
    World world;
    const Entity stale = world.spawn(Hp{1});
    EXPECT_TRUE(world.despawn(stale));
    const Entity owner = world.spawn(Hp{2});
    const std::pair<Entity, std::string> cases[] = {
        {stale, "(0v1): the entity was despawned"},
        {Entity{}, "(null): the handle is null"},
        {Entity::from_bits(owner.bits() + 5), "(5v2): there is no such entity"}};
    for (const auto& one : cases) {
        const Entity dead = one.first;
        EXPECT_ERROR("get<..." + one.second, world.get<Hp>(dead));
        EXPECT_ERROR("set<..." + one.second, world.set(dead, Hp{3}));
        EXPECT_ERROR("clone" + one.second, world.clone(dead));
        EXPECT_EQ(world.try_get<Hp>(dead), nullptr);
        EXPECT_EQ(world.get_or<Hp>(dead, {99}).points, 99);
        EXPECT_FALSE(world.has<Hp>(dead) || world.remove<Hp>(dead) || world.despawn(dead) ||
                     world.alive(dead));
    }
    EXPECT_EQ(world.get<Hp>(owner).points, 2);
}

TYPED_TEST(Components, SetOverwritesWhatIsThereAndAddsTheRest) {
    using Hp = Health<TypeParam>;
    World world;
    const Entity entity = world.spawn(Hp{1});
    const Entity neighbour = world.spawn(Hp{2});
    world.set(entity, Hp{3});
    EXPECT_EQ(world.get<Hp>(entity).points, 3);
    world.set(entity, Position{4, 5}, Hp{6}, Label<TypeParam>{"seven"});
    EXPECT_EQ(world.get<Position>(entity).y, 5);
    EXPECT_EQ(world.get<Hp>(entity).points, 6);
    EXPECT_EQ(world.get<Label<TypeParam>>(entity).text, "seven");
    EXPECT_EQ(world.get<Hp>(neighbour).points, 2);
}

TYPED_TEST(Components, EntityOutlivesItsLastComponent) {
    using Hp = Health<TypeParam>;
    World world;
    const Entity entity = world.spawn(Hp{1}, Position{});
    const Entity neighbour = world.spawn(Hp{2}, Position{});
    EXPECT_TRUE(world.remove<Hp>(entity));
    EXPECT_TRUE((world.remove<Hp, Position>(entity)));
    EXPECT_FALSE((world.remove<Hp, Position>(entity)));
    EXPECT_TRUE(world.alive(entity));
    EXPECT_EQ(world.size(), 2U);
    EXPECT_EQ(world.get<Hp>(neighbour).points, 2);
}

TYPED_TEST(Components, ValuesMayReferIntoTheWorldWhileItGrows) {
    using Text = Label<TypeParam>;
    const std::string text(100, 'x');
    World world;
    const Entity first = world.spawn(Text{text});
    for (int i = 0; i < 40; ++i) {
        world.spawn(world.get<Text>(first));
        world.set(world.spawn(), world.get<Text>(first));
    }
    world.set(first, world.get<Text>(first));
    const Text& original = world.get<Text>(first);
    world.spawn_many(500, [&](std::size_t) { return std::tie(original); });
    int copies = 0;
    world.each([&](const Text& label) { copies += label.text == text ? 1 : 0; });
    EXPECT_EQ(copies, 581);
}

TYPED_TEST(Components, ConstructorThatThrowsLeavesTheWorldAsItWas) {
    using Hp = Health<TypeParam>;
    World world;
    const Entity entity = world.spawn(Hp{1}, Brittle{});
    const Brittle brittle;
    EXPECT_THROW(world.spawn(Hp{2}, brittle), std::runtime_error);
    EXPECT_THROW(world.set(entity, Hp{3}, brittle), std::runtime_error);
    EXPECT_THROW(world.clone(entity), std::runtime_error);
    EXPECT_EQ(world.size(), 1U);
    EXPECT_EQ(world.get<Hp>(entity).points, 1);
    EXPECT_EQ(to_string(world.spawn()), "1v1");
}

TYPED_TEST(Components, SpawnManyEqualsSpawningOneByOne) {
    using Hp = Health<TypeParam>;
    World bulk;
    World singly;
    for (World* world : {&bulk, &singly}) {
        for (std::uint32_t i = 0; i < 6; ++i) world->spawn(Position{}, Hp{-1});
        for (const std::uint32_t slot : {4U, 1U}) world->despawn(weft::detail::make_entity(slot, 1));
    }
    const Entities handles =
        bulk.spawn_many(2000, [](std::size_t i) { return std::tuple{Position{}, Hp{static_cast<int>(i)}}; });
    ASSERT_EQ(handles.size(), 2000U);
    for (int i = 0; const Entity handle : handles) {
        ASSERT_EQ(handle, singly.spawn(Position{}, Hp{i}));
        ASSERT_EQ(bulk.get<Hp>(handle).points, i++);
    }
    EXPECT_EQ(matches<Hp>(bulk), matches<Hp>(singly));
    EXPECT_EQ(bulk.spawn(), singly.spawn());
}

TYPED_TEST(Components, SpawnManyMakesNoneIfMakeThrows) {
    World world;
    const auto make = [&](std::size_t i) {
        if (i == 50) world.spawn();
        return std::tuple{Counted<TypeParam>{1}};
    };
    EXPECT_ERROR("spawn() was called while", world.spawn_many(100, make));
    EXPECT_ERROR("at most", world.spawn_many(SIZE_MAX, make));
    EXPECT_TRUE(world.spawn_many(0, make).empty());
    EXPECT_EQ(world.size(), 0U);
    EXPECT_EQ(Census::living, 0);
    EXPECT_TRUE(world.tables().empty());
}

TYPED_TEST(Components, CloneCopiesComponentsAndOutgoingLinksButNotChildren) {
    using Text = Label<TypeParam>;
    World world;
    const Entity parent = world.spawn();
    const Entity original = world.spawn(Position{1, 2}, Text{"ship"}, Frozen<TypeParam>{});
    world.link<weft::ChildOf>(original, parent);
    world.link<weft::ChildOf>(world.spawn(), original);
    const Entity copy = world.clone(original);
    world.get<Text>(original).text = "wreck";
    EXPECT_EQ(world.get<Text>(copy).text, "ship");
    EXPECT_EQ(world.components(copy), world.components(original));
    EXPECT_EQ(world.target<weft::ChildOf>(copy), parent);
    EXPECT_TRUE(world.sources<weft::ChildOf>(copy).empty());
    EXPECT_EQ(world.size(), 4U);
}

TYPED_TEST(Components, HandleChainsTheSameCalls) {
    using Hp = Health<TypeParam>;
    World world;
    const Entity parent = world.spawn();
    const weft::EntityRef ship = world.entity(world.spawn(Team::red));
    ship.set(Hp{3}, Position{}).template remove<Position>().template link<weft::ChildOf>(parent);
    EXPECT_EQ(ship.get<Hp>().points, 3);
    EXPECT_TRUE((ship.has<Hp, Team>()));
    EXPECT_EQ(ship.try_get<Position>(), nullptr);
    EXPECT_EQ(ship.get_or<Position>({8, 9}).y, 9);
    EXPECT_EQ(ship.clone().target<weft::ChildOf>(), parent);
    EXPECT_FALSE(ship.unlink<weft::ChildOf>().target<weft::ChildOf>());
    EXPECT_EQ(world.entity(parent).sources<weft::ChildOf>().size(), 1U);
    EXPECT_TRUE(ship.despawn());
    EXPECT_FALSE(ship.alive() || world.alive(ship));
}

TYPED_TEST(Components, ClearEndsEveryEntityAndKeepsResources) {
    using Hp = Health<TypeParam>;
    World world;
    world.set_resource(Team::blue);
    const Entity before = world.spawn(Hp{1});
    world.clear();
    EXPECT_EQ(world.size(), 0U);
    const Entity after = world.spawn();
    EXPECT_NE(before, after);
    EXPECT_FALSE(world.alive(before) || world.has<Hp>(after));
    EXPECT_EQ(world.resource<Team>(), Team::blue);
}

TEST(Entities, MoveOnlyComponentsWorkButCannotBeCloned) {
    World world;
    const Entity entity = world.spawn(Unique{std::make_unique<int>(5)});
    world.set(entity, Position{});
    EXPECT_ERROR("clone(0v1)...Unique cannot be copied", world.clone(entity));
    EXPECT_EQ(*world.get<Unique>(entity).number, 5);
    EXPECT_EQ(world.size(), 1U);
}

TEST(Entities, ErrorNamesTheCallTheTypeTheEntityAndTheRemedy) {
    World world;
    const Entity entity = world.spawn();
    world.despawn(entity);
    EXPECT_EQ(error_of([&] { static_cast<void>(world.get<Position>(entity)); }),
              "get<support::Position>(0v1): the entity was despawned. Use try_get() where it may be gone.");
}

TEST(Names, FindFollowsEveryChange) {
    World world;
    const Entity hero = world.spawn(Name{"hero"});
    EXPECT_EQ(world.find("hero"), hero);
    EXPECT_FALSE(world.find("her") || world.find(""));
    world.set(hero, Name{"legend"});
    EXPECT_FALSE(world.find("hero"));
    const Entity twin = world.clone(hero);
    EXPECT_EQ(world.find("legend"), hero);
    world.remove<Name>(hero);
    EXPECT_EQ(world.find("legend"), twin);
    world.despawn(twin);
    EXPECT_FALSE(world.find("legend"));
    world.set(hero, Name{"again"}, weft::Disabled{});
    EXPECT_EQ(world.find("again"), hero);
    world.clear();
    EXPECT_FALSE(world.find("again"));
}

TEST(Names, FirstSearchMayHappenInsideSpawnMany) {
    World world;
    const Entities made = world.spawn_many(9, [&](std::size_t i) {
        EXPECT_FALSE(world.find("0"));
        return std::tuple{Name{std::to_string(i)}};
    });
    EXPECT_EQ(world.find("8"), made[8]);
}

// It calls the function when its value is destroyed, but not when the value is moved.
struct Witness {
    std::shared_ptr<void> on_destroy;
};

TEST(Names, DestructorDoesNotFindItsOwnDespawnedEntity) {
    World world;
    std::optional<Entity> found;
    const auto search = [&](void*) { found = world.find("hero"); };
    // The witness comes first, so it is destroyed before the name is.
    const Entity hero = world.spawn(Witness{{nullptr, search}}, Name{"hero"});
    EXPECT_EQ(world.find("hero"), hero);
    world.despawn(hero);
    EXPECT_EQ(found, Entity{});
}

TEST(Names, DestructorThatSearchesDuringAClearLeavesNoNameBehind) {
    World world;
    std::optional<Entity> found;
    world.spawn(Witness{{nullptr, [&](void*) { found = world.find("hero"); }}});
    world.spawn(Name{"hero"});
    world.clear();
    EXPECT_EQ(found, Entity{});
    world.spawn_many(2, [](std::size_t) { return std::tuple{Position{}}; });
    EXPECT_FALSE(world.find("hero"));
}

TEST(Resources, AreSetReadReplacedInPlaceAndRemoved) {
    World world;
    EXPECT_EQ(world.try_resource<Position>(), nullptr);
    EXPECT_ERROR("no resource support::Position...set_resource()", world.resource<Position>());
    const Position& held = world.set_resource(Position{1, 2});
    world.set_resource(Position{3, 4});
    EXPECT_EQ(held.x, 3);
    EXPECT_EQ(&std::as_const(world).resource<Position>(), &held);
    EXPECT_EQ(world.size(), 0U);
    EXPECT_TRUE(world.remove_resource<Position>());
    EXPECT_FALSE(world.remove_resource<Position>());
    EXPECT_EQ(world.try_resource<Position>(), nullptr);
}

TEST(Resources, TakeEveryKindOfType) {
    {
        World world;
        world.set_resource(Unique{std::make_unique<int>(5)});
        world.set_resource(Frozen<InTable>{});
        world.set_resource(Counted<InTable>{6});
        world.set_resource(world.resource<Counted<InTable>>());
        EXPECT_TRUE(is_aligned(world.set_resource(Aligned<InTable>{})));
        EXPECT_EQ(*world.resource<Unique>().number, 5);
        EXPECT_NE(world.try_resource<Frozen<InTable>>(), nullptr);
        EXPECT_EQ(world.resource<Counted<InTable>>().value, 6);
        EXPECT_EQ(Census::living, 1);
    }
    EXPECT_EQ(Census::living, 0);
    EXPECT_EQ(Census::misplaced, 0);
}

TEST(Resources, EndInTheReverseOrderOfTheirArrival) {
    struct Device {
        std::shared_ptr<void> end;
    };
    struct Texture : Device {};
    std::string order;
    const auto noting = [&](char letter) {
        return std::shared_ptr<void>{nullptr, [&order, letter](void*) { order += letter; }};
    };
    {
        World world;
        world.set_resource(Device{noting('d')});
        world.set_resource(Texture{{noting('t')}});
    }
    EXPECT_EQ(order, "td");
}

TEST(Worlds, QueriesAndCommandsFollowAMove) {
    World first;
    const Entity entity = first.spawn(Position{});
    const auto query = first.query<Position>();
    World second = std::move(first);
    World third;
    third.spawn(Counted<InTable>{1});
    third = std::move(second);
    EXPECT_EQ(Census::living, 0);
    EXPECT_TRUE(query.contains(entity));
    const World* seen = nullptr;
    third.each([&](Entity, weft::Commands& commands) { commands.call([&](World& own) { seen = &own; }); });
    EXPECT_EQ(seen, &third);
}

TEST(WorldsDeathTest, ReplacingOneInsideItsOwnLoopStopsTheProgramWithAReason) {
    World world;
    world.spawn();
    EXPECT_DEATH_IF_SUPPORTED(world.each([&](Entity) { world = World{}; }), "A World was destroyed");
}

TEST(WorldsDeathTest, TheErrorHandlerCanBeReplaced) {
    const weft::ErrorHandler own = [](const weft::Error& error) { std::cerr << "own: " << error.message; };
    const weft::ErrorHandler usual = weft::set_error_handler(own);
    World world;
    world.spawn();
    EXPECT_DEATH_IF_SUPPORTED(world.each([&](Entity) { world = World{}; }), "own: A World was destroyed");
    EXPECT_EQ(weft::set_error_handler(nullptr), own);
    EXPECT_EQ(weft::set_error_handler(usual), usual);
}

TEST(Worlds, MovedFromWorldSaysSoUntilItIsAssignedTo) {
    const auto world = std::make_unique<World>();
    const World taker = std::move(*world);
    EXPECT_ERROR("moved to another", world->spawn());
    EXPECT_ERROR("moved to another", world->query<Position>());
    EXPECT_ERROR("moved to another", world->try_resource<Position>());
    *world = World{};
    EXPECT_TRUE(world->alive(world->spawn()));
}

}  // namespace
