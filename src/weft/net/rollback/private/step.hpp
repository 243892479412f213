#pragma once

// A step's inputs travel as what has changed since the step before. The host and the joiners apply the same
// changes with the same function, so they cannot come to differ.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <weft/net/game/detail/binding.hpp>
#include <weft/schedule/schedule.hpp>

namespace weft::detail::netcode {

/// For how many steps a missing input is predicted, before it becomes neutral.
inline constexpr std::uint64_t patience = 15;

struct InputChange {
    std::uint8_t seat = 0;
    InputBytes input{};
};

struct SeatChange {
    std::uint8_t seat = 0;
    bool present = false;
    bool returned = false;
    std::string name{};
};

/// What the host has fixed for one step.
struct StepChanges {
    std::vector<SeatChange> seats;
    std::vector<InputChange> inputs;
    std::vector<SeatCommand> commands;
    /// Of the host's state after the step.
    std::optional<std::uint64_t> hash;
};

/// That many empty seats.
[[nodiscard]] StepInputs empty_seats(std::size_t count);
/// Turns a step's inputs into those of the next. Each seat that the changes name must exist.
void apply(const StepChanges& changes, StepInputs& step);

/// The game that a session runs.
struct Simulation {
    World& world;
    Schedule& schedule;
    const Schema& schema;
    Binding& binding;

    void step(const StepInputs& inputs, Replay replay) const {
        binding.publish(world, inputs);
        schedule.step(world, replay);
    }
};

}  // namespace weft::detail::netcode
