#pragma once

// A peer that completes the handshake, and then says whatever a test tells it to, as a joiner or as a host.

#include <weft/net/session/private/peer.hpp>
#include <weft/net/wire/private/listener.hpp>

#include "skirmish.hpp"

namespace skirmish {

namespace wire = weft::detail::netcode;

class Impostor {
public:
    explicit Impostor(net::Transport& transport) : context_(transport, std::nullopt, now_) {
        if (transport.host_address())
            dialling_ = std::make_unique<wire::Dtls>(context_, *transport.host_address());
    }

    /// One frame of connecting, receiving and sending.
    void advance() {
        now_ += frame;
        for (wire::DatagramReader in{context_.transport, 1000}; in.next();) {
            if (connection) {
                connection->receive(now_, in.bytes);
                while (const auto message = connection->link.next(wire::Stream::live))
                    heard.emplace_back(message->begin(), message->end());
                while (connection->link.next(wire::Stream::bulk)) ++states;
            } else if (dialling_) {
                shake(in.bytes);
            } else {
                listener_.take(in.from, in.bytes);
            }
        }
        if (dialling_) shake({});
        for (auto& dtls : listener_.work()) connect(std::move(dtls));
        if (connection) connection->flush(now_, 1e6);
    }

    void say(const wire::ToHost& message) { say_bytes(wire::write_message(message)); }
    void say(const wire::FromHost& message) { say_bytes(wire::write_message(message)); }
    void say_bytes(wire::ByteSpan bytes, wire::Stream stream = wire::Stream::live) {
        connection->link.post(stream, bytes);
    }

    /// The cause that the host gave for sending it away, if it has.
    [[nodiscard]] std::optional<wire::Cause> dismissal() const {
        for (const wire::Bytes& bytes : heard) {
            const wire::FromHost message = wire::read_from_host(bytes).value();
            if (const auto* dismissal = std::get_if<wire::Dismissal>(&message)) return dismissal->cause;
        }
        return std::nullopt;
    }

    std::optional<wire::Connection> connection;
    std::vector<wire::Bytes> heard;
    std::size_t states = 0;

private:
    void shake(wire::ByteSpan datagram) {
        if (dialling_->shake(datagram) == wire::Dtls::Handshake::done) connect(std::move(dialling_));
    }
    void connect(std::unique_ptr<wire::Dtls> dtls) {
        connection.emplace(std::move(dtls), now_, 1 << 20, 1 << 24);
    }

    double now_ = 0;
    wire::DtlsContext context_;
    wire::Listener listener_{context_};
    std::unique_ptr<wire::Dtls> dialling_;
};

/// An honest joiner that has connected to an impostor, and said hello.
struct FalseHost {
    explicit FalseHost(net::SessionOptions options = {}) {
        joiner.start(std::move(options));
        for (int frames = 0; frames < 60 && host.heard.empty(); ++frames) run();
    }

    void run(std::size_t frames = 1) {
        for (; frames != 0; --frames) {
            network.advance(frame);
            host.advance();
            joiner.advance();
        }
    }

    net::SimulatedNetwork network;
    Impostor host{network.host()};
    Peer joiner{network.join()};
};

/// What an honest joiner of this game says first.
inline const wire::Hello& honest_hello() {
    static const auto hello = std::get<wire::Hello>(wire::read_to_host(FalseHost{}.host.heard.at(0)).value());
    return hello;
}

/// An impostor that has connected to the honest host of a table.
struct FalseJoiner {
    explicit FalseJoiner(Table& its_table) : table(its_table), joiner(table.network.join()) {
        for (int frames = 0; frames < 60 && !joiner.connection; ++frames) run();
    }

    void run(std::size_t frames = 1) {
        for (; frames != 0; --frames) {
            table.run();
            joiner.advance();
        }
    }

    void take_seat() {
        joiner.say(honest_hello());
        for (int frames = 0; frames < 60 && joiner.states == 0; ++frames) run();
        joiner.say(wire::Ready{});
    }

    Table& table;
    Impostor joiner;
};

}  // namespace skirmish
