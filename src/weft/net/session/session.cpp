// The calls of a session, each with its checks for misuse. The work is done by a host or a client.

#include <cmath>
#include <exception>

#include <weft/net/session/private/peer.hpp>

namespace weft::net {

using namespace detail::netcode;
using detail::fail;

namespace {

void require_within(std::string_view option, std::size_t value, std::size_t least, std::size_t most) {
    if (value >= least && value <= most) return;
    fail({"SessionOptions::", option, " is ", std::to_string(value), ". Give a number from ",
          std::to_string(least), " to ", std::to_string(most), "."});
}

void require_valid(const SessionOptions& options, const Transport& transport) {
    require_within("players", options.players, 1, most_seats);
    require_within("local_players", options.local_players, 0, most_local_players);
    require_within("input_delay", options.input_delay, 0, 60);
    require_within("max_prediction", options.max_prediction, 0, 60);
    if (!is_plain_text(options.name, longest_name))
        fail("SessionOptions::name must be at most 32 bytes of UTF-8, with no control characters.");
    for (const double amount :
         {options.timeout, options.connect_timeout, options.join_timeout, options.state_rate}) {
        if (!(amount > 0)) fail("A session's time-outs and its state_rate must be more than 0.");
    }
    if (!(options.seat_timeout >= 0 && options.heal_interval >= 0))
        fail("A session's seat_timeout and heal_interval must not be negative.");
    if (transport.host_address()) return;
    require_within("local_players", options.local_players, 0, options.players);
    require_within("wait_for", options.wait_for, 0, options.players);
    require_within("spectators", options.spectators, 0, 1024);
    if (transport.exposed() && !options.key && !options.open_to_anyone) {
        fail(
            "This host listens beyond loopback and has no key, so anybody could join or listen in. Give "
            "SessionOptions::key, or set open_to_anyone.");
    }
}

}  // namespace

SessionBase::SessionBase(World& world, Schedule& schedule, const Schema& schema,
                         std::unique_ptr<Binding> binding, Transport& transport, SessionOptions options)
    : binding_(std::move(binding)) {
    require_valid(options, transport);
    const auto make = transport.host_address() ? make_client : make_host;
    peer_ = make({world, schedule, schema, *binding_}, transport, std::move(options));
}

SessionBase::~SessionBase() = default;

void SessionBase::require_idle(const char* call) const {
    if (advancing_) {
        fail({"Session::", call,
              "() was called during advance(), by a system or a callback. Call it between frames."});
    }
}

Status SessionBase::status() const {
    return peer_->status;
}

const Ending* SessionBase::ending() const {
    return running() ? nullptr : &peer_->ending;
}

bool SessionBase::is_host() const {
    return peer_->is_host;
}

float SessionBase::fraction() const {
    return peer_->fraction;
}

const Stats& SessionBase::stats() const {
    return peer_->stats;
}

std::span<const std::size_t> SessionBase::local_seats() const {
    return peer_->seats;
}

std::optional<Token> SessionBase::token() const {
    return peer_->token;
}

std::size_t SessionBase::pending_commands() const {
    return peer_->pending_commands().size();
}

void SessionBase::finish_at(std::uint64_t step) {
    peer_->finish_at(step);
}

void SessionBase::leave() {
    require_idle("leave");
    if (running()) peer_->end(Cause::left, "This peer has left.");
}

void SessionBase::rejoin() {
    require_idle("rejoin");
    peer_->rejoin();
}

void SessionBase::advance_with(double seconds, const ReadInput& read) {
    require_idle("advance");
    if (!(seconds >= 0 && std::isfinite(seconds)))
        fail("Session::advance() needs a finite time that is not negative.");
    const detail::Override busy{advancing_, true};
#ifdef __cpp_exceptions
    // After an exception in a step, the state can no longer be trusted to be that of the other peers.
    try {
        peer_->advance(seconds, read);
    } catch (const std::exception& error) {
        peer_->abandon(Cause::failed, error.what());
        throw;
    } catch (...) {
        peer_->abandon(Cause::failed, "An exception was thrown during advance().");
        throw;
    }
#else
    peer_->advance(seconds, read);
#endif
}

bool SessionBase::send_bytes(std::vector<std::byte> command, std::size_t player) {
    if (player >= peer_->options.local_players) {
        fail({"Session::send() was called for the local player ", std::to_string(player),
              ", but this peer has ", std::to_string(peer_->options.local_players),
              ". They are counted from 0, whatever their seats."});
    }
    if (command.size() > largest_command) {
        fail({"A command takes ", std::to_string(command.size()),
              " bytes when encoded, and the limit is 512. Split it into several."});
    }
    if (!running() || peer_->status == net::Status::finishing || pending_commands() >= most_pending_commands)
        return false;
    peer_->pending_commands().push_back({static_cast<std::uint8_t>(player), std::move(command)});
    return true;
}

void SessionBase::add_report(const EventReport& report) {
    require_idle("confirm_events");
    peer_->feed.report(report);
}

std::string to_string(const Desync& desync) {
    std::string text = "desync at step " + std::to_string(desync.noticed_step);
    if (!desync.system.empty()) text += ", in system '" + desync.system + "'";
    if (desync.differences.empty()) return text + ", which had passed by step " + std::to_string(desync.step);
    if (desync.step != desync.noticed_step) text += ", as of step " + std::to_string(desync.step);
    return text + ": " + as_plain_text(to_string(desync.differences.front()));
}

}  // namespace weft::net
