#pragma once

// A session's figures, for a HUD. They are plain data in a transient resource, so that presentation and the
// inspector can show them without knowing of the session. They differ on each peer, and must decide no state.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <weft/reflect/traits.hpp>

namespace weft::net {

/// The figures of the connection to one other peer.
struct PeerStats {
    /// Its player's name, or "host".
    std::string name{};
    /// Seconds there and back, with the wait for each end's next frame.
    double round_trip = 0;
    /// The mean deviation of the round trip, in seconds.
    double jitter = 0;
    /// The share of datagrams that are lost, from 0 to 1, in the direction that loses more.
    double loss = 0;
    /// Bytes a second to it, with encryption but without the headers of UDP and IP.
    double send_rate = 0;
    /// Bytes a second from it, counted in the same way.
    double receive_rate = 0;
    /// On the host, for how many steps its input has come too late.
    std::uint64_t late_inputs = 0;
};

/// The resource in which a session keeps its figures. Each `Session::advance` brings it up to date.
struct Stats {
    /// The step that the world shows.
    std::uint64_t step = 0;
    /// The latest step that it has simulated with the host's inputs. Later ones are predicted.
    std::uint64_t confirmed_step = 0;
    /// How many steps the last `advance` ran again.
    std::size_t rollback = 0;
    /// The largest `rollback` of the last second or two.
    std::size_t deepest_rollback = 0;
    /// How many steps pass between reading an input and showing its step.
    std::size_t input_delay = 0;
    /// How often this peer has been healed, or as the host has healed another.
    std::uint64_t desyncs = 0;
    /// The host's connections, or a joiner's one to the host.
    std::vector<PeerStats> peers{};
};

}  // namespace weft::net

namespace weft {

/// @private
template <>
inline constexpr Traits traits<net::Stats>{.transient = true};

}  // namespace weft
