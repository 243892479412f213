#pragma once

// The host's list of who has which seat, and the fixing of each step's inputs from what has arrived in time.
// It knows nothing of connections. A party is the players of one peer, the host's own included.

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include <weft/net/session/private/peer.hpp>

namespace weft::detail::netcode {

struct Party {
    std::vector<std::uint8_t> seats;
    std::string name;
    net::Token token;
    bool returned = false;
    /// Its seats join the game at the next step.
    bool ready = false;
    /// By step. An input with no bytes was refused.
    std::deque<TimedInputs> inputs;
    std::deque<PlayerCommand> commands;
    /// How many bytes of commands it may still have applied.
    double command_allowance = 0;
    std::uint64_t late_inputs = 0;
};

class Seating {
public:
    Seating(std::size_t count, const Binding& binding);

    /// Gives the party that many free seats, or changes nothing. It must stay where it is until `vacate`.
    [[nodiscard]] bool seat(Party& party, std::size_t count, double now);
    /// The seats that the token is for.
    [[nodiscard]] std::vector<std::uint8_t> seats_of(const net::Token& token) const;
    /// Gives the party its token's seats, which must be vacant.
    void seat_again(Party& party);
    /// The seats leave the game at the next step. Until that time nobody can have them without the token.
    void vacate(const Party& party, double held_until);

    [[nodiscard]] const Party* party_at(std::size_t seat) const { return seats_[seat].party; }
    [[nodiscard]] std::size_t ready_seats() const;
    /// How many commands have been taken from the party's token, over all its connections.
    [[nodiscard]] std::uint64_t commands_taken(const Party& party) const;

    /// Decides the next step, which has this number and length, and applies it to `inputs`.
    [[nodiscard]] StepChanges fix(std::uint64_t step, double seconds);
    /// Those of the latest step.
    [[nodiscard]] const StepInputs& inputs() const { return inputs_; }

private:
    struct Place {
        Party* party = nullptr;
        std::optional<net::Token> token{};
        double held_until = 0;
        bool leaves = false;
        bool has_played = false;
        /// The steps since its last input.
        std::uint64_t missing = 0;
        std::uint64_t commands_taken = 0;
    };

    void fix_inputs(Party& party, std::uint64_t step, StepChanges& changes);
    void take_commands(Party& party, double seconds, StepChanges& changes);

    const Binding& binding_;
    std::vector<Place> seats_;
    StepInputs inputs_;
};

}  // namespace weft::detail::netcode
