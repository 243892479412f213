// The host never waits for an input. One that is missing is predicted, and one that comes late is the newest
// news of its player, so the prediction goes on from it.

#include <weft/net/session/private/seating.hpp>

#include <algorithm>

namespace weft::detail::netcode {
namespace {

/// Every command goes on to every peer, so each party has an allowance: this many bytes a second, of which it
/// can save up a second's worth. A command counts for a little more than its bytes.
constexpr double command_bytes = 4096;
constexpr double command_overhead = 32;
constexpr std::size_t most_commands_in_a_step = 256;

/// Takes the same time wherever they differ.
bool same_token(const net::Token& a, const net::Token& b) {
    std::byte differences{};
    for (std::size_t at = 0; at < a.bytes.size(); ++at) differences |= a.bytes[at] ^ b.bytes[at];
    return differences == std::byte{};
}

}  // namespace

Seating::Seating(std::size_t count, const Binding& binding)
    : binding_(binding), seats_(count), inputs_(empty_seats(count)) {}

bool Seating::seat(Party& party, std::size_t count, double now) {
    std::vector<std::uint8_t> chosen;
    // A token stays good for as long as it can, so seats that nobody has had go first.
    for (const bool used : {false, true}) {
        for (std::size_t seat = 0; seat < seats_.size() && chosen.size() < count; ++seat) {
            const Place& place = seats_[seat];
            if (place.party == nullptr && place.token.has_value() == used && place.held_until <= now)
                chosen.push_back(static_cast<std::uint8_t>(seat));
        }
    }
    if (chosen.size() < count) return false;
    std::ranges::sort(chosen);
    for (const std::uint8_t seat : chosen)
        seats_[seat] = {.party = &party, .token = party.token, .leaves = seats_[seat].leaves};
    party.seats = std::move(chosen);
    return true;
}

std::vector<std::uint8_t> Seating::seats_of(const net::Token& token) const {
    std::vector<std::uint8_t> found;
    for (std::size_t seat = 0; seat < seats_.size(); ++seat) {
        if (seats_[seat].token && same_token(*seats_[seat].token, token))
            found.push_back(static_cast<std::uint8_t>(seat));
    }
    return found;
}

void Seating::seat_again(Party& party) {
    party.seats = seats_of(party.token);
    // One who dropped out while loading has never been in the game.
    party.returned = seats_[party.seats.front()].has_played;
    for (const std::uint8_t seat : party.seats) seats_[seat].party = &party;
}

void Seating::vacate(const Party& party, double held_until) {
    for (const std::uint8_t seat : party.seats) {
        Place& place = seats_[seat];
        place.party = nullptr;
        // A return that fails does not end the hold that it began with.
        place.held_until = party.ready ? held_until : std::max(place.held_until, held_until);
        place.leaves = inputs_.seats[seat].present;
    }
}

std::size_t Seating::ready_seats() const {
    return static_cast<std::size_t>(std::ranges::count_if(
        seats_, [](const Place& place) { return place.party != nullptr && place.party->ready; }));
}

std::uint64_t Seating::commands_taken(const Party& party) const {
    return party.seats.empty() ? 0 : seats_[party.seats.front()].commands_taken;
}

StepChanges Seating::fix(std::uint64_t step, double seconds) {
    StepChanges changes;
    for (std::size_t seat = 0; seat < seats_.size(); ++seat) {
        Place& place = seats_[seat];
        const auto number = static_cast<std::uint8_t>(seat);
        if (place.leaves) {
            changes.seats.push_back({number});
        } else if (place.party != nullptr && place.party->ready && !inputs_.seats[seat].present) {
            changes.seats.push_back({number, true, place.party->returned, place.party->name});
            place.has_played = true;
        }
    }
    // The first turn goes round, so that no seat always wins a race between commands.
    for (std::size_t turn = 0; turn < seats_.size(); ++turn) {
        const auto seat = static_cast<std::size_t>((step + turn) % seats_.size());
        Party* party = seats_[seat].party;
        if (party == nullptr || !party->ready || party->seats.front() != seat) continue;
        if (std::ranges::any_of(party->seats, [&](std::uint8_t own) { return seats_[own].leaves; })) continue;
        fix_inputs(*party, step, changes);
        take_commands(*party, seconds, changes);
    }
    for (Place& place : seats_) place.leaves = false;
    apply(changes, inputs_);
    return changes;
}

void Seating::fix_inputs(Party& party, std::uint64_t step, StepChanges& changes) {
    std::optional<TimedInputs> newest;
    for (; !party.inputs.empty() && party.inputs.front().step <= step; party.inputs.pop_front()) {
        newest = std::move(party.inputs.front());
        if (newest->step < step) ++party.late_inputs;
    }
    for (std::size_t player = 0; player < party.seats.size(); ++player) {
        const std::uint8_t seat = party.seats[player];
        Place& place = seats_[seat];
        const bool arrived = newest && !newest->inputs[player].empty();
        InputBytes input = arrived ? newest->inputs[player] : inputs_.inputs[seat];
        place.missing = arrived ? step - newest->step : place.missing + 1;
        if (place.missing > patience) input.clear();
        if (place.missing != 0) binding_.predict(input);
        if (input != inputs_.inputs[seat]) changes.inputs.push_back({seat, input});
    }
}

void Seating::take_commands(Party& party, double seconds, StepChanges& changes) {
    party.command_allowance = std::min(party.command_allowance + command_bytes * seconds, command_bytes);
    while (!party.commands.empty() && party.command_allowance > 0 &&
           changes.commands.size() < most_commands_in_a_step) {
        SeatCommand command{party.seats[party.commands.front().player],
                            std::move(party.commands.front().bytes)};
        party.commands.pop_front();
        party.command_allowance -= static_cast<double>(command.bytes.size()) + command_overhead;
        ++seats_[party.seats.front()].commands_taken;
        if (binding_.accepts(command)) changes.commands.push_back(std::move(command));
    }
}

}  // namespace weft::detail::netcode
