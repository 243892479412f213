// Tests that need several ranks. programs.py starts this under mpirun with 3, and each rank runs every test.

#include <filesystem>

#include <gtest/gtest.h>
#include <mpi.h>

#include <weft/shard/ranks/private/wire.hpp>

#include <support/errors.hpp>

#include "wanderers.hpp"

namespace wanderers {
namespace {

using shard::Cluster;
using shard::Simulation;

/// Loads that have nothing to do with the work, so that tiles change ranks in nearly every step.
shard::SimulationOptions restless(const Cluster& cluster) {
    const auto load = [](const World& world) {
        const std::uint64_t draw = mix(world.resource<Time>().tick, world.resource<shard::Tile>().index) % 10;
        return static_cast<double>(draw * draw * draw);
    };
    return {.cluster = cluster, .balance_every = 1, .load_of = load};
}

std::uint64_t total(std::uint64_t own) {
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return own;
}

TEST(ShardRanks, TheHashIsThatOfOneProcessHoweverTilesMove) {
    const Cluster cluster = Cluster::launched();
    ASSERT_GE(cluster.size(), 3U);
    weft::ThreadPool pool{2, 0};
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
        shard::SimulationOptions options = restless(cluster);
        if (seed % 2 == 0) options.executor = &pool;
        Simulation moving{usual_model(seed), options};
        Simulation fixed{usual_model(seed), {.cluster = cluster, .balance_every = 0}};
        Simulation alone{usual_model(seed)};
        for (std::uint64_t step = 1; step <= 12; ++step) {
            const std::uint64_t expected = hash_after(alone, step);
            EXPECT_EQ(hash_after(moving, step), expected) << "seed " << seed << ", step " << step;
            EXPECT_EQ(hash_after(fixed, step), expected) << "seed " << seed << ", step " << step;
        }
        EXPECT_GT(total(moving.stats().tiles_moved), 10U);
        EXPECT_EQ(total(moving.stats().tiles), 6U);
        EXPECT_EQ(total(fixed.stats().tiles_moved), 0U);
        EXPECT_EQ(fixed.stats().tiles, 2U);
    }
}

TEST(ShardRanks, MayOutnumberTheTiles) {
    const shard::Model model = make_model({1, {{side, side}, 1, 1, true, true}, 1});
    EXPECT_EQ(hash_after(model, 4, restless(Cluster::launched())), hash_after(model, 4));
}

TEST(ShardRanks, SumsFoldInOrderOfTileAndBroadcastsComeFromRankZero) {
    const Cluster cluster = Cluster::launched();
    Simulation simulation{usual_model(), restless(cluster)};
    simulation.step();
    const auto index = [](const World& world) { return world.resource<shard::Tile>().index; };
    EXPECT_EQ(simulation.sum([&](const World& world) { return std::to_string(index(world)); }), "012345");
    EXPECT_EQ(simulation.gather(index).size(), cluster.rank() == 0 ? 6U : 0U);
    simulation.broadcast(DeadLetters{100 + cluster.rank()});
    EXPECT_EQ(simulation.sum([](const World& world) { return world.resource<DeadLetters>().count; }), 600U);
}

TEST(ShardRanks, ACheckpointResumesOnTheProgramsOwnSmallerCommunicator) {
    const Cluster all = Cluster::launched();
    const std::filesystem::path folder = "checkpoint-of-ranks";
    Simulation first{usual_model(), restless(all)};
    hash_after(first, 5);
    first.checkpoint(folder).value();

    MPI_Comm part = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, all.rank() == 0 ? 0 : 1, 0, &part);
    Simulation resumed =
        Simulation::resume(usual_model(), folder, restless(Cluster::over(MPI_Comm_c2f(part)))).value();
    EXPECT_EQ(hash_after(resumed, 10), hash_after(first, 10));
    MPI_Comm_free(&part);

    const auto lose_a_piece = [&] {
        std::filesystem::remove(folder / (all.rank() == 0 ? "tile-5.1.weft" : "none"));
    };
    all.together(lose_a_piece).value();
    EXPECT_ERROR("tile-5.1.weft: it is missing",
                 Simulation::resume(usual_model(), folder, restless(all)).value());
    EXPECT_ERROR("MPI_COMM_NULL", Cluster::over(MPI_Comm_c2f(MPI_COMM_NULL)));
}

TEST(ShardRanks, ACheckpointToAFolderThatTheyDoNotShareFailsAndKeepsThePreviousOne) {
    const Cluster cluster = Cluster::launched();
    Simulation simulation{usual_model(), {.cluster = cluster}};
    const std::uint64_t first = simulation.hash();
    for (const char* folder : {"shared", "local"}) simulation.checkpoint(folder).value();
    simulation.step();
    EXPECT_ERROR("rank 2...local...not the folder that rank 0 writes to",
                 simulation.checkpoint(cluster.rank() == 2 ? "local" : "shared").value());
    for (const char* folder : {"shared", "local"})
        EXPECT_EQ(Simulation::resume(usual_model(), folder).value().hash(), first);
}

TEST(ShardRanks, AnErrorInOneTileIsThrownOnAll) {
    const Cluster cluster = Cluster::launched();
    Simulation simulation{usual_model(), {.cluster = cluster}};
    simulation.each_tile([](World& world) {
        if (world.resource<shard::Tile>().index == 5) world.spawn(Transform{{NAN, 1}});
    });
    EXPECT_ERROR("rank 2: step 1, tile 5...(NaN, 1)", simulation.step());
    EXPECT_ERROR("cannot go on", simulation.hash());

    shard::SimulationOptions options = restless(cluster);
    options.load_of = [](const World&) { return -1; };
    EXPECT_ERROR("load_of gave -1", hash_after(usual_model(), 1, options));
}

TEST(ShardRanks, AnErrorInTheProgramsOwnCodeStopsTheOthersWithItsMessage) {
    const Cluster cluster = Cluster::launched();
    const weft::Result<> outcome = cluster.together([&] {
        Simulation simulation{usual_model(), {.cluster = cluster}};
        if (cluster.rank() == 1) throw std::runtime_error{"the printer is on fire"};
        hash_after(simulation, 1000);
    });
    ASSERT_FALSE(outcome);
    EXPECT_EQ(outcome.error().message, "rank 1: the printer is on fire");
}

TEST(ShardRanks, OneThatLeavesOrMakesAnotherCallHangsNobody) {
    if (const Cluster cluster = Cluster::launched(); cluster.rank() != 1) {
        EXPECT_ERROR("one destroyed its Cluster while another began",
                     Simulation(usual_model(), {.cluster = cluster}));
    }

    const Cluster cluster = Cluster::launched();
    Simulation simulation{usual_model(), {.cluster = cluster}};
    EXPECT_ERROR("one called step() while another called hash()",
                 cluster.rank() == 2 ? static_cast<void>(simulation.hash()) : simulation.step());
}

TEST(ShardRanks, OneThatResumesWhileOthersBeginHangsNobody) {
    Simulation{usual_model(), {.cluster = Cluster::launched()}}.checkpoint("begun").value();
    for (const std::size_t resumer : {0U, 1U}) {
        const shard::SimulationOptions options{.cluster = Cluster::launched()};
        EXPECT_ERROR("one began a Simulation while another resumed",
                     options.cluster.rank() == resumer
                         ? Simulation::resume(usual_model(), "begun", options).value()
                         : Simulation{usual_model(), options});
    }
}

TEST(ShardRanks, ThatDisagreeAreRefusedWithWhatDiffers) {
    const Cluster cluster = Cluster::launched();
    const auto start_with = [&](const std::function<void(shard::Model&)>& change) {
        shard::Model model = usual_model();
        if (cluster.rank() == 2) change(model);
        return Simulation{model, {.cluster = cluster}};
    };
    EXPECT_ERROR("rank 2...setting seed is '9' here and '1' on rank 0",
                 start_with([](auto& m) { m = usual_model(9); }));
    EXPECT_ERROR("rank 2...component pet", start_with([](shard::Model& m) { m.schema.skip<Pet>(); }));
    EXPECT_ERROR("rank 2...ghost_components",
                 start_with([](shard::Model& m) { m.ghost_components.clear(); }));
    EXPECT_ERROR("rank 2...wider than a tile", start_with([](shard::Model& m) { m.halo = 100; }));
    EXPECT_ERROR("rank 2...system extra is", start_with([](shard::Model& m) {
                     m.install = [usual = m.install](World& world, weft::Schedule& schedule) {
                         usual(world, schedule);
                         schedule.add(weft::stage::fixed_update, [] {}).name("extra");
                     };
                 }));
    EXPECT_NO_THROW(start_with([](shard::Model&) {}));
}

// Messages of at most 1,000 bytes stand in for those of a gibibyte.
TEST(ShardRanks, PacketsOfAnySizeArriveWholeAndInTheirOwnExchange) {
    using weft::detail::sharding::Packet;
    const auto wire = weft::detail::sharding::open_wire(MPI_Comm_c2f(MPI_COMM_WORLD), 1000);
    const auto contents = [](std::uint64_t round, std::size_t from, std::size_t to) {
        Random random = Random::stream(round, from, to);
        std::vector<std::byte> bytes(random.below(5U) * 500 + random.below(2U));
        for (std::byte& byte : bytes) byte = static_cast<std::byte>(random.next());
        return bytes;
    };
    const auto sends = [](std::uint64_t round, std::size_t from, std::size_t to) {
        return mix(round, from * 9 + to) % 2 == 0;
    };
    for (std::uint64_t round = 0; round < 200; ++round) {
        std::vector<Packet> out;
        std::vector<std::pair<std::size_t, std::vector<std::byte>>> expected;
        for (std::size_t other = 0; other < wire->size; ++other) {
            if (sends(round, wire->rank, other)) out.push_back({other, contents(round, wire->rank, other)});
            if (sends(round, other, wire->rank))
                expected.emplace_back(other, contents(round, other, wire->rank));
        }
        weft::detail::sharding::Ballot ballot{};
        decltype(expected) found;
        for (Packet& packet : wire->exchange(out, ballot))
            found.emplace_back(packet.rank, std::move(packet.bytes));
        EXPECT_TRUE(found == expected) << "round " << round;
        if (round % 10 != 0) continue;
        std::vector<std::byte> shared = contents(round, wire->rank, 0);
        wire->broadcast(shared, 1);
        EXPECT_TRUE(shared == contents(round, 1, 0));
    }
}

}  // namespace
}  // namespace wanderers

int main(int argc, char** argv) {
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    testing::InitGoogleTest(&argc, argv);
    const int status = RUN_ALL_TESTS();
    MPI_Finalize();
    return status;
}
