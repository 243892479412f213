#pragma once

// Finds what would desync a game, with no network and no second machine. Every step is run again as a joiner
// would run it: after a rollback, and from time to time after loading a save.

#include <cstddef>
#include <memory>
#include <optional>

#include <weft/net/game/detail/binding.hpp>
#include <weft/net/session/options.hpp>
#include <weft/schedule/schedule.hpp>

namespace weft::detail::netcode {

/// The half of a `SyncTest` that knows no types.
class SyncTestCore {
public:
    SyncTestCore(World& world, Schedule& schedule, const Schema& schema, Binding& binding, std::size_t depth);
    SyncTestCore(const SyncTestCore&) = delete;
    SyncTestCore& operator=(const SyncTestCore&) = delete;
    ~SyncTestCore();

    [[nodiscard]] std::optional<net::Desync> step(StepInputs inputs);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace weft::detail::netcode

namespace weft::net {

/// Runs a game's steps in place of a `Session`, and checks that each comes out the same when it is run again.
/// It catches what is kept outside the world, in a global or a capture, and state that a save loses. It
/// cannot catch what is constant in one process and differs in another.
///
/// @code
/// weft::net::SyncTest<Keys> test{world, schedule, schema};
/// if (const auto desync = test.step({first_keys, second_keys})) std::puts(to_string(*desync).c_str());
/// @endcode
template <class Input, class Command = NoCommand>
class SyncTest {
public:
    /// The first three must outlive it. Each step is followed by a rollback of `depth` steps, from 1 to 60.
    SyncTest(World& world, Schedule& schedule, const Schema& schema, std::size_t depth = 8)
        : core_(world, schedule, schema, binding_, depth) {}

    /// Runs one step, with an input for each seat that is present. A seat joins when the list grows, and
    /// leaves when it shrinks. After a desync, the world goes on from the first run.
    [[nodiscard]] std::optional<Desync> step(const std::vector<Input>& inputs,
                                             const PlayerCommands<Command>& commands = {}) {
        detail::netcode::StepInputs step;
        for (const Input& input : inputs) step.inputs.push_back(detail::netcode::as_input(encode(input)));
        for (const auto& sent : commands.all) {
            if (sent.seat >= inputs.size())
                detail::fail("SyncTest::step() was given a command from a seat that has no input.");
            step.commands.push_back({static_cast<std::uint8_t>(sent.seat), encode(sent.command)});
        }
        return core_.step(std::move(step));
    }

private:
    detail::netcode::TypedBinding<Input, Command> binding_;
    detail::netcode::SyncTestCore core_;
};

}  // namespace weft::net
