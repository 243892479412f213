#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include <gtest/gtest.h>

#include <support/errors.hpp>
#include <support/journal.hpp>
#include <weft/weft.hpp>

namespace {

namespace stage = weft::stage;
using weft::Commands;
using weft::Entity;
using weft::Local;
using weft::Query;
using weft::Res;
using weft::System;
using weft::World;

struct Health {
    int points = 0;
};
struct Shield {
    int points = 0;
};
struct Dead {};
struct Damage {
    int points = 0;
};

void hurt(Health& health, const Shield* shield, weft::Without<Dead>, Res<const Damage> damage) {
    health.points -= damage->points - (shield != nullptr ? shield->points : 0);
}

void spawn_one(Commands& commands) {
    commands.spawn(Health{});
}

template <class T, int Number>
void generic() {}

struct Systems : testing::Test, support::Journal {
    /// Adds a system of that name, which notes it.
    System add(const char* name) { return schedule.add(stage::update, noting(name)).name(name); }

    /// A system that notes how often it has run.
    auto counter() {
        return [this](Local<int> runs) { note("", ++*runs); };
    }

    /// A system that notes how many entities there are.
    auto census() {
        return [this](Query<Entity> all) { note("", all.count()); };
    }

    /// Runs a frame, and returns what was noted.
    std::string frame() {
        schedule.run(world, 0);
        return take();
    }

    World world;
    weft::Schedule schedule;
};

TEST_F(Systems, ParametersSayWhichEntitiesAndResourcesTheyGet) {
    const Entity plain = world.spawn(Health{100});
    const Entity shielded = world.spawn(Health{100}, Shield{4});
    const Entity dead = world.spawn(Health{100}, Dead{});
    const Entity disabled = world.spawn(Health{100}, weft::Disabled{});
    world.set_resource(Damage{10});
    schedule.add<hurt>(stage::update);
    schedule.add(stage::update, hurt);
    frame();
    for (const Entity entity : {plain, shielded, dead, disabled}) note("", world.get<Health>(entity).points);
    EXPECT_EQ(take(), "80 88 100 100");
}

TEST_F(Systems, MayBeMoveOnlyAndChangeTheirCaptures) {
    schedule.add(stage::update, [this, runs = std::make_unique<int>()]() mutable { note("", ++*runs); });
    EXPECT_EQ(frame(), "1");
    EXPECT_EQ(frame(), "2");
}

TEST_F(Systems, AResourceIsLookedUpOnEachRun) {
    schedule.add(stage::update, [&](Res<const Damage> damage) { note("", damage->points); });
    EXPECT_ERROR("no resource ...Damage...set_resource()", frame());
    world.set_resource(Damage{1});
    EXPECT_EQ(frame(), "1");
    world.remove_resource<Damage>();
    EXPECT_ERROR("no resource", frame());
    world.set_resource(Damage{2});
    EXPECT_EQ(frame(), "2");
}

TEST_F(Systems, AnOptionalResourceIsTheWorldsElseTheAppsElseNone) {
    weft::App app;
    weft::Scene& scene = app.scene("game");
    scene.schedule.add(stage::update,
                       [&](weft::Optional<Res<Damage>> damage) { note("", damage ? ++damage->points : 0); });
    app.run(0);
    app.set_resource(Damage{10});
    app.run(0);
    scene.world.set_resource(Damage{20});
    app.run(0);
    scene.world.remove_resource<Damage>();
    app.run(0);
    EXPECT_EQ(take(), "0 11 21 12");
}

TEST_F(Systems, AnOptionalResourceServesConditionsLoopsAndHooksAndIsChecked) {
    using MaybeDamage = weft::Optional<Res<const Damage>>;
    add("ran").run_if([](MaybeDamage damage) { return static_cast<bool>(damage); });
    const auto hook =
        world.on_add<Health>([&](Entity, Health&, MaybeDamage damage) { note(damage ? "some" : "none"); });
    const auto careless = [](Health& health, MaybeDamage damage) { health.points -= (*damage).points; };
    const Entity entity = world.spawn(Health{5});
    EXPECT_EQ(frame(), "none");
    EXPECT_ERROR("Optional<Res<...Damage...no such resource", world.each(careless));
    world.set_resource(Damage{2});
    world.each(careless);
    EXPECT_EQ(world.get<Health>(entity).points, 3);
    EXPECT_EQ(frame(), "ran");
}

TEST_F(Systems, AResourceTakenAsAComponentIsRefused) {
    schedule.add(stage::update, [](Health&, const Damage&) {}).name("forgetful");
    frame();
    world.set_resource(Damage{});
    EXPECT_ERROR("'forgetful' takes ...Damage as a component...weft::Res<", frame());
    world.spawn(Damage{});
    EXPECT_NO_THROW(frame());
}

TEST_F(Systems, EachLocalBelongsToOneParameterOfOneSystemInOneWorld) {
    schedule.add(stage::update, [&](Local<int> ones, Local<int> tens) { note("", ++*ones + (*tens += 10)); });
    schedule.add(stage::update, counter());
    frame();
    EXPECT_EQ(frame(), "22 2");
    World other;
    schedule.run(other, 0);
    EXPECT_EQ(take(), "11 1");
    EXPECT_EQ(frame(), "33 3");
}

TEST_F(Systems, ALocalGoesByNameFromOneScheduleToTheNext) {
    schedule.add(stage::update, counter()).name("count");
    frame();
    schedule = {};
    schedule.add(stage::input, counter());
    schedule.add(stage::input, counter()).name("count");
    EXPECT_EQ(frame(), "1 2");
}

TEST_F(Systems, UnnamedOnesOfTwoSchedulesMayNotShareStateByAccident) {
    schedule.add(stage::update, counter());
    frame();
    weft::Schedule other;
    const System stranger = other.add(stage::update, [&](Local<int> runs) { note("other", ++*runs); });
    EXPECT_ERROR("Two schedules...'update#0'....name()", other.run(world, 0));
    stranger.name("stranger");
    other.run(world, 0);
    EXPECT_EQ(frame(), "other1 2");
}

TEST_F(Systems, AreNamedByFunctionOrByStageAndPositionAndRepeatsGetASuffix) {
    EXPECT_EQ(schedule.add<spawn_one>(stage::update).name(), "spawn_one");
    EXPECT_EQ(schedule.add<spawn_one>(stage::input).name(), "spawn_one#2");
    EXPECT_EQ((schedule.add<generic<std::optional<Health>, -3>>(stage::input).name()), "generic");
    const System unnamed = schedule.add(stage::update, noting(""));
    EXPECT_EQ(unnamed.name(), "update#1");
    unnamed.remove();
    EXPECT_EQ(schedule.add(stage::update, noting("")).name(), "update#2");
    EXPECT_EQ(add("spawn_one#2").name(), "spawn_one#2#2");
    EXPECT_ERROR("name() needs a name", add(""));
}

TEST_F(Systems, RunByConstraintsThenPriorityThenOrderOfAdding) {
    add("low").priority(-1);
    add("first");
    const System second = add("second");
    add("high").priority(5);
    add("tied").priority(9).after(second);
    add("early").priority(-9).before("last");
    add("last").priority(9);
    EXPECT_EQ(frame(), "high first second tied low early last");
}

TEST_F(Systems, AGroupIsOrderedAndSwitchedAsOne) {
    add("after").after("physics");
    add("move").group("physics");
    add("collide").group("physics").group("slow");
    add("before").before("physics");
    EXPECT_EQ(frame(), "before move collide after");
    schedule.disable("physics");
    EXPECT_EQ(frame(), "before after");
    schedule.enable("slow");
    EXPECT_EQ(frame(), "before collide after");
    EXPECT_ERROR("disable(\"typo\")...no system or group", schedule.disable("typo"));
}

TEST_F(Systems, ACycleIsAnErrorThatNamesItsMembersBeforeAnythingRuns) {
    schedule.add(stage::input, noting("input"));
    add("waiting").after("a");
    add("a").after("b");
    const System b = add("b").after("a");
    EXPECT_ERROR("stage 'update'...cycle: 'a' after 'b' after 'a'", frame());
    b.remove();
    EXPECT_EQ(frame(), "input a waiting");
}

TEST_F(Systems, ATargetThatIsNotInTheStageIsAnError) {
    const System a = add("a").after("b");
    EXPECT_ERROR("'a' is to run after 'b'...no other system or group", frame());
    schedule.add(stage::input, noting("b")).name("b");
    EXPECT_ERROR("that is in stage 'input' and this is in 'update'", frame());
    weft::Schedule other;
    EXPECT_ERROR("another Schedule", a.before(other.add<spawn_one>(stage::update)));
}

TEST_F(Systems, RunOnlyWhenAllConditionsHoldAtTheirTurn) {
    world.set_resource(Damage{});
    schedule.add(stage::update, [](Res<Damage> damage) { ++damage->points; });
    add("ran")
        .run_if([](Res<const Damage> damage) { return damage->points % 2 == 0; })
        .run_if([](const World& seen) { return seen.size() != 0; });
    EXPECT_EQ(frame() + frame(), "");
    world.spawn();
    EXPECT_EQ(frame(), "");
    EXPECT_EQ(frame(), "ran");
}

TEST_F(Systems, CommandsApplyAtTheEndOfTheStageOrAtASyncPoint) {
    schedule.add<spawn_one>(stage::input);
    schedule.add(stage::input, census());
    schedule.add(stage::input, census()).sync_before();
    schedule.add<spawn_one>(stage::input);
    schedule.add(stage::input, census());
    schedule.add(stage::update, census());
    EXPECT_EQ(frame(), "0 1 1 2");
}

TEST_F(Systems, AnExclusiveOneChangesTheWorldWithCommandsAppliedOnBothSides) {
    schedule.add<spawn_one>(stage::update);
    schedule.add(stage::update, [&](World& own, Commands& commands) {
        note("", own.size());
        own.spawn();
        commands.spawn();
    });
    schedule.add(stage::update, census());
    EXPECT_EQ(frame(), "1 3");
}

TEST_F(Systems, ADirectStructuralChangeIsAnErrorThatNamesTheSystem) {
    const Entity entity = world.spawn(Health{});
    schedule.add(stage::update, [&](Entity dying) { world.despawn(dying); }).name("bury");
    EXPECT_ERROR("despawn(...system 'bury' was iterating...commands.despawn()", frame());
    EXPECT_TRUE(world.despawn(entity));
}

TEST_F(Systems, IfOneThrowsTheFrameEndsAndTheStagesCommandsAreDestroyed) {
    const auto payload = std::make_shared<int>();
    schedule.add<spawn_one>(stage::input);
    schedule.add(stage::update,
                 [&](Commands& commands) { commands.call([payload](World& own) { own.spawn(); }); });
    const System thrower = schedule.add(stage::update, [] { throw std::out_of_range{"thrown"}; });
    add("later");
    EXPECT_THROW(frame(), std::out_of_range);
    EXPECT_EQ(take(), "");
    EXPECT_EQ(payload.use_count(), 1);
    EXPECT_EQ(world.size(), 1U);

    thrower.disable();
    EXPECT_EQ(frame(), "later");
    EXPECT_EQ(world.size(), 3U);
}

TEST_F(Systems, IfACommandThrowsThoseOfLaterSystemsStillApply) {
    schedule.add(stage::update, [](Commands& commands) {
        commands.call([](World&) { throw std::out_of_range{"thrown"}; });
    });
    schedule.add<spawn_one>(stage::update);
    EXPECT_THROW(frame(), std::out_of_range);
    EXPECT_EQ(world.size(), 1U);
}

TEST_F(Systems, OneAddedDuringAFrameStartsWithTheNextAndSwitchesActAtTheNextStage) {
    const System later = add("later");
    std::optional<System> own;
    own = schedule.add(stage::input, [&, word = std::string(40, 'x')] {
        own->remove();
        later.disable();
        for (int i = 0; i < 100; ++i) schedule.add(stage::fixed_update, noting(""));
        add("new");
        note("captures", word.size());
    });
    EXPECT_EQ(frame(), "captures40");
    EXPECT_EQ(frame(), "new");
}

TEST_F(Systems, RemovingOneDestroysItsCapturesAndLocalsAndKeepsTheOthers) {
    const auto payload = std::make_shared<int>();
    const System removed =
        schedule.add(stage::update, [payload](Local<std::shared_ptr<int>> kept) { *kept = payload; });
    schedule.add(stage::update, counter());
    frame();
    EXPECT_EQ(payload.use_count(), 3);
    removed.remove();
    EXPECT_EQ(frame(), "2");
    EXPECT_EQ(payload.use_count(), 1);
    EXPECT_FALSE(removed.enable().enabled());
    EXPECT_ERROR("'update#0' was removed", removed.priority(1));
}

TEST_F(Systems, AScheduleMayBeReplacedByItsOwnSystem) {
    const System handle = schedule.add(stage::input, [&] { schedule = {}; });
    add("rest");
    EXPECT_EQ(frame(), "rest");
    EXPECT_EQ(frame(), "");
    EXPECT_ERROR("after its Schedule was destroyed", handle.disable());
}

TEST_F(Systems, FollowAMovedScheduleAndAMovedWorld) {
    const System handle = schedule.add(stage::update, [&](World& own, Local<int> runs) {
        own.spawn();
        note("", ++*runs);
    });
    frame();
    weft::Schedule moved = std::move(schedule);
    World elsewhere = std::move(world);
    moved.run(elsewhere, 0);
    handle.disable();
    moved.run(elsewhere, 0);
    EXPECT_EQ(take(), "2");
    EXPECT_EQ(elsewhere.size(), 2U);
    EXPECT_ERROR("Schedule was used after its systems were moved", add("late"));
}

TEST_F(Systems, AnExclusiveOneMayRunAnotherScheduleButNotItsOwn) {
    weft::Schedule inner;
    inner.add(stage::update, census());
    inner.add<spawn_one>(stage::update);
    schedule.add(stage::update, [&](World& own) {
        inner.run_stage(own, stage::update);
        inner.run_stage(own, stage::update);
        EXPECT_ERROR("one of the schedule's own systems", schedule.run(own, 0));
    });
    EXPECT_EQ(frame(), "0 1");
}

TEST_F(Systems, ParallelIsRefusedWhereThreadsCouldRace) {
    const auto split = [&](auto system) { return schedule.add(stage::update, system).parallel(); };
    EXPECT_ERROR("cannot be .parallel()...Local", split([](Health&, Local<int>) {}));
    EXPECT_ERROR("write the resource ...Damage", split([](Health&, Res<Damage>) {}));
    EXPECT_ERROR("write the resource ...Damage", split([](Health&, weft::Optional<Res<Damage>>) {}));
    EXPECT_ERROR("Query reads ...Health", split([](Health&, Query<const Health>) {}));
    EXPECT_ERROR("Query reads ...Health", split([](Health*, Query<weft::Optional<const Health>>) {}));
    EXPECT_ERROR("Query can write ...Shield", split([](Health&, Query<Shield>) {}));
    EXPECT_ERROR("whole World", split([](Health&, const World&) {}));
    EXPECT_ERROR("captured state", split([runs = 0](Health& health) mutable { health.points = ++runs; }));
    EXPECT_ERROR("par_each()", split(spawn_one));
    EXPECT_ERROR("presentation", schedule.add(stage::render, hurt).parallel());
    EXPECT_ERROR(".main_thread()", schedule.add(stage::update, hurt).main_thread().parallel());
    EXPECT_ERROR(".main_thread()", split(hurt).main_thread());
    EXPECT_NO_THROW(split([](Health&, Query<const Shield, weft::With<Health>>, Commands&) {}));
}

}  // namespace
