// What a model may be, and the calls that work on all tiles: sums, broadcasts and ensembles.

#include <cmath>
#include <numeric>

#include <weft/shard/ranks/private/partition.hpp>

#include "field.hpp"

namespace field {
namespace {

std::string refusal_of(const std::function<void(shard::Model&)>& spoil) {
    shard::Model model = make_model();
    spoil(model);
    return support::error_of([&] { Simulation{model}; });
}

TEST(ShardModel, OneThatMakesNoSenseIsRefusedWithTheCause) {
    using shard::Model;
    using support::mentions;
    EXPECT_TRUE(
        mentions(refusal_of([](Model& m) { m.halo = 4.5; }), "halo of 4.5 is wider than a tile...(4, 4)"));
    EXPECT_TRUE(mentions(refusal_of([](Model& m) { m.halo = NAN; }), "the halo is NaN"));
    EXPECT_TRUE(mentions(refusal_of([](Model& m) { m.grid.rows = 0; }), "3 by 0 tiles"));
    EXPECT_TRUE(mentions(refusal_of([](Model& m) { m.members = 1U << 30U; }), "at most 16,777,216"));
    EXPECT_TRUE(mentions(refusal_of([](Model& m) { m.grid.size.y = INFINITY; }), "size is (12, inf)"));
    EXPECT_TRUE(mentions(refusal_of([](Model& m) { m.grid.size = {}; }), "size is (0, 0)"));
    EXPECT_TRUE(mentions(refusal_of([](Model& m) { m.install = {}; }), "no `install`"));
    EXPECT_TRUE(mentions(refusal_of([](Model& m) { m.message<Weather>("note"); }), "shard.send.note"));
    EXPECT_TRUE(
        mentions(refusal_of([](Model& m) { m.ghost_components = {type_id<space::WorldTransform>()}; }),
                 "WorldTransform...Leave it out"));
    const auto install_as_for_one_world = [](World& world, weft::Schedule& all) {
        space::install(world, all);
    };
    EXPECT_TRUE(mentions(refusal_of([&](Model& m) { m.install = install_as_for_one_world; }),
                         "searches would miss...shard::sense"));
    EXPECT_EQ(refusal_of([](Model& m) { m.halo = 4; }), "");
}

struct Unlisted {
    int value = 0;
};

TEST(ShardModel, AComponentThatTheSchemaLacksIsNamedAtStartupOrAtABorder) {
    const auto spawns_one = [](World&, weft::Schedule& schedule) {
        schedule.add(weft::stage::startup, [](World& world) { world.spawn(Unlisted{}); });
    };
    EXPECT_ERROR("startup, tile 0...Unlisted", Simulation{make_model(3, spawns_one)});

    Simulation simulation{make_model()};
    spawn(tile(simulation, 4), {1, 1}, Unlisted{});
    EXPECT_ERROR("step 1, tile 4...Unlisted", simulation.step());
}

TEST(ShardModel, OtherStateThatTheSchemaLacksIsNamedLongBeforeACheckpoint) {
    Simulation counting{make_model(3, [](World&, weft::Schedule& schedule) {
        schedule.add(weft::stage::fixed_update, [](weft::Local<Unlisted> count) { ++count->value; });
    })};
    EXPECT_ERROR("local<...Unlisted>", counting.step());

    Simulation simulation{make_model()};
    EXPECT_ERROR("resource<...Coat>", simulation.broadcast(Coat{}));
    EXPECT_NO_THROW(static_cast<void>(simulation.hash()));

    const auto reads_mail = [](World&, weft::Schedule& schedule) {
        schedule.add(weft::stage::fixed_update, [](weft::EventReader<shard::Message<Coat>>) {});
    };
    EXPECT_ERROR("Coat...call model.message<T>", Simulation{make_model(3, reads_mail)});
}

TEST(ShardModel, AComponentThatTheSchemaSkipsIsRefusedSinceALoadWouldReorderRows) {
    shard::Model model = make_model();
    model.schema.skip<Unlisted>();
    Simulation simulation{model};
    World& world = tile(simulation, 4);
    EXPECT_TRUE(world.query<Unlisted>().empty());
    spawn(world, {6, 6}, Aura{});
    simulation.step();

    spawn(world, {6, 6}, Unlisted{}, Buried{}, weft::Disabled{});
    EXPECT_ERROR("tile 4...Unlisted...make it transient", simulation.checkpoint("skipped").value());
    std::filesystem::remove_all("skipped");
    EXPECT_ERROR("step 2, tile 4...(id 4:2) has a ...Unlisted...make it transient", simulation.step());
}

TEST(ShardModel, AFailedStepNamesTheFirstTileAndHaltsTheSimulation) {
    Simulation simulation{make_model(3, [](World&, weft::Schedule& schedule) {
        schedule.add(weft::stage::fixed_update,
                     [](weft::Res<const shard::Tile> here, weft::Res<const weft::Time> time) {
                         if (here->index >= 5 && time->tick == 2) throw std::runtime_error{"out of cheese"};
                     });
    })};
    simulation.step();
    EXPECT_ERROR("step 2, tile 5: out of cheese", simulation.step());
    EXPECT_EQ(simulation.steps(), 1U);
    EXPECT_ERROR("cannot go on...out of cheese", simulation.step());
    EXPECT_ERROR("cannot go on", simulation.hash());
    EXPECT_FALSE(simulation.checkpoint("never-written"));
    EXPECT_FALSE(std::filesystem::exists("never-written"));

    const Simulation other = std::move(simulation);
    EXPECT_ERROR("after it was moved", simulation.steps());  // NOLINT(bugprone-use-after-move)
}

TEST(ShardModel, SumsAndGathersGoInOrderOfTile) {
    Simulation simulation{make_model()};
    const auto index = [](const World& world) { return world.resource<shard::Tile>().index; };
    EXPECT_THAT(simulation.gather(index), ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8));
    EXPECT_EQ(simulation.sum([&](const World& world) { return std::to_string(index(world)); }), "012345678");

    const auto refuse = [](const World&) -> int { throw std::runtime_error{"no"}; };
    EXPECT_ERROR("tile 0: no", simulation.sum(refuse));
    EXPECT_NO_THROW(simulation.step());
}

TEST(ShardModel, ResourcesArePerTileUnlessBroadcast) {
    Simulation simulation{make_model(2)};
    const auto warmth = [](const World& world) { return world.resource<Weather>().warmth; };
    const std::uint64_t before = simulation.hash();
    simulation.broadcast(Weather{3});
    tile(simulation, 2).resource<Weather>().warmth = 5;
    simulation.step();
    EXPECT_THAT(simulation.gather(warmth), ElementsAre(3, 3, 5, 3));
    EXPECT_NE(simulation.hash(), before);
}

TEST(ShardModel, TheDefaultGridIsOneWorldWithAnyPositions) {
    shard::Model model = make_model();
    model.grid = {};
    model.halo = 0;
    model.members = 3;
    Simulation simulation{model};
    simulation.each_tile([](World& world) {
        for (std::uint32_t count = 0; count <= world.resource<shard::Tile>().member; ++count)
            spawn(world, {-1e9F, 1e9F});
    });
    simulation.step();
    EXPECT_THAT(simulation.gather([](const World& world) { return world.size(); }), ElementsAre(1, 2, 3));
}

TEST(ShardPartition, EveryTileHasOneRankAndNoRankMoreThanItsShareAndOneTile) {
    weft::Random random{7};
    for (int round = 0; round < 200; ++round) {
        shard::Model model;
        model.grid = {{1, 1}, random.between(1U, 9U), random.between(1U, 9U)};
        model.members = random.between(1U, 3U);
        const std::size_t ranks = random.between(1U, 12U);
        std::vector<double> costs(std::size_t{model.members} * model.grid.columns * model.grid.rows);
        for (double& cost : costs) cost = random.chance(0.3) ? 0 : random.between(0, 100);

        weft::detail::sharding::Partition partition{model, ranks};
        partition.cuts = partition.even_cuts(costs);
        std::size_t hosted = 0;
        for (std::size_t rank = 0; rank < ranks; ++rank) {
            for (const std::uint32_t number : partition.tiles_of(rank))
                ASSERT_EQ(partition.rank_of(number), rank);
            hosted += partition.tiles_of(rank).size();
        }
        ASSERT_EQ(hosted, costs.size());
        const double share = std::accumulate(costs.begin(), costs.end(), 0.0) / static_cast<double>(ranks);
        ASSERT_LE(partition.highest_load(partition.cuts, costs), share + std::ranges::max(costs));
    }
}

}  // namespace
}  // namespace field
