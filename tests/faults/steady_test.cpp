// Once a game has reached its size, a frame takes nothing from the world's memory or from the heap.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <weft/weft.hpp>

#include "injector.hpp"

namespace steady {
struct Place {
    float x = 0;
};
struct Age {
    int frames = 0;
};
struct Burning {
    int damage = 0;
};
struct Lit {};
struct Journal {
    std::string title;
    std::vector<std::string> pages;
    std::map<int, std::vector<int>> index;
    std::optional<std::string> bookmark;
};
struct Died {
    weft::Entity entity;
};
struct Tally {
    int deaths = 0;
    int changes = 0;
    int removals = 0;
    int hooks = 0;
    int visits = 0;
};
}  // namespace steady

template <>
inline constexpr weft::Traits weft::traits<steady::Age>{.tracked = true};
template <>
inline constexpr weft::Traits weft::traits<steady::Burning>{.sparse = true};

namespace steady {
namespace {

using weft::ChildOf;
using weft::Commands;
using weft::Entity;
using weft::Query;
using weft::Res;

void give_birth(Commands& commands) {
    for (int family = 0; family < 10; ++family) {
        const weft::Pending parent = commands.spawn(Place{}, Age{});
        commands.link<ChildOf>(commands.spawn(Place{}), parent);
    }
}

void grow_old(Entity entity, Age& age, Commands& commands, weft::EventWriter<Died> deaths) {
    ++age.frames;
    if (age.frames == 2) commands.set(entity, Burning{});
    if (age.frames == 4) commands.remove<Burning>(entity);
    if (age.frames < 8) return;
    commands.despawn(entity);
    deaths.send({entity});
}

void count(weft::EventReader<Died> deaths, weft::Removed<Age> removals, Query<weft::Changed<Age>> changed,
           Res<Tally> tally) {
    for ([[maybe_unused]] const Died& death : deaths) ++tally->deaths;
    for ([[maybe_unused]] const Entity entity : removals) ++tally->removals;
    changed.each([&] { ++tally->changes; });
}

void visit(Query<Place> places, Query<const Burning> burning, weft::Links<ChildOf> family, Res<Tally> tally) {
    places.par_each([](Place& place) { place.x += 1; });
    places.each_sorted([](const Place& place) { return -place.x; }, [&](Place&) { ++tally->visits; });
    burning.each_pair([&](const Burning&, const Burning&) { ++tally->visits; });
    family.top_down(places, places, [](const Place& parent, Place& child) { child = parent; });
}

void flicker(weft::World& world) {
    world.set_all(world.query<Place>(), Lit{});
    world.remove_all<Lit>(world.query<Place>());
    world.each([](Entity entity, const Burning&, Commands& commands) { commands.set(entity, Burning{1}); });
}

void add_untyped(weft::World& world, weft::Schedule& schedule) {
    const weft::TypeId spark = world.define_type({"Spark", sizeof(int), alignof(int)});
    const auto strike = [=](const weft::UntypedContext& context) {
        context.query(0).chunks([&](const weft::UntypedChunk& chunk) {
            for (const Entity entity : chunk.entities()) context.commands().despawn(entity);
        });
        context.commands().set_values(context.commands().spawn_values({spark}), {spark});
        context.send({spark});
        context.world().send({spark});
    };
    schedule.add(
        weft::stage::update,
        {.queries = {{.terms = {spark}}}, .sends_events = {spark}, .commands = true, .writes_world = true},
        strike);
}

void expect_steady_frames(weft::Executor& executor) {
    weft::World world{faults::faulty_memory()};
    const Tally& tally = world.set_resource(Tally{});
    world.on_add<Burning>([](Entity, Burning&, Res<Tally> own) { ++own->hooks; }).detach();
    weft::Schedule schedule;
    schedule.run_on(executor);
    schedule.add<give_birth>(weft::stage::fixed_update);
    schedule.add<grow_old>(weft::stage::fixed_update).parallel();
    schedule.add<count>(weft::stage::update);
    schedule.add<visit>(weft::stage::update);
    schedule.add<flicker>(weft::stage::update);
    schedule.add(weft::stage::render, [](weft::EventReader<Died> deaths) { deaths.clear(); });
    add_untyped(world, schedule);
    weft::Snapshot snapshot;
    const auto play = [&] {
        for (int frame = 0; frame < 60; ++frame) {
            world.snapshot(snapshot);
            schedule.run(world, schedule.fixed_step());
            if (frame % 10 == 0) world.restore(snapshot);
        }
    };

    const faults::Outcome warming = faults::inject({}, play);
    EXPECT_GT(warming.reached.of(faults::Site::resource), 0U);
    EXPECT_GT(warming.reached.of(faults::Site::heap), 0U);
    world.set_resource(Tally{});
    const faults::Outcome warm = faults::inject({}, play);
    ASSERT_FALSE(warm.thrown);
    EXPECT_EQ(warm.reached.of(faults::Site::resource), 0U);
    EXPECT_EQ(warm.reached.of(faults::Site::heap), 0U);
    for (const int work : {tally.deaths, tally.changes, tally.removals, tally.hooks, tally.visits})
        EXPECT_GT(work, 0);
}

TEST(SteadyFrames, AllocateNothing) {
    weft::Schedule serial;
    expect_steady_frames(serial.executor());
}

TEST(SteadyFrames, AllocateNothingOnAPool) {
    weft::ThreadPool pool{3, 0};
    expect_steady_frames(pool);
}

TEST(WarmSnapshots, OfValuesThatOwnMemoryAllocateNothing) {
    for (const bool incremental : {false, true}) {
        weft::World world{faults::faulty_memory()};
        world.set_incremental(incremental);
        const std::string text(40, 'a');
        for (int count = 0; count < 1500; ++count)
            world.spawn(Journal{.title = text, .pages = {text, text}, .index = {}, .bookmark = text});
        weft::Snapshot snapshot;
        const auto play = [&] {
            for (int frame = 0; frame < 5; ++frame) {
                world.each([](Journal& journal) { ++journal.pages[1][0]; });
                world.snapshot(snapshot);
            }
        };
        EXPECT_GT(faults::inject({}, play).reached.of(faults::Site::heap), 1500U);
        const faults::Outcome warm = faults::inject({}, play);
        EXPECT_EQ(warm.reached.of(faults::Site::resource), 0U) << incremental;
        EXPECT_EQ(warm.reached.of(faults::Site::heap), 0U) << incremental;
        weft::World copy;
        copy.restore(snapshot);
        copy.each([](const Journal& journal) { ASSERT_EQ(journal.pages[1][0], 'a' + 10); });
    }
}

}  // namespace
}  // namespace steady
