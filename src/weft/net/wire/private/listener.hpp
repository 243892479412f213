#pragma once

// The host's door. It keeps nothing for an address until a cookie has proved it, holds a fixed number of
// handshakes, and does a fixed amount of their work in each frame, so a flood of joins cannot slow the game.

#include <array>
#include <deque>
#include <memory>
#include <utility>
#include <vector>

#include <weft/net/wire/private/dtls.hpp>

namespace weft::detail::netcode {

class Listener {
public:
    explicit Listener(DtlsContext& context) : context_(context) {}

    /// Takes a datagram if it is part of a handshake that is new or under way. A connection that the address
    /// already has is left alone until the new one is complete, so a replayed hello cannot end it.
    bool take(const net::Address& from, ByteSpan datagram);
    /// Does one frame's share of the handshakes, and returns the connections that are now complete.
    [[nodiscard]] std::vector<std::unique_ptr<Dtls>> work();
    /// Whether a handshake has failed since the last call.
    [[nodiscard]] bool take_failure() { return std::exchange(has_failed_, false); }

private:
    /// The random bytes of a ClientHello, which tell a repeated hello from that of a new attempt.
    using Attempt = std::array<std::byte, 32>;

    struct Caller {
        std::unique_ptr<Dtls> dtls;
        Attempt attempt{};
        double since = 0;
        bool answered = false;
        std::vector<Bytes> inbox{};
    };

    void greet(const net::Address& from, ByteSpan hello, const Attempt& attempt);

    DtlsContext& context_;
    /// Reads every hello, and is handed on with the first whose cookie is good.
    std::unique_ptr<Dtls> greeter_;
    /// In the order of their turns.
    std::deque<Caller> callers_;
    /// The attempts that were completed last, whose hellos may still be on their way.
    std::deque<Attempt> completed_;
    std::size_t hellos_this_frame_ = 0;
    bool has_failed_ = false;
};

}  // namespace weft::detail::netcode
