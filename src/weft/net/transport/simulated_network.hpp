#pragma once

// A network inside one process, as bad as a test asks for. Its faults follow from a seed, and its time is
// passed in, so a run repeats exactly and never sleeps.

#include <cstdint>
#include <memory>

#include <weft/net/transport/transport.hpp>

namespace weft::net {

/// What happens to each datagram of a `SimulatedNetwork`. Times are in seconds, and chances from 0 to 1.
struct Conditions {
    /// The time that it takes one way, which is half the round trip.
    double delay = 0;
    /// It takes up to this much longer, at random.
    double jitter = 0;
    /// The chance that it is lost.
    double loss = 0;
    /// The chance that it arrives twice.
    double duplication = 0;
    /// The chance that it is held back for up to a tenth of a second more, so that later ones overtake it.
    double reordering = 0;
    /// The bytes a second that each peer can send, or 0 for no limit. A second's worth queues, and more is
    /// lost.
    double upload_rate = 0;
};

/// What one end of a `SimulatedNetwork` has sent, and what has been put on its way to that end.
struct Traffic {
    /// The datagrams that it sent.
    std::uint64_t datagrams_sent = 0;
    /// Their bytes.
    std::uint64_t bytes_sent = 0;
    /// The datagrams that others sent to it, lost ones included.
    std::uint64_t datagrams_received = 0;
    /// Their bytes.
    std::uint64_t bytes_received = 0;
};

/// One host and any number of joiners, for one thread at a time.
///
/// @code
/// weft::net::SimulatedNetwork network{seed, {.delay = 0.05, .loss = 0.1}};
/// weft::net::Session<Keys> host{world, schedule, schema, network.host()};
/// weft::net::Session<Keys> guest{other_world, schedule, schema, network.join()};
/// network.advance(1.0 / 60);  // Once a frame, beside the advance of each session.
/// @endcode
class SimulatedNetwork {
public:
    /// A network with only the host's end.
    explicit SimulatedNetwork(std::uint64_t seed = 1, const Conditions& conditions = {});
    /// It cannot be copied, since sessions refer to its ends.
    SimulatedNetwork(const SimulatedNetwork&) = delete;
    /// It cannot be assigned to.
    SimulatedNetwork& operator=(const SimulatedNetwork&) = delete;
    /// The sessions that use it must have been destroyed.
    ~SimulatedNetwork();

    /// The host's end, which lasts as long as the network.
    [[nodiscard]] Transport& host();
    /// A new end for a joiner, at an address of its own. It lasts as long as the network.
    [[nodiscard]] Transport& join();

    /// Lets time pass, so that datagrams arrive.
    void advance(double seconds);
    /// Applies to what is sent from now on.
    void set_conditions(const Conditions& conditions);
    /// Cuts one end off from all others, or connects it again. What is sent meanwhile is lost.
    void partition(const Transport& end, bool cut = true);
    /// The totals of one end.
    [[nodiscard]] Traffic traffic(const Transport& end) const;

private:
    class End;
    struct State;
    [[nodiscard]] End& find(const Transport& end) const;

    std::unique_ptr<State> state_;
};

}  // namespace weft::net
