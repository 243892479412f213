#pragma once

// The half of a `Session` that knows no types. It forwards to a host or to a client, whichever the transport
// calls for.

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include <weft/net/game/detail/binding.hpp>
#include <weft/net/game/stats.hpp>
#include <weft/net/session/options.hpp>
#include <weft/net/transport/transport.hpp>
#include <weft/schedule/schedule.hpp>

namespace weft::detail::netcode {

class Peer;

/// Gives the input of one of this peer's players.
using ReadInput = std::function<InputBytes(std::size_t player)>;

}  // namespace weft::detail::netcode

namespace weft::net {

/// The calls of a `Session` that do not depend on its types. Take a reference to it in code that serves any
/// game.
class SessionBase {
public:
    /// It cannot be copied or moved.
    SessionBase(const SessionBase&) = delete;
    /// It cannot be assigned to.
    SessionBase& operator=(const SessionBase&) = delete;

    /// What it is doing.
    [[nodiscard]] Status status() const;
    /// Whether it has yet to end.
    [[nodiscard]] bool running() const { return status() != Status::ended; }
    /// Why it ended, or null if it is running. It lasts until `rejoin`.
    [[nodiscard]] const Ending* ending() const;
    /// Whether this peer is the host.
    [[nodiscard]] bool is_host() const;

    /// How far the moment to show lies between the last two steps, for `Schedule::present`.
    [[nodiscard]] float fraction() const;
    /// The figures, which are also a resource of the world.
    [[nodiscard]] const Stats& stats() const;
    /// The seat of each of this peer's players. A joiner has none until it is admitted.
    [[nodiscard]] std::span<const std::size_t> local_seats() const;
    /// With what a joiner can return to its seats, once it has any.
    [[nodiscard]] std::optional<Token> token() const;
    /// How many of this peer's commands the host has yet to apply or refuse.
    [[nodiscard]] std::size_t pending_commands() const;

    /// Makes this step the last, or the present one if that is later. Every peer stops there, on one state.
    /// Only the host may call it.
    void finish_at(std::uint64_t step);
    /// Ends the session now, and tells the others. If the host leaves, it ends for all. A joiner's world goes
    /// back to its last confirmed step, as it does at any ending but that of a step that failed. Its pending
    /// commands are lost, unless it calls `rejoin`.
    void leave();
    /// Has a joiner whose session has ended connect again, and return to its seats. Its pending commands are
    /// kept, and still apply exactly once.
    void rejoin();

protected:
    /// @private
    SessionBase(World& world, Schedule& schedule, const Schema& schema,
                std::unique_ptr<detail::netcode::Binding> binding, Transport& transport,
                SessionOptions options);
    /// @private
    ~SessionBase();

    /// @private
    [[nodiscard]] detail::netcode::Binding& binding() const { return *binding_; }
    /// @private
    void advance_with(double seconds, const detail::netcode::ReadInput& read);
    /// @private
    bool send_bytes(std::vector<std::byte> command, std::size_t player);
    /// @private
    void add_report(const detail::netcode::EventReport& report);

private:
    void require_idle(const char* call) const;

    std::unique_ptr<detail::netcode::Binding> binding_;
    std::unique_ptr<detail::netcode::Peer> peer_;
    bool advancing_ = false;
};

}  // namespace weft::net
