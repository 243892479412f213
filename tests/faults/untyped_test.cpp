// Faults in the untyped side.

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "sweep.hpp"

namespace faults {
namespace {

using weft::type_id;
using weft::TypeId;
using weft::TypeTerm;
using weft::UntypedContext;

// Each value owns a `Token`. It is transient, since the rig's schema cannot list it.
TypeId define_boxed(World& world, const Token* initial) {
    return world.define_type({.name = "a boxed token, with a name that needs memory",
                              .size = sizeof(void*),
                              .alignment = alignof(void*),
                              .traits = {.transient = true},
                              .default_value = static_cast<const void*>(&initial),
                              .copy =
                                  [](void*, void* place, const void* from) {
                                      ::new (place) Token* {new Token{**static_cast<Token* const*>(from)}};
                                  },
                              .destroy = [](void*, void* value) { delete *static_cast<Token**>(value); }});
}

/// A second type whose copies can fail, which is stored in the other way.
template <class Kind>
constexpr TypeId other_cargo = type_id<Cargo<std::conditional_t<Kind::sparse, InTable, InSparseSet>>>();

STORAGE_SUITE(UntypedFaults);

TYPED_TEST(UntypedFaults, SpawnAndSetValues) {
    constexpr TypeId cargo = type_id<Cargo<TypeParam>>();
    constexpr TypeId novel = type_id<Novel<TypeParam>>();
    const Cargo<TypeParam> original{Token{'o'}};
    EXPECT_SURVIVES([&](Rig& rig) { rig.world.spawn_values({{cargo, &original}, novel, type_id<Glow>()}); });
    EXPECT_SURVIVES([&](Rig& rig) {
        rig.world.set_values(rig.child, {{cargo, &original}, novel, other_cargo<TypeParam>});
    });
}

TYPED_TEST(UntypedFaults, SpawnArrays) {
    const std::array<Cargo<TypeParam>, 3> originals{};
    EXPECT_SURVIVES([&](Rig& rig) {
        rig.world.spawn_arrays(3, {{type_id<Cargo<TypeParam>>(), originals.data()}, other_cargo<TypeParam>});
    });
    // With no sparse type, the values are built straight in their table.
    EXPECT_SURVIVES(
        [](Rig& rig) { rig.world.spawn_arrays(3, {type_id<weft::Name>(), type_id<Cargo<InTable>>()}); });
}

TYPED_TEST(UntypedFaults, DetachAnArray) {
    EXPECT_SURVIVES([](Rig& rig) {
        const bool detached = rig.world.detach_array(rig.child, type_id<Count<TypeParam>>()) != nullptr;
        EXPECT_EQ(detached, rig.world.has<Count<TypeParam>>(rig.child));
    });
}

TYPED_TEST(UntypedFaults, ChangingEveryMatch) {
    constexpr TypeId cargo = type_id<Cargo<TypeParam>>();
    const auto change = [&](Rig& rig) {
        const weft::UntypedQuery all = rig.world.query({{type_id<Novel<InTable>>(), TypeTerm::without}});
        rig.world.set_all(all, {cargo});
        rig.world.remove_all(all, cargo);
        rig.world.set_all(all, {type_id<Count<InTable>>()});
        rig.world.despawn_all(all);
    };
    EXPECT_SURVIVES(
        {.promise = Promise::rewinds, .operate = change, .setups = {Setup::stocked, Setup::hooked}});
}

TYPED_TEST(UntypedFaults, EveryKindOfCommand) {
    constexpr TypeId cargo = type_id<Cargo<TypeParam>>();
    const auto apply = [&](Rig& rig) {
        Commands commands{faulty_memory()};
        const weft::Pending fresh = commands.spawn_values({cargo, other_cargo<TypeParam>});
        commands.link(fresh, rig.loner, type_id<ChildOf>());
        commands.call(command_site);
        commands.set_values(fresh, {type_id<Novel<TypeParam>>(), cargo});
        commands.remove(rig.parent, cargo);
        commands.unlink(rig.follower, type_id<Follows>());
        commands.send({type_id<Note>()});
        commands.emit({type_id<Note>()});
        commands.apply(rig.world);
    };
    EXPECT_SURVIVES({.promise = Promise::carries_on, .operate = apply});
}

TEST(UntypedSideFaults, ResourcesEventsAndLinks) {
    EXPECT_SURVIVES([](Rig& rig) { rig.world.set_resource({type_id<Note>()}); });
    EXPECT_SURVIVES([](Rig& rig) { rig.world.send({type_id<Note>()}); });
    EXPECT_SURVIVES([](Rig& rig) { rig.world.emit({type_id<Note>()}); });
    EXPECT_SURVIVES([](Rig& rig) { rig.world.link(rig.follower, rig.parent, type_id<Follows>()); });
}

TEST(UntypedSideFaults, ADefinedTypeWithCallbacks) {
    const Token initial{'d'};
    const auto give = [&](Rig& rig) { rig.world.set_values(rig.loner, {define_boxed(rig.world, &initial)}); };
    const auto components = [](Rig& rig) -> std::uint64_t { return rig.world.components(rig.loner).size(); };
    EXPECT_SURVIVES({.operate = give, .observe = components});
    EXPECT_SURVIVES([&](Rig& rig) { rig.world.spawn_arrays(3, {define_boxed(rig.world, &initial)}); });
}

TEST(UntypedSideFaults, ADefinedTypeWithFields) {
    const std::array<Cargo<InTable>, 2> initial{{{Token{'a'}}, {Token{'b'}}}};
    const auto define = [&](Rig& rig) {
        return rig.world.define_type(
            {.name = "a crate, with a name that needs memory",
             .traits = {.transient = true},
             .fields = {{"side", weft::field_type<int>(), 0, nullptr, {{"left", 0}, {"right", 1}}},
                        {"one", type_id<Cargo<InTable>>()},
                        {"two", type_id<Cargo<InTable>>(), 2, initial.data()}}});
    };
    const auto components = [](Rig& rig) -> std::uint64_t { return rig.world.components(rig.loner).size(); };
    EXPECT_SURVIVES({.operate = [&](Rig& rig) { rig.world.set_values(rig.loner, {define(rig)}); },
                     .observe = components});
}

TEST(UntypedSideFaults, ConnectingAHook) {
    const auto connect = [](Rig& rig) {
        const auto hook = [](Entity entity, void*, const UntypedContext& context) {
            context.commands().set_values(entity, {type_id<Count<InTable>>()});
        };
        const weft::AccessList access{.queries = {{.terms = {type_id<Novel<InTable>>()}}},
                                      .sends_events = {type_id<Note>()},
                                      .commands = true};
        rig.world.on_add(type_id<Cargo<InTable>>(), access, hook).detach();
    };
    EXPECT_SURVIVES(connect);
}

void add_systems(weft::Schedule& schedule) {
    constexpr TypeId note = type_id<Note>();
    const auto write = [=](const weft::UntypedChunk& chunk, const UntypedContext& context) {
        context.commands().call(command_site);
        context.commands().remove(chunk.entities()[0], type_id<Count<InTable>>());
        context.send({note});
        reach(Site::system);
    };
    const auto read = [=](const UntypedContext& context) {
        static_cast<Token*>(context.local(type_id<Token>()))->text[context.events(note).size() % 24] = 'r';
        context.query(0).par_chunks([](const weft::UntypedChunk&) { reach(Site::system); });
    };
    schedule
        .add(weft::stage::update,
             {.terms = {type_id<Cargo<InTable>>()}, .sends_events = {note}, .commands = true}, write)
        .parallel();
    schedule.add(weft::stage::update,
                 {.queries = {{.terms = {type_id<Cargo<InSparseSet>>()}}},
                  .reads_events = {note},
                  .locals = {type_id<Token>()}},
                 read);
}

TEST(UntypedSideFaults, AddingAndRunningSystems) {
    const auto run = [](Rig& rig) {
        weft::Schedule schedule;
        add_systems(schedule);
        schedule.run_stage(rig.world, weft::stage::update);
    };
    EXPECT_SURVIVES({.promise = Promise::drops_commands, .operate = run, .setups = {Setup::stocked}});
}

}  // namespace
}  // namespace faults
