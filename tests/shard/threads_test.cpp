// Tiles on threads, and ensembles.

#include <gtest/gtest.h>

#include "wanderers.hpp"

namespace wanderers {
namespace {

TEST(ShardThreads, TheHashIsTheSameOnAnyNumber) {
    const std::uint64_t expected = hash_after(usual_model(), 6);
    EXPECT_NE(hash_after(usual_model(2), 6), expected);
    // With 8 there are more threads than tiles, and the systems of a tile are spread too.
    for (const int threads : {2, 3, 8}) {
        weft::ThreadPool pool{threads, 0};
        EXPECT_EQ(hash_after(usual_model(), 6, {.executor = &pool}), expected) << threads << " threads";
    }
}

TEST(ShardThreads, EachMemberOfAnEnsembleRunsAsItWouldAlone) {
    const auto run = [](shard::Model model, const shard::SimulationOptions& options) {
        shard::Simulation simulation{std::move(model), options};
        for (int step = 0; step < 4; ++step) simulation.step();
        simulation.each_tile([](World& world) { world.resource<shard::Tile>().member = 0; });
        return simulation.gather([&](const World& world) { return weft::hash(world, simulation.schema()); });
    };
    std::vector<std::uint64_t> alone = run(usual_model(1), {});
    for (const std::uint64_t hash : run(usual_model(2), {})) alone.push_back(hash);

    shard::Model ensemble = usual_model(1);
    ensemble.members = 2;
    weft::ThreadPool pool{3, 0};
    EXPECT_EQ(run(ensemble, {.executor = &pool}), alone);
}

}  // namespace
}  // namespace wanderers
