// A joiner connects, gets the host's state, catches up, and then sends its inputs ahead of the host's clock.
// It trusts the host with the game and with nothing else: whatever arrives is checked before the timeline
// sees it.

#include <algorithm>
#include <cmath>
#include <map>

#include <weft/net/rollback/private/pacer.hpp>
#include <weft/net/rollback/private/timeline.hpp>
#include <weft/net/session/private/peer.hpp>
#include <weft/save/saves.hpp>

namespace weft::detail::netcode {
namespace {

constexpr std::size_t datagrams_in_a_frame = 1024;
constexpr double seconds_between_dials = 0.25;
/// How many steps a frame may run beyond those of its own time, to catch up.
constexpr std::size_t catch_up_steps = 8;
/// A joiner whose waiting steps take this much memory is too slow.
constexpr std::size_t most_waiting_bytes = std::size_t{1} << 25U;
/// The room in a `State` for the seats and their inputs.
constexpr std::size_t state_envelope = std::size_t{1} << 16U;
/// A game that starts at a later step could run out of them.
constexpr std::uint64_t latest_start = std::uint64_t{1} << 48U;

std::string differences_between(const std::vector<Part>& own, const std::vector<Part>& hosts) {
    std::map<std::string_view, std::pair<const Part*, const Part*>> parts;
    for (const Part& part : own) parts[part.name].first = &part;
    for (const Part& part : hosts) parts[part.name].second = &part;
    std::string text;
    std::size_t count = 0;
    for (const auto& [name, both] : parts) {
        const auto [here, there] = both;
        if ((here != nullptr && there != nullptr && here->hash == there->hash) || ++count > 8) continue;
        text += join({count == 1 ? " These differ: " : "; ", as_plain_text(name.substr(0, 80)),
                      here == nullptr    ? " (only the host has it)"
                      : there == nullptr ? " (the host lacks it)"
                                         : ""});
    }
    if (count > 8) text += join({"; and ", std::to_string(count - 8), " more"});
    return count == 0 ? text : text + ".";
}

/// The whole step that a clock has reached.
std::uint64_t step_of(double clock) {
    return static_cast<std::uint64_t>(std::max(clock + 1e-6, 0.0));
}

/// All that belongs to one connection, and is forgotten at `rejoin`.
struct Visit {
    double began = 0;
    /// While the handshake lasts.
    std::unique_ptr<Dtls> dialling{};
    double dials_at = 0;
    int refusals = 0;
    std::optional<Connection> connection{};
    std::size_t seat_count = 0;
    /// Whether a `StateFollows` has ever come, and whether the state of the latest is still to be loaded.
    bool following = false;
    bool awaits_state = false;
    std::optional<State> state{};
    bool loaded = false;
    bool ready = false;
    /// The step at which the hashes differed, once the host has been told.
    std::optional<std::uint64_t> desynced{};
    std::uint64_t healing_step = 0;
    std::optional<std::uint64_t> last_hash{};
    std::size_t last_heals = 0;
    std::optional<StepExtras> extras{};
    Pacer pacer{};
    /// This peer's inputs for the steps that are not settled.
    std::deque<TimedInputs> inputs{};
    std::uint64_t last_input = 0;
    /// How many of the pending commands the host has been sent.
    std::size_t commands_posted = 0;
};

class Client final : public Peer {
public:
    Client(const Simulation& its_simulation, net::Transport& transport, net::SessionOptions its_options)
        : Peer(its_simulation, transport, std::move(its_options)), host_(*transport.host_address()) {
        token = options.token;
    }
    ~Client() override { hang_up(); }

    std::deque<PlayerCommand>& pending_commands() override { return commands_; }

    void finish_at(std::uint64_t /*step*/) override {
        fail(
            "finish_at() was called on a joiner. Only the host decides the last step; a joiner can leave().");
    }

    void rejoin() override {
        if (status != net::Status::ended) fail("rejoin() was called while the session was still running.");
        visit_ = Visit{.began = now_};
        status = net::Status::connecting;
    }

private:
    void settle() override {
        if (!visit_.loaded) return;
        timeline_.drop_guesses();
        stats.step = stats.confirmed_step = timeline_.settled();
    }

    void hang_up() noexcept override {
        if (visit_.connection) visit_.connection->close(now_);
        visit_.connection.reset();
        visit_.dialling.reset();
    }

    void post(const ToHost& message) { visit_.connection->link.post(Stream::live, write_message(message)); }

    void run_frame(double seconds, const ReadInput& read) override {
#ifdef __cpp_exceptions
        // The host's state can break what a game's systems take for granted. That must not crash a joiner.
        try {
            work(seconds, read);
        } catch (const Error& error) {
            end(Cause::failed, as_plain_text(error.message));
        }
#else
        work(seconds, read);
#endif
    }

    void work(double seconds, const ReadInput& read) {
        if (!visit_.connection) dial();
        if (visit_.connection) receive();
        if (status != net::Status::ended) watch_the_time();
        if (visit_.connection && visit_.state && visit_.awaits_state) load();
        if (visit_.connection && visit_.loaded) play(seconds, read);
        if (!visit_.connection) return;
        visit_.connection->flush(now_, 0);
        stats.peers.assign(1, visit_.connection->stats("host"));
    }

    void dial() {
        using Handshake = Dtls::Handshake;
        if (!visit_.dialling) {
            // Whatever is waiting belongs to an earlier attempt.
            DatagramReader stale{dtls_.transport, datagrams_in_a_frame};
            while (stale.next()) {
            }
            if (now_ < visit_.dials_at) return;
            visit_.dialling = std::make_unique<Dtls>(dtls_, host_);
        }
        auto state = Handshake::going;
        for (DatagramReader in{dtls_.transport, datagrams_in_a_frame};
             state == Handshake::going && in.next();) {
            if (in.from == host_) state = visit_.dialling->shake(in.bytes);
        }
        if (state == Handshake::going) state = visit_.dialling->shake({});
        if (state == Handshake::failed || state == Handshake::refused) visit_.dialling.reset();
        if (state == Handshake::refused) {
            // A late datagram of an earlier handshake also gets one refused, so only several prove a wrong
            // key.
            visit_.dials_at = now_ + seconds_between_dials;
            if (++visit_.refusals == 3) end_for_wrong_key();
        }
        if (state != Handshake::done) return;
        visit_.refusals = 0;
        const std::size_t largest_state = std::min(options.limits.max_bytes, SIZE_MAX / 2) + state_envelope;
        visit_.connection.emplace(std::move(visit_.dialling), now_, largest_from_host, largest_state);
        post(Hello{build_, static_cast<std::uint8_t>(options.local_players), options.name, token});
    }

    void end_for_wrong_key() {
        end(Cause::wrong_key, options.key ? "The host refused the key. It has another one, or none."
                                          : "The host refused to talk without its key.");
    }

    void receive() {
        for (DatagramReader in{dtls_.transport, datagrams_in_a_frame}; visit_.connection && in.next();) {
            if (in.from != host_) continue;
            visit_.connection->receive(now_, in.bytes);
            if (!read_messages()) {
                end(Cause::bad_data,
                    "The host sent what this peer cannot accept: a malformed message, or a state that is "
                    "larger than SessionOptions::limits.max_bytes.");
            } else if (visit_.following && timeline_.bytes() > most_waiting_bytes) {
                end(Cause::too_slow, explain_dismissal(Cause::too_slow));
            }
        }
    }

    /// False for a message that no honest host sends.
    bool read_messages() {
        while (const std::optional<ByteSpan> bytes = visit_.connection->link.next(Stream::live)) {
            Result<FromHost> message = read_from_host(*bytes);
            if (!message || !std::visit([&](auto& content) { return take(content); }, *message)) return false;
            if (!visit_.connection) return true;
        }
        while (const std::optional<ByteSpan> bytes = visit_.connection->link.next(Stream::bulk)) {
            Result<State> state = read_state(*bytes);
            if (!state || visit_.state || (visit_.loaded && !visit_.desynced)) return false;
            visit_.state = std::move(*state);
        }
        return !visit_.connection->link.broken();
    }

    template <class Change>
    [[nodiscard]] bool are_valid(const std::vector<Change>& changes) const {
        return std::ranges::all_of(changes, [&](const Change& change) {
            if constexpr (std::is_same_v<Change, SeatChange>) {
                if (!is_plain_text(change.name, longest_name)) return false;
            }
            return change.seat < visit_.seat_count;
        });
    }

    bool take(Dismissal& dismissal) {
        const Cause cause = dismissal.cause;
        if (cause < Cause::full || cause > Cause::failed) return false;
        std::string message{explain_dismissal(cause)};
        if (cause == Cause::different_build)
            message += differences_between(fingerprint_, dismissal.fingerprint);
        end(cause, message);
        return true;
    }

    bool take(Welcome& welcome) {
        if (status != net::Status::connecting || welcome.seats.size() != options.local_players) return false;
        visit_.seat_count = welcome.seat_count;
        if (std::ranges::any_of(welcome.seats, [&](std::uint8_t seat) { return seat >= welcome.seat_count; }))
            return false;
        seats.assign(welcome.seats.begin(), welcome.seats.end());
        if (!seats.empty()) token = welcome.token;
        status = net::Status::loading;
        timeline_.hash_every = welcome.hash_every;
        if (!commands_taken_) commands_taken_ = welcome.commands_taken;
        // Another session may have used the token meanwhile, so the count may be beyond this one's commands.
        forget_commands(std::min<std::uint64_t>(welcome.commands_taken - *commands_taken_, ever_posted_));
        commands_taken_ = welcome.commands_taken;
        return true;
    }

    bool take(StateFollows& follows) {
        if (status == net::Status::connecting || std::exchange(visit_.awaits_state, true)) return false;
        if (!std::exchange(visit_.following, true)) {
            if (follows.step > latest_start) return false;
            timeline_.expect(follows.step);
            timeline_.catching_up = true;
            return true;
        }
        if (!visit_.desynced || follows.step != timeline_.known()) return false;
        visit_.healing_step = follows.step;
        timeline_.hold();
        return true;
    }

    bool take(StepExtras& extras) {
        if (visit_.extras || !are_valid(extras.seats) || !are_valid(extras.commands)) return false;
        visit_.extras = std::move(extras);
        return true;
    }

    bool take(Step& step) {
        if (!visit_.following || visit_.last_hash || !are_valid(step.inputs)) return false;
        StepExtras extras = std::exchange(visit_.extras, std::nullopt).value_or(StepExtras{});
        timeline_.add(
            {std::move(extras.seats), std::move(step.inputs), std::move(extras.commands), extras.hash});
        return true;
    }

    bool take(CommandsTaken& taken) {
        if (!commands_taken_ || taken.count - *commands_taken_ > visit_.commands_posted) return false;
        visit_.commands_posted -= static_cast<std::size_t>(taken.count - *commands_taken_);
        forget_commands(taken.count - *commands_taken_);
        commands_taken_ = taken.count;
        return true;
    }

    bool take(Finish& finish) { return visit_.following && !std::exchange(visit_.last_hash, finish.hash); }

    void forget_commands(std::uint64_t count) {
        commands_.erase(commands_.begin(), commands_.begin() + static_cast<std::ptrdiff_t>(count));
        ever_posted_ -= static_cast<std::size_t>(count);
    }

    void watch_the_time() {
        const double waited = now_ - visit_.began;
        const Link* link = visit_.connection ? &visit_.connection->link : nullptr;
        if (link != nullptr && link->closed()) {
            end(Cause::host_left, "The host has left.");
        } else if (status == net::Status::connecting) {
            if (waited > options.connect_timeout && visit_.refusals != 0) {
                end_for_wrong_key();
            } else if (waited > options.connect_timeout) {
                end(Cause::no_answer,
                    "The host did not answer. Check its address and port, and that no firewall "
                    "or router is in the way.");
            } else if (link != nullptr && now_ - link->heard_at() > options.timeout / 2) {
                // The host may have had no room for the connection, so this one starts again.
                hang_up();
            }
        } else if (now_ - link->heard_at() > options.timeout ||
                   link->backlog(Stream::live) > largest_backlog) {
            // A goodbye that got through would give up the seats.
            visit_.connection.reset();
            end(Cause::timed_out, "The connection to the host timed out.");
        } else if (!visit_.ready && waited > options.join_timeout) {
            end(Cause::too_slow, "Getting the host's state and catching up took longer than join_timeout.");
        }
    }

    void load() {
        const bool heals = visit_.loaded;
        if (heals && timeline_.held() == nullptr) return;
        State state = *std::exchange(visit_.state, std::nullopt);
        if (!are_valid(state.seats) || !are_valid(state.inputs))
            return end(Cause::bad_data, "The host's state names a seat that cannot be.");
        const Result<> loaded =
            from_binary(simulation.world, simulation.schema, state.save,
                        {.limits = options.limits, .source = "The host's state was refused"});
        if (!loaded) return end(Cause::bad_data, as_plain_text(loaded.error().message));

        net::Desync desync{.noticed_step = visit_.desynced.value_or(0), .step = visit_.healing_step};
        if (heals) desync.own = std::move(*timeline_.held());
        StepInputs inputs = empty_seats(visit_.seat_count);
        apply({std::move(state.seats), std::move(state.inputs), {}, {}}, inputs);
        apply({}, inputs);
        timeline_.begin(std::move(inputs));
        visit_.loaded = true;
        visit_.awaits_state = false;
        visit_.desynced.reset();
        if (!heals) return;
        ++stats.desyncs;
        simulation.world.snapshot(desync.host);
        desync.differences = diff(desync.own, desync.host, simulation.schema);
        log({"Healed a ", to_string(desync)});
        if (options.on_desync) options.on_desync(desync);
    }

    void play(double seconds, const ReadInput& read) {
        const double length = simulation.schedule.fixed_step();
        const bool plays = visit_.ready && !seats.empty() && !visit_.last_hash;
        const std::size_t prediction = plays ? options.max_prediction : 0;
        Pacer& pacer = visit_.pacer;
        pacer.advance(seconds / length, timeline_.known());
        pacer.steer(visit_.connection->link.figures(), length, options.input_delay, prediction);
        if (plays && pacer.started()) send_inputs(read);

        const std::uint64_t wanted = step_of(pacer.world_clock());
        const bool is_paced = visit_.ready && pacer.started() && !visit_.last_hash;
        const std::uint64_t target =
            is_paced ? std::min(wanted, timeline_.known() + prediction) : timeline_.known();
        const auto most = catch_up_steps + static_cast<std::size_t>(std::min(seconds / length, 56.0));
        stats.rollback = timeline_.advance(
            target, most, [this](std::uint64_t step, StepInputs& guess) { put_own_inputs(step, guess); });
        while (!visit_.inputs.empty() && visit_.inputs.front().step <= timeline_.settled())
            visit_.inputs.pop_front();

        const auto shown = static_cast<double>(timeline_.now());
        fraction = is_paced ? static_cast<float>(std::clamp(pacer.world_clock() - shown, 0.0, 1.0)) : 1;
        stats.step = timeline_.now();
        stats.confirmed_step = timeline_.settled();
        if (plays)
            stats.input_delay =
                static_cast<std::size_t>(std::lround(pacer.input_clock() - pacer.world_clock()));

        const bool caught_up = timeline_.settled() == timeline_.known();
        if (!visit_.ready && caught_up) {
            visit_.ready = true;
            timeline_.catching_up = false;
            post(Ready{});
        }
        if (visit_.ready) {
            status = timeline_.known() == 0 ? net::Status::waiting : net::Status::playing;
            while (visit_.commands_posted < commands_.size()) post(commands_[visit_.commands_posted++]);
            ever_posted_ = std::max(ever_posted_, visit_.commands_posted);
        }
        if (timeline_.mismatch() && !visit_.desynced) ask_for_heal(*timeline_.mismatch());
        if (visit_.last_hash && caught_up && !visit_.desynced) finish();
    }

    void send_inputs(const ReadInput& read) {
        // The host has run at least the steps that are known here, so it accepts any input within this reach.
        const std::uint64_t last =
            std::min(step_of(visit_.pacer.input_clock()), timeline_.known() + furthest_input);
        // After a jump of the clock, the older steps would come too late.
        const std::uint64_t skipped = last - std::min<std::uint64_t>(last, catch_up_steps);
        const std::uint64_t first = visit_.last_input == 0 ? last : std::max(visit_.last_input, skipped) + 1;
        for (std::uint64_t step = std::max(first, timeline_.known() + 1); step <= last; ++step) {
            visit_.inputs.push_back(read_inputs(step, read));
            visit_.last_input = step;
            post(InputsForStep{static_cast<std::uint16_t>(step), visit_.inputs.back().inputs});
        }
    }

    void put_own_inputs(std::uint64_t step, StepInputs& guess) const {
        const auto own = std::ranges::lower_bound(visit_.inputs, step, {}, &TimedInputs::step);
        if (own == visit_.inputs.end() || own->step != step) return;
        for (std::size_t player = 0; player < seats.size(); ++player) {
            if (guess.seats[seats[player]].present) guess.inputs[seats[player]] = own->inputs[player];
        }
    }

    void ask_for_heal(std::uint64_t step) {
        visit_.desynced = step;
        post(Desynced{step});
    }

    void finish() {
        timeline_.drop_guesses();
        if (hash(simulation.world, simulation.schema) == *visit_.last_hash) {
            end(Cause::finished, "The game is over.");
        } else if (++visit_.last_heals <= 2) {
            ask_for_heal(timeline_.settled());
        } else {
            end(Cause::bad_data,
                "The host's last state does not have the hash that the host gave for it. "
                "The host may have changed its state outside a step, as from a system of presentation.");
        }
    }

    net::Address host_;
    Timeline timeline_{simulation, feed};
    Visit visit_;
    std::deque<PlayerCommand> commands_;
    /// How many of those were posted on any visit, and so may have been taken.
    std::size_t ever_posted_ = 0;
    /// How many commands of these seats the host had taken before the first of `commands_`.
    std::optional<std::uint64_t> commands_taken_;
};

}  // namespace

std::unique_ptr<Peer> make_client(const Simulation& simulation, net::Transport& transport,
                                  net::SessionOptions options) {
    return std::make_unique<Client>(simulation, transport, std::move(options));
}

}  // namespace weft::detail::netcode
