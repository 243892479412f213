// Types from `define_type` that own something, and how long their records last.

#include <array>
#include <memory>

#include <support/components.hpp>
#include <support/errors.hpp>
#include <support/script_objects.hpp>

namespace {

using namespace support;
using weft::Entity;
using weft::TypeDefinition;
using weft::TypeId;
using weft::UntypedValue;
using weft::World;

STORAGE_SUITE(DefinedTypes);

TYPED_TEST(DefinedTypes, AnObjectThatIsMovedInIsNeverCopiedAndIsDestroyedOnce) {
    const auto heap = std::make_shared<Heap>();
    {
        World world;
        const TypeId sprite = world.define_type(object_type("Sprite", heap, {.sparse = TypeParam::sparse}));
        Entities made;
        for (int number = 0; number < 100; ++number) {
            Reference reference = heap->make(number);
            made.push_back(world.spawn_values({UntypedValue::moved(sprite, &reference)}));
            EXPECT_EQ(reference.object, nullptr);
        }
        for (std::size_t index = 0; index < made.size(); index += 2) world.set(made[index], Position{});
        world.despawn(made[1]);
        world.remove(made[2], sprite);
        Reference other = heap->make(-3);
        world.set_values(made[3], {UntypedValue::moved(sprite, &other)});
        world.shrink_to_fit();
        EXPECT_EQ(heap->living, 98);
        EXPECT_EQ(number_in(world.try_get(made[3], sprite)), -3);
        EXPECT_EQ(number_in(world.try_get(made[99], sprite)), 99);
    }
    EXPECT_EQ(heap->copies, 0);
    EXPECT_EQ(heap->living, 0);
}

TYPED_TEST(DefinedTypes, SnapshotsAndClonesHaveObjectsOfTheirOwn) {
    const auto heap = std::make_shared<Heap>();
    World world;
    const TypeId sprite = world.define_type(object_type("Sprite", heap, {.sparse = TypeParam::sparse}));
    Reference reference = heap->make(7);
    const Entity hero = world.spawn_values({UntypedValue::moved(sprite, &reference)});
    weft::Snapshot snapshot;
    world.snapshot(snapshot);
    const Entity twin = world.clone(hero);
    *static_cast<const Reference*>(world.try_get(hero, sprite))->object = 8;
    EXPECT_EQ(number_in(world.try_get(twin, sprite)), 7);
    EXPECT_EQ(heap->living, 3);
    world.restore(snapshot);
    EXPECT_EQ(number_in(world.try_get(hero, sprite)), 7);
    EXPECT_EQ(heap->living, 2);
}

TEST(DefinedType, ZerosReachNoCallback) {
    const auto heap = std::make_shared<Heap>();
    World world;
    const TypeId sprite = world.define_type(object_type("Sprite", heap));
    const Entity twin = world.clone(world.spawn_values({sprite}));
    EXPECT_EQ(static_cast<const Reference*>(world.try_get(twin, sprite))->object, nullptr);
    world.clear();
    EXPECT_EQ(heap->copies, 0);
    EXPECT_EQ(heap->living, 0);
}

TEST(DefinedType, NullStandsForACopyOfTheDefaultValue) {
    const auto heap = std::make_shared<Heap>();
    {
        World world;
        TypeDefinition definition = object_type("Sprite", heap);
        int number = 5;
        const Reference original{&number};
        definition.default_value = &original;
        const TypeId sprite = world.define_type(definition);
        number = 6;
        EXPECT_EQ(world.define_type(definition), sprite);
        const Entity entity = world.spawn();
        world.set_copy(entity, sprite);
        EXPECT_EQ(number_in(world.try_get(entity, sprite)), 5);
        EXPECT_EQ(number_in(world.try_get(world.spawn_arrays(3, {sprite}).back(), sprite)), 5);
        EXPECT_EQ(number_in(world.set_resource({sprite})), 5);
        EXPECT_EQ(heap->living, 6);
    }
    EXPECT_EQ(heap->living, 0);
}

TEST(DefinedType, OneWithoutACopyCallbackOnlyMoves) {
    const auto heap = std::make_shared<Heap>();
    World world;
    TypeDefinition definition = object_type("File", heap);
    definition.copy = nullptr;
    const TypeId file = world.define_type(definition);
    EXPECT_FALSE(file.traits().copyable);
    Reference reference = heap->make(1);
    EXPECT_ERROR("spawn_values(): File cannot be copied...moved", world.spawn_values({{file, &reference}}));
    const Entity entity = world.spawn_values({UntypedValue::moved(file, &reference)});
    weft::Snapshot snapshot;
    EXPECT_ERROR("File cannot be copied", world.snapshot(snapshot));
    EXPECT_ERROR("File cannot be copied", world.clone(entity));
    EXPECT_ERROR("set_all(): File cannot be copied", world.set_all(world.query({file}), {file}));
    EXPECT_EQ(heap->living, 1);
}

TEST(DefinedType, FlawedCallbacksAreRefused) {
    const auto heap = std::make_shared<Heap>();
    World world;
    TypeDefinition tag = object_type("Tag", heap);
    tag.size = 0;
    EXPECT_ERROR("a tag has no value", world.define_type(tag));
    TypeDefinition file = object_type("File", heap);
    const Reference nothing;
    file.copy = nullptr;
    file.default_value = &nothing;
    EXPECT_ERROR("default value cannot be copied", world.define_type(file));
    world.define_type(object_type("Sprite", heap));
    EXPECT_ERROR("different type of that name",
                 world.define_type(object_type("Sprite", std::make_shared<Heap>())));
}

TEST(DefinedType, WorldsThatDefineANameDifferentlyShareNoValues) {
    World first;
    World second;
    const TypeId sprite = first.define_type(object_type("Sprite", std::make_shared<Heap>()));
    second.define_type({"Sprite", sizeof(Reference), alignof(Reference)});
    first.set_resource({sprite});
    weft::Snapshot snapshot;
    first.snapshot(snapshot);
    EXPECT_ERROR("Two worlds disagree on Sprite", second.restore(snapshot));
    EXPECT_ERROR("Two worlds disagree on Sprite", second.spawn_values({sprite}));
    second.spawn(Position{});
    EXPECT_ERROR("support::Position was defined at run time...different type",
                 second.send({first.define_type({"support::Position"})}));
}

TEST(DefinedType, EveryRoleIsRestoredIntoAWorldThatOutlivesTheDefiningOne) {
    auto heap = std::make_shared<Heap>();
    const std::weak_ptr<Heap> watched = heap;
    {
        World world;
        Entity owner;
        Entity pet;
        {
            World first;
            const TypeId theme = first.define_type(object_type("Theme", heap));
            const TypeId shout = first.define_type(object_type("Shout", heap));
            const TypeId owned =
                first.define_type({.name = "OwnedBy", .link_traits = {.despawn_sources = true}});
            std::array references{heap->make(1), heap->make(2)};
            first.set_resource(UntypedValue::moved(theme, references.data()));
            first.send(UntypedValue::moved(shout, &references[1]));
            owner = first.spawn();
            pet = first.spawn();
            first.link(pet, owner, owned);
            weft::Snapshot snapshot;
            first.snapshot(snapshot);
            world.restore(snapshot);
        }
        heap.reset();
        EXPECT_EQ(number_in(world.try_resource(world.find_type("Theme"))), 1);
        EXPECT_EQ(world.target(pet, world.find_type("OwnedBy")), owner);
        world.despawn(owner);
        EXPECT_FALSE(world.alive(pet));

        const TypeId shout = world.find_type("Shout");
        weft::Schedule schedule;
        int heard = 0;
        schedule.add(
            weft::stage::update, {.reads_events = {shout}},
            [&](const weft::UntypedContext& context) { heard = number_in(context.events(shout).next()); });
        schedule.run(world, 0);
        EXPECT_EQ(heard, 2);
        EXPECT_FALSE(watched.expired());
    }
    EXPECT_TRUE(watched.expired());
}

TEST(DefinedType, CommandsAndSystemsOutliveTheDefiningWorld) {
    const auto heap = std::make_shared<Heap>();
    weft::Commands commands;
    weft::Schedule schedule;
    int seen = 0;
    {
        World first;
        const TypeId sprite = first.define_type(object_type("Sprite", heap));
        Reference reference = heap->make(4);
        commands.spawn_values({UntypedValue::moved(sprite, &reference)});
        schedule.add(weft::stage::update, {.terms = {sprite}},
                     [&](const weft::UntypedChunk& chunk) { seen = number_in(chunk.data(0)); });
    }
    World world;
    commands.apply(world);
    schedule.run(world, 0);
    EXPECT_EQ(seen, 4);
}

TEST(DefinedType, WhatAHookSendsOutlivesTheHookAndTheDefiningWorld) {
    auto heap = std::make_shared<Heap>();
    const std::weak_ptr<Heap> watched = heap;
    World world;
    {
        World first;
        const TypeId shout = first.define_type(object_type("Shout", std::move(heap)));
        const auto hook =
            world.on_add(weft::type_id<Position>(), {.sends_events = {shout}},
                         [=](Entity, void*, const weft::UntypedContext& context) { context.send({shout}); });
        world.spawn(Position{});
    }
    EXPECT_FALSE(watched.expired());
    EXPECT_TRUE(world.find_type("Shout"));
}

TEST(DefinedType, CommandsThatNeverApplyLetGoOfTheirObjects) {
    const auto heap = std::make_shared<Heap>();
    World world;
    const TypeId sprite = world.define_type(object_type("Sprite", heap));
    int number = 1;
    const Reference original{&number};
    weft::Commands commands;
    commands.set_values(Entity{}, {{sprite, &original}});
    EXPECT_EQ(commands.apply(world), 1U);
    commands.send({sprite, &original});
    EXPECT_EQ(heap->living, 1);
    commands.clear();
    EXPECT_EQ(heap->living, 0);
}

}  // namespace
