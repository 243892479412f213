// What a session does with bad input, and the transports under it. Real sockets are only ever on loopback.

#include <algorithm>
#include <filesystem>
#include <fstream>

#include <gtest/gtest.h>

#include <support/errors.hpp>

#include "impostor.hpp"

namespace skirmish {
namespace {

using wire::Bytes;
using Why = net::Ending::Cause;

/// Passes all on to another transport, and keeps what is sent.
struct Tap final : net::Transport {
    explicit Tap(net::Transport& its_inner) : inner(its_inner) {}

    [[nodiscard]] std::optional<net::Address> host_address() const override { return inner.host_address(); }
    [[nodiscard]] bool exposed() const override { return true; }
    void send(const net::Address& to, std::span<const std::byte> bytes) override {
        sent.emplace_back(bytes.begin(), bytes.end());
        inner.send(to, bytes);
    }
    std::optional<net::Datagram> receive(std::span<std::byte> buffer) override {
        return inner.receive(buffer);
    }

    net::Transport& inner;
    std::vector<Bytes> sent;
};

/// A datagram as it was, cut short, with a bit flipped, grown past the limit, or replaced by noise.
Bytes spoil(Bytes bytes, weft::Random& dice) {
    switch (dice.below(5)) {
        case 0:
            break;
        case 1:
            bytes.resize(dice.below(bytes.size()));
            break;
        case 2:
            bytes[dice.below(bytes.size())] ^= std::byte{1} << dice.below(8);
            break;
        case 3:
            bytes.resize(3000);
            break;
        default:
            std::ranges::generate(bytes, [&] { return static_cast<std::byte>(dice.next()); });
    }
    return bytes;
}

TEST(NetDatagrams, SpoiltAndReplayedOnesFromEitherPeersAddressChangeNothing) {
    const net::SharedKey key = net::random_key();
    net::SimulatedNetwork network{1, {.delay = 0.02}};
    Tap host_end{network.host()};
    Tap guest_end{network.join()};
    Peer host{host_end};
    Peer guest{guest_end};
    host.world.resource<Ledger>().ballast.resize(20'000);
    host.start({.key = key});
    guest.start({.key = key, .name = "a name in the clear"});
    net::Address guest_address;
    guest_address.machine[0] = std::byte{1};
    weft::Random dice;
    host.session->finish_at(400);
    for (int frames = 0; frames < 500; ++frames) {
        network.advance(frame);
        host.advance();
        guest.advance();
        EXPECT_TRUE(frames != 200 || guest.session->send({7}));
        for (int count = 0; guest.is(net::Status::playing) && count < 10; ++count) {
            // Half of them are from the handshake.
            const auto pick = [&](const Tap& tap) {
                return tap.sent[dice.below(count % 2 == 0 ? 4 : tap.sent.size())];
            };
            guest_end.inner.send({}, spoil(pick(guest_end), dice));
            host_end.inner.send(guest_address, spoil(pick(host_end), dice));
        }
    }
    EXPECT_EQ(guest.cause(), Why::finished);
    EXPECT_EQ(guest.hash(), host.hash());
    EXPECT_EQ(host.bought(), std::vector{7U});
    for (const Tap* tap : {&host_end, &guest_end}) {
        for (const Bytes& datagram : tap->sent) {
            EXPECT_LE(datagram.size(), net::max_datagram);
            EXPECT_TRUE(std::ranges::search(datagram, std::as_bytes(std::span{"in the clear", 12})).empty());
        }
    }
}

TEST(NetDatagrams, AnAddressThatHasNotProvedItselfGetsNoMoreThanItSent) {
    Table table{{.players = 2}, {}};
    Tap tap{table.network.join()};
    Peer guest{tap};
    guest.start({});
    table.run_until([&] { return guest.advance(), guest.is(net::Status::playing); });
    weft::Random dice;
    std::uint64_t answered = 0;
    for (int count = 0; count < 300; ++count) {
        // The second hello has a cookie, but for another address.
        net::Transport& stranger = table.network.join();
        Bytes datagram = tap.sent[dice.below(3U)];
        datagram[40] = static_cast<std::byte>(dice.next());
        stranger.send({}, spoil(datagram, dice));
        table.run();
        const net::Traffic traffic = table.network.traffic(stranger);
        EXPECT_LE(traffic.bytes_received, traffic.bytes_sent);
        answered += traffic.datagrams_received;
    }
    EXPECT_GT(answered, 30U);
}

TEST(NetFloods, OfJoinsLeaveThePlayersInStepAndTheSeatsAsManyAsTheyWere) {
    Table table{{.players = 3}, {.delay = 0.02}};
    Peer& player = table.join();
    ASSERT_TRUE(table.seat(player));
    table.run(60);
    const std::uint64_t late = table.host.stats().peers.at(0).late_inputs;
    std::list<Impostor> crowd;
    for (int count = 0; count < 100; ++count) crowd.emplace_back(table.network.join());
    for (int frames = 0; frames < 120; ++frames) {
        table.run();
        for (Impostor& one : crowd) {
            const bool was_connected = one.connection.has_value();
            one.advance();
            if (one.connection && !was_connected) one.say(honest_hello());
        }
    }
    EXPECT_GE(std::ranges::count(crowd, Why::full, &Impostor::dismissal), 50);
    ASSERT_EQ(table.host.stats().peers.size(), 2U);
    EXPECT_EQ(table.host.stats().peers[0].late_inputs, late);
    EXPECT_TRUE(table.finish_with({&player}));
}

TEST(NetFloods, OfCommandsAreSpreadOverStepsAndNoneIsLost) {
    Table table;
    Peer& guest = table.join();
    ASSERT_TRUE(table.seat(guest));
    std::uint32_t sent = 0;
    for (int frames = 0; frames < 300; ++frames) {
        while (guest.session->send({sent, std::string(400, 'x')})) ++sent;
        table.run();
    }
    EXPECT_EQ(guest.session->pending_commands(), sent - guest.bought().size());
    EXPECT_LE(table.host.bought().size() * 400, 5 * 4096U + 400);
    ASSERT_TRUE(table.run_until([&] { return guest.session->pending_commands() == 0; }));
    EXPECT_EQ(table.host.bought().size(), sent);
}

TEST(NetImpostors, AJoinerThatBreaksARuleIsDismissedAndTheGameGoesOn) {
    Table table{{.players = 3}, {}};
    Peer& player = table.join();
    const wire::InputBytes keys = wire::as_input(weft::encode(Keys{}));
    const auto soon = [&](std::uint64_t steps) {
        return static_cast<std::uint16_t>(table.host.stats().step + steps);
    };
    const std::vector<std::function<void(Impostor&)>> offences{
        [&](Impostor& it) { it.say(wire::InputsForStep{soon(5), {keys, keys}}); },
        [&](Impostor& it) { it.say(wire::InputsForStep{soon(1000), {keys}}); },
        [&](Impostor& it) {
            for (int count = 0; count < 2; ++count) it.say(wire::InputsForStep{soon(5), {keys}});
        },
        [](Impostor& it) { it.say(wire::PlayerCommand{1, {}}); },
        [](Impostor& it) { it.say(wire::PlayerCommand{0, Bytes(600)}); },
        [](Impostor& it) {
            for (int count = 0; count < 300; ++count) it.say(wire::PlayerCommand{});
        },
        [](Impostor& it) {
            for (int count = 0; count < 2; ++count) it.say(wire::Desynced{});
        },
        [](Impostor& it) { it.say(honest_hello()); },
        [](Impostor& it) { it.say_bytes(Bytes(3, std::byte{0xFF})); },
    };
    for (const auto& offend : offences) {
        FalseJoiner it{table};
        it.take_seat();
        it.joiner.say(wire::InputsForStep{soon(2), {keys}});
        it.run(5);
        ASSERT_EQ(it.joiner.dismissal(), std::nullopt);
        offend(it.joiner);
        it.run(5);
        EXPECT_EQ(it.joiner.dismissal(), Why::bad_data) << &offend - offences.data();
    }
    for (const std::string& name : {std::string{"\x1B[2J"}, std::string{"\xFF"}, std::string(33, 'x')}) {
        FalseJoiner it{table};
        it.joiner.say(wire::Hello{honest_hello().build, 1, name});
        it.run(5);
        EXPECT_EQ(it.joiner.dismissal(), Why::bad_data);
    }
    for (const wire::Stream stream : {wire::Stream::live, wire::Stream::bulk}) {
        FalseJoiner it{table};
        it.take_seat();
        it.joiner.say_bytes(Bytes(5000), stream);
        it.run(10);
        EXPECT_EQ(it.joiner.dismissal(), Why::bad_data);
    }
    EXPECT_TRUE(table.finish_with({&player}));
}

TEST(NetImpostors, AJoinerThatNeverCatchesUpLosesItsSeat) {
    Table table{{.players = 2, .join_timeout = 2}, {}};
    FalseJoiner it{table};
    it.joiner.say(honest_hello());
    it.run(130);
    EXPECT_EQ(it.joiner.dismissal(), Why::too_slow);
    EXPECT_TRUE(table.seat(table.join()));
}

/// How a joiner ends that is welcomed, sent this save, and then whatever `more` says.
net::Ending ending_after(const Bytes& save, const std::function<void(Impostor&)>& more) {
    FalseHost table{{.limits = {.max_bytes = 2000, .max_entities = 20}}};
    table.host.say(wire::Welcome{2, {1}});
    table.host.say(wire::StateFollows{0});
    table.host.say_bytes(wire::write_state({.save = save}), wire::Stream::bulk);
    table.run(10);
    more(table.host);
    table.run(10);
    table.joiner.session->leave();
    return *table.joiner.session->ending();
}

TEST(NetImpostors, AHostileHostEndsTheSessionAndNothingElse) {
    Game game;
    const auto save = [&] { return weft::to_binary(game.world, game.schema); };
    const auto step = [](Impostor& it) { it.say(wire::Step{}); };
    EXPECT_EQ(ending_after(save(), step).cause, Why::left);
    for (const wire::FromHost& message : std::vector<wire::FromHost>{
             wire::Step{{{2}}}, wire::StepExtras{.seats = {{0, true, false, "\n"}}},
             wire::StepExtras{.commands = {{9}}}, wire::CommandsTaken{1}, wire::StateFollows{0},
             wire::Welcome{2, {1}}, wire::Dismissal{Why::finished}}) {
        EXPECT_EQ(ending_after(save(), [&](Impostor& it) { it.say(message); }).cause, Why::bad_data)
            << message.index();
    }
    const net::Ending told = ending_after(
        save(), [](Impostor& it) { it.say(wire::Dismissal{Why::different_build, {{"a\x1B[2Jb", 1}}}); });
    EXPECT_TRUE(support::mentions(told.message, "a?[2Jb"));

    EXPECT_TRUE(support::mentions(ending_after(Bytes(100), step).message, "The host's state was refused"));
    EXPECT_TRUE(support::mentions(ending_after(Bytes(100'000), step).message, "max_bytes"));
    game.world.remove_resource<Ledger>();
    const net::Ending broken = ending_after(save(), step);
    EXPECT_EQ(broken.cause, Why::failed);
    EXPECT_TRUE(support::mentions(broken.message, "Ledger"));
    for (int count = 0; count < 30; ++count) game.world.spawn();
    EXPECT_TRUE(support::mentions(ending_after(save(), step).message, "max_entities"));
}

TEST(NetSimulation, GivesTheFaultsThatItIsAskedForAndTheSameForOneSeed) {
    const auto arrivals = [](std::uint64_t seed, const net::Conditions& conditions) {
        net::SimulatedNetwork network{seed, conditions};
        net::Transport& sender = network.join();
        std::vector<int> numbers;
        for (int number = 0; number < 1200; ++number) {
            if (number < 1000) sender.send(*sender.host_address(), std::as_bytes(std::span{&number, 1}));
            network.advance(0.001);
            for (int got = 0; network.host().receive(std::as_writable_bytes(std::span{&got, 1}));)
                numbers.push_back(got);
        }
        return numbers;
    };
    EXPECT_TRUE(std::ranges::is_sorted(arrivals(1, {.delay = 0.1})));
    EXPECT_EQ(arrivals(1, {.delay = 0.3}).size(), 901U);
    EXPECT_NEAR(static_cast<double>(arrivals(1, {.loss = 0.25}).size()), 750, 40);
    EXPECT_NEAR(static_cast<double>(arrivals(1, {.duplication = 0.25}).size()), 1250, 40);
    EXPECT_EQ(arrivals(1, {.upload_rate = 400}).size(), 120U);
    EXPECT_FALSE(std::ranges::is_sorted(arrivals(1, {.reordering = 0.1})));
    EXPECT_EQ(arrivals(1, {.jitter = 0.1}), arrivals(1, {.jitter = 0.1}));
    EXPECT_NE(arrivals(1, {.jitter = 0.1}), arrivals(2, {.jitter = 0.1}));
}

void play_over_udp(const std::string& address) {
    weft::Result<net::UdpSocket> listening = net::listen({address, 0});
    if (!listening && address == "::1") GTEST_SKIP() << listening.error().message;
    net::UdpSocket joining = net::connect({address, listening->port()}).value();
    EXPECT_FALSE(listening->exposed());
    EXPECT_TRUE(
        support::mentions(net::listen({address, listening->port()}).error().message, "is already in use"));
    Peer host{*listening};
    Peer guest{joining};
    // A system may take its time to deliver, so no time-out may depend on how fast this loop turns.
    const net::SessionOptions options{
        .key = net::random_key(), .wait_for = 2, .timeout = 1e6, .connect_timeout = 1e6, .join_timeout = 1e6};
    host.start(options);
    guest.start(options);
    host.session->finish_at(100);
    for (int frames = 0; frames < 1'000'000 && guest.session->running(); ++frames) {
        host.advance();
        guest.advance();
    }
    EXPECT_EQ(guest.cause(), Why::finished);
    EXPECT_EQ(guest.hash(), host.hash());
}

TEST(NetUdp, CarriesAGameOverIpv4) {
    play_over_udp("127.0.0.1");
}

TEST(NetUdp, CarriesAGameOverIpv6) {
    play_over_udp("::1");
}

TEST(NetUdp, SaysWhatIsWrongWithAnEndpoint) {
    EXPECT_EQ(net::parse_endpoint("[::1]:7777")->address, "::1");
    EXPECT_EQ(net::parse_endpoint("localhost:7777")->port, 7777);
    for (const char* text : {"localhost", "::1:7777", ":7777", "a:0", "a:65536", "a:", "[]:1", "[::1:5"})
        EXPECT_TRUE(
            support::mentions(net::parse_endpoint(text).error().message, "is not an address with a port"));
    // An empty name is refused without asking a name server.
    EXPECT_TRUE(support::mentions(net::connect({"", 1}).error().message, "is unknown"));
    EXPECT_TRUE(support::mentions(net::connect({}).error().message, "needs the host's port"));
}

TEST(NetKeys, HostingWhereStrangersCanReachNeedsOneOrMustSaySo) {
    net::SimulatedNetwork network;
    Tap exposed{network.host()};
    Peer host{exposed};
    EXPECT_ERROR("has no key...open_to_anyone", host.start({}));
    host.start({.open_to_anyone = true});
    EXPECT_TRUE(host.session->running());
}

TEST(NetKeys, AreReadAsBytesOrDigitsAndNeverAsAPassword) {
    const std::filesystem::path path = "net_test.key";
    const auto read = [&](const std::string& text) {
        std::ofstream{path, std::ios::binary} << text;
        return net::read_key(path);
    };
    EXPECT_EQ(read(std::string(32, '\xA5'))->bytes[31], std::byte{0xA5});
    EXPECT_EQ(read(std::string(62, '0') + "fE\n")->bytes[31], std::byte{0xFE});
    const net::SharedKey written{{std::byte{0xFF}, std::byte{7}}};
    const Bytes encoded = weft::encode(written);
    EXPECT_EQ(read({reinterpret_cast<const char*>(encoded.data()), encoded.size()})->bytes, written.bytes);
    EXPECT_TRUE(support::mentions(read("correct horse battery staple 123").error().message, "a password"));
    for (const std::string& text :
         {std::string{}, std::string(64, 'g'), std::string(63, '0'), std::string(999, '0')})
        EXPECT_TRUE(support::mentions(read(text).error().message, "net_test.key: ...32 random bytes"));
    std::filesystem::remove(path);
    EXPECT_TRUE(support::mentions(net::read_key(path).error().message, "cannot be read"));
    EXPECT_NE(net::random_key().bytes, net::random_key().bytes);
}

}  // namespace
}  // namespace skirmish
