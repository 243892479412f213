#include <limits>
#include <stdexcept>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <support/errors.hpp>
#include <support/journal.hpp>
#include <support/memory.hpp>
#include <weft/weft.hpp>

namespace {

namespace stage = weft::stage;
using weft::Stage;
using weft::Time;

struct Frames : testing::Test, support::Journal {
    Frames() { schedule.set_fixed_step(0.25); }

    /// Adds to each stage a system that notes the stage's name.
    void fill(std::initializer_list<Stage> stages) {
        for (const Stage& each : stages) schedule.add(each, noting(std::string{each.name()}));
    }

    /// Adds a system that keeps the `Time` of each of its runs.
    void record(const Stage& when, std::vector<Time>& times) {
        schedule.add(when, [&times](weft::Res<const Time> time) { times.push_back(*time); });
    }

    /// Runs a frame, and returns what was noted.
    std::string frame(double seconds) {
        schedule.run(world, seconds);
        return take();
    }

    weft::World world;
    weft::Schedule schedule;
};

TEST_F(Frames, RunTheStockStagesInOrderAndStartupOncePerWorld) {
    fill({stage::shutdown, stage::render_ui, stage::render, stage::update, stage::exit, stage::fixed_update,
          stage::input, stage::enter, stage::startup});
    EXPECT_EQ(frame(0.5), "startup input fixed_update fixed_update update render render_ui");
    world.clear();
    EXPECT_EQ(frame(0), "input update render render_ui");
    world = weft::World{};
    EXPECT_EQ(frame(0), "startup input update render render_ui");
}

TEST_F(Frames, AfterAnExceptionStartupGoesOnWithTheSystemsThatHadNotFinished) {
    schedule.add(stage::startup, [&](weft::World&) { note("finished"); });
    schedule.add(stage::startup, [&](weft::Commands& commands) {
        note("queues");
        commands.spawn();
    });
    const weft::System thrower = schedule.add(stage::startup, [] { throw std::out_of_range{"thrown"}; });
    fill({Stage::after(stage::startup, "load"), stage::update});
    EXPECT_THROW(frame(0), std::out_of_range);
    EXPECT_THROW(frame(0), std::out_of_range);
    EXPECT_EQ(take(), "finished queues queues");

    thrower.remove();
    EXPECT_EQ(frame(0), "queues load update");
    EXPECT_EQ(frame(0), "update");
    EXPECT_EQ(world.size(), 1U);
}

TEST_F(Frames, AFailedStartupThatIsRewoundBeginsAgain) {
    schedule.add(stage::startup, [&](weft::World&) { note("first"); });
    const weft::System thrower = schedule.add(stage::startup, [] { throw std::out_of_range{"thrown"}; });
    weft::Snapshot before;
    world.snapshot(before);
    EXPECT_THROW(frame(0), std::out_of_range);
    thrower.disable();
    world.restore(before);
    EXPECT_EQ(frame(0), "first first");
}

TEST_F(Frames, StepPresentAndRunStageEachRunTheirOwnPart) {
    fill({stage::startup, stage::input, stage::fixed_update, stage::update, stage::render, stage::render_ui});
    schedule.present(world, 1);
    EXPECT_EQ(take(), "render render_ui");
    schedule.step(world);
    schedule.step(world);
    EXPECT_EQ(take(), "startup fixed_update fixed_update");
    for (const Stage& each : {stage::update, stage::startup, stage::exit, stage::render_ui})
        schedule.run_stage(world, each);
    EXPECT_EQ(take(), "update render_ui");
    EXPECT_EQ(world.resource<Time>().tick, 2U);
}

TEST_F(Frames, ANewStageRunsBesideItsAnchorAndIsOfItsKind) {
    constexpr Stage physics = Stage::after(stage::fixed_update, "physics");
    constexpr Stage sound = Stage::after(stage::fixed_update, "sound");
    fill({physics, sound, Stage::after(physics, "contacts"), Stage::before(physics, "forces"),
          stage::fixed_update, Stage::before(stage::fixed_update, "plan"),
          Stage::before(stage::render, "cull"), Stage::after(stage::startup, "load")});
    schedule.step(world);
    EXPECT_EQ(take(), "load plan fixed_update forces physics contacts sound");
    EXPECT_EQ(frame(0), "cull");
    schedule.run_stage(world, physics);
    EXPECT_EQ(take(), "physics");
}

TEST_F(Frames, AStagePastItsLimitsIsRefused) {
    EXPECT_ERROR("1 to 45 bytes", Stage::after(stage::update, std::string(Stage::max_name_size + 1, 'x')));
    EXPECT_ERROR("1 to 45 bytes", Stage::after(stage::update, ""));
    Stage deepest = stage::update;
    for (std::size_t depth = 0; depth < Stage::max_depth; ++depth)
        deepest = Stage::after(deepest, std::string(Stage::max_name_size, 'x'));
    EXPECT_ERROR("at most 8 steps", Stage::after(deepest, "deeper"));
}

TEST_F(Frames, FramesStepsAndPresentationEachHaveTheirOwnClock) {
    std::vector<Time> frames;
    std::vector<Time> steps;
    std::vector<Time> drawn;
    record(stage::update, frames);
    record(stage::fixed_update, steps);
    record(stage::render, drawn);
    frame(0.125);
    schedule.present(world, 4);
    frame(0.6875);

    EXPECT_EQ(frames.at(1).delta, 0.6875F);
    EXPECT_EQ(frames.at(1).elapsed, 0.8125);
    EXPECT_EQ(frames.at(1).tick, 2U);
    ASSERT_EQ(steps.size(), 3U);
    EXPECT_EQ(steps[2].delta, 0.25F);
    EXPECT_EQ(steps[2].elapsed, 0.75);
    EXPECT_EQ(steps[2].tick, 3U);
    EXPECT_EQ(drawn.at(0).fraction, 0.5F);
    EXPECT_EQ(drawn.at(2).fraction, 0.25F);
    EXPECT_EQ(drawn.at(2).elapsed, 4.8125);
    EXPECT_EQ(world.resource<Time>().elapsed, 0.8125);

    schedule.step(world);
    schedule.present(world, 0);
    schedule.present(world, 0, 0.75F);
    EXPECT_EQ(drawn.at(3).fraction, 1.0F);
    EXPECT_EQ(drawn.at(4).fraction, 0.75F);
}

TEST_F(Frames, RoundingNeverCostsOrAddsAStep) {
    schedule.set_fixed_step(1.0 / 60);
    schedule.add(stage::fixed_update, noting("step"));
    for (int i = 0; i < 2000; ++i) ASSERT_EQ(frame(1.0 / 60), "step") << "in frame " << i;
    for (int i = 0; i < 500; ++i) {
        ASSERT_EQ(frame(1.0 / 180) + frame(1.0 / 180), "");
        ASSERT_EQ(frame(1.0 / 180), "step");
    }
}

TEST_F(Frames, TimeOwedPastTheCapIsDroppedButTheFractionIsKept) {
    schedule.add(stage::fixed_update, noting("step"));
    schedule.set_max_steps(2);
    EXPECT_EQ(frame(3600.125), "step step");
    EXPECT_EQ(frame(0), "");
    EXPECT_EQ(frame(0.125), "step");

    schedule.set_fixed_step(1.0 / 60);
    EXPECT_EQ(frame(1), "step step");
    EXPECT_EQ(frame(0), "") << "a remainder that is nearly a whole step is dropped too";
}

TEST_F(Frames, ATimeThatMakesNoSenseIsRefusedBeforeAnythingRuns) {
    fill({stage::startup, stage::render});
    for (const double bad :
         {-1.0, std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::infinity()}) {
        EXPECT_ERROR("A frame cannot last", schedule.run(world, bad));
        EXPECT_ERROR("A frame cannot last", schedule.present(world, bad));
        EXPECT_ERROR("from 0 to 1", schedule.present(world, 0, static_cast<float>(bad)));
        EXPECT_ERROR("set_fixed_step(", schedule.set_fixed_step(bad));
    }
    EXPECT_ERROR("write 1.0 / 60", schedule.set_fixed_step(0));
    EXPECT_ERROR("at least one fixed step", schedule.set_max_steps(0));
    EXPECT_EQ(take(), "");
    EXPECT_EQ(schedule.fixed_step(), 0.25);
}

struct Tick {};

TEST_F(Frames, PresentingWithASecondScheduleChangesNothingForItsSimulation) {
    schedule.add(stage::fixed_update, [](weft::EventWriter<Tick> ticks) { ticks.send({}); });
    weft::Schedule second;
    second.add(stage::update, [&](weft::EventReader<Tick> ticks) { note("", ticks.size()); });
    weft::World drawn;
    second.present(drawn, 0);
    for (weft::World* each : {&world, &drawn}) {
        schedule.step(*each);
        second.run(*each, 0);
    }
    EXPECT_EQ(take(), "0 0");
}

TEST_F(Frames, InASteadyStateTheyAllocateNothingFromTheWorld) {
    support::CountingMemory memory;
    weft::World counted{&memory};
    schedule.add(stage::fixed_update, [](weft::Commands& commands, weft::EventWriter<Tick> ticks) {
        commands.spawn(Tick{});
        ticks.send({});
    });
    schedule.add(stage::update,
                 [](weft::Entity entity, weft::Commands& commands) { commands.despawn(entity); });
    schedule.add(stage::render, [](weft::EventReader<Tick> ticks) { ticks.clear(); });
    for (int i = 0; i < 10; ++i) schedule.run(counted, 1);
    const std::size_t allocations = memory.allocations;
    for (int i = 0; i < 100; ++i) schedule.run(counted, 1);
    EXPECT_EQ(memory.allocations, allocations);
}

}  // namespace
