#pragma once

// What a host and a client have in common: the game, the clock that the caller's seconds advance, the
// fingerprint and the figures.

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include <weft/net/rollback/private/event_feed.hpp>
#include <weft/net/session/private/messages.hpp>
#include <weft/net/session/session_base.hpp>

namespace weft::detail::netcode {

using Cause = net::Ending::Cause;

/// A connection is given up when this many bytes of its live stream have not been acknowledged.
inline constexpr std::size_t largest_backlog = std::size_t{1} << 22U;

/// A link over DTLS.
struct Connection {
    Connection(std::unique_ptr<Dtls> its_dtls, double now, std::size_t largest_live, std::size_t largest_bulk)
        : dtls(std::move(its_dtls)), link(now, largest_live, largest_bulk) {}

    void receive(double now, ByteSpan datagram) { link.receive(now, dtls->open(datagram)); }
    void flush(double now, double bulk_rate) {
        link.flush(now, bulk_rate, [this](ByteSpan packet) { dtls->send(packet); });
    }
    void close(double now) noexcept {
        // If this fails, the other end times out instead.
        FirstError{}.attempt([&] { link.close(now, [this](ByteSpan packet) { dtls->send(packet); }); });
    }
    [[nodiscard]] net::PeerStats stats(std::string name) const;

    std::unique_ptr<Dtls> dtls;
    Link link;
};

/// The inputs of one peer's players for one step.
struct TimedInputs {
    std::uint64_t step = 0;
    std::vector<InputBytes> inputs{};
};

class Peer {
public:
    Peer(const Simulation& its_simulation, net::Transport& transport, net::SessionOptions its_options);
    Peer(const Peer&) = delete;
    Peer& operator=(const Peer&) = delete;
    virtual ~Peer() = default;

    void advance(double seconds, const ReadInput& read);

    /// This peer's commands that the host has yet to take, oldest first.
    [[nodiscard]] virtual std::deque<PlayerCommand>& pending_commands() = 0;
    virtual void finish_at(std::uint64_t step) = 0;
    virtual void rejoin() = 0;
    /// Ends the session, and tells the other peers.
    void end(Cause cause, std::string_view message);
    /// The same after an exception, which leaves the world as it is.
    void abandon(Cause cause, std::string_view message) noexcept;

    const Simulation simulation;
    const net::SessionOptions options;
    const bool is_host;
    EventFeed feed{simulation};
    net::Status status;
    net::Ending ending;
    net::Stats stats;
    std::vector<std::size_t> seats;
    std::optional<net::Token> token;
    float fraction = 1;

protected:
    virtual void run_frame(double seconds, const ReadInput& read) = 0;
    virtual void announce_failure() {}
    virtual void hang_up() noexcept = 0;
    /// Leaves the world at a confirmed step.
    virtual void settle() {}

    [[nodiscard]] TimedInputs read_inputs(std::uint64_t step, const ReadInput& read) const;
    void log(std::initializer_list<std::string_view> pieces) const;

    /// The sum of the caller's seconds.
    double now_ = 0;
    DtlsContext dtls_;
    /// These two are made at the first `advance`, so that systems may be added until then.
    std::vector<Part> fingerprint_;
    std::uint64_t build_ = 0;

private:
    void start();
    void log_idle_systems() const;

    /// The deepest rollbacks of this second and of the one before.
    std::array<std::size_t, 2> deepest_{};
    double second_began_ = 0;
};

[[nodiscard]] std::unique_ptr<Peer> make_host(const Simulation& simulation, net::Transport& transport,
                                              net::SessionOptions options);
[[nodiscard]] std::unique_ptr<Peer> make_client(const Simulation& simulation, net::Transport& transport,
                                                net::SessionOptions options);

/// What a joiner is told when the host dismisses it.
[[nodiscard]] std::string_view explain_dismissal(Cause cause);

}  // namespace weft::detail::netcode
