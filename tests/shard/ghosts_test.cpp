// The copies that a tile has of its neighbours' entities.

#include "field.hpp"

namespace field {
namespace {

TEST(ShardGhosts, HaveTheListedComponentsAndOnlyQueriesThatAskSeeThem) {
    Simulation simulation{make_model()};
    const Id id = spawn(tile(simulation, 0), {3.5, 3.5}, Coat{7}, Purse{"coins"}, space::Collider::circle(0));
    simulation.step();
    simulation.step();
    EXPECT_EQ(simulation.stats().ghosts, 3U);
    for (const std::uint32_t index : {1U, 3U, 4U}) {
        World& world = tile(simulation, index);
        const Entity ghost = world.find(id);
        ASSERT_TRUE(world.has<Ghost>(ghost));
        EXPECT_EQ(world.get<const Coat>(ghost).color, 7);
        EXPECT_FALSE(world.has<Purse>(ghost));
        EXPECT_EQ((world.query<const Coat, weft::IncludeDisabled>().count()), 0U);
        EXPECT_EQ((world.query<const Coat, weft::Optional<const Ghost>>().count()), 1U);
        EXPECT_EQ(world.resource<space::Broadphase>().nearest({4, 4})->entity, ghost);
    }
}

TEST(ShardGhosts, KeepTheirHandlesAndFollowTheOriginalWithoutHooks) {
    int hooks = 0;
    Simulation simulation{make_model(3, [&](World& world, weft::Schedule&) {
        if (world.resource<shard::Tile>().index != 4) return;
        world.on_add<Coat>([&](Entity, Coat&) { ++hooks; }).detach();
        world.on_set<Coat>([&](Entity, const Coat&, Coat&) { ++hooks; }).detach();
        world.on_remove<Coat>([&](Entity, Coat&) { ++hooks; }).detach();
    })};
    const Id id = spawn(tile(simulation, 0), {3.5, 3.5}, Coat{1});
    simulation.step();
    const World& middle = tile(simulation, 4);
    const Entity ghost = middle.find(id);

    put(simulation, id, {5, 3.25});
    simulation.step();
    EXPECT_EQ(middle.get<Transform>(ghost).position, (Vec2{5, 3.25}));

    World& home = tile(simulation, 1);
    home.remove<Coat>(home.find(id));
    home.set(home.find(id), weft::Disabled{}, Buried{});
    simulation.step();
    EXPECT_FALSE(middle.has<Coat>(ghost));
    EXPECT_TRUE((middle.has<weft::Disabled, Buried>(ghost)));

    home.set(home.find(id), Coat{3});
    simulation.step();
    EXPECT_EQ(middle.get<Coat>(ghost).color, 3);

    put(simulation, id, {5, 2.5});
    simulation.step();
    EXPECT_EQ(middle.size(), 0U);
    EXPECT_EQ(hooks, 0);
}

TEST(ShardGhosts, LoseAHidingTagThatTheOriginalsNewTileHasNeverMet) {
    Simulation simulation{make_model()};
    World& home = tile(simulation, 0);
    const Id id = spawn(home, {3.5, 2}, Buried{});
    simulation.step();
    const World& between = tile(simulation, 1);
    const Entity ghost = between.find(id);
    ASSERT_TRUE(between.has<Buried>(ghost));

    home.remove<Buried>(home.find(id));
    put(simulation, id, {8.5, 2});
    simulation.step();
    ASSERT_EQ(between.find(id), ghost);
    EXPECT_FALSE(between.has<Buried>(ghost));
}

TEST(ShardGhosts, AreShiftedAcrossAWrapEvenOntoTheirOwnTile) {
    Simulation simulation{make_model(1, {}, true)};
    World& world = tile(simulation, 0);
    spawn(world, {0.5, 11.75});
    simulation.step();
    std::vector<Vec2> places;
    world.query<const Transform, weft::With<Ghost>>().each(
        [&](const Transform& at) { places.push_back(at.position); });
    EXPECT_THAT(places,
                testing::UnorderedElementsAre(Vec2{12.5, 11.75}, Vec2{0.5, -0.25}, Vec2{12.5, -0.25}));
}

TEST(ShardGhosts, OfAChildStandWhereItIsInTheWorld) {
    Simulation simulation{make_model()};
    World& world = tile(simulation, 0);
    const Id parent = spawn(world, {2, 2});
    const Id child = spawn(world, {2.5, 0});
    world.link<ChildOf>(world.find(child), world.find(parent));
    simulation.step();
    const World& next = tile(simulation, 1);
    EXPECT_THAT(tiles_with(simulation, child), ElementsAre(0));
    EXPECT_EQ(next.get<Transform>(next.find(child)).position, (Vec2{4.5, 2}));
    EXPECT_EQ(simulation.stats().ghosts, 1U);
}

TEST(ShardGhosts, CollideWithResidentsButNotOnTheirOwnAccount) {
    Simulation simulation{make_model()};
    const Id left = spawn(tile(simulation, 0), {3.75, 2}, space::Collider::circle(0.5));
    const Id right = spawn(tile(simulation, 1), {4.25, 2}, space::Collider::circle(0.5));
    simulation.step();
    simulation.step();
    const World& world = tile(simulation, 0);
    EXPECT_THAT(world.resource<space::Contacts>().all,
                ElementsAre(space::Contact{world.find(left), world.find(right)}));
}

TEST(ShardGhosts, WritingOneIsAnError) {
    const auto meddle = [](const std::function<void(World&, Entity)>& change) {
        Simulation simulation{make_model()};
        const Id id = spawn(tile(simulation, 0), {3.5, 2}, Coat{1});
        simulation.step();
        change(tile(simulation, 1), tile(simulation, 1).find(id));
        put(simulation, id, {1, 2});
        simulation.step();
    };
    constexpr const char* written = "step 2, tile 1: the ghost 0v1 (id 0:1) was written to...Send a message";
    EXPECT_ERROR(written, meddle([](World& w, Entity ghost) { w.get<Coat>(ghost).color = 2; }));
    EXPECT_ERROR(written, meddle([](World& w, Entity ghost) { w.get<Transform>(ghost).rotation = 1; }));
    EXPECT_ERROR(written, meddle([](World& w, Entity ghost) { w.set(ghost, Purse{}); }));
    EXPECT_ERROR(written, meddle([](World& w, Entity ghost) { w.remove<Ghost>(ghost); }));
    EXPECT_ERROR("was despawned", meddle([](World& w, Entity ghost) { w.despawn(ghost); }));
    EXPECT_ERROR("was cloned", meddle([](World& w, Entity ghost) { w.clone(ghost); }));
    EXPECT_ERROR("Follows...shard::Id",
                 meddle([](World& w, Entity ghost) { w.link<Follows>(w.spawn(), ghost); }));
    EXPECT_NO_THROW(meddle([](World& w, Entity ghost) { w.set(ghost, Aura{1}); }));
}

}  // namespace
}  // namespace field
