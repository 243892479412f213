// What a session promises to honest peers.

#include <algorithm>

#include <gtest/gtest.h>

#include <support/errors.hpp>

#include "skirmish.hpp"

namespace skirmish {
namespace {

using Cause = net::Ending::Cause;
using net::Status;

/// The inputs that the host fixed for a seat, from a step on.
std::vector<Keys> fixed_for(const Table& table, std::size_t seat, std::size_t from = 0) {
    std::vector<Keys> keys;
    for (const auto& [inputs, purchases] : std::span{table.host.record}.subspan(from))
        keys.push_back(inputs.of(seat));
    return keys;
}

TEST(NetPacing, OnASteadyNetworkEachInputIsReadOnceAndNoneIsLate) {
    for (const double delay : {0.0, 0.05, 0.15}) {
        Table table{{.players = 2}, {.delay = delay, .jitter = delay / 5}};
        Peer& guest = table.join();
        ASSERT_TRUE(table.seat(guest));
        table.run(120);
        const std::size_t reads = guest.reads;
        const std::uint64_t late = table.host.stats().peers.at(0).late_inputs;
        table.run(300);
        EXPECT_NEAR(static_cast<double>(guest.reads - reads), 300, 2);
        EXPECT_EQ(table.host.stats().peers.at(0).late_inputs, late);
        EXPECT_NEAR(guest.stats().peers.at(0).round_trip, 2.2 * delay + frame, 1.1 * frame);
        EXPECT_LE(guest.stats().deepest_rollback, 10U);
        EXPECT_EQ(guest.world.resource<net::Stats>().step, guest.stats().step);
    }
}

TEST(NetPacing, AJoinerWhoseClockDriftsKeepsToTheHost) {
    for (const double speed : {0.98, 1.02}) {
        Table table;
        Peer& guest = table.join();
        ASSERT_TRUE(table.seat(guest));
        guest.stalled = true;
        for (int frames = 0; frames < 900; ++frames) {
            table.run();
            guest.advance(frame * speed);
        }
        EXPECT_NEAR(static_cast<double>(guest.stats().step), static_cast<double>(table.host.stats().step) + 4,
                    3);
        EXPECT_LT(table.host.stats().peers.at(0).late_inputs, 5U);
    }
}

TEST(NetPacing, OwnInputShowsAtOnceUnlessDelayOrLockstepIsChosen) {
    const auto frames_until_it_shows = [](net::SessionOptions options) {
        Table table;
        Peer& guest = table.join(std::move(options));
        guest.fickleness = 0;
        EXPECT_TRUE(table.seat(guest));
        table.run(180);
        guest.keys.push = 1;
        int frames = 0;
        for (table.run(); guest.ship(1).x == 0 && frames < 60; ++frames) table.run();
        EXPECT_NEAR(static_cast<double>(guest.stats().input_delay), frames, 1);
        return std::pair{frames, guest.stats().deepest_rollback};
    };
    const auto [at_once, rollback] = frames_until_it_shows({});
    EXPECT_EQ(at_once, 0);
    EXPECT_GE(rollback, 6U);
    const auto [delayed, less_rollback] = frames_until_it_shows({.input_delay = 3});
    EXPECT_EQ(delayed, 3);
    EXPECT_EQ(less_rollback, rollback - 3);
    const auto [lockstep, no_rollback] = frames_until_it_shows({.max_prediction = 0});
    EXPECT_GE(lockstep, 6);
    EXPECT_EQ(no_rollback, 0U);
}

TEST(NetPacing, AJoinerHasControlSoonAfterTheHostHasFrozen) {
    Table table{{.players = 2}};
    Peer& guest = table.join();
    ASSERT_TRUE(table.seat(guest));
    table.run(60);
    table.host.stalled = true;
    table.run(120);
    table.host.stalled = false;
    table.run(40);
    const std::size_t before = guest.reads;
    table.run(30);
    EXPECT_GT(guest.reads, before + 20);
    EXPECT_TRUE(table.finish_with({&guest}));
}

TEST(NetPacing, RightGuessesCostNoRollback) {
    Table table;
    Peer& guest = table.join();
    ASSERT_TRUE(table.seat(guest));
    table.host.fickleness = 0;
    table.run(180);
    EXPECT_GT(guest.stats().step, guest.stats().confirmed_step + 5);
    EXPECT_EQ(guest.stats().deepest_rollback, 0U);
}

TEST(NetInputs, AStalledPlayerIsPredictedForFifteenStepsAndHoldsUpNobody) {
    Table table;
    table.host.session->predict_with([](const Keys& last) { return Keys{last.push, false}; });
    Peer& guest = table.join();
    guest.fickleness = 0;
    guest.keys = {2, true};
    ASSERT_TRUE(table.seat(guest));
    table.run(60);
    guest.stalled = true;
    const std::size_t from = table.host.record.size();
    table.run(60);
    const std::vector<Keys> keys = fixed_for(table, 1, from);
    ASSERT_EQ(keys.size(), 60U);
    EXPECT_EQ(keys.front(), (Keys{2, true}));
    EXPECT_EQ(std::ranges::count(keys, Keys{2, false}), 15);
    EXPECT_EQ(keys.back(), Keys{});
    guest.stalled = false;
    table.run(60);
    EXPECT_EQ(fixed_for(table, 1).back(), (Keys{2, true}));
    EXPECT_TRUE(table.finish_with({&guest}));
}

TEST(NetInputs, TheHostValidatesInputsAndCommands) {
    Table table;
    table.host.session->validate_inputs([](std::size_t, const Keys& keys) { return keys.push < 2; });
    table.host.session->validate_commands(
        [](std::size_t seat, const Buy& buy) { return seat == 1 && buy.id != 2; });
    Peer& guest = table.join();
    for (const std::uint32_t id : {1U, 2U, 3U}) ASSERT_TRUE(guest.session->send({id}));
    table.run(400);
    const std::vector<Keys> keys = fixed_for(table, 1);
    EXPECT_EQ(std::ranges::max(keys, {}, &Keys::push).push, 1);
    EXPECT_EQ(guest.session->pending_commands(), 0U);
    EXPECT_TRUE(table.finish_with({&guest}));
    EXPECT_EQ(guest.bought(), (std::vector{1U, 3U}));
}

TEST(NetSeats, TheHostWaitsForItsPlayersWhoAllJoinInTheFirstStep) {
    Table table{{.players = 4, .wait_for = 3, .local_players = 0}};
    Peer& couch = table.join({.local_players = 2, .name = "Zoë <b>%s"});
    couch.fickleness = 0;
    table.run(120);
    EXPECT_TRUE(table.host.is(Status::waiting));
    EXPECT_TRUE(couch.is(Status::waiting));
    Peer& watcher = table.join({.local_players = 0});
    table.run(120);
    EXPECT_TRUE(table.host.record.empty());
    Peer& third = table.join();
    table.run(120);
    const std::vector<net::Seat>& seats = table.host.record.at(0).first.seats;
    EXPECT_EQ(seats[1], (net::Seat{.name = "Zoë <b>%s", .present = true, .joined = true}));
    EXPECT_TRUE(seats[2].joined);
    EXPECT_FALSE(seats[3].present);
    EXPECT_EQ(fixed_for(table, 0).back().push, 0);
    EXPECT_EQ(fixed_for(table, 1).back().push, 1);
    EXPECT_EQ(watcher.stats().step, watcher.stats().confirmed_step);
    EXPECT_EQ(watcher.reads, 0U);
    EXPECT_TRUE(table.finish_with({&couch, &watcher, &third}));
}

TEST(NetSeats, ASeatIsHeldAfterATimeOutAndOnlyItsTokenOpensIt) {
    Table table{{.players = 2, .spectators = 0, .timeout = 1}};
    Peer& first = table.join({.timeout = 1});
    ASSERT_TRUE(table.seat(first));
    table.run(30);
    table.network.partition(first.transport);
    table.run(90);
    EXPECT_EQ(first.cause(), Cause::timed_out);
    EXPECT_FALSE(table.host.ship(1).manned);

    Peer& stranger = table.join();
    Peer& guesser = table.join({.token = net::Token{}});
    Peer& watcher = table.join({.local_players = 0});
    table.run(60);
    EXPECT_EQ(stranger.cause(), Cause::full);
    EXPECT_EQ(stranger.session->ending()->message, "The game is full.");
    EXPECT_EQ(guesser.cause(), Cause::unknown_token);
    EXPECT_EQ(watcher.cause(), Cause::full);

    Peer& back = table.join({.token = first.session->token()});
    ASSERT_TRUE(table.seat(back));
    table.run(30);
    EXPECT_EQ(table.host.ship(1).returns, 1U);
    Peer& again = table.join({.token = first.session->token()});
    ASSERT_TRUE(table.seat(again));
    table.run(30);
    EXPECT_EQ(back.cause(), Cause::replaced);
    EXPECT_EQ(table.host.ship(1).returns, 2U);

    again.session->leave();
    table.run(10);
    stranger.session->rejoin();
    ASSERT_TRUE(table.seat(stranger));
    again.session->rejoin();
    EXPECT_FALSE(table.seat(again));
    EXPECT_EQ(again.cause(), Cause::unknown_token);
    EXPECT_TRUE(table.finish_with({&stranger}));
}

TEST(NetSeats, ACommandThatWasNeverSentOutlastsAnotherSessionsUseOfTheToken) {
    Table table{{.players = 2}};
    Peer& first = table.join();
    ASSERT_TRUE(table.seat(first));
    Peer& second = table.join({.token = first.session->token()});
    ASSERT_TRUE(table.seat(second));
    ASSERT_TRUE(second.session->send(Buy{1}));
    table.run(60);
    first.session->rejoin();
    ASSERT_TRUE(first.session->send(Buy{2}));
    ASSERT_TRUE(table.seat(first));
    table.run(60);
    EXPECT_EQ(table.host.bought().size(), 2U);
}

TEST(NetSeats, ALargeStateTravelsOverAThinLineWithoutDelayingThePlayers) {
    Table table{{.players = 3}, {.delay = 0.03, .loss = 0.01, .upload_rate = 250'000}};
    Peer& player = table.join();
    ASSERT_TRUE(table.seat(player));
    table.host.session->leave();
    table.run(10);
    EXPECT_EQ(player.cause(), Cause::host_left);

    table.host.world.resource<Ledger>().ballast.resize(1'000'000);
    table.host.start({.players = 3, .hash_every = 0});
    player.start({.max_prediction = 0});
    ASSERT_TRUE(table.seat(player));
    Peer& late = table.join({.max_prediction = 0});
    std::uint64_t furthest_behind = 0;
    int frames = 0;
    for (; !late.is(Status::playing) && frames < 1200; ++frames) {
        table.run();
        furthest_behind = std::max(furthest_behind, table.host.stats().step - player.stats().step);
    }
    EXPECT_LT(frames, 480) << "the line alone needs 240";
    EXPECT_LE(furthest_behind, 12U);
    EXPECT_TRUE(table.finish_with({&player, &late}));
}

TEST(NetEnding, AJoinerAfterTheLastStepIsToldSo) {
    Table table;
    Peer& slow = table.join();
    ASSERT_TRUE(table.seat(slow));
    table.host.session->finish_at(100);
    ASSERT_TRUE(table.run_until([&] { return table.host.is(Status::finishing); }));
    slow.stalled = true;
    Peer& late = table.join();
    EXPECT_FALSE(table.seat(late));
    EXPECT_EQ(late.cause(), Cause::too_late);
    slow.stalled = false;
    EXPECT_TRUE(table.finish_with({&slow}));
    EXPECT_EQ(slow.stats().step, 100U);
}

TEST(NetRefusal, ADifferentBuildIsToldWhatDiffers) {
    Table table;
    Peer& guest = table.join({.version = "1.1"});
    guest.schedule.disable("fly");
    guest.schedule.add(weft::stage::fixed_update, [] {}).name("cheat");
    guest.schedule.set_fixed_step(0.02);
    guest.schema.component<Keys>("keys");
    EXPECT_FALSE(table.seat(guest));
    EXPECT_EQ(guest.cause(), Cause::different_build);
    EXPECT_EQ(
        guest.session->ending()->message,
        "The host runs a different build of the game. These differ: component keys (the host lacks it); "
        "order of systems; step length; system cheat (the host lacks it); system fly (only the host has it); "
        "version of the game.");

    Game other;
    net::Session<std::int32_t, Buy> session{other.world, other.schedule, other.schema, table.network.join()};
    table.run_until([&] { return session.advance(frame), !session.running(); });
    EXPECT_TRUE(support::mentions(session.ending()->message, "These differ: input type."));
}

TEST(NetRefusal, AWrongKeyOrNoKeyGetsNoSeat) {
    const net::SharedKey key = net::random_key();
    Table table{{.players = 4, .key = key}, {.delay = 0.02, .loss = 0.1}};
    Peer& wrong = table.join({.key = net::random_key()});
    Peer& keyless = table.join();
    Peer& right = table.join({.key = key});
    ASSERT_TRUE(table.seat(right));
    EXPECT_FALSE(table.seat(wrong));
    EXPECT_FALSE(table.seat(keyless));
    EXPECT_EQ(wrong.cause(), Cause::wrong_key);
    EXPECT_EQ(keyless.cause(), Cause::wrong_key);
    EXPECT_EQ(table.host.stats().peers.size(), 1U);

    Table open;
    Peer& keyed = open.join({.key = key});
    EXPECT_FALSE(open.seat(keyed));
    EXPECT_EQ(keyed.cause(), Cause::wrong_key);
}

TEST(NetRefusal, AHostThatIsNotThereGivesNoAnswer) {
    Table table;
    table.host.stalled = true;
    Peer& guest = table.join({.connect_timeout = 2});
    table.run(130);
    EXPECT_EQ(guest.cause(), Cause::no_answer);
}

std::uint32_t global_recharge = 1;

TEST(NetDesync, TheReportNamesTheEntityAndTheFieldAndThePeerHeals) {
    Table table{{.players = 2, .wait_for = 2}, {.delay = 0.05, .loss = 0.1}};
    std::vector<std::string> reports;
    Peer& guest = table.join({.on_desync = [&](const net::Desync& desync) {
        reports.push_back(to_string(desync));
        const weft::Schema& schema = table.host.schema;
        EXPECT_EQ(desync.differences.size(), 2U);
        EXPECT_NE(weft::to_json(desync.own, schema), weft::to_json(desync.host, schema));
    }});
    guest.recharge = &global_recharge;
    ASSERT_TRUE(table.seat(guest));
    table.run(100);
    global_recharge = 2;
    table.run(20);
    global_recharge = 1;
    table.run(400);
    ASSERT_EQ(reports.size(), 1U);
    EXPECT_TRUE(support::mentions(reports[0], "desync at step 120...0v1 ship.shield: ... vs "));
    EXPECT_TRUE(support::mentions(table.host.log, "was out of step at step 120"));
    EXPECT_TRUE(table.finish_with({&guest}));
    EXPECT_EQ(guest.stats().desyncs, 1U);
    // No step was confirmed twice or passed over, although the heal ran some again.
    const auto first = std::ranges::find(table.host.confirmed, guest.confirmed.at(0));
    EXPECT_TRUE(std::ranges::equal(guest.confirmed, std::span{first, table.host.confirmed.end()}));
}

TEST(NetDesync, APeerThatNeverAgreesIsHealedAtALimitedRateAndStillEndsOnTheHostsState) {
    Table table{{.players = 2, .heal_interval = 2}};
    Peer& guest = table.join();
    const std::uint32_t wrong = 7;
    guest.recharge = &wrong;
    table.run(600);
    EXPECT_EQ(table.host.stats().desyncs, 5U);
    EXPECT_TRUE(table.finish_with({&guest}));
}

TEST(NetDesync, NoneComesOfASimulationThatReadsConfirmedEvents) {
    Table table;
    Peer& guest = table.join();
    for (Peer& peer : table.peers) {
        peer.schedule
            .add(weft::stage::fixed_update,
                 [](EventReader<net::Confirmed<Shot>> shots, Res<Ledger> ledger) {
                     for (const auto& shot : shots) ledger->bought.push_back(shot.event.x);
                 })
            .name("reward");
    }
    table.run(200);
    EXPECT_TRUE(table.finish_with({&guest}));
    EXPECT_FALSE(guest.confirmed.empty());
    EXPECT_TRUE(guest.bought().empty());
    EXPECT_EQ(guest.stats().desyncs, 0U);
}

TEST(NetEnding, AnErrorOnTheHostKeepsItsMessageAndJoinersLearnOfIt) {
    struct Trophy {};
    Table table;
    Peer& guest = table.join();
    ASSERT_TRUE(table.seat(guest));
    table.host.world.spawn(Trophy{});
    EXPECT_ERROR("schema does not know...Trophy", table.run(60));
    EXPECT_EQ(table.host.cause(), Cause::failed);
    EXPECT_TRUE(support::mentions(table.host.session->ending()->message, "Trophy"));
    table.run(10);
    EXPECT_EQ(guest.cause(), Cause::failed);
    EXPECT_EQ(guest.session->ending()->message, "The host has stopped on an error.");
}

TEST(NetLog, NamesTheSystemsThatASessionLeavesOut) {
    Table table;
    table.host.schedule.add(weft::stage::input, [] {}).name("poll");
    table.host.schedule.add(weft::Stage::after(weft::stage::update, "late"), [] {}).name("hud");
    Peer& guest = table.join();
    table.run();
    EXPECT_TRUE(support::mentions(table.host.log, "leaves out 'poll', 'hud'."));
    EXPECT_EQ(guest.log, "");
}

TEST(NetLog, HasOneLineForManyTriesWithTheWrongKey) {
    Table table{{.key = net::SharedKey{{std::byte{1}}}}};
    const Peer& stranger = table.join({.key = net::SharedKey{{std::byte{2}}}});
    table.run(300);
    EXPECT_EQ(stranger.cause(), Cause::wrong_key);
    EXPECT_EQ(table.host.log, "A handshake failed. Somebody may be trying to join with the wrong key.\n");
}

TEST(NetSyncTest, PassesASoundGameAndShowsEachEventOnce) {
    Game game;
    std::size_t shots = 0;
    game.schedule.add(weft::stage::render,
                      [&](EventReader<Shot> sent) { shots += sent.size(), sent.clear(); });
    net::SyncTest<Keys, Buy> test{game.world, game.schedule, game.schema};
    for (std::uint32_t step = 0; step < 130; ++step) {
        ASSERT_FALSE(test.step(std::vector<Keys>(step < 100 ? 2 : 1, {1, step >= 10}), {{{0, {step}}}}));
        game.schedule.present(game.world, frame);
    }
    EXPECT_EQ(shots, 2 * 90 + 30U);
    EXPECT_EQ(game.bought().size(), 130U);
    EXPECT_FALSE(game.ship(1).manned);
}

TEST(NetSyncTest, RefusesACommandFromASeatThatIsEmpty) {
    Game game;
    net::SyncTest<Keys, Buy> test{game.world, game.schedule, game.schema};
    for (const std::size_t seat : {1U, 256U})
        EXPECT_ERROR("a seat that has no input", static_cast<void>(test.step({{}}, {{{seat, {7}}}})));
    EXPECT_TRUE(game.bought().empty());
}

TEST(NetSyncTest, CatchesASystemThatReadsAGlobal) {
    Game game;
    game.recharge = &global_recharge;
    net::SyncTest<Keys, Buy> test{game.world, game.schedule, game.schema, 4};
    for (int step = 0; step < 20; ++step) ASSERT_FALSE(test.step({{}}));
    const weft::detail::Override changed{global_recharge, 2U};
    const std::optional<net::Desync> desync = test.step({{}});
    ASSERT_TRUE(desync);
    EXPECT_TRUE(support::mentions(to_string(*desync), "desync at step 18: 0v1 ship.shield: "));
}

TEST(NetSyncTest, NamesASystemThatCountsInACapture) {
    Game game;
    game.schedule.add(weft::stage::fixed_update, [calls = 0U](Ship& ship) mutable { ship.x = ++calls; })
        .name("drift");
    net::SyncTest<Keys, Buy> test{game.world, game.schedule, game.schema};
    std::optional<net::Desync> desync;
    for (int step = 0; step < 3 && !desync; ++step) desync = test.step({{}});
    ASSERT_TRUE(desync);
    EXPECT_TRUE(support::mentions(to_string(*desync), "in system 'drift': 0v1 ship.x: "));
}

struct Lossy {
    std::uint32_t kept = 0;
    std::uint32_t forgotten = 0;
};
WEFT_CONVERT(
    Lossy, [](const Lossy& lossy) { return lossy.kept; }, [](std::uint32_t kept) { return (Lossy{kept}); });

TEST(NetSyncTest, CatchesStateThatASaveLoses) {
    Game game;
    game.schema.resource<Lossy>("lossy");
    game.world.set_resource(Lossy{});
    game.schedule.add(weft::stage::fixed_update, [](Res<Lossy> lossy) { lossy->kept = ++lossy->forgotten; });
    net::SyncTest<Keys, Buy> test{game.world, game.schedule, game.schema};
    std::optional<net::Desync> desync;
    for (int step = 0; step < 60 && !desync; ++step) desync = test.step({});
    ASSERT_TRUE(desync);
    EXPECT_EQ(desync->differences.at(0).type, "lossy");
}

TEST(NetMisuse, IsReportedWithItsRemedy) {
    Table table;
    Peer& guest = table.join();
    Game game;
    const auto start = [&](net::Transport& transport, net::SessionOptions options) {
        const Session session{game.world, game.schedule, game.schema, transport, std::move(options)};
    };
    net::SimulatedNetwork other;
    EXPECT_ERROR("players is 256...1 to 255", start(other.host(), {.players = 256}));
    EXPECT_ERROR("wait_for is 3...0 to 2", start(other.host(), {.wait_for = 3}));
    EXPECT_ERROR("name must be", start(other.join(), {.name = "a\x1B[2J"}));
    EXPECT_ERROR("time-outs", start(other.join(), {.timeout = 0}));
    EXPECT_ERROR("Only the host", guest.session->finish_at(5));
    EXPECT_ERROR("still running", guest.session->rejoin());
    EXPECT_ERROR("Only a joiner", table.host.session->rejoin());
    EXPECT_ERROR("finite time", guest.session->advance(-1));
    EXPECT_ERROR("local player 1", guest.session->send({}, 1));
    EXPECT_ERROR("limit is 512", guest.session->send({0, std::string(600, 'x')}));
    EXPECT_ERROR("chances", other.set_conditions({.loss = 2}));
    EXPECT_ERROR("not an end", other.partition(guest.transport));
    EXPECT_ERROR("during advance()",
                 table.host.session->advance(frame, [&] { return table.host.session->leave(), Keys{}; }));
    EXPECT_EQ(table.host.cause(), Cause::failed);

    game.show_shots();
    Session unreported{game.world, game.schedule, game.schema, other.host()};
    EXPECT_ERROR("<skirmish::Shot>...session.confirm_events<E>()", unreported.advance(frame));
}

}  // namespace
}  // namespace skirmish
