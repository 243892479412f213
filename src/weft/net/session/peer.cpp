// The frame that surrounds a host's or a client's own work, and the fingerprint by which they know each
// other.

#include <weft/net/session/private/peer.hpp>

#include <algorithm>

#include <weft/save/fingerprint.hpp>

namespace weft::detail::netcode {

net::PeerStats Connection::stats(std::string name) const {
    const LinkFigures& figures = link.figures();
    return {std::move(name),   figures.round_trip,
            figures.jitter,    std::max(figures.loss_in, figures.loss_out),
            figures.send_rate, figures.receive_rate};
}

Peer::Peer(const Simulation& its_simulation, net::Transport& transport, net::SessionOptions its_options)
    : simulation(its_simulation),
      options(std::move(its_options)),
      is_host(!transport.host_address()),
      status(is_host ? net::Status::waiting : net::Status::connecting),
      dtls_(transport, options.key, now_) {
    // Presentation may run before the first step does.
    simulation.binding.publish(simulation.world, empty_seats(options.players));
    simulation.world.set_resource(stats);
}

void Peer::start() {
    // Startup may connect hooks or load assets, so a joiner runs it too, before its world is replaced.
    simulation.schedule.run_stage(simulation.world, stage::startup);
    // A type that the schema lacks is reported now, and not when the first player joins.
    static_cast<void>(hash(simulation.world, simulation.schema));
    log_idle_systems();

    std::vector<Part> parts{{"network protocol", protocol_version},
                            {"version of the game", hash_name(options.version)}};
    for (TypeHash& part : fingerprint(simulation.schema, simulation.schedule))
        parts.push_back({std::move(part.name), part.hash});
    Schema of_input;
    Schema of_command;
    simulation.binding.list_types(of_input, of_command);
    const auto add_type = [&](const Schema& schema, const std::string& name) {
        const std::vector<TypeHash> listed = fingerprint(schema, Schedule{});
        parts.push_back({name + " type", std::ranges::find(listed, "local " + name, &TypeHash::name)->hash});
    };
    add_type(of_input, "input");
    add_type(of_command, "command");
    std::string all;
    for (const Part& part : parts) all += join({part.name, "=", std::to_string(part.hash), "\n"});
    build_ = hash_name(all);
    fingerprint_ = std::move(parts);
}

void Peer::log_idle_systems() const {
    std::string idle;
    for (const SystemInfo& system : simulation.schedule.systems()) {
        const Family family = family_of(system.stage);
        if (system.enabled && (family == Family::input || family == Family::update))
            idle += join({idle.empty() ? "'" : ", '", system.name, "'"});
    }
    if (!idle.empty())
        log({"A session runs neither the input stage nor update, so it leaves out ", idle, "."});
}

void Peer::advance(double seconds, const ReadInput& read) {
    if (fingerprint_.empty()) start();
    stats.rollback = 0;
    // A long frame here is no sign that the others have gone.
    const double counted = std::min(seconds, options.timeout / 2);
    now_ += counted;
    if (status != net::Status::ended) run_frame(counted, read);

    if (now_ - second_began_ >= 1) {
        second_began_ = now_;
        deepest_ = {0, deepest_[0]};
    }
    deepest_[0] = std::max(deepest_[0], stats.rollback);
    stats.deepest_rollback = std::max(deepest_[0], deepest_[1]);
    if (auto* shown = simulation.world.try_resource<net::Stats>()) *shown = stats;
}

void Peer::abandon(Cause cause, std::string_view message) noexcept {
    status = net::Status::ended;
    ending = {cause, {}};
    fraction = 1;
    stats.peers.clear();
    // What ended the session may well fail again here.
    FirstError{}.attempt([&] {
        ending.message = message;
        if (cause == Cause::failed) announce_failure();
    });
    hang_up();
}

void Peer::end(Cause cause, std::string_view message) {
    abandon(cause, message);
    settle();
}

TimedInputs Peer::read_inputs(std::uint64_t step, const ReadInput& read) const {
    TimedInputs timed{step};
    for (std::size_t player = 0; player < seats.size(); ++player) timed.inputs.push_back(read(player));
    return timed;
}

void Peer::log(std::initializer_list<std::string_view> pieces) const {
    if (options.log) options.log(join(pieces));
}

std::string_view explain_dismissal(Cause cause) {
    switch (cause) {
        case Cause::full:
            return "The game is full.";
        case Cause::different_build:
            return "The host runs a different build of the game.";
        case Cause::unknown_token:
            return "The token is not that of any seat. Somebody else may have it now.";
        case Cause::replaced:
            return "Another connection has taken over the seat with its token.";
        case Cause::too_late:
            return "The game is already over.";
        case Cause::failed:
            return "The host has stopped on an error.";
        case Cause::too_slow:
            return "The joiner could not keep up with the game.";
        default:
            return "The joiner sent what the host cannot accept.";
    }
}

}  // namespace weft::detail::netcode
