#pragma once

// The transport over UDP, for IPv4 and IPv6 on POSIX and Winsock. Only looking up a host's name can block.

#include <cstdint>
#include <string>

#include <weft/base/result.hpp>
#include <weft/net/transport/transport.hpp>

namespace weft::net {

/// A place on an IP network.
struct Endpoint {
    /// A name, or a numeric IPv4 or IPv6 address. To listen on every interface, give "0.0.0.0" for IPv4 or
    /// "::" for both.
    std::string address = "127.0.0.1";
    /// To listen on any free port, give 0.
    std::uint16_t port = 0;
};

class UdpSocket;

}  // namespace weft::net

namespace weft::detail::netcode {

struct OpenSocket {
    bool listens = false;
    Result<net::UdpSocket> operator()(const net::Endpoint& endpoint) const;
};

}  // namespace weft::detail::netcode

namespace weft::net {

/// A non-blocking socket, from `listen` or `connect`. It must stay where it is while a session uses it.
class UdpSocket final : public Transport {
public:
    /// The other socket is left closed.
    UdpSocket(UdpSocket&& other) noexcept;
    /// Exchanges the two sockets.
    UdpSocket& operator=(UdpSocket&& other) noexcept;
    /// Closes the socket.
    ~UdpSocket() override;

    /// The port on which it receives.
    [[nodiscard]] std::uint16_t port() const { return port_; }

    /// @private
    [[nodiscard]] std::optional<Address> host_address() const override { return host_; }
    /// @private
    [[nodiscard]] bool exposed() const override { return exposed_; }
    /// @private
    void send(const Address& to, std::span<const std::byte> bytes) override;
    /// @private
    [[nodiscard]] std::optional<Datagram> receive(std::span<std::byte> buffer) override;

private:
    friend detail::netcode::OpenSocket;
    explicit UdpSocket(std::intptr_t handle) : handle_(handle) {}

    std::intptr_t handle_ = -1;
    std::optional<Address> host_;
    std::uint16_t port_ = 0;
    bool exposed_ = false;
};

/// `listen(endpoint)` gives a `Result<UdpSocket>` on which to host. It fails if the port is busy, or the
/// address is not this machine's.
inline constexpr auto listen = detail::netcode::OpenSocket{.listens = true};

/// `connect(endpoint)` gives a `Result<UdpSocket>` with which to join the host there. It fails if the name is
/// unknown, and sends nothing. For a name with both kinds of address, both calls take the IPv4 one.
inline constexpr auto connect = detail::netcode::OpenSocket{.listens = false};

/// Reads "example.org:7777", "192.0.2.1:7777" or "[::1]:7777".
[[nodiscard]] Result<Endpoint> parse_endpoint(std::string_view text);

}  // namespace weft::net
