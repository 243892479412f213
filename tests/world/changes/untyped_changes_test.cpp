// What the untyped changes refuse, and the values that need care. untyped_model_test.cpp compares their
// results with those of typed calls.

#include <array>
#include <cstdint>
#include <memory>
#include <string>

#include <support/components.hpp>
#include <support/errors.hpp>
#include <support/script_objects.hpp>

namespace {

using namespace support;
using weft::Entity;
using weft::type_id;
using weft::TypeId;
using weft::UntypedValue;
using weft::World;

struct Unique {
    std::unique_ptr<int> number;
};

struct Orbits {};
// The kind has an id before it has its traits.
constexpr TypeId orbits = type_id<Orbits>();

}  // namespace

template <>
inline constexpr weft::LinkTraits weft::link_traits<Orbits>{.acyclic = true};

namespace {

STORAGE_SUITE(UntypedChanges);

TYPED_TEST(UntypedChanges, AValueMayBeOneOfTheWorldsOwn) {
    using Text = Label<TypeParam>;
    const TypeId text = type_id<Text>();
    World world;
    const Entity first = world.spawn(Text{std::string(40, 'x')});
    for (int round = 0; round < 20; ++round) world.spawn_values({{text, world.try_get(first, text)}});
    world.shrink_to_fit();
    world.spawn_arrays(21, {{text, world.try_get(first, text)}});
    world.set_all(world.query({text}), {text, world.try_get(first, text)});
    world.set_resource({text, world.try_get(first, text)});
    world.set_resource({text, world.try_resource(text)});
    EXPECT_EQ(world.resource<Text>().text, std::string(40, 'x'));
    world.each([](const Text& label) { EXPECT_EQ(label.text, std::string(40, 'x')); });
    EXPECT_EQ(world.size(), 42U);
}

TYPED_TEST(UntypedChanges, LargeAndOverAlignedValuesAreCopiedToAlignedPlaces) {
    World world;
    struct alignas(1024) Page {
        std::array<int, 2048> numbers;
    };
    const auto copy = [](void*, void* place, const void* from) {
        EXPECT_EQ(reinterpret_cast<std::uintptr_t>(place) % alignof(Page), 0U);
        ::new (place) Page{*static_cast<const Page*>(from)};
    };
    const TypeId page = world.define_type({.name = "Page",
                                           .size = sizeof(Page),
                                           .alignment = alignof(Page),
                                           .traits = {.sparse = TypeParam::sparse},
                                           .copy = copy});
    const Page original{{9}};
    weft::Commands commands;
    commands.set_values(commands.spawn_values({type_id<Position>()}),
                        {type_id<Position>(), {page, &original}});
    commands.apply(world);
    world.spawn_values({type_id<Position>(), {page, &original}});
    int sum = 0;
    world.query({page}).each([&](Entity, std::span<void* const> values) { sum += int_at(values[0]); });
    EXPECT_EQ(sum, 18);
}

TEST(UntypedChange, AValueThatCannotBeCopiedIsMoved) {
    const TypeId unique = type_id<Unique>();
    World world;
    std::array values{Unique{std::make_unique<int>(1)}, Unique{std::make_unique<int>(2)}};
    EXPECT_ERROR("spawn_arrays(): ...Unique cannot be copied",
                 world.spawn_arrays(2, {{unique, values.data()}}));
    const Entities made = world.spawn_arrays(2, {UntypedValue::moved(unique, values.data())});
    EXPECT_EQ(*world.get<Unique>(made[1]).number, 2);
    EXPECT_EQ(values[1].number, nullptr);
}

TEST(UntypedChange, WhatWouldNotCompileWithTypesIsAnError) {
    const TypeId position = type_id<Position>();
    World world;
    weft::Commands commands;
    const Entity entity = world.spawn();
    EXPECT_ERROR("spawn_values(): support::Position is given twice",
                 world.spawn_values({position, position}));
    EXPECT_ERROR("spawn_arrays(): ...given twice", world.spawn_arrays(1, {position, position}));
    EXPECT_ERROR("commands.set_values(): ...given twice", commands.set_values(entity, {position, position}));
    EXPECT_ERROR("set_values(): ChildOf is a link", world.set_values(entity, {type_id<weft::ChildOf>()}));
    EXPECT_ERROR("commands.send(): ...has no default value", commands.send({type_id<Counted<InTable>>()}));
    EXPECT_ERROR("null TypeId", world.spawn_values({TypeId{}}));
    EXPECT_ERROR("null TypeId", commands.link(entity, entity, {}));
    EXPECT_ERROR("Time is part of every world", world.remove_resource(type_id<weft::Time>()));
    EXPECT_TRUE(commands.empty() && world.components(entity).empty() && world.size() == 1);
}

TEST(UntypedChange, AStructuralChangeInALoopNamesItsCommand) {
    World world;
    const Entity entity = world.spawn();
    const TypeId mana = world.define_type(int_type("Mana"));
    world.each([&](Entity) {
        EXPECT_ERROR("spawn_values()...commands.spawn_values()", world.spawn_values({mana}));
        EXPECT_ERROR("spawn_arrays()...commands.spawn_values()", world.spawn_arrays(2, {mana}));
        EXPECT_ERROR("set_values<Mana>...adds a component", world.set_values(entity, {mana}));
        EXPECT_ERROR("link<Mana>...commands.link()", world.link(entity, entity, mana));
    });
    EXPECT_ERROR("a query of another world", World{}.despawn_all(world.query({mana})));
}

TEST(UntypedChange, AKindOfLinkHasItsTraitsWhetherOrNotATypedCallUsedIt) {
    World world;
    const Entity sun = world.spawn();
    const Entity moon = world.spawn();
    world.link(moon, sun, orbits);
    EXPECT_ERROR("would close a cycle", world.link(sun, moon, orbits));
    EXPECT_EQ(world.links<Orbits>().target(moon), sun);
    EXPECT_TRUE(orbits.link_traits().acyclic);
}

TEST(UntypedHooks, AnAccessListHasOnlyWhatTheTypedParametersMay) {
    World world;
    const TypeId mana = world.define_type(int_type("Mana", {.tracked = true}));
    const auto hook = [](Entity, void*) {};
    const auto rule = [](Entity, const void*) { return true; };
    EXPECT_ERROR("on_add(): ...cannot have `terms`", world.on_add(mana, {.terms = {mana}}, hook));
    EXPECT_ERROR("on_remove(): ...remember the last run", world.on_remove(mana, {.locals = {mana}}, hook));
    EXPECT_ERROR("remember the last run",
                 world.on_add(mana, {.queries = {{.terms = {{mana, weft::TypeTerm::changed}}}}}, hook));
    EXPECT_ERROR("cannot be changed inside a loop or a hook",
                 world.on_add(mana, {.writes_world = true}, hook));
    EXPECT_ERROR("validate(): a condition or rule only reads",
                 world.validate(mana, {.resources = {mana}}, rule));
}

TEST(UntypedHooks, ARuleSaysWhyItRefuses) {
    World world;
    const TypeId mana = world.define_type(int_type("Mana"));
    const int most = 10;
    world.set_resource({mana, &most});
    const auto rule =
        world.validate(mana, {.resources = {{mana, weft::TypeTerm::read}}},
                       [&](Entity, const void* value, const weft::UntypedContext& context) -> weft::Result<> {
                           if (int_at(value) > int_at(context.resource(mana))) return weft::Error{"too much"};
                           return {};
                       });
    const std::array amounts{10, 11};
    EXPECT_ERROR("refused the value of Mana: too much", world.spawn_arrays(2, {{mana, amounts.data()}}));
    EXPECT_EQ(world.size(), 0U);
    EXPECT_EQ(world.spawn_arrays(1, {{mana, amounts.data()}}).size(), 1U);
    EXPECT_EQ(world.size(), 1U);
}

TEST(UntypedHooks, ThatOfATransientTypeMayNotChangeState) {
    World world;
    const TypeId glow = world.define_type(int_type("Glow", {.transient = true}));
    const TypeId halo = world.define_type(int_type("Halo", {.transient = true}));
    const TypeId mana = world.define_type(int_type("Mana"));
    EXPECT_ERROR("may not change state...Mana",
                 world.on_add(glow, {.sends_events = {mana}}, [](Entity, void*) {}));
    const auto hook = world.on_add(
        glow, {.commands = true}, [&](Entity entity, void*, const weft::UntypedContext& context) {
            weft::Commands& commands = context.commands();
            commands.remove(entity, halo);
            commands.set_values(entity, {halo});
            commands.send({halo});
            EXPECT_ERROR("changes state", commands.set_values(entity, {halo, mana}));
            EXPECT_ERROR("changes state", commands.remove(entity, mana));
            EXPECT_ERROR("changes state", commands.send({mana}));
            EXPECT_ERROR("changes state", commands.spawn_values({halo}));
        });
    const Entity entity = world.spawn_values({glow});
    EXPECT_EQ(world.components(entity), (std::vector{glow, halo}));
}

}  // namespace
