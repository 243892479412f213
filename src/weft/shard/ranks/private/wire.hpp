#pragma once

// The two things that Weft asks of MPI. Neither limits the size of what is sent, and neither can fail: a
// fault in MPI itself, or a dead rank, has MPI end the job.

#include <array>
#include <cstddef>
#include <memory>
#include <vector>

namespace weft::detail::sharding {

/// Bytes for another rank, or from one.
struct Packet {
    std::size_t rank = 0;
    std::vector<std::byte> bytes;
};

/// Each rank brings one to an exchange, and leaves with the least that any brought in each place.
using Ballot = std::array<int, 3>;

class Wire {
public:
    Wire(std::size_t its_rank, std::size_t its_size) : rank(its_rank), size(its_size) {}
    Wire(const Wire&) = delete;
    Wire& operator=(const Wire&) = delete;
    virtual ~Wire() = default;

    /// False once the program has ended MPI.
    [[nodiscard]] virtual bool is_open() const = 0;
    /// Sends the packets, at most one to each rank, and returns those for this rank in order of their
    /// senders. No rank needs to know who will send to it.
    virtual std::vector<Packet> exchange(const std::vector<Packet>& packets, Ballot& ballot) noexcept = 0;
    /// Gives every rank the bytes of that one.
    virtual void broadcast(std::vector<std::byte>& bytes, std::size_t root) noexcept = 0;

    const std::size_t rank;
    const std::size_t size;
};

/// MPI counts in `int`, so more than this goes as several messages.
inline constexpr std::size_t largest_message = std::size_t{1} << 30U;

/// A wire over a duplicate of the communicator with that Fortran handle. Without MPI it is misuse.
[[nodiscard]] std::unique_ptr<Wire> open_wire(int communicator, std::size_t most_bytes = largest_message);

}  // namespace weft::detail::sharding
