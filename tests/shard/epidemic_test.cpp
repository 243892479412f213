// The model of weft-epidemic, against one plain world and against theory.

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numbers>
#include <numeric>

#include <gtest/gtest.h>

#include <epidemic/one_world.hpp>

namespace epidemic {
namespace {

TEST(Epidemic, TakesTheSameCourseOnTilesAsInOneWorld) {
    const Parameters parameters{
        .agents = 4000, .tiles = 4, .transmission = 0.2, .fatality = 0.2, .detection = 0.1, .births = 0};
    weft::shard::Simulation tiles{make_model(parameters)};
    OneWorld plain{parameters};
    for (int step = 1; step <= 80; ++step) {
        tiles.step();
        plain.step();
        ASSERT_TRUE(tiles.sum(take_census) == take_census(plain.world)) << "step " << step;
    }
    const Census end = take_census(plain.world);
    EXPECT_GT(end.infections, 200U);
    EXPECT_GT(end.warnings, 200U);
    EXPECT_GT(end.bounces, 0U);
}

TEST(Epidemic, AccountsForEveryBirthAndDeath) {
    weft::shard::Simulation tiles{make_model({.agents = 2001, .tiles = 5, .births = 0.02, .crowd = true})};
    for (int step = 0; step < 30; ++step) tiles.step();
    const Census end = tiles.sum(take_census);
    EXPECT_GT(end.births, 500U);
    EXPECT_EQ(end.susceptible + end.exposed + end.infectious + end.recovered, 2001 + end.births - end.deaths);
}

/// The part of the people who are ever infected. It solves z = 1 - s exp(-R z), whatever the latent period.
double final_size(const Parameters& parameters) {
    // The chance that two random points of a square are within reach, which its walls make a little smaller.
    const double r = double{reach} / side_of(parameters);
    const double meeting = std::numbers::pi * r * r - 8 * r * r * r / 3 + r * r * r * r / 2;
    const double reproduction =
        static_cast<double>(parameters.agents - 1) * meeting * parameters.transmission / parameters.recovery;
    double size = 1;
    for (int round = 0; round < 1000; ++round) size = 1 - 0.999 * std::exp(-reproduction * size);
    return size;
}

// WEFT_EPIDEMIC_AGENTS=50000 makes the sampling error smaller.
TEST(Epidemic, WithEvenMixingEndsAtTheSizeThatTheEquationsGive) {
    const char* asked = std::getenv("WEFT_EPIDEMIC_AGENTS");
    const Parameters parameters{.agents = asked != nullptr ? std::stoull(asked) : 5000,
                                .tiles = 2,
                                .transmission = 0.32,
                                .onset = 0.8,
                                .recovery = 0.8,
                                .fatality = 0,
                                .detection = 0,
                                .births = 0,
                                .even_mixing = true};
    weft::shard::Model model = make_model(parameters);
    model.members = 10;
    weft::shard::Simulation ensemble{model};
    for (Census all = ensemble.sum(take_census); all.exposed + all.infectious != 0;
         all = ensemble.sum(take_census))
        ensemble.step();

    std::vector<double> sizes(model.members);
    const std::vector<Census> by_tile = ensemble.gather(take_census);
    for (std::size_t tile = 0; tile < by_tile.size(); ++tile)
        sizes[tile / 4] +=
            static_cast<double>(by_tile[tile].recovered) / static_cast<double>(parameters.agents);
    // The equations describe an outbreak that takes off. The first few cases may also just die out.
    std::erase_if(sizes, [](double size) { return size < 0.05; });
    ASSERT_GE(sizes.size(), 8U);

    const auto count = static_cast<double>(sizes.size());
    const double mean = std::accumulate(sizes.begin(), sizes.end(), 0.0) / count;
    double squares = 0;
    for (const double size : sizes) squares += (size - mean) * (size - mean);
    const double error = std::sqrt(squares / (count - 1) / count);
    std::printf("final size %.4f, standard error %.4f, from %zu runs; the equations give %.4f\n", mean, error,
                sizes.size(), final_size(parameters));
    EXPECT_LT(error, 0.01);
    EXPECT_NEAR(mean, final_size(parameters), 3 * error);
}

}  // namespace
}  // namespace epidemic
