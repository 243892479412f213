// Rollback netcode, as 1.1 added it. The guide's samples come from here.

#include <weft/net.hpp>

#include "../1.0/check.hpp"

namespace proof {
namespace {

namespace net = weft::net;

struct Keys {
    std::int8_t turn = 0;
    bool jump = false;
};
WEFT_FIELDS(Keys, turn, jump);

struct Buy {
    std::uint32_t item = 0;
};
WEFT_FIELDS(Buy, item);

void play(Res<const net::Inputs<Keys>> inputs, Res<Score> score, weft::EventWriter<Hit> hits) {
    for (std::size_t seat = 0; seat < std::min(inputs->seats.size(), inputs->values.size()); ++seat) {
        const net::Seat& place = inputs->seat(seat);
        if (place.joined && place.present && !place.returned && !place.left && place != net::Seat{})
            score->value += static_cast<int>(place.name.size());
        if (inputs->of(seat).jump) hits.send({inputs->of(seat).turn});
    }
}

void sell(Res<const net::PlayerCommands<Buy>> purchases, Res<Score> score) {
    for (const net::PlayerCommands<Buy>::Entry& purchase : purchases->all)
        score->value += static_cast<int>(purchase.command.item * purchase.seat);
}

struct Duel {
    Duel() {
        schema.resource<Score>("score");
        schema.event<Hit>("hit");
        world.set_resource(Score{});
        schedule.add<play>(weft::stage::fixed_update);
        schedule.add<sell>(weft::stage::fixed_update);
    }

    World world;
    weft::Schedule schedule;
    weft::Schema schema;
};

/// A studio's own transport, which here hands each call on.
class Relay final : public net::Transport {
public:
    explicit Relay(net::Transport& inner) : inner_(inner) {}

    [[nodiscard]] std::optional<net::Address> host_address() const override { return inner_.host_address(); }
    [[nodiscard]] bool exposed() const override { return inner_.exposed(); }
    void send(const net::Address& to, std::span<const std::byte> bytes) override { inner_.send(to, bytes); }
    [[nodiscard]] std::optional<net::Datagram> receive(std::span<std::byte> buffer) override {
        const std::optional<net::Datagram> datagram = inner_.receive(buffer);
        CHECK(!datagram || (datagram->size <= net::max_datagram && !(datagram->from < *host_address())));
        return datagram;
    }

private:
    net::Transport& inner_;
};

CASE(two_peers_play_and_one_is_healed) {
    net::SimulatedNetwork network{1, {.delay = 0.05, .jitter = 0.01, .loss = 0.1}};
    network.set_conditions(
        net::Conditions{.delay = 0.05, .duplication = 0.1, .reordering = 0.1, .upload_rate = 1e6});
    Relay relay{network.join()};
    std::string log;
    int healed = 0;
    const net::SessionOptions options{.players = 2,
                                      .key = net::random_key(),
                                      .open_to_anyone = false,
                                      .wait_for = 2,
                                      .spectators = 0,
                                      .local_players = 1,
                                      .name = "Ada",
                                      .version = "1",
                                      .token = std::nullopt,
                                      .input_delay = 1,
                                      .max_prediction = 10,
                                      .timeout = 5,
                                      .connect_timeout = 10,
                                      .join_timeout = 60,
                                      .seat_timeout = 60,
                                      .hash_every = 30,
                                      .heal_interval = 5,
                                      .state_rate = 1e6,
                                      .limits = {},
                                      .on_desync =
                                          [&](const net::Desync& desync) {
                                              healed += desync.noticed_step <= desync.step &&
                                                        desync.differences.at(0).type == "score" &&
                                                        desync.system.empty() && !desync.own.empty() &&
                                                        !desync.host.empty();
                                          },
                                      .log = [&](std::string_view line) { log += line; }};
    Duel first;
    Duel second;
    auto& [world, schedule, schema] = second;
    net::Session<Keys, Buy> host{first.world, first.schedule, first.schema, network.host(), options};
    net::Session<Keys, Buy> session{world, schedule, schema, relay, options};

    session.predict_with([](Keys last) {
        last.jump = false;
        return last;
    });
    host.validate_inputs([](std::size_t, const Keys& keys) { return keys.turn >= -1 && keys.turn <= 1; });
    host.validate_commands([](std::size_t, const Buy& buy) { return buy.item < 2000; });
    std::uint64_t latest = 0;
    session.confirm_events<Hit>();
    schedule.add(weft::stage::render, [&](weft::EventReader<net::Cancelled<Hit>> cancelled,
                                          weft::EventReader<net::Confirmed<Hit>> confirmed) {
        for (const net::Cancelled<Hit>& hit : cancelled) CHECK(hit.step > 0 && hit.event.damage == 1);
        for (const net::Confirmed<Hit>& hit : confirmed) latest = hit.event.damage == 1 ? hit.step : latest;
    });
    CHECK(session.send(Buy{1000}) && session.pending_commands() == 1);
    CHECK(session.status() == net::Status::connecting && host.status() == net::Status::waiting);
    host.finish_at(200);
    for (int frame = 0; frame < 600 && host.running(); ++frame) {
        network.advance(1.0 / 60);
        host.advance(1.0 / 60);
        session.advance(1.0 / 60, [] { return Keys{1, true}; });
        schedule.present(world, 1.0 / 60, session.fraction());
        if (frame != 150) continue;
        const net::Stats& stats = world.resource<net::Stats>();
        const net::PeerStats& peer = stats.peers.at(0);
        CHECK(stats.step > stats.confirmed_step && stats.rollback <= stats.deepest_rollback &&
              stats.input_delay >= 1);
        CHECK(peer.name == "host" && peer.round_trip > peer.jitter && peer.loss < 1 && peer.late_inputs == 0);
        CHECK(peer.send_rate > 0 && peer.receive_rate > 0 && session.status() == net::Status::playing);
        // Only the session may change the state, so this is a desync.
        first.world.resource<Score>().value += 10;
    }
    const net::SessionBase& any = session;
    const net::Ending& ending = *any.ending();
    CHECK(ending.cause == net::Ending::Cause::finished && !ending.message.empty() &&
          any.status() == net::Status::ended);
    CHECK(world.resource<Score>().value == 1016 && healed == 1 && any.stats().desyncs == 1 && latest == 200);
    CHECK(!log.empty() && !any.is_host() && any.local_seats()[0] == 1 &&
          any.token()->bytes != net::Token{}.bytes);
    const net::Traffic traffic = network.traffic(network.host());
    CHECK(traffic.bytes_sent > traffic.datagrams_sent && traffic.bytes_received > traffic.datagrams_received);

    network.partition(network.host());
    session.rejoin();
    CHECK(session.status() != net::Status::loading && session.status() != net::Status::finishing);
    session.leave();
    using Cause = net::Ending::Cause;
    CHECK(session.ending()->cause == Cause::left);
    for (const Cause other : {Cause::host_left, Cause::timed_out, Cause::no_answer, Cause::wrong_key,
                              Cause::full, Cause::different_build, Cause::unknown_token, Cause::replaced,
                              Cause::too_late, Cause::too_slow, Cause::bad_data, Cause::failed}) {
        CHECK(session.ending()->cause != other);
    }
}

CASE(a_sync_test_finds_a_capture) {
    Duel duel;
    auto& [world, schedule, schema] = duel;
    schedule.add(weft::stage::fixed_update, [calls = 0](Res<Score> score) mutable { score->value = ++calls; })
        .name("count");
    net::SyncTest<Keys, Buy> test{world, schedule, schema};
    std::optional<net::Desync> desync;
    for (int step = 0; step < 600 && !desync; ++step) desync = test.step({Keys{1}, Keys{-1, step % 7 == 0}});
    CHECK(desync && desync->noticed_step == 1 && desync->system == "count" && !to_string(*desync).empty());
}

CASE(sockets_and_keys) {
    net::UdpSocket listening = net::listen({.address = "127.0.0.1", .port = 0}).value();
    const net::Endpoint endpoint =
        net::parse_endpoint("127.0.0.1:" + std::to_string(listening.port())).value();
    net::UdpSocket socket = net::connect(endpoint).value();
    listening = std::move(socket);
    const net::UdpSocket moved{std::move(listening)};
    const net::Address host = *static_cast<const net::Transport&>(moved).host_address();
    CHECK(host.port == endpoint.port && host.machine != net::Address{}.machine);
    CHECK(!net::read_key("no such file") && net::random_key().bytes != net::SharedKey{}.bytes);
}

}  // namespace
}  // namespace proof
