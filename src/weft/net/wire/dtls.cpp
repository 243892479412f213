// The only file that calls Mbed TLS. It uses no member of that library's structs, and only calls that
// versions 2.28 and 3.6 share. Mbed TLS reads a datagram and a timer through callbacks, so nothing blocks.

#include <weft/net/wire/private/dtls.hpp>

#include <algorithm>
#include <cstring>
#include <limits>

#include <mbedtls/ctr_drbg.h>
#include <mbedtls/entropy.h>
#include <mbedtls/ssl.h>
#include <mbedtls/ssl_cookie.h>
#include <mbedtls/version.h>

#if defined(MBEDTLS_USE_PSA_CRYPTO) || defined(MBEDTLS_SSL_PROTO_TLS1_3)
#include <psa/crypto.h>
#define WEFT_NET_NEEDS_PSA
#endif

static_assert(MBEDTLS_VERSION_NUMBER >= 0x021C0100 && MBEDTLS_VERSION_NUMBER < 0x04000000,
              "weft::net needs Mbed TLS 2.28.1 or a later 2.x or 3.x. Configure with -DWEFT_BUILD_NET=OFF to "
              "build Weft without it.");

namespace weft::detail::netcode {
namespace {

// With a key, each connection also agrees on a secret of its own, so that a holder of the key who only
// listens learns nothing. Without one there is no secret to keep, and the handshake is cheap.
constexpr std::array<int, 2> keyed_suites{MBEDTLS_TLS_ECDHE_PSK_WITH_CHACHA20_POLY1305_SHA256, 0};
constexpr std::array<int, 2> open_suites{MBEDTLS_TLS_PSK_WITH_CHACHA20_POLY1305_SHA256, 0};
/// Flights are small and a player is waiting, so they are repeated at this steady rate, without backing off.
constexpr std::uint32_t flight_milliseconds = 400;

void require_success(int result, std::string_view call) {
    if (result != 0) fail({"Mbed TLS failed in ", call, "(), with the error ", std::to_string(result), "."});
}

const unsigned char* as_chars(const std::byte* bytes) {
    return reinterpret_cast<const unsigned char*>(bytes);
}

/// The last record of a datagram, or nothing unless it consists of whole records. Mbed TLS 2.28 can be left
/// unable to read for good by a few stray bytes after a record, which anybody could send.
ByteSpan last_record(ByteSpan datagram) {
    while (datagram.size() >= record_header) {
        const std::size_t size = record_header + std::to_integer<std::size_t>(datagram[11]) * 256 +
                                 std::to_integer<std::size_t>(datagram[12]);
        if (size == datagram.size()) return datagram;
        datagram = datagram.subspan(std::min(size, datagram.size()));
    }
    return {};
}

}  // namespace

/// A struct of Mbed TLS, between its `init` and its `free`.
template <class T, void (*Init)(T*), void (*Free)(T*)>
struct Managed {
    Managed() { Init(&value); }
    Managed(const Managed&) = delete;
    Managed& operator=(const Managed&) = delete;
    ~Managed() { Free(&value); }

    T value;
};

struct Randomness::State {
    Managed<mbedtls_entropy_context, mbedtls_entropy_init, mbedtls_entropy_free> entropy;
    Managed<mbedtls_ctr_drbg_context, mbedtls_ctr_drbg_init, mbedtls_ctr_drbg_free> generator;
};

Randomness::Randomness() : state_(std::make_unique<State>()) {
#ifdef WEFT_NET_NEEDS_PSA
    static const psa_status_t started = psa_crypto_init();
    require_success(started, "psa_crypto_init");
#endif
    require_success(mbedtls_ctr_drbg_seed(&state_->generator.value, mbedtls_entropy_func,
                                          &state_->entropy.value, nullptr, 0),
                    "mbedtls_ctr_drbg_seed");
}

Randomness::~Randomness() = default;

void Randomness::fill(std::span<std::byte> bytes) {
    require_success(mbedtls_ctr_drbg_random(&state_->generator.value,
                                            reinterpret_cast<unsigned char*>(bytes.data()), bytes.size()),
                    "mbedtls_ctr_drbg_random");
}

struct DtlsContext::State {
    static int write_cookie(void* self, unsigned char** at, unsigned char* end, const unsigned char* client,
                            std::size_t size) {
        return mbedtls_ssl_cookie_write(&static_cast<State*>(self)->cookies.value, at, end, client, size);
    }

    static int check_cookie(void* self, const unsigned char* cookie, std::size_t cookie_size,
                            const unsigned char* client, std::size_t size) {
        State& state = *static_cast<State*>(self);
        const int result = mbedtls_ssl_cookie_check(&state.cookies.value, cookie, cookie_size, client, size);
        state.cookie_was_good = result == 0;
        return result;
    }

    Managed<mbedtls_ssl_cookie_ctx, mbedtls_ssl_cookie_init, mbedtls_ssl_cookie_free> cookies;
    Managed<mbedtls_ssl_config, mbedtls_ssl_config_init, mbedtls_ssl_config_free> config;
    bool cookie_was_good = false;
};

DtlsContext::DtlsContext(net::Transport& its_transport, const std::optional<net::SharedKey>& key,
                         const double& its_now)
    : transport(its_transport), now(its_now), keyed(key.has_value()), state_(std::make_unique<State>()) {
    const bool serves = !transport.host_address();
    mbedtls_ssl_config* config = &state_->config.value;
    mbedtls_ctr_drbg_context* generator = &randomness.state_->generator.value;
    require_success(
        mbedtls_ssl_config_defaults(config, serves ? MBEDTLS_SSL_IS_SERVER : MBEDTLS_SSL_IS_CLIENT,
                                    MBEDTLS_SSL_TRANSPORT_DATAGRAM, MBEDTLS_SSL_PRESET_DEFAULT),
        "mbedtls_ssl_config_defaults");
    mbedtls_ssl_conf_rng(config, mbedtls_ctr_drbg_random, generator);
    // Both suites exist only in DTLS 1.2, so no older version can be agreed on.
    mbedtls_ssl_conf_ciphersuites(config, keyed ? keyed_suites.data() : open_suites.data());
    mbedtls_ssl_conf_handshake_timeout(config, flight_milliseconds, 60'000);
    // Left alone, Mbed TLS 2 picks its largest curve, which is several times slower.
#if MBEDTLS_VERSION_NUMBER >= 0x03010000
    static constexpr std::array<std::uint16_t, 2> groups{MBEDTLS_SSL_IANA_TLS_GROUP_X25519, 0};
    mbedtls_ssl_conf_groups(config, groups.data());
#else
    static constexpr std::array curves{MBEDTLS_ECP_DP_CURVE25519, MBEDTLS_ECP_DP_NONE};
    mbedtls_ssl_conf_curves(config, curves.data());
#endif
    const net::SharedKey secret = key.value_or(net::SharedKey{});
    constexpr std::array<unsigned char, 4> identity{'w', 'e', 'f', 't'};
    require_success(mbedtls_ssl_conf_psk(config, as_chars(secret.bytes.data()), secret.bytes.size(),
                                         identity.data(), identity.size()),
                    "mbedtls_ssl_conf_psk");
    if (!serves) return;
    require_success(mbedtls_ssl_cookie_setup(&state_->cookies.value, mbedtls_ctr_drbg_random, generator),
                    "mbedtls_ssl_cookie_setup");
    mbedtls_ssl_conf_dtls_cookies(config, State::write_cookie, State::check_cookie, state_.get());
}

DtlsContext::~DtlsContext() = default;

struct Dtls::State {
    static constexpr std::size_t no_limit = std::numeric_limits<std::size_t>::max();

    State(DtlsContext& its_context, const net::Address& its_address)
        : context(its_context), address(its_address) {}

    static int send(void* self, const unsigned char* bytes, std::size_t size) {
        State& state = *static_cast<State*>(self);
        if (size <= state.allowance) {
            if (state.allowance != no_limit) state.allowance -= size;
            state.thrown.attempt(
                [&] { state.context.transport.send(state.address, std::as_bytes(std::span{bytes, size})); });
        }
        return static_cast<int>(size);
    }

    static int receive(void* self, unsigned char* buffer, std::size_t room) {
        const ByteSpan datagram = std::exchange(static_cast<State*>(self)->incoming, {});
        if (datagram.empty() || datagram.size() > room) return MBEDTLS_ERR_SSL_WANT_READ;
        std::memcpy(buffer, datagram.data(), datagram.size());
        return static_cast<int>(datagram.size());
    }

    static void set_timer(void* self, std::uint32_t /*intermediate*/, std::uint32_t milliseconds) {
        State& state = *static_cast<State*>(self);
        state.deadline.reset();
        if (milliseconds != 0)
            state.deadline = state.context.now + std::min(milliseconds, flight_milliseconds) / 1000.0;
    }

    /// Mbed TLS looks at the timer first, and would leave a datagram unread for it.
    static int get_timer(void* self) {
        const State& state = *static_cast<State*>(self);
        if (!state.deadline) return -1;
        return state.context.now >= *state.deadline && state.incoming.empty() ? 2 : 0;
    }

    /// Follows each call of Mbed TLS that may send or receive.
    void end_call() {
        incoming = {};
        thrown.rethrow();
    }

    DtlsContext& context;
    net::Address address;
    /// What the transport threw, which must not pass through C code.
    FirstError thrown;
    Managed<mbedtls_ssl_context, mbedtls_ssl_init, mbedtls_ssl_free> ssl;
    ByteSpan incoming;
    /// How many more bytes the address may be sent.
    std::size_t allowance = no_limit;
    std::optional<double> deadline;
    std::array<unsigned char, net::max_datagram> packet{};
};

Dtls::Dtls(DtlsContext& context, const net::Address& address)
    : state_(std::make_unique<State>(context, address)) {
    mbedtls_ssl_context* ssl = &state_->ssl.value;
    require_success(mbedtls_ssl_setup(ssl, &context.state_->config.value), "mbedtls_ssl_setup");
    mbedtls_ssl_set_bio(ssl, state_.get(), State::send, State::receive, nullptr);
    mbedtls_ssl_set_timer_cb(ssl, state_.get(), State::set_timer, State::get_timer);
    mbedtls_ssl_set_mtu(ssl, net::max_datagram);
}

Dtls::~Dtls() = default;

const net::Address& Dtls::address() const {
    return state_->address;
}

bool Dtls::greet(const net::Address& from, ByteSpan hello) {
    mbedtls_ssl_context* ssl = &state_->ssl.value;
    std::array<std::byte, sizeof from.machine + sizeof from.port> client{};
    std::memcpy(client.data(), from.machine.data(), sizeof from.machine);
    std::memcpy(&client[sizeof from.machine], &from.port, sizeof from.port);
    require_success(mbedtls_ssl_session_reset(ssl), "mbedtls_ssl_session_reset");
    require_success(mbedtls_ssl_set_client_transport_id(ssl, as_chars(client.data()), client.size()),
                    "mbedtls_ssl_set_client_transport_id");
    state_->address = from;
    state_->incoming = hello;
    state_->allowance = hello.size();
    bool& proved = state_->context.state_->cookie_was_good;
    proved = false;
    // Without a good cookie the steps end in an error, once the request for one has been sent.
    int result = 0;
    while (result == 0 && !proved) result = mbedtls_ssl_handshake_step(ssl);
    state_->end_call();
    if (result != 0) return false;
    state_->allowance = State::no_limit;
    return true;
}

Dtls::Handshake Dtls::shake(ByteSpan datagram) {
    // A packet of an earlier connection would be kept for after the handshake, and spoil its end.
    if (!last_record(datagram).empty() && datagram[0] != data_record) state_->incoming = datagram;
    const int result = mbedtls_ssl_handshake(&state_->ssl.value);
    state_->end_call();
    if (result == 0) return Handshake::done;
    if (result == MBEDTLS_ERR_SSL_WANT_READ) return Handshake::going;
    return result == MBEDTLS_ERR_SSL_FATAL_ALERT_MESSAGE ? Handshake::refused : Handshake::failed;
}

bool Dtls::is_due() const {
    return State::get_timer(state_.get()) == 2;
}

ByteSpan Dtls::open(ByteSpan datagram) {
    // A peer puts one packet in a datagram. Of a repeated last flight, the last record is the one that
    // counts.
    const ByteSpan record = last_record(datagram);
    if (record.empty() || !is_encrypted(record)) return {};
    auto& packet = state_->packet;
    state_->incoming = record;
    const int size = mbedtls_ssl_read(&state_->ssl.value, packet.data(), packet.size());
    state_->end_call();
    return std::as_bytes(std::span{packet}.first(static_cast<std::size_t>(std::max(size, 0))));
}

void Dtls::send(ByteSpan packet) {
    // A packet that cannot be sent counts as lost, and a connection that stays broken times out.
    mbedtls_ssl_write(&state_->ssl.value, as_chars(packet.data()), packet.size());
    state_->end_call();
}

}  // namespace weft::detail::netcode
