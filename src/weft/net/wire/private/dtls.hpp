#pragma once

// A thin cover over DTLS 1.2 from Mbed TLS, which gives the cookie, the handshake, the encryption and the
// replay window. A session without a key uses a key of zeros, so it takes the same path: it keeps out nobody,
// but still answers no forged address and accepts no replayed datagram.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <weft/net/transport/transport.hpp>
#include <weft/net/wire/key.hpp>

namespace weft::detail::netcode {

using Bytes = std::vector<std::byte>;
using ByteSpan = std::span<const std::byte>;

/// A record starts with its type:1, version:2, epoch:2, number:6 and size:2 (RFC 6347, section 4.1).
inline constexpr std::size_t record_header = 13;
inline constexpr std::byte handshake_record{22};
inline constexpr std::byte data_record{23};
/// What DTLS adds to each packet: a record's header and its tag.
inline constexpr std::size_t dtls_overhead = record_header + 16;

/// Whether a record is of the epoch that the handshake's end begins.
[[nodiscard]] inline bool is_encrypted(ByteSpan record) {
    return record[3] == std::byte{} && record[4] == std::byte{1};
}

/// Unpredictable bytes. The system's source is read once for each of these.
class Randomness {
public:
    Randomness();
    Randomness(const Randomness&) = delete;
    Randomness& operator=(const Randomness&) = delete;
    ~Randomness();

    void fill(std::span<std::byte> bytes);

private:
    friend class DtlsContext;
    struct State;
    std::unique_ptr<State> state_;
};

/// What all of one peer's connections share. It must outlive them.
class DtlsContext {
public:
    /// It is a server's if the transport is a host's. `now` is the peer's clock, in seconds.
    DtlsContext(net::Transport& its_transport, const std::optional<net::SharedKey>& key,
                const double& its_now);
    DtlsContext(const DtlsContext&) = delete;
    DtlsContext& operator=(const DtlsContext&) = delete;
    ~DtlsContext();

    net::Transport& transport;
    const double& now;
    const bool keyed;
    Randomness randomness;

private:
    friend class Dtls;
    struct State;
    std::unique_ptr<State> state_;
};

/// One connection. It sends through the context's transport, and is handed the datagrams that are for it.
class Dtls {
public:
    enum class Handshake : std::uint8_t {
        going,
        done,
        /// The other end sent an alert, as it does when the keys differ.
        refused,
        failed
    };

    Dtls(DtlsContext& context, const net::Address& address);
    Dtls(const Dtls&) = delete;
    Dtls& operator=(const Dtls&) = delete;
    ~Dtls();

    [[nodiscard]] const net::Address& address() const;

    /// For a server: starts afresh with a ClientHello, and does none of the costly work. True if its cookie
    /// proves the address, and then `shake` goes on. Otherwise it answers with at most as many bytes.
    bool greet(const net::Address& from, ByteSpan hello);
    /// Goes on with the handshake, given a datagram or none.
    Handshake shake(ByteSpan datagram);
    /// Whether `shake` has a flight to send again.
    [[nodiscard]] bool is_due() const;

    /// The packet in a datagram. It is empty if the datagram is forged, damaged or repeated, and lasts until
    /// the next call.
    ByteSpan open(ByteSpan datagram);
    void send(ByteSpan packet);

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Reads at most `allowance` datagrams, and passes over those of a size that no peer sends.
class DatagramReader {
public:
    DatagramReader(net::Transport& transport, std::size_t allowance)
        : transport_(transport), allowance_(allowance) {}

    bool next() {
        while (allowance_ != 0) {
            --allowance_;
            const std::optional<net::Datagram> datagram = transport_.receive(buffer_);
            if (!datagram) break;
            if (datagram->size == 0 || datagram->size > net::max_datagram) continue;
            from = datagram->from;
            bytes = std::span{buffer_}.first(datagram->size);
            return true;
        }
        return false;
    }

    net::Address from;
    ByteSpan bytes;

private:
    net::Transport& transport_;
    std::size_t allowance_;
    /// One byte more than any datagram shows which were cut short.
    std::array<std::byte, net::max_datagram + 1> buffer_{};
};

}  // namespace weft::detail::netcode
