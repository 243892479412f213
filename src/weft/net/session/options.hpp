#pragma once

// What a game can choose about a session, and what a session says about itself. The defaults suit an action
// game for a few players at 60 steps a second.

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <weft/net/wire/key.hpp>
#include <weft/reflect/fields.hpp>
#include <weft/save/compare/compare.hpp>
#include <weft/save/io/options.hpp>
#include <weft/world/state/snapshot.hpp>

namespace weft::net {

/// A secret that the host gives each player, with which that player can return to the same seats. To keep one
/// in a file, `encode` it.
struct Token {
    /// Random bytes.
    std::array<std::byte, 16> bytes{};
};
WEFT_FIELDS(Token, bytes);

/// How a peer's state differed from the host's. To look at both in full, give each snapshot to `save_file`.
struct Desync {
    /// The first step whose hashes were compared and differed.
    std::uint64_t noticed_step = 0;
    /// The step after which the two states were taken, which is the same or a little later.
    std::uint64_t step = 0;
    /// The first hundred. This peer is on the left.
    std::vector<Difference> differences{};
    /// The system that is not repeatable, if a `SyncTest` could tell.
    std::string system{};
    /// This peer's state. In a `SyncTest`, that of the step's second run.
    Snapshot own{};
    /// The host's state. In a `SyncTest`, that of the step's first run.
    Snapshot host{};
};

/// As in "desync at step 120: 4v1 ship.shield: 41 vs 42".
[[nodiscard]] std::string to_string(const Desync& desync);

/// How to set up a `Session`. Times are in seconds.
struct SessionOptions {
    /// On the host: how many seats there are, from 1 to 255.
    std::size_t players = 2;
    /// The secret that all peers share. Without one, anybody who can reach the host can join and listen in.
    std::optional<SharedKey> key{};
    /// On the host: allows a transport that strangers can reach to go without a key.
    bool open_to_anyone = false;
    /// On the host: how many seats must be taken before the first step. Other players may join later.
    std::size_t wait_for = 0;
    /// On the host: how many peers may watch without a seat, at most 1,024.
    std::size_t spectators = 4;
    /// How many seats this peer takes, at most 8. With none it is a spectator, or a dedicated host.
    std::size_t local_players = 1;
    /// What its players are called: at most 32 bytes of UTF-8, with no control characters.
    std::string name{};
    /// Any text that all peers must agree on. Put in it what a fingerprint cannot see: the version of the
    /// game's code, and a hash of its data.
    std::string version{};
    /// On a joiner: the token of the seats to return to.
    std::optional<Token> token{};
    /// How many steps, at most 60, pass before this peer shows its own input. Each saves one of rollback.
    std::size_t input_delay = 0;
    /// On a joiner: how many steps, at most 60, it may run ahead of the host's inputs. A longer round trip is
    /// made up with input delay. 0 is lockstep.
    std::size_t max_prediction = 10;
    /// After how much silence the other end counts as gone.
    double timeout = 5;
    /// On a joiner: how long to wait for the host's first answer.
    double connect_timeout = 10;
    /// How long a joiner may take to get the state and catch up.
    double join_timeout = 60;
    /// On the host: how long the seats of a player who timed out are kept from others.
    double seat_timeout = 60;
    /// On the host: after every how many steps the peers compare hashes, or 0 for never.
    std::size_t hash_every = 30;
    /// On the host: the least time between two heals of one peer.
    double heal_interval = 5;
    /// On the host: the most bytes a second that states may take, for all joiners together.
    double state_rate = 2e6;
    /// On a joiner: what the host's state may cost.
    LoadLimits limits{.max_bytes = std::size_t{1} << 26U, .max_memory = std::size_t{1} << 29U};
    /// On a joiner: is called during `advance`, when a desync has been healed.
    std::function<void(const Desync&)> on_desync{};
    /// Is called during `advance` with a line for a log, such as who has joined or why one was refused.
    std::function<void(std::string_view)> log{};
};

/// What a session is doing.
enum class Status : std::uint8_t {
    /// A joiner has yet to be admitted.
    connecting,
    /// A joiner is getting the host's state, or catching up. Its world is not yet worth showing.
    loading,
    /// The host is waiting for players, before the first step.
    waiting,
    /// Steps are being run.
    playing,
    /// The host has run its last step, and is waiting for the others to reach it.
    finishing,
    /// It is over, and `Session::ending` says why.
    ended
};

/// Why a session ended.
struct Ending {
    /// The causes.
    enum class Cause : std::uint8_t {
        /// The host's last step has been run. A joiner's state is then the same as the host's.
        finished,
        /// This peer called `leave`.
        left,
        /// The host left.
        host_left,
        /// Nothing came from the host for `timeout`.
        timed_out,
        /// The host did not answer within `connect_timeout`.
        no_answer,
        /// The host has another key, or only one end has a key.
        wrong_key,
        /// There is no room for this peer.
        full,
        /// The fingerprints differ, and the message says where.
        different_build,
        /// The token is not that of any seats.
        unknown_token,
        /// Another peer has returned to these seats with their token.
        replaced,
        /// The host had already run its last step.
        too_late,
        /// This peer could not keep up with the game.
        too_slow,
        /// One end sent what the other cannot accept.
        bad_data,
        /// A step or a hash reported an error, which is the message. Or one did on the host, which keeps the
        /// message to itself.
        failed
    };

    /// For the program.
    Cause cause = Cause::finished;
    /// For a person.
    std::string message{};
};

}  // namespace weft::net
