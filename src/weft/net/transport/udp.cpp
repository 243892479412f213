// The differences between POSIX and Winsock are all in the first part of this file. An `Address` holds the
// IP address in its first 16 bytes, then the IPv6 scope in 4, then whether it is IPv6.

#include <weft/net/transport/udp.hpp>

#include <cerrno>
#include <cstring>
#include <memory>
#include <system_error>
#include <utility>

#include <weft/base/detail/text.hpp>

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#else
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>
#endif

namespace weft::detail::netcode {
namespace {

#ifdef _WIN32
using Handle = SOCKET;
using BufferSize = int;
constexpr int port_is_busy = WSAEADDRINUSE;
constexpr int address_is_foreign = WSAEADDRNOTAVAIL;

int last_error() {
    return WSAGetLastError();
}

/// Winsock counts its users, and this one stays until the program ends.
bool start_sockets() {
    static const bool started = [] {
        WSADATA data;
        return WSAStartup(MAKEWORD(2, 2), &data) == 0;
    }();
    return started;
}

bool prepare(Handle handle) {
    u_long on = 1;
    return ioctlsocket(handle, static_cast<long>(FIONBIO), &on) == 0;
}

void close_handle(Handle handle) {
    closesocket(handle);
}

/// Whether the error is about one datagram, so that others may be waiting.
bool is_passing(int error) {
    return error == WSAECONNRESET || error == WSAENETRESET || error == WSAEMSGSIZE;
}
#else
using Handle = int;
using BufferSize = std::size_t;
constexpr int port_is_busy = EADDRINUSE;
constexpr int address_is_foreign = EADDRNOTAVAIL;

int last_error() {
    return errno;
}

bool start_sockets() {
    return true;
}

bool prepare(Handle handle) {
    return fcntl(handle, F_SETFL, O_NONBLOCK) == 0 && fcntl(handle, F_SETFD, FD_CLOEXEC) == 0;
}

void close_handle(Handle handle) {
    close(handle);
}

/// Whether the error is about one datagram, so that others may be waiting.
bool is_passing(int error) {
    return error == EINTR || error == ECONNREFUSED;
}
#endif

constexpr std::size_t scope_byte = 16;
constexpr std::size_t family_byte = 20;

/// A socket address of either family.
struct SocketAddress {
    sockaddr_storage storage{};
    socklen_t size = sizeof storage;

    // The socket calls take every kind of address through this type.
    sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }
};

net::Address address_of(const sockaddr* from) {
    net::Address address;
    if (from->sa_family == AF_INET6) {
        sockaddr_in6 six{};
        std::memcpy(&six, from, sizeof six);
        std::memcpy(address.machine.data(), &six.sin6_addr, 16);
        std::memcpy(&address.machine[scope_byte], &six.sin6_scope_id, 4);
        address.machine[family_byte] = std::byte{1};
        address.port = ntohs(six.sin6_port);
    } else {
        sockaddr_in four{};
        std::memcpy(&four, from, sizeof four);
        std::memcpy(address.machine.data(), &four.sin_addr, 4);
        address.port = ntohs(four.sin_port);
    }
    return address;
}

bool is_six(const net::Address& address) {
    return address.machine[family_byte] != std::byte{};
}

SocketAddress socket_address_of(const net::Address& address) {
    SocketAddress to;
    if (is_six(address)) {
        sockaddr_in6 six{};
        six.sin6_family = AF_INET6;
        six.sin6_port = htons(address.port);
        std::memcpy(&six.sin6_addr, address.machine.data(), 16);
        std::memcpy(&six.sin6_scope_id, &address.machine[scope_byte], 4);
        to.size = sizeof six;
        std::memcpy(&to.storage, &six, sizeof six);
    } else {
        sockaddr_in four{};
        four.sin_family = AF_INET;
        four.sin_port = htons(address.port);
        std::memcpy(&four.sin_addr, address.machine.data(), 4);
        to.size = sizeof four;
        std::memcpy(&to.storage, &four, sizeof four);
    }
    return to;
}

bool is_loopback(const net::Address& address) {
    if (!is_six(address)) return address.machine[0] == std::byte{127};
    std::array<std::byte, 16> one{};
    one.back() = std::byte{1};
    return std::memcmp(address.machine.data(), one.data(), one.size()) == 0;
}

Result<net::Address> resolve(const net::Endpoint& endpoint) {
    addrinfo hints{};
    hints.ai_family = AF_UNSPEC;
    hints.ai_socktype = SOCK_DGRAM;
    addrinfo* found = nullptr;
    const bool is_text = !endpoint.address.empty() && endpoint.address.find('\0') == std::string::npos;
    if (!is_text || getaddrinfo(endpoint.address.c_str(), nullptr, &hints, &found) != 0) {
        return Error{join({"The host ", quote_for_json(endpoint.address),
                           " is unknown. Check its spelling, or give a numeric address."})};
    }
    const Finally release{[found] { freeaddrinfo(found); }};
    const addrinfo* chosen = found;
    while (chosen != nullptr && chosen->ai_family != AF_INET) chosen = chosen->ai_next;
    net::Address address = address_of((chosen != nullptr ? chosen : found)->ai_addr);
    address.port = endpoint.port;
    return address;
}

/// These options only help, so a system that refuses one is no error.
void set_option(Handle handle, int level, int name, int value) {
    setsockopt(handle, level, name, reinterpret_cast<const char*>(&value), sizeof value);
}

Error socket_failure(const net::Endpoint& endpoint, bool listens, int error) {
    const std::string port = std::to_string(endpoint.port);
    const std::string place = quote_for_json(endpoint.address);
    if (listens && error == port_is_busy) {
        return Error{join({"Port ", port, " is already in use on ", place,
                           ". Stop the program that has it, or choose another port."})};
    }
    if (listens && error == address_is_foreign)
        return Error{join({"Cannot listen on ", place, ", which is not an address of this machine."})};
    return Error{join({listens ? "Cannot listen on " : "Cannot reach ", place, ", port ", port, ": ",
                       std::system_category().message(error), "."})};
}

}  // namespace

Result<net::UdpSocket> OpenSocket::operator()(const net::Endpoint& endpoint) const {
    if (!start_sockets()) return Error{"Winsock 2.2 could not be started."};
    if (!listens && endpoint.port == 0) return Error{"connect() needs the host's port, from 1 to 65535."};
    const Result<net::Address> address = resolve(endpoint);
    if (!address) return address.error();

    const Handle handle = socket(is_six(*address) ? AF_INET6 : AF_INET, SOCK_DGRAM, IPPROTO_UDP);
    net::UdpSocket opened{static_cast<std::intptr_t>(handle)};
    if (opened.handle_ == -1 || !prepare(handle)) return socket_failure(endpoint, listens, last_error());
    if (is_six(*address)) set_option(handle, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    // The socket is read once a frame, and must hold all that arrives during a slow one.
    set_option(handle, SOL_SOCKET, SO_RCVBUF, 1 << 20);
    set_option(handle, SOL_SOCKET, SO_SNDBUF, 1 << 20);

    // A joiner takes any port, on loopback if that is where the host is.
    net::Address local = *address;
    if (!listens) {
        opened.host_ = *address;
        local.port = 0;
        if (!is_loopback(local)) std::memset(local.machine.data(), 0, family_byte);
    }
    SocketAddress bound = socket_address_of(local);
    if (bind(handle, bound.get(), bound.size) != 0 || getsockname(handle, bound.get(), &bound.size) != 0)
        return socket_failure(endpoint, listens, last_error());
    opened.port_ = address_of(bound.get()).port;
    opened.exposed_ = !is_loopback(local);
    return opened;
}

}  // namespace weft::detail::netcode

namespace weft::net {

using namespace detail::netcode;

UdpSocket::UdpSocket(UdpSocket&& other) noexcept {
    *this = std::move(other);
}

UdpSocket& UdpSocket::operator=(UdpSocket&& other) noexcept {
    std::swap(handle_, other.handle_);
    std::swap(host_, other.host_);
    std::swap(port_, other.port_);
    std::swap(exposed_, other.exposed_);
    return *this;
}

UdpSocket::~UdpSocket() {
    if (handle_ != -1) close_handle(static_cast<Handle>(handle_));
}

void UdpSocket::send(const Address& to, std::span<const std::byte> bytes) {
    SocketAddress address = socket_address_of(to);
    sendto(static_cast<Handle>(handle_), reinterpret_cast<const char*>(bytes.data()),
           static_cast<BufferSize>(bytes.size()), 0, address.get(), address.size);
}

std::optional<Datagram> UdpSocket::receive(std::span<std::byte> buffer) {
    SocketAddress from;
    const auto size = recvfrom(static_cast<Handle>(handle_), reinterpret_cast<char*>(buffer.data()),
                               static_cast<BufferSize>(buffer.size()), 0, from.get(), &from.size);
    if (size >= 0) return Datagram{address_of(from.get()), static_cast<std::size_t>(size)};
    // An empty datagram is ignored, and the caller reads on.
    if (is_passing(last_error())) return Datagram{};
    return std::nullopt;
}

Result<Endpoint> parse_endpoint(std::string_view text) {
    const std::size_t colon = text.rfind(':');
    if (colon != std::string_view::npos) {
        std::string_view address = text.substr(0, colon);
        const auto port = detail::parse_integer<std::uint16_t>(text.substr(colon + 1));
        const bool bracketed = address.starts_with('[') && address.ends_with(']');
        if (bracketed) address = address.substr(1, address.size() - 2);
        if (port.value_or(0) != 0 && !address.empty() &&
            address.find_first_of(bracketed ? "[]" : "[]:") == std::string_view::npos) {
            return Endpoint{std::string{address}, *port};
        }
    }
    return Error{detail::join({detail::quote_for_json(text),
                               " is not an address with a port from 1 to 65535. Write it as in "
                               "example.org:7777 or [::1]:7777."})};
}

}  // namespace weft::net
