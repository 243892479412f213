// Faults in each call of a tiled simulation, in one process.

#include <cstdint>
#include <exception>
#include <filesystem>
#include <optional>
#include <utility>

#include <sys/wait.h>
#include <unistd.h>

#include <shard/wanderers.hpp>
#include <support/validator.hpp>

#include "sweep.hpp"

namespace faults {
namespace {

using weft::shard::Simulation;

/// Two tiles, with a handful of wanderers who move, have ghosts and send messages.
weft::shard::Model small_model() {
    const wanderers::Setup setup{3, {{wanderers::side, wanderers::side}, 2, 1, true, false}, 3, false, 8};
    return wanderers::make_model(setup);
}

Simulation after_steps(std::uint64_t steps) {
    Simulation simulation{small_model()};
    while (simulation.steps() < steps) simulation.step();
    return simulation;
}

void require_intact_tiles(Simulation& simulation) {
    simulation.each_tile([](const weft::World& tile) { support::require_intact(tile); });
}

bool is_halted(Simulation& simulation) {
    try {
        simulation.step();
    } catch (const weft::Error& error) {
        return error.message.starts_with("The simulation cannot go on");
    }
    return false;
}

TEST(ShardFaults, AStartFailsOrIsWhole) {
    const std::uint64_t expected = after_steps(1).hash();
    EXPECT_TRUE(sweep_long([&](std::optional<Fault> fault) {
        weft::shard::Model model = small_model();
        std::optional<Simulation> simulation;
        Outcome outcome = inject(fault, [&] { simulation.emplace(std::move(model)); });
        demand(outcome.thrown || wanderers::hash_after(*simulation, 1) == expected,
               "the simulation began differently");
        return outcome;
    }));
}

TEST(ShardFaults, AFailedStepHaltsTheSimulation) {
    const std::uint64_t expected = after_steps(3).hash();
    EXPECT_TRUE(sweep_long([&](std::optional<Fault> fault) {
        Simulation simulation = after_steps(0);
        Outcome outcome = inject(fault, [&] { simulation.step(), simulation.step(); });
        require_intact_tiles(simulation);
        if (outcome.thrown) {
            demand(is_halted(simulation), "the simulation went on after a failed step");
        } else {
            demand(wanderers::hash_after(simulation, 3) == expected, "the simulation went on differently");
        }
        return outcome;
    }));
}

TEST(ShardFaults, ReadingChangesNothing) {
    const std::uint64_t expected = after_steps(2).hash();
    EXPECT_TRUE(sweep_long([&](std::optional<Fault> fault) {
        Simulation simulation = after_steps(1);
        Outcome outcome = inject(fault, [&] {
            const auto size = [](const weft::World& tile) { return std::uint64_t{tile.size()}; };
            static_cast<void>(simulation.hash());
            static_cast<void>(simulation.gather(size));
            static_cast<void>(simulation.sum(size));
        });
        demand(wanderers::hash_after(simulation, 2) == expected, "the simulation went on differently");
        return outcome;
    }));
}

TEST(ShardFaults, ABroadcastReachesAllTilesOrHalts) {
    EXPECT_TRUE(sweep_long([&](std::optional<Fault> fault) {
        weft::shard::Model model = small_model();
        model.schema.resource<wanderers::Key>("weather");
        Simulation simulation{std::move(model)};
        Outcome outcome = inject(fault, [&] { simulation.broadcast(wanderers::Key{5}); });
        int reached = 0;
        simulation.each_tile([&](const weft::World& tile) {
            reached += tile.try_resource<wanderers::Key>() != nullptr ? 1 : 0;
        });
        demand(reached == (outcome.thrown ? 0 : 2) || is_halted(simulation),
               "some tiles went on without the resource");
        return outcome;
    }));
}

/// What a process of its own says of its checkpoint, as bits of its exit code.
namespace bit {
constexpr unsigned struck = 1;
constexpr unsigned allocated_later = 2;
constexpr unsigned saved = 4;
constexpr unsigned went_on = 8;
constexpr unsigned exited = 16;
}  // namespace bit

// libstdc++ ends the program if memory runs out while it lists a folder, which must be as harmless as a kill.
unsigned checkpoint_in_a_process(Simulation& simulation, const std::filesystem::path& folder,
                                 std::optional<Fault> fault, std::uint64_t next_hash) {
    const pid_t child = fork();
    demand(child >= 0, "no process could be started");
    const auto work = [&]() noexcept {
        const std::terminate_handler usual = std::set_terminate([] { _exit(bit::struck); });
        unsigned report = bit::exited;
        const Outcome outcome =
            inject(fault, [&] { report |= simulation.checkpoint(folder) ? bit::saved : 0U; });
        std::set_terminate(usual);
        report |= outcome.struck ? bit::struck : 0U;
        report |= outcome.allocated_later ? bit::allocated_later : 0U;
        report |= wanderers::hash_after(simulation, simulation.steps() + 1) == next_hash ? bit::went_on : 0U;
        return static_cast<int>(report);
    };
    if (child == 0) _exit(work());
    int status = 0;
    demand(waitpid(child, &status, 0) == child && WIFEXITED(status), "the process crashed");
    return static_cast<unsigned>(WEXITSTATUS(status));
}

TEST(ShardFaults, AFailedCheckpointLeavesAWholeOne) {
    const std::filesystem::path folder = "faulty-checkpoint";
    const std::uint64_t expected = after_steps(2).hash();
    EXPECT_TRUE(sweep_long([&](std::optional<Fault> fault) {
        std::filesystem::remove_all(folder);
        Simulation simulation = after_steps(0);
        simulation.checkpoint(folder).value();
        simulation.step();
        Outcome outcome;
        if (!fault) outcome = inject({}, [&] { simulation.checkpoint(folder).value(); });
        const unsigned report = checkpoint_in_a_process(simulation, folder, fault, expected);
        demand((report & (bit::exited | bit::went_on)) != bit::exited, "the simulation went on differently");
        Simulation resumed = Simulation::resume(small_model(), folder).value();
        demand(resumed.steps() == 1 || (report & bit::saved) == 0, "the checkpoint is the old one");
        demand(wanderers::hash_after(resumed, 2) == expected, "the checkpoint went on differently");
        outcome.struck = (report & bit::struck) != 0;
        outcome.allocated_later = (report & bit::allocated_later) != 0;
        return outcome;
    }));
}

TEST(ShardFaults, AResumeFailsOrIsWhole) {
    const std::filesystem::path folder = "faulty-resume";
    const std::uint64_t expected = after_steps(2).hash();
    after_steps(1).checkpoint(folder).value();
    EXPECT_TRUE(sweep_long([&](std::optional<Fault> fault) {
        weft::shard::Model model = small_model();
        std::optional<Simulation> resumed;
        Outcome outcome =
            inject(fault, [&] { resumed = Simulation::resume(std::move(model), folder).value(); });
        demand(outcome.thrown || wanderers::hash_after(*resumed, 2) == expected,
               "the checkpoint went on differently");
        return outcome;
    }));
}

}  // namespace
}  // namespace faults
