// Systems with an access list are ordered, overlapped, split and refused as typed ones are.

#include <atomic>
#include <cstddef>
#include <string>
#include <thread>
#include <vector>

#include <support/components.hpp>
#include <support/errors.hpp>
#include <support/meeting.hpp>
#include <support/script_objects.hpp>
#include <support/shuffler.hpp>

namespace {

using namespace support;
using weft::AccessList;
using weft::Entity;
using weft::Schedule;
using weft::type_id;
using weft::TypeId;
using weft::TypeTerm;
using weft::UntypedChunk;
using weft::UntypedContext;
using weft::World;
using weft::stage::update;

struct Heat {
    int value = 0;
};
struct Fuel {
    int value = 0;
};
struct Ash {
    int value = 0;
};

/// A world whose three types are the C++ ones, or are defined at run time.
struct Furnace {
    Furnace(bool defined, weft::Executor& executor) {
        for (TypeId* id : {&heat, &fuel, &ash}) {
            if (defined) *id = world.define_type(int_type("Defined " + std::string{id->name()}));
        }
        for (int number = 0; number < 1000; ++number) {
            const Entity entity = world.spawn_values({heat, {fuel, &number}});
            if (number % 3 == 0) world.set(entity, Position{});
        }
        world.set_resource({heat});
        schedule.run_on(executor);
    }

    /// Runs some frames, and lists what they leave.
    std::vector<int> result() {
        for (int frame = 0; frame < 6; ++frame) schedule.run(world, 0);
        std::vector<int> numbers{int_at(world.try_resource(heat))};
        for (const TypeId type : {heat, fuel, ash}) {
            world.query({type}).each(
                [&](Entity, std::span<void* const> values) { numbers.push_back(int_at(values[0])); });
        }
        return numbers;
    }

    TypeId heat = type_id<Heat>();
    TypeId fuel = type_id<Fuel>();
    TypeId ash = type_id<Ash>();
    World world;
    Schedule schedule;
};

void add_typed(Schedule& schedule) {
    schedule
        .add(update,
             [](Entity entity, Heat& heat, const Fuel& fuel, weft::Res<const Heat> air,
                weft::EventWriter<Ash> ashes, weft::Commands& commands) {
                 heat.value += fuel.value + air->value;
                 if (heat.value % 7 == 0) ashes.send({heat.value});
                 if (heat.value % 11 == 0) commands.set(entity, Ash{fuel.value});
             })
        .parallel();
    schedule.add(update, [](Ash& ash) { ash.value *= 2; }).parallel();
    schedule.add(update, [](Fuel& fuel) { ++fuel.value; });
    schedule.add(update, [](weft::EventReader<Ash> ashes, weft::Res<Heat> air) {
        for (const Ash& ash : ashes) air->value = (air->value * 31 + ash.value) % 101;
    });
}

void add_untyped(Furnace& furnace) {
    const TypeId heat = furnace.heat;
    const TypeId fuel = furnace.fuel;
    const TypeId ash = furnace.ash;
    const auto burn = [=](const UntypedChunk& chunk, const UntypedContext& context) {
        for (std::size_t row = 0; row < chunk.size(); ++row) {
            int& value = chunk.values<int>(0)[row];
            const int& left = chunk.values<const int>(1)[row];
            value += left + int_at(context.resource(heat));
            if (value % 7 == 0) context.send({ash, &value});
            if (value % 11 == 0) context.commands().set_values(chunk.entities()[row], {{ash, &left}});
        }
    };
    const AccessList burns{.terms = {heat, {fuel, TypeTerm::read}},
                           .resources = {{heat, TypeTerm::read}},
                           .sends_events = {ash},
                           .commands = true};
    furnace.schedule.add(update, burns, burn).parallel();
    furnace.schedule
        .add(update, {.terms = {ash}},
             [](const UntypedChunk& chunk) {
                 for (int& value : chunk.values<int>(0)) value *= 2;
             })
        .parallel();
    furnace.schedule.add(update, {.queries = {{.terms = {fuel}}}}, [](const UntypedContext& context) {
        context.query(0).par_chunks([](const UntypedChunk& chunk) {
            for (int& value : chunk.values<int>(0)) ++value;
        });
    });
    furnace.schedule.add(update, {.resources = {heat}, .reads_events = {ash}},
                         [=](const UntypedContext& context) {
                             int& air = *static_cast<int*>(context.resource(heat));
                             for (auto ashes = context.events(ash); const void* event = ashes.next();)
                                 air = (air * 31 + int_at(event)) % 101;
                         });
}

TEST(UntypedSystems, GiveTheTypedResultOnAnyThreads) {
    Furnace typed{false, weft::serial_executor()};
    add_typed(typed.schedule);
    const std::vector<int> expected = typed.result();
    ASSERT_GT(expected.size(), 2001U);

    weft::ThreadPool two{2, 0};
    weft::ThreadPool five{5, 0};
    Shuffler shuffler{1};
    for (weft::Executor* executor :
         std::vector<weft::Executor*>{&weft::serial_executor(), &two, &five, &shuffler}) {
        for (const bool defined : {false, true}) {
            Furnace untyped{defined, *executor};
            add_untyped(untyped);
            EXPECT_EQ(untyped.result(), expected);
        }
    }
}

TEST(UntypedSystems, OverlapWithEachOtherAndWithTypedOnes) {
    weft::ThreadPool pool{3, 0};
    Furnace furnace{false, pool};
    // None returns until all three have begun.
    static Meeting* meeting = nullptr;
    Meeting all{3};
    meeting = &all;
    const auto meet = [&all] { all.arrive_and_wait(); };
    furnace.schedule.add(update, {.queries = {{.terms = {furnace.heat, {furnace.ash, TypeTerm::read}}}}},
                         meet);
    furnace.schedule.add(update, {.queries = {{.terms = {furnace.fuel}}}, .resources = {furnace.heat}}, meet);
    furnace.schedule.add(update, [](weft::Query<const Ash>) { meeting->arrive_and_wait(); });
    furnace.schedule.run(furnace.world, 0);
    EXPECT_TRUE(all.is_complete());
}

TEST(UntypedSystems, WaitForWhatTypedOnesWouldWaitFor) {
    Furnace typed{false, weft::serial_executor()};
    Furnace untyped{false, weft::serial_executor()};
    add_typed(typed.schedule);
    add_untyped(untyped);
    EXPECT_EQ(untyped.schedule.to_graphviz(), typed.schedule.to_graphviz());
}

TEST(UntypedSystems, AParallelOneIsSplitAmongThreadsIntoTheChunksThatOneThreadGets) {
    const auto chunk_sizes = [](weft::Executor& executor) {
        Furnace furnace{true, executor};
        Meeting meeting{executor.thread_count()};
        std::atomic<std::size_t> calls{0};
        const auto measure = [&](const UntypedChunk& chunk) {
            if (calls++ < executor.thread_count()) meeting.arrive_and_wait();
            for (int& value : chunk.values<int>(0)) value = static_cast<int>(chunk.size());
        };
        furnace.schedule.add(update, {.terms = {furnace.heat}}, measure).parallel();
        return furnace.result();
    };
    weft::ThreadPool pool{3, 0};
    EXPECT_EQ(chunk_sizes(pool), chunk_sizes(weft::serial_executor()));
}

TEST(UntypedSystems, MainThreadKeepsOneOnTheCallingThread) {
    Shuffler executor{1};
    Furnace furnace{true, executor};
    std::vector<int> order;
    for (int number = 0; number < 8; ++number)
        furnace.schedule.add(update, {}, [&order, number] { order.push_back(number); }).main_thread();
    furnace.schedule.run(furnace.world, 0);
    EXPECT_EQ(order, (std::vector{0, 1, 2, 3, 4, 5, 6, 7}));
    EXPECT_EQ(executor.calls, 0U);
}

TEST(UntypedSystems, OneThatCouldRaceCannotBeParallel) {
    Furnace furnace{true, weft::serial_executor()};
    const TypeId heat = furnace.heat;
    const auto split = [&](const AccessList& access) {
        furnace.schedule.add(update, access, [](const UntypedChunk&) {}).parallel();
    };
    EXPECT_ERROR("would write the resource Defined", split({.terms = {heat}, .resources = {heat}}));
    EXPECT_ERROR("its Query can write", split({.terms = {heat}, .queries = {{.terms = {furnace.fuel}}}}));
    EXPECT_ERROR("while other threads write it",
                 split({.terms = {heat}, .queries = {{.terms = {{heat, TypeTerm::read}}}}}));
    EXPECT_ERROR("share its Local", split({.terms = {heat}, .locals = {heat}}));
    EXPECT_ERROR("the whole World", split({.terms = {heat}, .reads_world = true}));
    EXPECT_ERROR("no entities to split", furnace.schedule.add(update, {}, [] {}).parallel());
    EXPECT_ERROR("its own captured state",
                 furnace.schedule
                     .add(update, {.terms = {heat}},
                          [calls = 0](const UntypedChunk&) mutable { EXPECT_GT(++calls, 0); })
                     .parallel());
}

TEST(UntypedSystems, AFlawedAccessListIsRefusedAndAddsNothing) {
    Schedule schedule;
    const TypeId heat = type_id<Heat>();
    const auto once = [] {};
    const auto chunked = [](const UntypedChunk&) {};
    EXPECT_ERROR("Schedule::add(): ...must take a const UntypedChunk&",
                 schedule.add(update, {.terms = {heat}}, once));
    EXPECT_ERROR("has no `terms`", schedule.add(update, {}, chunked));
    EXPECT_ERROR("cannot read events",
                 schedule.add(update, {.terms = {heat}, .reads_events = {heat}}, chunked));
    EXPECT_ERROR("inside a loop", schedule.add(update, {.terms = {heat}, .writes_world = true}, chunked));
    EXPECT_ERROR("Heat is not tracked", schedule.add(update, {.removed = {heat}}, once));
    EXPECT_ERROR("Heat twice", schedule.add(update, {.resources = {heat, {heat, TypeTerm::read}}}, once));
    EXPECT_ERROR("listed as a filter", schedule.add(update, {.resources = {{heat, TypeTerm::with}}}, once));
    EXPECT_ERROR("Counted...has none", schedule.add(update, {.locals = {type_id<Counted<InTable>>()}}, once));
    EXPECT_ERROR("null TypeId", schedule.add(update, {.links = {TypeId{}}}, once));
    EXPECT_TRUE(schedule.systems().empty());
    EXPECT_ERROR("run_if(): a condition or rule only reads",
                 schedule.add(update, {}, once).run_if({.commands = true}, [] { return true; }));
}

TEST(UntypedSystems, TheContextGivesOnlyWhatWasListed) {
    World world;
    Schedule schedule;
    const TypeId heat = type_id<Heat>();
    bool ran = false;
    schedule.add(update, {.reads_events = {heat}, .reads_world = true}, [&](const UntypedContext& context) {
        EXPECT_ERROR("query(0): the access list has 0", context.query(0));
        EXPECT_ERROR("Add ...Heat to `resources`", context.resource(heat));
        EXPECT_ERROR("Add ...Heat to `sends_events`", context.send({heat}));
        EXPECT_ERROR("Add ...Fuel to `reads_events`", context.events(type_id<Fuel>()));
        EXPECT_ERROR("`removed`", context.removed(heat));
        EXPECT_ERROR("`links`", context.target({}, heat));
        EXPECT_ERROR("`locals`", context.local(heat));
        EXPECT_ERROR("Set `commands`", context.commands());
        EXPECT_ERROR("only reads it", context.world());
        ran = &context.const_world() == &world;
    });
    schedule.run(world, 0);
    EXPECT_TRUE(ran);
}

TEST(UntypedSystems, AMissingResourceIsAnErrorEvenWithoutEntities) {
    World world;
    Schedule schedule;
    schedule.add(update, {.terms = {type_id<Heat>()}, .resources = {type_id<Fuel>()}},
                 [](const UntypedChunk&) {});
    EXPECT_ERROR("There is no resource ...Fuel", schedule.run(world, 0));
}

TEST(UntypedSystems, AResourceOutlivesItsRemovalUntilTheSystemReturns) {
    const auto heap = std::make_shared<Heap>();
    World world;
    Schedule schedule;
    const TypeId theme = world.define_type(object_type("Theme", heap));
    Reference reference = heap->make(1);
    world.set_resource(weft::UntypedValue::moved(theme, &reference));
    schedule.add(update, {.resources = {theme}, .writes_world = true}, [&](const UntypedContext& context) {
        EXPECT_TRUE(context.world().remove_resource(theme));
        EXPECT_EQ(heap->living, 1);
    });
    schedule.run(world, 0);
    EXPECT_EQ(heap->living, 0);
}

TEST(UntypedSystems, OneThatReplacesARemovedOneMatchesItsOwnTerms) {
    World world;
    world.spawn(Heat{1});
    world.spawn(Fuel{2});
    Schedule schedule;
    std::vector<int> seen;
    for (const TypeId type : {type_id<Heat>(), type_id<Fuel>(), type_id<Heat>(), type_id<Fuel>()}) {
        const weft::System system = schedule.add(update, {.terms = {type}}, [&](const UntypedChunk& chunk) {
            seen.push_back(int_at(chunk.data(0)));
        });
        schedule.run(world, 0);
        system.remove();
    }
    EXPECT_EQ(seen, (std::vector{1, 2, 1, 2}));
}

TEST(UntypedSystems, PresentationGetsNoReplayedEventsAndLearnsWhatItMissed) {
    World world;
    Schedule schedule;
    const TypeId hit = world.define_type(int_type("Hit"));
    int sent = 0;
    schedule.add(weft::stage::fixed_update, {.sends_events = {hit}},
                 [&](const UntypedContext& context) { context.send({hit, &++sent}); });
    std::vector<int> shown;
    std::size_t missed = 0;
    schedule.add(weft::stage::render, {.reads_events = {hit}}, [&](const UntypedContext& context) {
        weft::UntypedEventReader hits = context.events(hit);
        shown.clear();
        while (const void* event = hits.next()) shown.push_back(int_at(event));
        EXPECT_EQ(hits.size(), shown.size());
        missed = hits.missed();
    });
    schedule.present(world, 0);
    for (const weft::Replay replay :
         {weft::Replay::no, weft::Replay::yes, weft::Replay::no, weft::Replay::yes})
        schedule.step(world, replay);
    schedule.present(world, 0);
    EXPECT_EQ(shown, (std::vector{1, 3}));

    world.set_event_capacity(hit, 2);
    for (int step = 0; step < 5; ++step) schedule.step(world);
    schedule.present(world, 0);
    EXPECT_EQ(shown, (std::vector{8, 9}));
    EXPECT_EQ(missed, 3U);
}

TEST(UntypedContexts, RefuseAnotherWorldsTypeOfTheSameName) {
    weft::World world;
    weft::World other;
    const TypeId listed = world.define_type({.name = "Blast", .size = 4});
    const TypeId larger = other.define_type({.name = "Blast", .size = 65'536});
    weft::Schedule schedule;
    schedule.add(weft::stage::update, {.sends_events = {listed}},
                 [=](const UntypedContext& context) { context.send({larger}); });
    EXPECT_ERROR("Blast that differs from the one in its access list", schedule.run(world, 0));
}

}  // namespace
