#pragma once

// What a game's systems read of a session: who is playing, and what each of them does in this step. A session
// sets these resources before every step, replayed ones too, and they are the same on every peer for a
// confirmed step. So they are transient: they need no place in a schema, and may still decide state.

#include <cstddef>
#include <string>
#include <vector>

#include <weft/reflect/traits.hpp>

namespace weft::net {

/// One player's place in a game, during one step.
struct Seat {
    /// What its latest player is called: at most 32 bytes of UTF-8, with no control characters.
    std::string name{};
    /// Whether somebody plays it.
    bool present = false;
    /// Whether this is that player's first step since arriving.
    bool joined = false;
    /// Whether one who has `joined` had this seat before, and came back with its token.
    bool returned = false;
    /// Whether this is the first step without its player.
    bool left = false;

    /// Compares every member.
    friend bool operator==(const Seat&, const Seat&) = default;
};

/// The resource that holds every seat's input for this step. A game without a session may set it itself.
///
/// @code
/// void steer(Ship& ship, weft::Res<const weft::net::Inputs<Keys>> inputs) {
///     ship.turn(inputs->of(ship.player));
/// }
/// @endcode
template <class Input>
struct Inputs {
    /// All the seats, taken or not.
    std::vector<Seat> seats{};
    /// The input of each seat.
    std::vector<Input> values{};

    /// The input of a seat. That of an empty seat, or of one that does not exist, is the neutral `Input{}`.
    [[nodiscard]] const Input& of(std::size_t index) const {
        static const Input neutral{};
        return index < values.size() ? values[index] : neutral;
    }
    /// A seat. One that does not exist is empty, so a number from the state needs no check.
    [[nodiscard]] const Seat& seat(std::size_t index) const {
        static const Seat empty{};
        return index < seats.size() ? seats[index] : empty;
    }
};

/// The resource that holds the commands which apply in this step. Each applies in one confirmed step, and
/// none is ever predicted.
template <class Command>
struct PlayerCommands {
    /// A command and its sender.
    struct Entry {
        /// The seat of the player who sent it.
        std::size_t seat = 0;
        /// What was given to `Session::send`.
        Command command{};
    };

    /// Those of one peer are in order of sending.
    std::vector<Entry> all{};
};

}  // namespace weft::net

namespace weft {

/// @private
template <class Input>
inline constexpr Traits traits<net::Inputs<Input>>{.transient = true};
/// @private
template <class Command>
inline constexpr Traits traits<net::PlayerCommands<Command>>{.transient = true};

}  // namespace weft
