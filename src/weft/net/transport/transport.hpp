#pragma once

// All that a session needs of a network: datagrams that may be lost, repeated or reordered. Encryption,
// reliability and pacing sit above this, so they are the same over UDP, a simulation or a platform's relay.

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace weft::net {

/// The most bytes that a session puts in one datagram.
inline constexpr std::size_t max_datagram = 1200;

/// Where a datagram comes from or goes. Only the transport gives the bytes a meaning.
struct Address {
    /// Names a machine or an account. A host limits the handshakes that one of these has under way.
    std::array<std::byte, 24> machine{};
    /// Tells the programs on one machine apart.
    std::uint16_t port = 0;

    /// Compares the machine and then the port.
    friend auto operator<=>(const Address&, const Address&) = default;
};

/// What `Transport::receive` found.
struct Datagram {
    /// Its sender.
    Address from;
    /// How many bytes of the buffer it fills.
    std::size_t size = 0;
};

/// One peer's end of a network. No call may block. A session calls it from the thread that calls the session.
class Transport {
public:
    /// Closes it.
    virtual ~Transport() = default;

    /// The address of the host to join, or nothing if this peer is the host.
    [[nodiscard]] virtual std::optional<Address> host_address() const = 0;
    /// Whether strangers can send to it, so that hosting on it needs a key.
    [[nodiscard]] virtual bool exposed() const = 0;
    /// Sends at most `max_datagram` bytes. A datagram that cannot be sent is lost. An exception ends
    /// the session.
    virtual void send(const Address& to, std::span<const std::byte> bytes) = 0;
    /// Moves the next datagram into the buffer, cut short if it is larger. Nothing if none is waiting.
    [[nodiscard]] virtual std::optional<Datagram> receive(std::span<std::byte> buffer) = 0;

protected:
    /// @private
    Transport() = default;
    /// @private
    Transport(const Transport&) = default;
    /// @private
    Transport& operator=(const Transport&) = default;
};

}  // namespace weft::net
