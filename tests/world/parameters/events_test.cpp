#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include <support/errors.hpp>
#include <support/journal.hpp>
#include <support/memory.hpp>
#include <weft/weft.hpp>
#include <weft/world/event_record.hpp>

namespace {

namespace stage = weft::stage;
using weft::EventReader;
using weft::EventWriter;

struct Hit {
    int value = 0;
};

struct Events : testing::Test, support::Journal {
    Events() { schedule.set_fixed_step(1); }

    /// Adds a system that notes each event after the word, and before them how many it has missed.
    weft::System read(const weft::Stage& when, const char* word = "") {
        return schedule.add(when, [this, word](EventReader<Hit> hits) {
            if (hits.missed() != 0) note("missed", hits.missed());
            for (const Hit& hit : hits) note(word, hit.value);
        });
    }

    /// Adds a system that sends the next numbers, from 1.
    weft::System write(const weft::Stage& when, int count = 1) {
        return schedule.add(when, [this, count](EventWriter<Hit> hits) {
            for (int i = 0; i < count; ++i) hits.send({++sent});
        });
    }

    /// Runs a frame with that many fixed steps, and returns what was noted.
    std::string frame(int steps = 0) {
        schedule.run(world, steps);
        return take();
    }

    support::CountingMemory memory;
    weft::World world{&memory};
    weft::Schedule schedule;
    int sent = 0;
};

TEST_F(Events, EachReaderGetsEachOnceWhetherItRunsBeforeOrAfterTheWriter) {
    read(stage::update, "before");
    write(stage::update);
    read(stage::update, "after");
    EXPECT_EQ(frame(), "after1");
    EXPECT_EQ(frame(), "before1 after2");
}

TEST_F(Events, SentEachFrameAreSeenOnceByFixedStepsThatRunZeroOrFiveTimes) {
    write(stage::input);
    read(stage::fixed_update);
    for (int i = 0; i < 4; ++i) EXPECT_EQ(frame(0), "");
    EXPECT_EQ(frame(5), "1 2 3 4 5");
    EXPECT_EQ(frame(5), "6");
}

TEST_F(Events, SentByFixedStepsAreSeenOnceByFramesAndPresentation) {
    write(stage::fixed_update);
    read(stage::update, "u");
    read(stage::render, "r");
    EXPECT_EQ(frame(3), "u1 u2 u3 r1 r2 r3");
    EXPECT_EQ(frame(0), "");
}

TEST_F(Events, FromTheWorldWritersHooksAndCommandsArriveInOrderOfSending) {
    const auto hook =
        world.on_add<Hit>([](weft::Entity, Hit& hit, EventWriter<Hit> hits) { hits.send(hit); });
    schedule.add(stage::input, [](EventWriter<Hit> hits, weft::Commands& commands) {
        commands.send(Hit{3});
        commands.spawn(Hit{4});
        hits.send({2});
    });
    read(stage::update);
    world.send(Hit{1});
    EXPECT_EQ(frame(), "1 2 3 4");
}

TEST_F(Events, ThatAHookSentBeforeItThrewStillArrive) {
    const auto hook = world.on_add<Hit>([](weft::Entity, Hit& hit, EventWriter<Hit> hits) {
        hits.send(hit);
        throw std::runtime_error{"late"};
    });
    read(stage::update);
    EXPECT_THROW(world.spawn(Hit{1}), std::runtime_error);
    EXPECT_EQ(frame(), "1");
}

TEST_F(Events, ASystemReadsWhatItSentOnItsNextRun) {
    schedule.add(stage::update, [&](EventReader<Hit> in, EventWriter<Hit> out) {
        for (const Hit& hit : in) {
            out.send({hit.value * 10});
            world.send(Hit{hit.value + 1});
            note("", hit.value);
        }
    });
    world.send(Hit{1});
    EXPECT_EQ(frame(), "1");
    EXPECT_EQ(frame(), "2 10");
}

TEST_F(Events, ThatNoLoopReachedAreOfferedAgain) {
    schedule.add(stage::update, [&](EventReader<Hit> hits) {
        note("of", hits.size());
        if (hits.size() == 2) return hits.clear();
        if (!hits.empty()) note("", hits.begin()->value);
    });
    for (int i = 1; i <= 4; ++i) world.send(Hit{i});
    EXPECT_EQ(frame(), "of4 1");
    EXPECT_EQ(frame(), "of3 2");
    EXPECT_EQ(frame(), "of2");
    EXPECT_EQ(frame(), "of0");
}

TEST_F(Events, PastTheCapacityTheOldestGoAndTheReaderIsTold) {
    world.set_event_capacity<Hit>(2);
    write(stage::input, 5);
    read(stage::fixed_update);
    EXPECT_EQ(frame(1), "missed3 4 5") << "even in the first frame";
    EXPECT_EQ(frame(0), "");
    EXPECT_EQ(frame(2), "missed8 14 15");
    EXPECT_ERROR("set_event_capacity<...Hit>...at least 1", world.set_event_capacity<Hit>(0));
}

TEST_F(Events, TheDefaultCapacityIsAtLeast65536) {
    write(stage::input, 65'536);
    schedule.add(stage::update, [&](EventReader<Hit> hits) { note("", hits.size()); });
    EXPECT_EQ(frame(), "65536");
}

TEST_F(Events, WaitForAReaderWhoseConditionIsFalseWhichLearnsWhatItMissed) {
    bool paused = true;
    world.set_event_capacity<Hit>(3);
    write(stage::input);
    read(stage::update).run_if([&] { return !paused; });
    for (int i = 0; i < 5; ++i) EXPECT_EQ(frame(), "");
    paused = false;
    EXPECT_EQ(frame(), "missed3 4 5 6");
}

TEST_F(Events, AConditionHasItsOwnPlaceAndKeepsItUntilItIsAsked) {
    bool paused = true;
    read(stage::update).run_if([&] { return !paused; }).run_if([&](EventReader<Hit> hits) {
        note("asked");
        return !hits.empty();
    });
    world.send(Hit{1});
    EXPECT_EQ(frame(), "");
    paused = false;
    EXPECT_EQ(frame(), "asked 1");
    EXPECT_EQ(frame(), "asked");
}

TEST_F(Events, DoNotWaitForADisabledReader) {
    write(stage::input);
    read(stage::update, "u").group("readers");
    read(stage::render, "r").group("readers");
    EXPECT_EQ(frame(), "u1 r1");
    schedule.disable("readers");
    EXPECT_EQ(frame() + frame(), "");
    schedule.enable("readers");
    EXPECT_EQ(frame(), "u4 r4");
}

TEST_F(Events, ThatNobodyWillReadDoNotPileUp) {
    write(stage::input, 100);
    read(stage::startup);
    read(stage::update).disable();
    const weft::System removed = read(stage::fixed_update);
    frame();
    removed.remove();
    for (int i = 0; i < 5; ++i) frame();
    const std::size_t bytes = memory.bytes;
    for (int i = 0; i < 100; ++i) frame();
    EXPECT_EQ(memory.bytes, bytes);
}

TEST_F(Events, DoNotWaitAfterALoadForIdleReadersOfAScheduleThatHasYetToRun) {
    read(stage::startup, "s");
    read(stage::update, "d").disable();
    read(stage::fixed_update).name("slow");  // Keeps the first event, so that the startup reader is ahead.
    world.send(Hit{1});
    EXPECT_EQ(frame(), "s1");
    weft::Snapshot saved;
    world.snapshot(saved);

    weft::World loaded;
    loaded.restore(saved);
    for (weft::World* each : {&world, &loaded}) {
        weft::Schedule other;
        other.add(stage::update, [](EventReader<Hit> hits) { hits.clear(); }).name("slow");
        each->send(Hit{2});
        other.run(*each, 0);
        other.add(stage::input, [&](EventReader<Hit> hits) { note("held", hits.size()); });
        other.run(*each, 0);
    }
    EXPECT_EQ(take(), "held0 held0");
}

TEST_F(Events, AReaderThatWasDisabledDoesNotGetAgainWhatOthersHeld) {
    const weft::System reader = read(stage::update, "u");
    read(stage::fixed_update, "f");
    world.send(Hit{1});
    EXPECT_EQ(frame(), "u1");
    reader.disable();
    frame();
    reader.enable();
    EXPECT_EQ(frame(1), "f1");
}

TEST_F(Events, OfAReplayedStepReachTheSimulationButNotPresentation) {
    write(stage::fixed_update);
    read(stage::fixed_update, "s");
    read(stage::render, "r");
    for (const weft::Replay replay : {weft::Replay::yes, weft::Replay::no, weft::Replay::yes,
                                      weft::Replay::yes, weft::Replay::no, weft::Replay::yes})
        schedule.step(world, replay);
    EXPECT_EQ(take(), "s1 s2 s3 s4 s5 s6");
    schedule.present(world, 0);
    schedule.present(world, 0);
    EXPECT_EQ(take(), "r2 r5");
}

TEST_F(Events, APresentationReaderThatLagsHoldsNoneForTheSimulation) {
    write(stage::fixed_update);
    read(stage::render, "r");
    schedule.step(world);
    schedule.step(world);
    read(stage::fixed_update, "s");
    schedule.step(world);
    schedule.present(world, 0);
    EXPECT_EQ(take(), "s3 r1 r2 r3");
}

TEST_F(Events, APresentationReaderThatLagsPastTheCapacityIsTold) {
    world.set_event_capacity<Hit>(2);
    write(stage::fixed_update);
    read(stage::fixed_update, "s");
    read(stage::render, "r");
    for (int i = 0; i < 4; ++i) schedule.step(world);
    schedule.present(world, 0);
    EXPECT_EQ(take(), "s1 s2 s3 s4 missed2 r3 r4");
}

TEST_F(Events, EveryReaderAccountsForEveryEventUnderRandomFrames) {
    struct Tally {
        int next = 1;
        std::size_t missed = 0;
    };
    weft::Random random{7};
    std::vector<Tally> tallies(4);
    world.set_event_capacity<Hit>(12);
    write(stage::fixed_update, 2);
    write(stage::update);
    Tally* tally = tallies.data();
    for (const weft::Stage& when : {stage::input, stage::fixed_update, stage::update, stage::render}) {
        const auto check = [&random, own = tally++](EventReader<Hit> hits) {
            own->missed += hits.missed();
            own->next += static_cast<int>(hits.missed());
            for (const Hit& hit : hits) {
                ASSERT_EQ(hit.value, own->next++);
                if (random.chance(0.1)) break;
            }
        };
        schedule.add(when, check).run_if([&] { return random.chance(0.7); });
    }
    for (int i = 0; i < 500; ++i) frame(random.below(4));
    for (const Tally& each : tallies) {
        EXPECT_GT(each.missed, 0U);
        EXPECT_GT(each.next, sent - 50);
    }
}

TEST_F(Events, MayBeTagsMoveOnlyOrOverAlignedAndAreDestroyedOnceRead) {
    struct Tag {};
    struct alignas(256) Parcel {
        std::unique_ptr<std::shared_ptr<int>> content;
    };
    const auto shared = std::make_shared<int>(7);
    schedule.add(stage::update, [&](EventReader<Tag> tags, EventReader<Parcel> parcels) {
        note("tags", std::distance(tags.begin(), tags.end()));
        for (const Parcel& parcel : parcels) {
            const volatile auto address = reinterpret_cast<std::uintptr_t>(&parcel);
            EXPECT_EQ(address % alignof(Parcel), 0U);
            note("", **parcel.content);
        }
    });
    for (int i = 0; i < 3; ++i) {
        world.send(Tag{});
        world.send(Parcel{std::make_unique<std::shared_ptr<int>>(shared)});
    }
    EXPECT_EQ(frame(), "tags3 7 7 7");
    EXPECT_EQ(shared.use_count(), 1);
}

TEST_F(Events, ThoseOfAReplayCanBeCapturedAndGivenToPresentationAlone) {
    read(stage::fixed_update, "simulated");
    write(stage::fixed_update, 2);
    read(stage::render, "shown");
    weft::EventRecord record;
    record.capture(world, [&] { schedule.step(world, weft::Replay::yes); });
    ASSERT_EQ(record.batches().size(), 1U);
    const weft::EventRecord::Batch batch = record.batches()[0];
    ASSERT_EQ(batch.size, 2U);
    const void* second = batch[1];
    weft::EventRecord::present(world, batch.type, {&second, 1});
    schedule.step(world);
    schedule.present(world, 0);
    EXPECT_EQ(take(), "simulated1 simulated2 shown2 shown3 shown4");

    EXPECT_ERROR("during another capture", record.capture(world, [&] { record.capture(world, [] {}); }));
    EXPECT_ERROR("between steps",
                 record.capture(world, [&] { weft::EventRecord::present(world, batch.type, {}); }));
}

}  // namespace
