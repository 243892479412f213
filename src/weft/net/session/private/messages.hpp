#pragma once

// All that peers say to each other. Each message is one of these structs, as `weft::encode` writes it, and a
// link delivers them once and in order. So nothing here deals with loss, and nothing is parsed by hand.
//
//     joiner  Hello            Ready  Inputs, Command, Desynced...
//     host    Welcome  StateFollows   Step...  Finish                or Dismissal at any time
//                      State, on the bulk stream
//
// A change to any of them needs a new `protocol_version`. `Dismissal` must keep its place and its form, since
// it is how a peer of another version is told so.

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <weft/net/rollback/private/step.hpp>
#include <weft/net/session/options.hpp>
#include <weft/net/wire/private/link.hpp>

namespace weft::detail::netcode {

inline constexpr std::uint64_t protocol_version = 1;

inline constexpr std::size_t most_seats = 255;
inline constexpr std::size_t most_local_players = 8;
inline constexpr std::size_t longest_name = 32;
inline constexpr std::size_t largest_command = 512;
inline constexpr std::size_t most_pending_commands = 64;
/// How many steps beyond the host's an input may be for.
inline constexpr std::uint64_t furthest_input = 256;
inline constexpr std::size_t largest_to_host = 1024;
inline constexpr std::size_t largest_from_host = std::size_t{1} << 18U;

struct Hello {
    /// A hash of the whole fingerprint.
    std::uint64_t build = 0;
    std::uint8_t players = 0;
    std::string name{};
    std::optional<net::Token> token{};
};
/// The joiner has caught up, and its seats can join the game.
struct Ready {};
/// One input for each of the joiner's seats. It cannot name any other seat.
struct InputsForStep {
    /// The low bits of the step.
    std::uint16_t step = 0;
    std::vector<InputBytes> inputs{};
};
struct PlayerCommand {
    /// Counted among the joiner's own players.
    std::uint8_t player = 0;
    Bytes bytes{};
};
/// Asks for the host's state.
struct Desynced {
    std::uint64_t step = 0;
};

using ToHost = std::variant<Hello, Ready, InputsForStep, PlayerCommand, Desynced>;

struct Part {
    std::string name;
    std::uint64_t hash = 0;
};
struct Dismissal {
    net::Ending::Cause cause = net::Ending::Cause::bad_data;
    /// The host's, if that is what differs.
    std::vector<Part> fingerprint{};
};
struct Welcome {
    std::uint8_t seat_count = 0;
    std::vector<std::uint8_t> seats{};
    net::Token token{};
    std::uint64_t commands_taken = 0;
    std::uint64_t hash_every = 0;
};
/// A `State` of this step is on its way. For a joiner that has none, the steps after it start here.
struct StateFollows {
    std::uint64_t step = 0;
};
/// The parts of the coming step that most steps lack.
struct StepExtras {
    std::vector<SeatChange> seats{};
    std::vector<SeatCommand> commands{};
    std::optional<std::uint64_t> hash{};
};
struct Step {
    std::vector<InputChange> inputs{};
};
/// How many commands of the joiner's seats have ever been applied or refused.
struct CommandsTaken {
    std::uint64_t count = 0;
};
/// The last step has been sent.
struct Finish {
    std::uint64_t hash = 0;
};

using FromHost = std::variant<Dismissal, Welcome, StateFollows, StepExtras, Step, CommandsTaken, Finish>;

struct State {
    /// The seats and inputs of its step, as changes to empty seats.
    std::vector<SeatChange> seats{};
    std::vector<InputChange> inputs{};
    Bytes save{};
};

[[nodiscard]] Bytes write_message(const ToHost& message);
[[nodiscard]] Bytes write_message(const FromHost& message);
[[nodiscard]] Bytes write_state(const State& state);
// These are safe on any bytes. They check the form of a message, and its reader checks the meaning.
[[nodiscard]] Result<ToHost> read_to_host(ByteSpan bytes);
[[nodiscard]] Result<FromHost> read_from_host(ByteSpan bytes);
[[nodiscard]] Result<State> read_state(ByteSpan bytes);

/// Whether it is UTF-8 of at most that many bytes, with nothing that controls a terminal or reorders text.
[[nodiscard]] bool is_plain_text(std::string_view text, std::size_t longest);
/// The text with a question mark for each character that is not plain.
[[nodiscard]] std::string as_plain_text(std::string_view text);

}  // namespace weft::detail::netcode
