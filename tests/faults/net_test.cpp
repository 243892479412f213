// Faults anywhere in a short game of two peers, from making the sessions to destroying them.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>

#include <gmock/gmock.h>

#include <net/skirmish.hpp>
#include <support/validator.hpp>

#include "sweep.hpp"

namespace faults {
namespace {

using Cause = weft::net::Ending::Cause;
using skirmish::Peer;

class Match {
public:
    Match() {
        for (Peer* peer : {&host, &joiner}) {
            peer->fickleness = 0.5F;
            peer->schedule.add(weft::stage::fixed_update, [] { reach(Site::system); }).name("site");
        }
    }

    /// A join, a command, some rollbacks, and a desync that is healed.
    void play() {
        constexpr double timeout = 0.5;
        host.start({.players = 3, .timeout = timeout, .hash_every = 2, .heal_interval = 0});
        joiner.start({.timeout = timeout, .connect_timeout = timeout});
        has_begun = true;
        run_until([&] { return joiner.is(weft::net::Status::playing); });
        if (!joiner.session->running()) return;
        demand(joiner.session->send({7, "a note that is too long to be kept in place"}),
               "a command was refused");
        joiner.world.resource<skirmish::Ledger>().ballast.push_back(1);
        joiner.recharge = &wrong_recharge_;
        run_until([&] { return host.stats().desyncs != 0; });
        joiner.recharge = host.recharge;
        run_until([&] { return joiner.stats().desyncs != 0; });
    }

    /// Stops early once the joiner has ended.
    template <class Done>
    void run_until(Done done) {
        for (int frames = 0; !done() && joiner.session->running(); ++frames) {
            demand(frames < 600, "the game hung");
            network_.advance(skirmish::frame);
            for (Peer* peer : {&host, &joiner}) {
                advancing = peer;
                peer->session->advance(skirmish::frame, [peer] {
                    return skirmish::Keys{static_cast<std::int16_t>(peer->dice.below(2)),
                                          peer->dice.chance(0.5F)};
                });
                advancing = nullptr;
            }
        }
    }

private:
    weft::net::SimulatedNetwork network_{1, {.delay = 0.02}};
    std::uint32_t wrong_recharge_ = 2;

public:
    Peer host{network_.host()};
    Peer joiner{network_.join()};
    bool has_begun = false;
    /// After an exception, the peer whose `advance` it came from.
    Peer* advancing = nullptr;
};

/// A failed host ends the game for both. A failed joiner can return, and then ends on the host's state.
void go_on(Match& match) {
    Peer& host = match.host;
    Peer& joiner = match.joiner;
    joiner.recharge = host.recharge;
    if (!host.session->running()) {
        match.run_until([] { return false; });
        return demand(joiner.cause() != Cause::bad_data, "the host's last words were garbled");
    }
    if (!joiner.session->running()) joiner.session->rejoin();
    match.run_until([&] { return joiner.is(weft::net::Status::playing); });
    host.session->finish_at(host.stats().step + 12);
    match.run_until([] { return false; });
    demand(joiner.cause() == Cause::finished, joiner.session->ending()->message.c_str());
    demand(joiner.hash() == host.hash(), "the peers ended on different states");
    demand(host.bought().size() <= 1, "a command happened twice");
}

TEST(NetFaults, AFaultEndsOneSessionAndTheJoinerCanReturn) {
    EXPECT_TRUE(sweep_long([](std::optional<Fault> fault) {
        Match match;
        Outcome outcome = inject(fault, [&] { match.play(); });
        require_injected(outcome, fault);
        demand(outcome.thrown || !outcome.struck || allocates(fault->site), "the exception was lost");
        if (match.advancing != nullptr)
            demand(match.advancing->cause() == Cause::failed, "a session outlived its exception");
        support::require_intact(match.host.world);
        support::require_intact(match.joiner.world);
        if (match.has_begun) go_on(match);
        return outcome;
    }));
}

TEST(NetFaults, LeavingAndDestroyingEndTheSessionWhateverFails) {
    for (const bool is_host : {true, false}) {
        EXPECT_TRUE(sweep_long([&](std::optional<Fault> fault) {
            Match match;
            match.play();
            Peer& leaver = is_host ? match.host : match.joiner;
            Peer& other = is_host ? match.joiner : match.host;
            Outcome outcome = inject(fault, [&] {
                other.session.reset();
                leaver.session->leave();
            });
            require_injected(outcome, fault);
            demand(!leaver.session->running(), "the session ran on");
            support::require_intact(leaver.world);
            return outcome;
        }));
    }
}

/// Passes datagrams on until it is broken.
struct Brittle final : weft::net::Transport {
    explicit Brittle(Transport& its_end) : end(its_end) {}

    [[nodiscard]] std::optional<weft::net::Address> host_address() const override {
        return end.host_address();
    }
    [[nodiscard]] bool exposed() const override { return false; }
    void send(const weft::net::Address& to, std::span<const std::byte> bytes) override {
        if (broken) throw std::runtime_error{"the relay is down, attempt " + std::to_string(++attempts)};
        end.send(to, bytes);
    }
    [[nodiscard]] std::optional<weft::net::Datagram> receive(std::span<std::byte> buffer) override {
        return end.receive(buffer);
    }

    Transport& end;
    bool broken = false;
    int attempts = 0;
};

TEST(NetFaults, ATransportThatThrowsEndsTheSessionWithItsFirstError) {
    skirmish::Table table;
    Brittle relay{table.network.join()};
    Peer& joiner = table.peers.emplace_back(relay);
    joiner.start({});
    ASSERT_TRUE(table.seat(joiner));
    relay.broken = true;
    const std::string first = "the relay is down, attempt 1";
    EXPECT_THAT([&] { table.run(30); }, testing::ThrowsMessage<std::runtime_error>(first));
    ASSERT_EQ(joiner.cause(), Cause::failed);
    EXPECT_EQ(joiner.session->ending()->message, first);

    relay.broken = false;
    joiner.session->rejoin();
    ASSERT_TRUE(table.seat(joiner));
    relay.broken = true;
    EXPECT_NO_THROW(joiner.session.reset());
}

TEST(NetFaults, ASyncTestLeavesItsWorldValid) {
    EXPECT_TRUE(sweep_long([](std::optional<Fault> fault) {
        skirmish::Game game;
        Outcome outcome = inject(fault, [&] {
            weft::net::SyncTest<skirmish::Keys, skirmish::Buy> test{game.world, game.schedule, game.schema,
                                                                    2};
            for (int step = 0; step < 3; ++step)
                demand(!test.step({{1, true}, {2, false}}), "it found a desync where there is none");
        });
        require_injected(outcome, fault);
        support::require_intact(game.world);
        return outcome;
    }));
}

}  // namespace
}  // namespace faults
