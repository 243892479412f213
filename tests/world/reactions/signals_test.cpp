#include <stdexcept>
#include <vector>

#include <gtest/gtest.h>

#include <support/errors.hpp>
#include <support/journal.hpp>
#include <weft/weft.hpp>

namespace {

struct Ping {
    int value = 0;
};
struct Pong {};

struct Signals : testing::Test, support::Journal {
    weft::Subscription listen(const char* word) {
        return world.connect<Ping>([this, word](const Ping& ping) { note(word, ping.value); });
    }

    weft::World world;
};

TEST_F(Signals, CallTheirOwnHandlersAtOnceInOrderOfConnecting) {
    world.emit(Ping{0});
    const auto a = listen("a");
    const auto other = world.connect<Pong>([&](Pong) { note("pong"); });
    const auto b = listen("b");
    world.emit(Ping{1});
    weft::World{}.emit(Ping{2});
    world.emit(Pong{});
    EXPECT_EQ(take(), "a1 b1 pong");
}

TEST_F(Signals, AHandlerConnectedMeanwhileStartsWithTheNextSignal) {
    const auto connector = world.connect<Ping>([&](const Ping&) { listen("new").detach(); });
    world.emit(Ping{1});
    world.emit(Ping{2});
    EXPECT_EQ(take(), "new2");
}

TEST_F(Signals, AHandlerMayDisconnectItselfAndOthers) {
    weft::Subscription earlier = listen("earlier");
    weft::Subscription later;
    weft::Subscription own;
    own = world.connect<Ping>([&, word = std::string(40, 'x')](const Ping&) {
        earlier.disconnect();
        own.disconnect();
        later.disconnect();
        note("captures", word.size());
    });
    later = listen("later");
    const auto last = listen("last");
    world.emit(Ping{1});
    world.emit(Ping{2});
    EXPECT_EQ(take(), "earlier1 captures40 last1 last2");
}

TEST_F(Signals, AHundredThousandHandlersDisconnectOneByOneAndTheRestKeepTheirOrder) {
    std::vector<weft::Subscription> all;
    all.reserve(100'000);
    for (int i = 0; i < 100'000; ++i) all.push_back(world.connect<Pong>([this, i](Pong) { note("", i); }));
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (i % 40'000 != 1) all[i].disconnect();
    }
    world.emit(Pong{});
    EXPECT_EQ(take(), "1 40001 80001");
}

TEST_F(Signals, AHandlerThatGoesMayTakeOthersOfItsListAlong) {
    weft::Subscription first = listen("first");
    weft::Subscription second = listen("second");
    weft::Subscription owner =
        world.connect<Ping>([a = std::move(first), b = std::move(second)](const Ping&) {});
    const auto last = listen("last");
    const auto ender = world.connect<Pong>([&](Pong) { owner.disconnect(); });
    world.emit(Pong{});
    world.emit(Ping{1});
    EXPECT_EQ(take(), "last1");
}

TEST_F(Signals, AnInnerSignalFinishesBeforeTheOuterGoesOn) {
    const auto countdown = world.connect<Ping>([](const Ping& ping, weft::World& own) {
        if (ping.value > 0) own.emit(Ping{ping.value - 1});
    });
    const auto after = listen("");
    world.emit(Ping{2});
    EXPECT_EQ(take(), "0 1 2");
}

TEST_F(Signals, EndlessRecursionIsRefusedQuicklyAndLeavesTheWorldUsable) {
    const auto echo = [](const Pong& pong, weft::World& own) { own.emit(pong); };
    const auto one = world.connect<Pong>(echo);
    const auto two = world.connect<Pong>(echo);
    EXPECT_ERROR("nested...emits its own signal", world.emit(Pong{}));
    const auto listener = listen("ping");
    world.emit(Ping{1});
    EXPECT_EQ(take(), "ping1");
}

TEST_F(Signals, AHandlerChangesTheWorldDirectlyUnlessALoopIsRunning) {
    const auto spawner = world.connect<Ping>([](const Ping& ping, weft::World& own) { own.spawn(ping); });
    world.emit(Ping{});
    EXPECT_EQ(world.size(), 1U);
    EXPECT_ERROR("spawn()...commands.spawn()", world.each([&](const Ping& ping) { world.emit(ping); }));
}

TEST_F(Signals, AHandlersCommandsApplyAsSoonAsIsSafe) {
    const auto spawner =
        world.connect<Ping>([](const Ping& ping, weft::Commands& commands) { commands.spawn(ping); });
    world.emit(Ping{});
    world.each([&](const Ping& ping) {
        world.emit(ping);
        note("", world.size());
    });
    note("", world.size());
    EXPECT_EQ(take(), "1 2");
}

TEST_F(Signals, IfAHandlerThrowsTheRestStillRun) {
    const auto thrower = world.connect<Ping>([](const Ping&) { throw std::out_of_range{"first"}; });
    const auto listener = listen("ping");
    EXPECT_THROW(world.emit(Ping{1}), std::out_of_range);
    EXPECT_EQ(take(), "ping1");
}

}  // namespace
