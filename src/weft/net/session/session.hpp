#pragma once

// One peer of a game in which only inputs travel. The host fixes the inputs of each step, and never rewinds.
// A joiner runs ahead on guesses so that its own input shows at once, and rewinds when a guess was wrong.

#include <type_traits>
#include <utility>

#include <weft/net/game/events.hpp>
#include <weft/net/session/session_base.hpp>

namespace weft::net {

/// Runs a schedule's fixed steps in step with other peers. `Input` is what a player does in one step, and
/// takes at most 64 bytes when encoded. `Command` is what must happen exactly once, and takes at most 512.
/// Both need a description and a default value. One thread at a time may use a session. Destroying one tells
/// the others.
///
/// @code
/// auto socket = weft::net::listen({.address = "0.0.0.0", .port = 7777}).value();  // Or connect.
/// weft::net::Session<Keys> session{world, schedule, schema, socket, {.players = 8, .key = key}};
/// while (session.running()) {
///     session.advance(seconds, read_keys);
///     schedule.present(world, seconds, session.fraction());
/// }
/// std::puts(session.ending()->message.c_str());
/// @endcode
template <class Input, class Command = NoCommand>
class Session : public SessionBase {
public:
    /// Hosts or joins, as the transport says. The first four must outlive it. A host's game starts from its
    /// world as it is, and a joiner's world is replaced. From now on only the session may change the state.
    Session(World& world, Schedule& schedule, const Schema& schema, Transport& transport,
            SessionOptions options = {})
        : SessionBase(world, schedule, schema, std::make_unique<Typed>(), transport, std::move(options)) {}

    /// Lets this much time pass: receives, rewinds, steps and sends. Call it once a frame. It calls `read()`
    /// once for each new step to get the `Input`, or `read(local_player)` for each local player, counted from
    /// 0.
    ///
    /// An exception ends the session as `failed`, and passes on. Only a `weft::Error` in a joiner's step does
    /// not pass on, since the host's state may have caused it.
    template <class Read>
    void advance(double seconds, Read&& read) {
        static_assert(
            std::is_invocable_v<Read&> || std::is_invocable_v<Read&, std::size_t>,
            "advance() takes a function that returns the input, since a frame may have several steps "
            "or none. Write [&] { return keys; }.");
        advance_with(seconds, [&read]([[maybe_unused]] std::size_t player) {
            if constexpr (std::is_invocable_v<Read&, std::size_t>) {
                return detail::netcode::as_input(encode(static_cast<const Input&>(read(player))));
            } else {
                return detail::netcode::as_input(encode(static_cast<const Input&>(read())));
            }
        });
    }
    /// The same for a peer without players, or whose players do nothing.
    void advance(double seconds) {
        advance(seconds, [] { return Input{}; });
    }

    /// Sends a command, which reaches every peer's `PlayerCommands` in one and the same step. Its sender is
    /// counted among this peer's own players, from 0. False if 64 are pending, or the session has ended.
    [[nodiscard]] bool send(const Command& command, std::size_t local_player = 0) {
        return send_bytes(encode(command), local_player);
    }

    /// Has the session give presentation `Confirmed<E>` and `Cancelled<E>`. Call it before the first
    /// `advance`.
    template <class E>
    void confirm_events() {
        static_assert(std::is_copy_constructible_v<E> && traits<E>.copyable,
                      "confirm_events<E>() copies events.");
        add_report({type_id<E>(), type_id<Cancelled<E>>(), type_id<Confirmed<E>>(),
                    detail::netcode::send_report<Cancelled, E>, detail::netcode::send_report<Confirmed, E>});
    }

    /// Sets how an input that has not come is guessed from that of the step before. The default repeats it.
    /// After 15 such steps it is neutral. Use it to clear what means "just pressed".
    void predict_with(std::function<Input(const Input& last)> predict) {
        typed().predictor = std::move(predict);
    }
    /// Has the host ask before it takes a joiner's input. One that is refused counts as missing.
    void validate_inputs(std::function<bool(std::size_t seat, const Input& input)> accept) {
        typed().input_rule = std::move(accept);
    }
    /// Has the host ask before it applies a command. One that is refused is dropped.
    void validate_commands(std::function<bool(std::size_t seat, const Command& command)> accept) {
        typed().command_rule = std::move(accept);
    }

private:
    using Typed = detail::netcode::TypedBinding<Input, Command>;

    [[nodiscard]] Typed& typed() const { return static_cast<Typed&>(binding()); }
};

}  // namespace weft::net
