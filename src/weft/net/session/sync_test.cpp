// Keeps the state after each of the last few steps, as they first ran. A step that comes out differently the
// second time goes to `check_replay`, which can often name the system.

#include <weft/net/session/sync_test.hpp>

#include <deque>

#include <weft/net/session/private/messages.hpp>
#include <weft/save/saves.hpp>

namespace weft::detail::netcode {

struct SyncTestCore::State {
    struct Run {
        StepInputs inputs;
        Snapshot state{};
        std::uint64_t hash = 0;
    };

    void keep(StepInputs inputs) {
        Run& run = runs.emplace_back(Run{std::move(inputs)});
        simulation.world.snapshot(run.state);
        run.hash = weft::hash(run.state, simulation.schema);
    }

    /// Fills in the seats, from how many inputs there are now and were before.
    void seat(StepInputs& inputs) const {
        const std::size_t present = inputs.inputs.size();
        inputs.seats = runs.back().inputs.seats;
        inputs.seats.resize(std::max(inputs.seats.size(), present));
        inputs.inputs.resize(inputs.seats.size());
        for (std::size_t index = 0; index < inputs.seats.size(); ++index) {
            const bool was = inputs.seats[index].present;
            const bool is = index < present;
            inputs.seats[index] = {.present = is, .joined = is && !was, .left = was && !is};
        }
    }

    net::Desync describe(std::size_t place) {
        World& world = simulation.world;
        const std::uint64_t at = step - (runs.size() - 1 - place);
        net::Desync desync{at, at, diff(world, runs[place].state, simulation.schema)};
        world.snapshot(desync.own);
        world.restore(runs[place].state);
        world.snapshot(desync.host);
        world.restore(runs[place - 1].state);
        if (const auto divergence = check_replay(world, simulation.schedule, simulation.schema))
            desync.system = divergence->system;
        world.restore(runs.back().state);
        return desync;
    }

    Simulation simulation;
    std::size_t depth;
    std::uint64_t step = 0;
    std::deque<Run> runs{};
};

SyncTestCore::SyncTestCore(World& world, Schedule& schedule, const Schema& schema, Binding& binding,
                           std::size_t depth)
    : state_(std::make_unique<State>(State{{world, schedule, schema, binding}, depth})) {
    if (depth < 1 || depth > 60) fail("A SyncTest needs a depth of 1 to 60 steps.");
    binding.publish(world, {});
}

SyncTestCore::~SyncTestCore() = default;

std::optional<net::Desync> SyncTestCore::step(StepInputs inputs) {
    if (inputs.inputs.size() > most_seats) fail("SyncTest::step() was given more than 255 inputs.");
    auto& [simulation, depth, step, runs] = *state_;
    if (runs.empty()) {
        simulation.schedule.run_stage(simulation.world, stage::startup);
        state_->keep({});
    }
    state_->seat(inputs);
    simulation.step(inputs, Replay::no);
    state_->keep(std::move(inputs));
    if (runs.size() > depth + 1) runs.pop_front();

    // Loading runs the hooks for every entity and is dear, so it takes the place of one restore in each
    // second.
    if (++step % 60 == 0) {
        from_binary(simulation.world, simulation.schema, to_binary(runs.front().state, simulation.schema))
            .value();
    } else {
        simulation.world.restore(runs.front().state);
    }
    for (std::size_t place = 1; place < runs.size(); ++place) {
        simulation.step(runs[place].inputs, Replay::yes);
        if (hash(simulation.world, simulation.schema) != runs[place].hash) return state_->describe(place);
    }
    return std::nullopt;
}

}  // namespace weft::detail::netcode
