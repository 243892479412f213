#pragma once

// The machinery of a session is compiled once, and knows inputs and commands only as bytes. A `Binding` is
// the thin typed layer that turns those into the game's resources, and calls the game's own functions.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <type_traits>
#include <vector>

#include <weft/base/inline_vector.hpp>
#include <weft/net/game/inputs.hpp>
#include <weft/save/codec/encoding.hpp>
#include <weft/save/schema/schema.hpp>
#include <weft/world/event_record.hpp>
#include <weft/world/world.hpp>

namespace weft::net {

/// @private The command type of a game that sends none.
struct NoCommand {};

}  // namespace weft::net

namespace weft::detail::netcode {

/// An encoded input. No bytes at all stand for the neutral one.
using InputBytes = InlineVector<std::byte, 64>;

struct SeatCommand {
    std::uint8_t seat = 0;
    std::vector<std::byte> bytes{};

    friend bool operator==(const SeatCommand&, const SeatCommand&) = default;
};

/// All that a step takes from outside the world.
struct StepInputs {
    std::vector<net::Seat> seats;
    std::vector<InputBytes> inputs;
    std::vector<SeatCommand> commands;

    friend bool operator==(const StepInputs&, const StepInputs&) = default;
};

/// An input of more than 64 bytes is misuse.
[[nodiscard]] InputBytes as_input(std::span<const std::byte> encoded);
/// The limits within which a stranger's input or command is decoded.
[[nodiscard]] const LoadOptions& message_limits();

class Binding {
public:
    Binding() = default;
    Binding(const Binding&) = delete;
    Binding& operator=(const Binding&) = delete;
    virtual ~Binding() = default;

    /// Sets the resources. An input that does not decode is neutral, and such a command is left out.
    virtual void publish(World& world, const StepInputs& step) = 0;
    /// Replaces an input by the guess for the step after it.
    virtual void predict(InputBytes& input) const = 0;
    [[nodiscard]] virtual bool accepts(std::size_t seat, const InputBytes& input) const = 0;
    [[nodiscard]] virtual bool accepts(const SeatCommand& command) const = 0;
    /// Lists the two types as the locals "input" and "command", for a fingerprint.
    virtual void list_types(Schema& of_input, Schema& of_command) const = 0;
};

template <class Input, class Command>
class TypedBinding final : public Binding {
public:
    void publish(World& world, const StepInputs& step) override {
        auto& inputs = resource<net::Inputs<Input>>(world);
        inputs.seats = step.seats;
        inputs.values.clear();
        decoded_.resize(step.inputs.size());
        for (std::size_t seat = 0; seat < decoded_.size(); ++seat) {
            Decoded& known = decoded_[seat];
            if (known.bytes != step.inputs[seat]) known = {step.inputs[seat], value_of(step.inputs[seat])};
            inputs.values.push_back(known.value);
        }
        auto& commands = resource<net::PlayerCommands<Command>>(world).all;
        commands.clear();
        for (const SeatCommand& sent : step.commands) {
            if (Result<Command> command = decode<Command>(sent.bytes, message_limits()))
                commands.push_back({sent.seat, std::move(*command)});
        }
    }

    void predict(InputBytes& input) const override {
        if (predictor && !input.empty()) input = as_input(encode(predictor(value_of(input))));
    }

    [[nodiscard]] bool accepts(std::size_t seat, const InputBytes& bytes) const override {
        const Result<Input> input = decode<Input>(bytes, message_limits());
        return input && (!input_rule || input_rule(seat, *input));
    }

    [[nodiscard]] bool accepts(const SeatCommand& sent) const override {
        const Result<Command> command = decode<Command>(sent.bytes, message_limits());
        return command && (!command_rule || command_rule(sent.seat, *command));
    }

    void list_types(Schema& of_input, Schema& of_command) const override {
        of_input.local<Input>("input");
        of_command.local<Command>("command");
    }

    std::function<Input(const Input&)> predictor;
    std::function<bool(std::size_t, const Input&)> input_rule;
    std::function<bool(std::size_t, const Command&)> command_rule;

private:
    struct Decoded {
        InputBytes bytes;
        Input value{};
    };

    static Input value_of(const InputBytes& bytes) {
        if (bytes.empty()) return {};
        Result<Input> input = decode<Input>(bytes, message_limits());
        return input ? std::move(*input) : Input{};
    }

    template <class T>
    static T& resource(World& world) {
        T* found = world.try_resource<T>();
        return found != nullptr ? *found : world.set_resource(T{});
    }

    /// Most inputs are those of the step before, and need no decoding.
    std::vector<Decoded> decoded_;
};

/// Sends `Cancelled<E>` and `Confirmed<E>` for an `E` that is known by its id.
struct EventReport {
    using Send = void (*)(World& world, std::span<const void* const> events, std::uint64_t step);

    TypeId event;
    TypeId cancelled;
    TypeId confirmed;
    Send cancel = nullptr;
    Send confirm = nullptr;
};

/// Reports differ from peer to peer, so the simulation's readers must not get them.
template <template <class> class Report, class E>
void send_report(World& world, std::span<const void* const> events, std::uint64_t step) {
    if (events.empty()) return;
    std::vector<Report<E>> reports;
    std::vector<const void*> addresses;
    reports.reserve(events.size());
    addresses.reserve(events.size());
    for (const void* event : events)
        addresses.push_back(&reports.emplace_back(Report<E>{*static_cast<const E*>(event), step}));
    EventRecord::present(world, type_id<Report<E>>(), addresses);
}

}  // namespace weft::detail::netcode
