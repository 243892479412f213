// The plain operations on a step's inputs.

#include <weft/net/rollback/private/step.hpp>

#include <algorithm>

namespace weft::detail::netcode {

InputBytes as_input(std::span<const std::byte> encoded) {
    InputBytes input;
    if (encoded.size() > InputBytes::capacity()) {
        fail({"An input takes ", std::to_string(encoded.size()),
              " bytes when encoded, and the limit is 64. Send what is large or rare as a command."});
    }
    input.resize(encoded.size());
    std::ranges::copy(encoded, input.begin());
    return input;
}

const LoadOptions& message_limits() {
    static const LoadOptions options{.limits = {.max_memory = std::size_t{1} << 20U, .max_depth = 32}};
    return options;
}

StepInputs empty_seats(std::size_t count) {
    return {std::vector<net::Seat>(count), std::vector<InputBytes>(count), {}};
}

void apply(const StepChanges& changes, StepInputs& step) {
    for (net::Seat& seat : step.seats) seat.joined = seat.returned = seat.left = false;
    for (const SeatChange& change : changes.seats) {
        net::Seat& seat = step.seats[change.seat];
        if (change.present) seat.name = change.name;
        seat.present = seat.joined = change.present;
        seat.returned = change.present && change.returned;
        seat.left = !change.present;
        step.inputs[change.seat].clear();
    }
    for (const InputChange& change : changes.inputs) step.inputs[change.seat] = change.input;
    step.commands = changes.commands;
}

}  // namespace weft::detail::netcode
