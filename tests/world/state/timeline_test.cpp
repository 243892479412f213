// What systems see after a restore: time, Locals, changes and events, in simulation and in presentation.

#include <support/errors.hpp>

#include "types.hpp"

namespace snapshots {
namespace {

using weft::Entity;
using weft::Snapshot;
using weft::World;
using weft::stage::fixed_update;
using weft::stage::render;

class Timeline : public testing::Test {
protected:
    // Each of these adds a system that notes what it sees.
    weft::System note_hits(weft::Schedule& in, const weft::Stage& stage) {
        return in.add(stage, [this](weft::EventReader<Hit> hits) {
            for (const Hit& hit : hits) seen_.push_back(hit.damage);
        });
    }
    void note_changes(const weft::Stage& stage) {
        schedule.add(stage,
                     [this](const Health& health, weft::Changed<Health>) { seen_.push_back(health.points); });
    }
    void note_runs(const weft::Stage& stage) {
        schedule.add(stage, [this](weft::Local<int> runs) { seen_.push_back(++*runs); });
    }

    // And these return what was seen.
    Numbers step(weft::Replay replay = weft::Replay::no) {
        schedule.step(world, replay);
        return std::exchange(seen_, {});
    }
    Numbers present() {
        schedule.present(world, 0.01);
        return std::exchange(seen_, {});
    }

    void send_the_tick() {
        schedule.add(fixed_update, [](weft::Res<const weft::Time> time, weft::EventWriter<Hit> hits) {
            hits.send({static_cast<int>(time->tick)});
        });
    }

    World world;
    weft::Schedule schedule;

private:
    Numbers seen_;
};

TEST_F(Timeline, TimeRewindsWithTheShareOfAStepThatIsOwed) {
    int steps = 0;
    schedule.set_fixed_step(1);
    schedule.add(fixed_update, [&] { ++steps; });
    schedule.run(world, 0.75);
    const Snapshot snapshot = snapshot_of(world);
    schedule.run(world, 0.25);

    world.restore(snapshot);
    EXPECT_EQ(world.resource<weft::Time>().tick, 1U);
    EXPECT_EQ(world.resource<weft::Time>().elapsed, 0.75);
    schedule.run(world, 0.25);
    EXPECT_EQ(steps, 2);
}

TEST_F(Timeline, StartupRunsAgainOnlyIfItsRunWasRewound) {
    note_runs(weft::stage::startup);
    const Snapshot before = snapshot_of(world);
    EXPECT_EQ(step(), Numbers{1});
    const Snapshot after = snapshot_of(world);

    world.restore(before);
    EXPECT_EQ(step(), Numbers{1});
    world = World{};
    world.restore(after);
    EXPECT_EQ(step(), Numbers{});
}

TEST_F(Timeline, LocalsRewindInSimulationAndNotInPresentation) {
    note_runs(fixed_update);
    note_runs(render);
    step();
    present();
    const Snapshot snapshot = snapshot_of(world);
    step();
    present();

    world.restore(snapshot);
    EXPECT_EQ(step(), Numbers{2});
    EXPECT_EQ(present(), Numbers{3});
    world = World{};
    world.restore(snapshot);
    EXPECT_EQ(step(), Numbers{2});
    EXPECT_EQ(present(), Numbers{1});
}

TEST_F(Timeline, ALocalThatCannotBeCopiedIsNamed) {
    schedule.add(fixed_update, [](weft::Local<std::unique_ptr<int>>) {});
    step();
    EXPECT_ERROR("unique_ptr...cannot be copied", snapshot_of(world));
}

TEST_F(Timeline, SimulationSeesExactlyTheChangesThatItHadYetToSee) {
    note_changes(fixed_update);
    const Entity first = world.spawn(Health{1});
    const Entity second = world.spawn(Health{2});
    step();
    world.get<Health>(second).points = 20;
    const Snapshot snapshot = snapshot_of(world);
    step();
    world.get<Health>(first).points = 10;
    step();

    world.restore(snapshot);
    EXPECT_EQ(step(), Numbers{20});
    EXPECT_EQ(step(), Numbers{});
    world = World{};
    world.restore(snapshot);
    EXPECT_EQ(step(), Numbers{20});
}

TEST_F(Timeline, TheMarksOfALargerFutureNeitherHideNorInventChanges) {
    const auto numbered = [](std::size_t index) { return std::tuple{Health{static_cast<int>(index)}}; };
    note_changes(fixed_update);
    const Entities all = world.spawn_many(600, numbered);
    step();
    world.set(all[599], Health{-1});
    const Snapshot snapshot = snapshot_of(world);
    step();
    step();
    world.spawn_many(1000, numbered);

    world.restore(snapshot);
    EXPECT_EQ(step(), Numbers{-1});
    for (int points = 0; points < 500; ++points) {
        world.spawn(Health{points});
        ASSERT_EQ(step(), Numbers{points});
    }
}

TEST_F(Timeline, PresentationAndKeptQueriesSeeEverythingAsChangedOnce) {
    note_changes(render);
    world.spawn(Health{1});
    const Entity second = world.spawn(Health{2});
    const auto kept = world.query<weft::Changed<Health>>();
    const Snapshot snapshot = snapshot_of(world);
    present();
    kept.each([] {});
    ASSERT_EQ(present(), Numbers{});
    ASSERT_EQ(kept.count(), 0U);

    world.restore(snapshot);
    EXPECT_EQ(kept.count(), 2U);
    EXPECT_EQ(present(), (Numbers{1, 2}));
    EXPECT_EQ(present(), Numbers{});
    world.get<Health>(second).points = 20;
    EXPECT_EQ(present(), Numbers{20});
}

TEST_F(Timeline, UnreadEventsReturnAndThoseOfTheFutureDoNot) {
    note_hits(schedule, fixed_update);
    send_the_tick();
    step();
    const Snapshot snapshot = snapshot_of(world);
    EXPECT_EQ(step(), Numbers{1});
    world.send(Hit{99});

    world.restore(snapshot);
    EXPECT_EQ(step(), Numbers{1});
    world = World{};
    world.restore(snapshot);
    EXPECT_EQ(step(), Numbers{1});
}

TEST_F(Timeline, EachReaderReturnsToItsOwnPlace) {
    note_hits(schedule, fixed_update);
    send_the_tick();
    note_hits(schedule, fixed_update);
    EXPECT_EQ(step(), Numbers{1});
    const Snapshot snapshot = snapshot_of(world);
    step();

    world.restore(snapshot);
    EXPECT_EQ(step(), (Numbers{1, 2}));
}

TEST_F(Timeline, RemovalsAndMissedEventsAreState) {
    std::size_t missed = 0;
    Entities lost;
    schedule.add(fixed_update, [&](weft::Removed<Health> removed) {
        missed = removed.missed();
        lost.assign(removed.begin(), removed.end());
    });
    world.set_event_capacity<weft::Removed<Health>>(1);
    step();
    const Entities all{world.spawn(Health{}), world.spawn(Health{}), world.spawn(Health{})};
    world.clear();
    const Snapshot snapshot = snapshot_of(world);
    step();
    step();

    world.restore(snapshot);
    step();
    EXPECT_EQ(missed, 2U);
    EXPECT_EQ(lost, Entities{all[2]});
}

TEST_F(Timeline, PresentationGetsEachStepsEventsOnceThroughARollback) {
    note_hits(schedule, fixed_update);
    send_the_tick();
    note_hits(schedule, render);
    step();
    const Snapshot snapshot = snapshot_of(world);
    step();
    EXPECT_EQ(present(), (Numbers{1, 2}));
    step();

    world.restore(snapshot);
    EXPECT_EQ(step(weft::Replay::yes), Numbers{1});
    EXPECT_EQ(step(weft::Replay::yes), Numbers{2});
    EXPECT_EQ(step(), Numbers{3});
    EXPECT_EQ(present(), (Numbers{3, 4}));
}

TEST_F(Timeline, EventsThatWaitOnlyForPresentationAreNotState) {
    send_the_tick();
    note_hits(schedule, render);
    step();
    const Snapshot snapshot = snapshot_of(world);

    world = World{};
    world.restore(snapshot);
    note_hits(schedule, fixed_update).priority(1);
    EXPECT_EQ(step(), Numbers{});
}

TEST_F(Timeline, AScheduleThatFirstRanInTheFutureHoldsNoEvents) {
    weft::Schedule second;
    note_hits(second, fixed_update).name("listen");
    schedule.add(fixed_update, [&](World& own) {
        if (own.try_resource<Red>() != nullptr) second.run_stage(own, fixed_update);
    });
    const auto play = [&] {
        world.send(Hit{1});
        step();
        world.set_resource(Red{});
        world.send(Hit{2});
        return step();
    };
    const Snapshot snapshot = snapshot_of(world);
    EXPECT_EQ(play(), Numbers{2});
    world.restore(snapshot);
    EXPECT_EQ(play(), Numbers{2});
}

TEST_F(Timeline, ASystemWithALocalMustQueueItsRestore) {
    const Snapshot snapshot = snapshot_of(world);
    const weft::System direct =
        schedule.add(fixed_update, [&](World& own, weft::Local<int>) { own.restore(snapshot); });
    EXPECT_ERROR("restore()...has a Local...commands.call()", step());

    direct.remove();
    schedule.add(fixed_update, [&](weft::Commands& commands, weft::Local<int>) {
        commands.call([&](World& own) { own.restore(snapshot); });
    });
    world.spawn();
    step();
    EXPECT_EQ(world.size(), 0U);
    EXPECT_EQ(world.resource<weft::Time>().tick, 0U);
}

}  // namespace
}  // namespace snapshots
