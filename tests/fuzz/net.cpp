// The targets of weft::net. `packet` gives bytes to the readers of datagrams, packets and messages. `session`
// has a peer that holds the key say anything at all to an honest host, or to an honest joiner.
//
// An input is a series of records: a byte for what to do, two for a size, and that many bytes.

#include <net/impostor.hpp>
#include <support/validator.hpp>

#include "oracles.hpp"
#include "target.hpp"

namespace fuzz {
namespace {

namespace wire = skirmish::wire;
namespace net = weft::net;

struct NetRecord {
    unsigned action = 0;
    /// With no spare capacity, AddressSanitizer sees a read past the end.
    wire::Bytes bytes;
};

std::vector<NetRecord> net_records(std::string_view input) {
    std::vector<NetRecord> records;
    while (input.size() >= 3 && records.size() < 64) {
        const auto byte = [&](std::size_t at) { return unsigned{static_cast<unsigned char>(input[at])}; };
        const std::string_view content = input.substr(3, byte(1) + byte(2) % 8 * 256);
        const auto bytes = std::as_bytes(std::span{content});
        records.push_back({byte(0), {bytes.begin(), bytes.end()}});
        input.remove_prefix(3 + content.size());
    }
    return records;
}

std::string net_record(unsigned action, wire::ByteSpan bytes = {}) {
    std::string record{static_cast<char>(action), static_cast<char>(bytes.size()),
                       static_cast<char>(bytes.size() >> 8U)};
    for (const std::byte byte : bytes) record += static_cast<char>(byte);
    return record;
}

template <class Message>
void require_one_form(const weft::Result<Message>& message, wire::ByteSpan bytes) {
    if (!message) return require_readable(message.error());
    require(wire::write_message(*message).size() <= bytes.size(), "a message holds no more than its bytes");
}

/// An even action gives the bytes to a link as a packet, and an odd one to a host as a stranger's datagram.
bool read_packets(std::string_view input) {
    constexpr std::size_t largest = 3000;
    static net::SimulatedNetwork network;
    static double now = 0;
    static wire::DtlsContext context{network.host(), std::nullopt, now};
    static net::Transport& stranger = network.join();
    wire::Listener listener{context};

    now = 0;
    wire::Link link{now, largest, largest};
    for (const wire::Stream stream : {wire::Stream::live, wire::Stream::bulk})
        link.post(stream, wire::Bytes(5000));
    const std::size_t posted = link.backlog(wire::Stream::live);
    for (const NetRecord& record : net_records(input)) {
        if (record.bytes.empty() || record.bytes.size() > net::max_datagram) continue;
        now += (record.action >> 1U) / 100.0;
        if (record.action % 2 == 1) {
            net::Address from;
            from.machine[0] = std::byte{1};
            const std::uint64_t before = network.traffic(stranger).bytes_received;
            listener.take(from, record.bytes);
            require(listener.work().empty(), "a handshake needs a cookie");
            require(network.traffic(stranger).bytes_received - before <= record.bytes.size(),
                    "a stranger gets no more than it sent");
            continue;
        }
        link.flush(now, 1e6, [](wire::ByteSpan packet) {
            require(packet.size() + wire::dtls_overhead <= net::max_datagram, "a packet fits a datagram");
        });
        link.receive(now, record.bytes);
        for (const wire::Stream stream : {wire::Stream::live, wire::Stream::bulk}) {
            require(link.backlog(stream) <= posted, "nothing is acknowledged twice");
            while (const auto message = link.next(stream)) {
                require(message->size() <= largest, "a message keeps to its limit");
                require_one_form(wire::read_to_host(*message), *message);
                require_one_form(wire::read_from_host(*message), *message);
                static_cast<void>(wire::read_state(*message));
            }
        }
        const wire::LinkFigures& figures = link.figures();
        require(figures.round_trip >= 0 && figures.round_trip <= 3 && figures.loss_in >= 0 &&
                    figures.loss_in <= 1,
                "the figures stay in range");
    }
    return !link.broken();
}

std::vector<wire::ToHost> joiners_messages() {
    const wire::InputBytes keys = wire::as_input(weft::encode(skirmish::Keys{3, true}));
    return {wire::InputsForStep{30, {keys}}, wire::PlayerCommand{0, weft::encode(skirmish::Buy{7, "note"})},
            wire::InputsForStep{31, {keys}}, wire::Desynced{2}};
}

std::vector<wire::FromHost> hosts_messages() {
    const wire::InputBytes keys = wire::as_input(weft::encode(skirmish::Keys{3, true}));
    return {wire::StepExtras{{{0, true, false, "Ada"}, {1, true, true, "Bob"}}},
            wire::Step{{{0, keys}}},
            wire::Step{},
            wire::CommandsTaken{1},
            wire::StepExtras{{{0}}, {{1, weft::encode(skirmish::Buy{7})}}, 1234},
            wire::Step{{{1, keys}}}};
}

std::vector<std::string> packet_seeds() {
    wire::Link link{0, 0, 0};
    for (const auto& message : joiners_messages())
        link.post(wire::Stream::live, wire::write_message(message));
    for (const auto& message : hosts_messages()) link.post(wire::Stream::live, wire::write_message(message));
    link.post(wire::Stream::bulk, wire::write_state({.save = wire::Bytes(1100)}));
    std::string packets;
    link.flush(0.1, 1e6, [&](wire::ByteSpan packet) { packets += net_record(2, packet); });

    net::SimulatedNetwork network;
    skirmish::Impostor{network.join()}.advance();
    wire::Bytes hello(net::max_datagram);
    hello.resize(network.host().receive(hello)->size);
    return {packets, net_record(1, hello)};
}

// What a record of the session target does. Each is followed by a few frames, as the high bits say. The
// honest openings are made afresh, so that a corpus outlives a change of the fingerprint or of the save
// format.
enum NetAction : unsigned { live_message, bulk_message, raw_packet, honest_opening, honest_state };

template <class Table>
void act(Table& table, skirmish::Impostor& impostor, const NetRecord& record) {
    if (record.action % 8 == raw_packet) {
        impostor.connection->dtls->send(record.bytes);
    } else if (record.action % 8 < raw_packet) {
        impostor.say_bytes(record.bytes,
                           record.action % 8 == bulk_message ? wire::Stream::bulk : wire::Stream::live);
    }
    table.run(record.action >> 5U);
}

bool lie_to_a_host(std::span<const NetRecord> records) {
    skirmish::Table table{{.players = 4, .timeout = 0.2, .hash_every = 4, .heal_interval = 0}, {}};
    skirmish::Peer& player = table.join();
    skirmish::FalseJoiner liar{table};
    for (const NetRecord& record : records) {
        if (record.action % 8 == honest_opening) liar.take_seat();
        if (record.action % 8 == honest_state) {
            // A hello of the right build, with the rest as the record has it.
            if (auto message = wire::read_to_host(record.bytes); message && message->index() == 0) {
                std::get<wire::Hello>(*message).build = skirmish::honest_hello().build;
                liar.joiner.say(*message);
            }
        }
        act(liar, liar.joiner, record);
    }
    liar.run(3);
    require(table.seat(player) && table.finish_with({&player}), "an honest player ends on the host's state");
    require(player.stats().desyncs == 0, "a liar puts nobody out of step");
    support::require_intact(table.host.world);
    return !liar.joiner.dismissal();
}

bool lie_to_a_joiner(std::span<const NetRecord> records) {
    static const wire::Bytes state = [] {
        const skirmish::Game game;
        return wire::write_state({.save = weft::to_binary(game.world, game.schema)});
    }();
    skirmish::FalseHost table{{.limits = limits}};
    skirmish::Session& session = *table.joiner.session;
    require(session.send({1}), "a first command has room");
    for (const NetRecord& record : records) {
        if (record.action % 8 == honest_opening) {
            table.host.say(wire::Welcome{4, {1}});
            table.host.say(wire::StateFollows{0});
        }
        if (record.action % 8 == honest_opening || record.action % 8 == honest_state)
            table.host.say_bytes(state, wire::Stream::bulk);
        act(table, table.host, record);
    }
    table.run(3);
    session.leave();
    const net::Ending& ending = *session.ending();
    require(wire::is_plain_text(ending.message, 2000), "a message is plain text");
    require(ending.cause != wire::Cause::failed, "no step of this game fails");
    support::require_intact(table.joiner.world);
    return ending.cause != wire::Cause::bad_data;
}

bool run_session(std::string_view input) {
    if (input.empty()) return false;
    const std::vector<NetRecord> records = net_records(input.substr(1));
    return input[0] % 2 == 0 ? lie_to_a_host(records) : lie_to_a_joiner(records);
}

std::vector<std::string> session_seeds() {
    constexpr unsigned then_wait = 3U << 5U;
    const auto say = [](const auto& message) {
        return net_record(live_message + then_wait, wire::write_message(message));
    };
    std::string to_host = "0" + net_record(honest_opening + then_wait);
    for (const wire::ToHost& message : joiners_messages()) to_host += say(message);
    std::string to_joiner = "1" + net_record(honest_opening + then_wait);
    for (const wire::FromHost& message : hosts_messages()) to_joiner += say(message);
    const std::string healed = to_joiner + net_record(7 + then_wait) +
                               say(wire::FromHost{wire::StateFollows{3}}) +
                               say(wire::FromHost{wire::Step{}}) + net_record(honest_state + then_wait) +
                               say(wire::FromHost{wire::Finish{1}});
    return {to_host, to_joiner, healed,
            to_joiner + say(wire::FromHost{wire::Dismissal{wire::Cause::different_build, {{"a", 1}}}}),
            "0" + net_record(honest_state + then_wait,
                             wire::write_message(wire::ToHost{wire::Hello{0, 0, "Zoë", net::Token{}}}))};
}

}  // namespace

const Target packet{read_packets, packet_seeds};
const Target session{run_session, session_seeds};

}  // namespace fuzz
