// Systems that meet the state of an older game. A load puts it in place as a restore does.

#include <string>

#include <gtest/gtest.h>

#include <support/errors.hpp>
#include <support/journal.hpp>
#include <weft/seams/detail/state.hpp>
#include <weft/weft.hpp>

namespace {

namespace stage = weft::stage;

struct Bell {
    int value = 0;
};
struct Heat {
    int value = 0;
};

}  // namespace

template <>
inline constexpr weft::Traits weft::traits<Heat>{.tracked = true};

namespace {

struct Renaming : testing::Test, support::Journal {
    /// Saves a world in which the system "old" has run twice, read one bell of two and seen one heat of two.
    Renaming() {
        weft::World earlier;
        weft::Schedule first;
        add(first, "old");
        earlier.spawn(Heat{1});
        first.run(earlier, 0);
        earlier.send(Bell{1});
        first.run(earlier, 0);
        earlier.spawn(Heat{2});
        earlier.send(Bell{2});
        earlier.snapshot(saved);
        take();
    }

    weft::System add(weft::Schedule& to, const char* name) {
        const auto system = [this](weft::Local<int> runs, weft::EventReader<Bell> bells,
                                   weft::Query<const Heat, weft::Changed<Heat>> heats) {
            note("run", ++*runs);
            for (const Bell& bell : bells) note("bell", bell.value);
            for (const auto [heat] : heats) note("heat", heat.value);
        };
        return to.add(stage::update, system).name(name);
    }

    std::string frame() {
        schedule.run(world, 0);
        return take();
    }

    /// How many systems keep something in the world.
    [[nodiscard]] std::size_t keepers() const {
        weft::detail::FlatState flat;
        weft::detail::borrow(world, flat);
        return flat.systems.size();
    }

    weft::Snapshot saved;
    weft::World world;
    weft::Schedule schedule;
};

TEST_F(Renaming, WithoutFormerlyASystemStartsAfresh) {
    add(schedule, "new");
    world.restore(saved);
    EXPECT_EQ(frame(), "run1 bell2 heat1 heat2");
    EXPECT_EQ(keepers(), 2U);
}

TEST_F(Renaming, ASystemTakesOverFromItsFormerNameAfterEachLoad) {
    add(schedule, "new").formerly("older").formerly("old");
    for (int load = 0; load < 2; ++load) {
        world.restore(saved);
        EXPECT_EQ(frame(), "run3 bell2 heat2");
        EXPECT_EQ(frame(), "run4");
        EXPECT_EQ(keepers(), 1U);
    }
}

TEST_F(Renaming, AReaderKeepsItsPlaceAmongEventsThatOthersHold) {
    schedule.add(stage::exit, [](weft::EventReader<Bell>) {});
    const weft::System system = add(schedule, "old");
    world.send(Bell{1});
    EXPECT_EQ(frame(), "run1 bell1");
    system.name("new").formerly("old");
    world.send(Bell{2});
    EXPECT_EQ(frame(), "run2 bell2");
}

TEST_F(Renaming, ALoadEarlierInTheStageCounts) {
    schedule.add(stage::update, [&](weft::World& own) { own.restore(saved); });
    add(schedule, "new").formerly("old");
    EXPECT_EQ(frame(), "run3 bell2 heat2");
}

TEST_F(Renaming, StateUnderThePresentNameWins) {
    const weft::System system = add(schedule, "new");
    world.restore(saved);
    frame();
    system.formerly("old");
    EXPECT_EQ(frame(), "run2");
    EXPECT_EQ(keepers(), 1U);
}

TEST_F(Renaming, PresentingLeavesTheOldStateAlone) {
    add(schedule, "new").formerly("old");
    world.restore(saved);
    schedule.present(world, 0);
    schedule = {};
    add(schedule, "old");
    EXPECT_EQ(frame(), "run3 bell2 heat2");
}

TEST_F(Renaming, AFormerNameThatIsContestedIsAnError) {
    EXPECT_ERROR("formerly() needs a name", add(schedule, "new").formerly("old").formerly(""));
    const weft::System holder = add(schedule, "old");
    EXPECT_ERROR("'new' is .formerly(\"old\")...still has that name", frame());
    holder.name("rival").formerly("old");
    EXPECT_ERROR("'new' and 'rival' are both .formerly(\"old\")", frame());
    holder.remove();
    EXPECT_EQ(frame(), "run1");

    weft::Schedule second;
    add(second, "old");
    EXPECT_ERROR("still has that name", second.run(world, 0));
}

}  // namespace
