// The host admits joiners, runs each step when its own clock says so, and sends everybody what it fixed. It
// never rewinds and never waits. Whatever a guest sends is checked here, and one that breaks a rule is
// dismissed.

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include <weft/base/detail/text.hpp>
#include <weft/net/session/private/seating.hpp>
#include <weft/net/wire/private/listener.hpp>
#include <weft/save/saves.hpp>

namespace weft::detail::netcode {
namespace {

constexpr std::size_t most_steps_in_a_frame = 8;
constexpr std::size_t most_datagrams_in_a_frame = 1024;
/// Connections that have not been admitted, or have been dismissed.
constexpr std::size_t most_strangers = 64;
/// How long a dismissed guest is kept, so that it can learn why.
constexpr double linger_seconds = 3;
/// No further state is sent while this many bytes of states are outstanding.
constexpr std::size_t state_budget = std::size_t{1} << 24U;
constexpr double seconds_between_saves = 0.25;
/// Strangers must not be able to fill the log.
constexpr double seconds_between_failure_lines = 10;
constexpr double long_ago = -std::numeric_limits<double>::infinity();

struct Guest {
    enum class Phase : std::uint8_t {
        greeting,
        /// It has been welcomed, and waits for its turn to get the state.
        admitted,
        /// It gets every step.
        following,
        dismissed
    };

    Guest(std::unique_ptr<Dtls> dtls, double now)
        : connection(std::move(dtls), now, largest_to_host, 0), since(now) {}

    void post(const FromHost& message) { connection.link.post(Stream::live, write_message(message)); }
    [[nodiscard]] bool is_member() const { return phase == Phase::admitted || phase == Phase::following; }
    [[nodiscard]] std::string title() const {
        return party.name.empty() ? "A joiner" : quote_for_json(party.name);
    }

    Connection connection;
    Phase phase = Phase::greeting;
    /// When it connected, or was dismissed.
    double since;
    Party party;
    std::uint64_t last_input = 0;
    std::uint64_t told_commands_taken = 0;
    bool wants_heal = false;
    double healed_at = long_ago;
};

class Host final : public Peer {
public:
    Host(const Simulation& its_simulation, net::Transport& transport, net::SessionOptions its_options)
        : Peer(its_simulation, transport, std::move(its_options)) {
        own_.name = options.name;
        own_.ready = true;
        dtls_.randomness.fill(own_.token.bytes);
        if (seating_.seat(own_, options.local_players, now_))
            seats.assign(own_.seats.begin(), own_.seats.end());
        stats.input_delay = options.input_delay;
    }
    ~Host() override { hang_up(); }

    std::deque<PlayerCommand>& pending_commands() override { return own_.commands; }

    void finish_at(std::uint64_t step) override { last_step_ = step; }

    void rejoin() override { fail("rejoin() was called on the host. Only a joiner can return to a game."); }

private:
    // It gets one try. A joiner that misses it learns only that the host has gone.
    void announce_failure() override {
        for (auto& [address, guest] : guests_) {
            guest.post(Dismissal{Cause::failed});
            guest.connection.flush(now_, 0);
        }
    }

    void hang_up() noexcept override {
        for (auto& [address, guest] : guests_) {
            guest.connection.close(now_);
            release(guest, 0);
        }
        guests_.clear();
    }

    void run_frame(double seconds, const ReadInput& read) override {
        receive();
        drop_absent();
        if (status == net::Status::waiting && seating_.ready_seats() >= options.wait_for)
            status = net::Status::playing;
        if (status == net::Status::playing) run_steps(seconds, read);
        if (status != net::Status::finishing && stats.step >= last_step_) finish();
        send_states();
        flush();
        if (status == net::Status::finishing &&
            (guests_.empty() || now_ - finished_at_ > options.join_timeout))
            end(Cause::finished, "The game is over.");
    }

    void receive() {
        for (DatagramReader in{dtls_.transport, most_datagrams_in_a_frame + 16 * guests_.size()};
             in.next();) {
            if (listener_.take(in.from, in.bytes)) continue;
            const auto found = guests_.find(in.from);
            if (found == guests_.end()) continue;
            found->second.connection.receive(now_, in.bytes);
            read_messages(found->second);
        }
        for (std::unique_ptr<Dtls>& dtls : listener_.work()) {
            const net::Address address = dtls->address();
            if (const auto old = guests_.find(address); old != guests_.end()) {
                release(old->second, old->second.party.ready ? options.seat_timeout : 0);
                guests_.erase(old);
            }
            const auto strangers =
                std::ranges::count_if(guests_, [](auto& at) { return !at.second.is_member(); });
            if (static_cast<std::size_t>(strangers) < most_strangers)
                guests_.try_emplace(address, std::move(dtls), now_);
        }
        if (listener_.take_failure() && now_ - failure_logged_at_ >= seconds_between_failure_lines) {
            failure_logged_at_ = now_;
            log({"A handshake failed. Somebody may be trying to join with the wrong key."});
        }
    }

    void read_messages(Guest& guest) {
        Link& link = guest.connection.link;
        while (const std::optional<ByteSpan> bytes = link.next(Stream::live)) {
            if (guest.phase == Guest::Phase::dismissed) continue;
            Result<ToHost> message = read_to_host(*bytes);
            const bool greeting = guest.phase == Guest::Phase::greeting;
            if (!message) {
                dismiss(guest, greeting ? Cause::different_build : Cause::bad_data);
            } else if (greeting != std::holds_alternative<Hello>(*message) ||
                       (!greeting && guest.phase != Guest::Phase::following) ||
                       !std::visit([&](auto& content) { return take(guest, content); }, *message)) {
                dismiss(guest, Cause::bad_data);
            }
        }
        if (link.broken() && guest.phase != Guest::Phase::dismissed) dismiss(guest, Cause::bad_data);
    }

    // Each of these returns false for a message that no honest guest sends.

    bool take(Guest& guest, Hello& hello) {
        if (hello.players > most_local_players || !is_plain_text(hello.name, longest_name)) return false;
        Party& party = guest.party;
        party.name = std::move(hello.name);
        if (const std::optional<Cause> refusal = admit(guest, hello)) {
            dismiss(guest, *refusal);
            return true;
        }
        guest.phase = Guest::Phase::admitted;
        guest.told_commands_taken = seating_.commands_taken(party);
        guest.post(Welcome{static_cast<std::uint8_t>(options.players), party.seats, party.token,
                           guest.told_commands_taken, options.hash_every});
        return true;
    }

    bool take(Guest& guest, Ready& /*ready*/) {
        if (std::exchange(guest.party.ready, true)) return false;
        log({guest.title(),
             guest.party.seats.empty() ? " is watching"
             : guest.party.returned    ? " returned"
                                       : " joined",
             " at step ", std::to_string(stats.step), "."});
        return true;
    }

    bool take(Guest& guest, InputsForStep& message) {
        Party& party = guest.party;
        const auto ahead = static_cast<std::int16_t>(message.step - static_cast<std::uint16_t>(stats.step));
        const std::int64_t step = static_cast<std::int64_t>(stats.step) + ahead;
        if (!party.ready || party.seats.empty() || message.inputs.size() != party.seats.size()) return false;
        if (step <= static_cast<std::int64_t>(guest.last_input) || ahead > std::int64_t{furthest_input})
            return false;
        guest.last_input = static_cast<std::uint64_t>(step);
        if (guest.last_input + patience <= stats.step) {
            ++party.late_inputs;
            return true;
        }
        for (std::size_t player = 0; player < party.seats.size(); ++player) {
            if (!simulation.binding.accepts(party.seats[player], message.inputs[player]))
                message.inputs[player].clear();
        }
        party.inputs.push_back({guest.last_input, std::move(message.inputs)});
        return true;
    }

    static bool take(Guest& guest, PlayerCommand& command) {
        Party& party = guest.party;
        if (command.player >= party.seats.size() || command.bytes.size() > largest_command ||
            party.commands.size() == most_pending_commands) {
            return false;
        }
        party.commands.push_back(std::move(command));
        return true;
    }

    bool take(Guest& guest, Desynced& desync) {
        if (std::exchange(guest.wants_heal, true)) return false;
        log({guest.title(), " was out of step at step ", std::to_string(desync.step),
             ", and will be healed."});
        return true;
    }

    /// Seats the guest, or says why not.
    std::optional<Cause> admit(Guest& guest, const Hello& hello) {
        if (hello.build != build_) return Cause::different_build;
        if (status == net::Status::finishing) return Cause::too_late;
        Party& party = guest.party;
        if (hello.players == 0) {
            const auto watching = std::ranges::count_if(
                guests_, [](auto& at) { return at.second.is_member() && at.second.party.seats.empty(); });
            if (static_cast<std::size_t>(watching) >= options.spectators) return Cause::full;
        } else if (hello.token) {
            const std::vector<std::uint8_t> its_seats = seating_.seats_of(*hello.token);
            if (its_seats.size() != hello.players) return Cause::unknown_token;
            for (auto& [address, other] : guests_) {
                if (&other.party == seating_.party_at(its_seats.front())) dismiss(other, Cause::replaced);
            }
            party.token = *hello.token;
            seating_.seat_again(party);
        } else {
            dtls_.randomness.fill(party.token.bytes);
            if (!seating_.seat(party, hello.players, now_)) return Cause::full;
        }
        return std::nullopt;
    }

    void release(Guest& guest, double hold) {
        seating_.vacate(guest.party, now_ + hold);
        guest.party.seats.clear();
        guest.phase = Guest::Phase::dismissed;
        guest.since = now_;
    }

    void dismiss(Guest& guest, Cause cause) {
        release(guest, 0);
        guest.post(Dismissal{cause, cause == Cause::different_build ? fingerprint_ : std::vector<Part>{}});
        if (cause == Cause::replaced) {
            log({guest.title(), " has connected again, and the old connection was closed."});
        } else {
            log({guest.title(), " was turned away. ",
                 cause == Cause::different_build
                     ? "It runs a different build, and has been told what differs."
                     : explain_dismissal(cause)});
        }
    }

    void drop_absent() {
        for (auto at = guests_.begin(); at != guests_.end();) {
            Guest& guest = at->second;
            const Link& link = guest.connection.link;
            const double age = now_ - guest.since;
            const bool is_loading = !guest.party.ready || link.backlog(Stream::bulk) != 0;
            const bool is_overdue = now_ - std::max(guest.since, guest.healed_at) > options.join_timeout;
            if (guest.is_member() &&
                (link.backlog(Stream::live) > largest_backlog || (is_loading && is_overdue))) {
                dismiss(guest, Cause::too_slow);
                continue;
            }
            const bool silent = now_ - link.heard_at() > options.timeout;
            const double stay = guest.phase == Guest::Phase::dismissed ? linger_seconds : options.timeout;
            if (!link.closed() && !silent && (guest.is_member() || age <= stay)) {
                ++at;
                continue;
            }
            const bool worth_a_line = guest.is_member() && status != net::Status::finishing;
            const std::string line = guest.title() + (link.closed() ? " left" : " timed out");
            // One that never got into the game keeps no seat from others.
            release(guest, link.closed() || !guest.party.ready ? 0 : options.seat_timeout);
            at = guests_.erase(at);
            if (worth_a_line) log({line, " at step ", std::to_string(stats.step), "."});
        }
    }

    void run_steps(double seconds, const ReadInput& read) {
        const double length = simulation.schedule.fixed_step();
        owed_ = std::min(owed_ + seconds / length, most_steps_in_a_frame + 0.5);
        // A frame that is a rounding error short of a whole step still gets it.
        for (; owed_ >= 1 - 1e-6 && stats.step < last_step_; owed_ -= 1) {
            const std::uint64_t step = stats.step + 1;
            if (!seats.empty()) own_.inputs.push_back(read_inputs(step + options.input_delay, read));
            StepChanges changes = seating_.fix(step, length);
            feed.run(step, seating_.inputs());
            feed.confirm(step);
            stats.step = stats.confirmed_step = step;
            announce(std::move(changes));
        }
        fraction = static_cast<float>(std::clamp(owed_, 0.0, 1.0));
    }

    void announce(StepChanges changes) {
        if (guests_.empty()) return;
        if (options.hash_every != 0 && stats.step % options.hash_every == 0)
            changes.hash = hash(simulation.world, simulation.schema);
        if (!changes.seats.empty() || !changes.commands.empty() || changes.hash)
            broadcast(StepExtras{std::move(changes.seats), std::move(changes.commands), changes.hash});
        broadcast(Step{std::move(changes.inputs)});
        for (auto& [address, guest] : guests_) {
            const std::uint64_t taken = seating_.commands_taken(guest.party);
            if (guest.is_member() && std::exchange(guest.told_commands_taken, taken) != taken)
                guest.post(CommandsTaken{taken});
        }
    }

    void broadcast(const FromHost& message) {
        const Bytes bytes = write_message(message);
        for (auto& [address, guest] : guests_) {
            if (guest.phase == Guest::Phase::following) guest.connection.link.post(Stream::live, bytes);
        }
    }

    void finish() {
        status = net::Status::finishing;
        finished_at_ = now_;
        fraction = 1;
        last_hash_ = hash(simulation.world, simulation.schema);
        broadcast(Finish{last_hash_});
    }

    /// All who are waiting share one save.
    void send_states() {
        if (now_ - saved_at_ < seconds_between_saves) return;
        std::size_t outstanding = 0;
        for (const auto& [address, guest] : guests_)
            outstanding += guest.connection.link.backlog(Stream::bulk);
        Bytes state;
        for (auto& [address, guest] : guests_) {
            Link& link = guest.connection.link;
            const bool heals = guest.phase == Guest::Phase::following && guest.wants_heal &&
                               link.backlog(Stream::bulk) == 0 &&
                               now_ - guest.healed_at >= options.heal_interval;
            if ((!heals && guest.phase != Guest::Phase::admitted) || outstanding >= state_budget) continue;
            if (state.empty()) state = save();
            outstanding += state.size();
            link.post(Stream::bulk, state);
            guest.post(StateFollows{stats.step});
            if (heals) {
                guest.wants_heal = false;
                guest.healed_at = now_;
                ++stats.desyncs;
            } else if (status == net::Status::finishing) {
                guest.post(Finish{last_hash_});
            }
            guest.phase = Guest::Phase::following;
        }
    }

    Bytes save() {
        saved_at_ = now_;
        State state{.save = to_binary(simulation.world, simulation.schema)};
        const StepInputs& step = seating_.inputs();
        for (std::size_t seat = 0; seat < step.seats.size(); ++seat) {
            const auto number = static_cast<std::uint8_t>(seat);
            // An empty seat keeps the name of its last player, so that one joins and leaves again.
            state.seats.push_back({number, true, false, step.seats[seat].name});
            if (!step.seats[seat].present) state.seats.push_back({number});
            state.inputs.push_back({number, step.inputs[seat]});
        }
        return write_state(state);
    }

    void flush() {
        const auto loading = std::ranges::count_if(
            guests_, [](auto& at) { return at.second.connection.link.backlog(Stream::bulk) != 0; });
        stats.peers.clear();
        for (auto& [address, guest] : guests_) {
            guest.connection.flush(now_, options.state_rate / std::max(static_cast<double>(loading), 1.0));
            if (!guest.is_member()) continue;
            stats.peers.push_back(guest.connection.stats(guest.party.name));
            stats.peers.back().late_inputs = guest.party.late_inputs;
        }
    }

    Listener listener_{dtls_};
    Seating seating_{options.players, simulation.binding};
    Party own_;
    std::map<net::Address, Guest> guests_;
    /// In steps.
    double owed_ = 0;
    std::uint64_t last_step_ = std::numeric_limits<std::uint64_t>::max();
    std::uint64_t last_hash_ = 0;
    double finished_at_ = 0;
    double saved_at_ = long_ago;
    double failure_logged_at_ = long_ago;
};

}  // namespace

std::unique_ptr<Peer> make_host(const Simulation& simulation, net::Transport& transport,
                                net::SessionOptions options) {
    return std::make_unique<Host>(simulation, transport, std::move(options));
}

}  // namespace weft::detail::netcode
