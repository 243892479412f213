// Ids, and entities that change tiles.

#include <cmath>
#include <set>

#include "field.hpp"

namespace field {
namespace {

TEST(ShardIds, EveryEntityGetsOneOfItsOwnEvenAClone) {
    Simulation simulation{make_model()};
    World& world = tile(simulation, 4);
    const Id chosen = spawn(world, {6, 6});
    const Entity original = world.find(chosen);
    const std::vector<Entity> others{world.clone(original), world.spawn(),
                                     world.spawn(Buried{}), world.spawn(weft::Disabled{}),
                                     world.spawn(Id{}),     world.spawn(Id{12345})};
    simulation.step();
    EXPECT_EQ(to_string(world.get<Id>(original)), "4:1");
    std::set<Id> ids{chosen};
    for (const Entity entity : others) {
        EXPECT_EQ(world.get<Id>(entity).tile(), 4U);
        EXPECT_TRUE(ids.insert(world.get<Id>(entity)).second);
    }
}

TEST(ShardIds, RunningOutOrCountingBackIsAnError) {
    shard::Tile last{.ids_issued = (std::uint64_t{1} << Id::number_bits) - 2};
    EXPECT_EQ(last.new_id().tile(), 0U);
    EXPECT_ERROR("issued all", last.new_id());

    Simulation simulation{make_model()};
    spawn(tile(simulation, 0), {1, 1});
    simulation.step();
    tile(simulation, 0).resource<shard::Tile>().ids_issued = 0;
    EXPECT_ERROR("ids would be reused", simulation.step());
}

TEST(ShardMigration, AnEntityGoesAnyDistanceWithItsTree) {
    Simulation simulation{make_model()};
    World& from = tile(simulation, 0);
    const Id parent = spawn(from, {11, 10}, Purse{"coins"});
    const Id first = spawn(from, {-20, 0}, weft::Disabled{});
    const Id second = spawn(from, {0, 0}, Buried{}, Purse{"key", from.find(parent)});
    const Id grandchild = spawn(from, {0, 0});
    from.link<ChildOf>(from.find(second), from.find(parent));
    from.link<ChildOf>(from.find(first), from.find(parent));
    from.link<ChildOf>(from.find(grandchild), from.find(first));
    from.link<Follows>(from.find(first), from.find(second));
    simulation.step();

    for (const Id id : {parent, first, second, grandchild})
        EXPECT_THAT(tiles_with(simulation, id), ElementsAre(8));
    const World& to = tile(simulation, 8);
    const weft::Sources children = to.sources<ChildOf>(to.find(parent));
    EXPECT_THAT(std::vector<Entity>(children.begin(), children.end()),
                ElementsAre(to.find(second), to.find(first)));
    EXPECT_EQ(to.target<ChildOf>(to.find(grandchild)), to.find(first));
    EXPECT_EQ(to.target<Follows>(to.find(first)), to.find(second));
    EXPECT_EQ(to.get<Purse>(to.find(second)).owner, to.find(parent));
    EXPECT_EQ(to.get<Purse>(to.find(parent)).contents, "coins");
    EXPECT_EQ(simulation.stats().migrations, 4U);
    EXPECT_EQ(simulation.stats().entities, 4U);
}

TEST(ShardMigration, ABorderBelongsToTheNextTileAndTheFarEdgeToTheLast) {
    Simulation simulation{make_model()};
    World& world = tile(simulation, 0);
    const Id on_border = spawn(world, {4, 0});
    const Id just_before = spawn(world, {std::nextafter(4.0F, 0.0F), 0});
    const Id in_far_corner = spawn(world, {12, 12}, Buried{});
    simulation.step();
    EXPECT_THAT(tiles_with(simulation, on_border), ElementsAre(1));
    EXPECT_THAT(tiles_with(simulation, just_before), ElementsAre(0));
    EXPECT_THAT(tiles_with(simulation, in_far_corner), ElementsAre(8));
}

TEST(ShardMigration, AWrapBringsAnyFinitePositionBack) {
    Simulation simulation{make_model(3, {}, true)};
    World& world = tile(simulation, 0);
    const Id far = spawn(world, {-2, 12 * 1000 + 6});
    const Id barely = spawn(world, {-1e-20F, 12});
    simulation.step();
    const World& other = tile(simulation, 5);
    EXPECT_EQ(other.get<Transform>(other.find(far)).position, (Vec2{10, 6}));
    EXPECT_EQ(world.get<Transform>(world.find(barely)).position, (Vec2{0, 0}));
}

TEST(ShardMigration, APositionOnNoTileIsAnErrorThatNamesTheEntity) {
    const auto step_with = [](Vec2 position, bool wraps) {
        Simulation simulation{make_model(3, {}, wraps)};
        spawn(tile(simulation, 4), position);
        simulation.step();
    };
    EXPECT_ERROR("step 1, tile 4: entity 0v1 (id 4:1) is at (NaN, 6)", step_with({NAN, 6}, true));
    EXPECT_ERROR("(6, inf)...finite", step_with({6, INFINITY}, true));
    EXPECT_ERROR("(12.5, 6), which is off the grid from (0, 0) to (12, 12)", step_with({12.5, 6}, false));
    EXPECT_ERROR("(6, -0.25)...off the grid", step_with({6, -0.25}, false));
}

TEST(ShardMigration, IsNoDeathOrBirth) {
    std::vector<std::string> log;
    const auto install = [&](World& world, weft::Schedule& schedule) {
        const auto note = [&log, at = std::to_string(world.resource<shard::Tile>().index)](
                              const std::string& what) { log.push_back(what + " on " + at); };
        world.on_add<Coat>([=](Entity, Coat&) { note("add"); }).detach();
        world.on_remove<Coat>([=](Entity, Coat&) { note("remove"); }).detach();
        world.on_remove<Aura>([=](Entity, Aura&) { note("aura ends"); }).detach();
        world.on_unmatch<weft::With<Coat>>([=](Entity) { note("unmatch"); }).detach();
        world.validate<Coat>([=](const Coat&) { return note("rule"), true; }).detach();
        world
            .connect<shard::Left>(
                [=](const shard::Left& left) { note("signal to " + std::to_string(left.to)); })
            .detach();
        world
            .connect<shard::Arrived>(
                [=](const shard::Arrived& one) { note("signal of " + to_string(one.id)); })
            .detach();
        schedule.add(weft::stage::fixed_update,
                     [=](weft::Removed<Coat> removed, weft::EventReader<shard::Left> left,
                         weft::EventReader<shard::Arrived> arrived) {
                         if (!removed.empty()) note("removed");
                         for (const shard::Left& one : left) note("event of " + to_string(one.id));
                         for (const shard::Arrived& one : arrived)
                             note("event from " + std::to_string(one.from));
                     });
    };
    Simulation simulation{make_model(3, install)};
    const Id id = spawn(tile(simulation, 0), {6, 2}, Coat{1}, Aura{2});
    log.clear();
    simulation.step();
    simulation.step();
    EXPECT_THAT(log, ElementsAre("aura ends on 0", "signal to 1 on 0", "signal of 0:1 on 1",
                                 "event of 0:1 on 0", "event from 0 on 1"));
    EXPECT_FALSE(tile(simulation, 1).has<Aura>(tile(simulation, 1).find(id)));
    log.clear();  // The tiles' teardown still has somewhere to write.
}

TEST(ShardMigration, EachSystemSeesEachChangeOnceWhereverTheEntityIs) {
    std::vector<std::string> log;
    const auto install = [&](World&, weft::Schedule& schedule) {
        const auto watch = [&](const char* name) {
            return [&log, name](weft::Changed<Coat>, weft::Res<const weft::Time> time) {
                log.push_back(name + std::to_string(time->tick));
            };
        };
        schedule.add(weft::stage::fixed_update, watch("early "));
        schedule.add(weft::stage::fixed_update,
                     [](weft::Mut<Coat> coat, Transform& at, weft::Res<const weft::Time> time) {
                         if (time->tick == 3) ++coat.write().color;
                         at.position.x += 4;
                     });
        schedule.add(weft::stage::fixed_update, watch("late "));
    };
    Simulation simulation{make_model(3, install, true)};
    spawn(tile(simulation, 0), {2, 2}, Coat{});
    for (int step = 0; step < 6; ++step) simulation.step();
    EXPECT_EQ(simulation.stats().migrations, 6U);
    EXPECT_THAT(log, ElementsAre("early 1", "late 1", "late 3", "early 4"));
}

TEST(ShardMigration, CuttingALinkOrAHandleIsAnErrorThatPointsToIds) {
    const auto part = [](const std::function<void(World&, Entity, Entity)>& tie) {
        Simulation simulation{make_model()};
        World& world = tile(simulation, 0);
        const Entity leaver = world.find(spawn(world, {6, 2}));
        tie(world, leaver, world.find(spawn(world, {2, 2})));
        simulation.step();
    };
    EXPECT_ERROR("link...Follows...would be cut...shard::Id",
                 part([](World& w, Entity a, Entity b) { w.link<Follows>(a, b); }));
    EXPECT_ERROR("link...Follows...would be cut...shard::Id",
                 part([](World& w, Entity a, Entity b) { w.link<Follows>(b, a); }));
    EXPECT_ERROR("handle...Purse...would be cut...shard::Id",
                 part([](World& w, Entity a, Entity b) { w.set(a, Purse{"", b}); }));
    EXPECT_ERROR("handle...Purse...would be cut...shard::Id",
                 part([](World& w, Entity a, Entity b) { w.set(b, Purse{"", a}, Buried{}); }));
    EXPECT_NO_THROW(part([](World& w, Entity a, Entity b) { w.set(a, Purse{"", b}), w.despawn(b); }));
}

TEST(ShardMigration, AStowedEntityIsRefused) {
    Simulation simulation{make_model()};
    World& world = tile(simulation, 0);
    const std::vector<Entity> region{world.find(spawn(world, {2, 2}))};
    static_cast<void>(weft::stow(world, simulation.schema(), region));
    EXPECT_ERROR("0v1 is stowed", simulation.step());
}

}  // namespace
}  // namespace field
