#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include <weft/space.hpp>
#include <weft/space/detail/propagator.hpp>

#ifdef WEFT_TEST_WITH_SAVE
#include <weft/save.hpp>
#endif

namespace weft::space {
namespace {

using Lines = std::vector<std::string>;

std::string began(Entity entity, Entity other) {
    return to_string(entity) + " began " + to_string(other);
}

std::string ended(Entity entity, Entity other) {
    return to_string(entity) + " ended " + to_string(other);
}

/// A world with the module installed, whose steps last half a second and report their collision events.
struct Simulation {
    Simulation() {
        install(world, schedule);
        schedule.set_fixed_step(0.5);
        schedule.add(Stage::after(physics, "log"),
                     [this](EventReader<CollisionEnded> endings, EventReader<CollisionBegan> beginnings) {
                         for (const auto& event : endings) log.push_back(ended(event.entity, event.other));
                         for (const auto& event : beginnings) log.push_back(began(event.entity, event.other));
                     });
    }

    Lines step(int times = 1) {
        for (; times > 0; --times) schedule.step(world);
        return std::exchange(log, {});
    }

    Entity ball(Vec2 at, Layers layers = 1, Layers mask = all_layers) {
        return world.spawn(Transform{at}, Collider::circle(1, layers, mask));
    }

    Entity child_of(Entity parent, Transform local) {
        const Entity child = world.spawn(local);
        world.link<ChildOf>(child, parent);
        return child;
    }

    Vec2 placed(Entity entity) { return world.get<const WorldTransform>(entity).position; }
    Vec2 velocity(Entity entity) { return world.get<const Motion>(entity).velocity; }
    const Broadphase& broadphase() { return world.resource<const Broadphase>(); }

    World world;
    Schedule schedule;
    Lines log;
};

class Physics : public testing::Test, public Simulation {};

TEST_F(Physics, AccelerationAndGravityActBeforeThePositionMoves) {
    world.set_resource(Gravity{{0, 10}});
    const Entity stone = world.spawn(Transform{{1, 1}},
                                     Motion{.velocity = {2, 0}, .acceleration = {4, 0}, .gravity_scale = 2});
    step();
    EXPECT_EQ(velocity(stone), (Vec2{4, 10}));
    EXPECT_EQ(world.get<Transform>(stone).position, (Vec2{3, 6}));
}

TEST_F(Physics, DragSlowsAndNeverReverses) {
    const Entity slowed = world.spawn(Transform{}, Motion{.velocity = {8, 0}, .drag = 2});
    const Entity stopped = world.spawn(Transform{}, Motion{.velocity = {8, 0}, .drag = 1e6F});
    step();
    EXPECT_EQ(velocity(slowed), (Vec2{4, 0}));
    EXPECT_GT(velocity(stopped).x, 0);
    EXPECT_LT(velocity(stopped).x, 1e-4F);
}

TEST_F(Physics, DragBringsABodyToAFullStop) {
    const Entity sliding = world.spawn(Transform{}, Motion{.velocity = {8, -8}, .drag = 1});
    const Entity creeping = world.spawn(Transform{}, Motion{.velocity = {1e-20F, 0}});
    step(300);
    EXPECT_EQ(velocity(sliding), Vec2{});
    EXPECT_EQ(velocity(creeping).x, 1e-20F);
}

TEST_F(Physics, TheSpeedLimitKeepsTheDirection) {
    const Entity fast = world.spawn(Transform{}, Motion{.velocity = {30, -40}, .max_speed = 5});
    const Entity slow = world.spawn(Transform{}, Motion{.velocity = {1, 2}, .max_speed = 5});
    const Entity held = world.spawn(Transform{}, Motion{.velocity = {1, 2}, .max_speed = -1});
    const Entity still = world.spawn(Transform{}, Motion{.max_speed = 0});
    step();
    EXPECT_EQ(velocity(fast), (Vec2{3, -4}));
    EXPECT_EQ(velocity(slow), (Vec2{1, 2}));
    EXPECT_EQ(velocity(held), Vec2{});
    EXPECT_EQ(velocity(still), Vec2{});
}

TEST_F(Physics, ChildrenAreScaledThenTurnedThenMovedByTheirParents) {
    const Entity hand = world.spawn(Transform{{1, 0}});  // Older than its parent.
    const Entity body = world.spawn(Transform{{10, 0}, pi / 2, {2, 2}});
    world.link<ChildOf>(hand, child_of(body, {{1, 0}, pi / 2}));
    step();
    const Transform global = world.get<WorldTransform>(hand);
    EXPECT_LT(distance(global.position, {8, 2}), 1e-5F);
    EXPECT_EQ(global.rotation, pi);
    EXPECT_EQ(global.scale, (Vec2{2, 2}));
    EXPECT_EQ(locate(world, hand), global);
    EXPECT_FALSE(world.has<WorldTransform>(body));
}

TEST_F(Physics, InAMirrorChildrenTurnTheOtherWay) {
    EXPECT_EQ(combine({.scale = {-1, 1}}, {{3, 4}, 1}), (Transform{{-3, 4}, -1, {-1, 1}}));
}

TEST_F(Physics, AChildDetachedWithoutTouchingItsTransformIsPlacedAgain) {
    const Entity child = child_of(world.spawn(Transform{{100, 0}}), {{1, 2}});
    const Entity grandchild = child_of(child, {{10, 0}});
    step();
    ASSERT_EQ(placed(child), (Vec2{101, 2}));

    world.unlink<ChildOf>(child);
    step();
    EXPECT_EQ(placed(child), (Vec2{1, 2}));
    EXPECT_EQ(placed(grandchild), (Vec2{11, 2}));

    world.link<ChildOf>(child, world.spawn(Transform{{0, 50}}));
    step();
    EXPECT_EQ(placed(grandchild), (Vec2{11, 52}));
}

TEST_F(Physics, ADisabledOrPlacelessParentPassesItsOwnParentOn) {
    const Entity folder = world.spawn();
    world.link<ChildOf>(folder, world.spawn(Transform{{5, 0}}));
    const Entity hidden = child_of(folder, {{1, 0}});
    world.set(hidden, Disabled{});
    const Entity leaf = child_of(hidden, {{1, 0}});
    step(2);
    EXPECT_EQ(placed(leaf), (Vec2{7, 0}));
    EXPECT_FALSE(world.has<WorldTransform>(folder));
}

TEST_F(Physics, ALongChainOfParentsNeedsNoStack) {
    Entity last = world.spawn(Transform{});
    for (int i = 0; i < 30'000; ++i) last = child_of(last, {{1, 0}});
    step();
    EXPECT_EQ(placed(last), (Vec2{30'000, 0}));
    EXPECT_EQ(locate(world, last).position, (Vec2{30'000, 0}));
}

TEST_F(Physics, APropagatorPassesThroughEntitiesWithNoValueAndKeepsNoneThatIsStale) {
    const Entity root = world.spawn();
    const Entity leaf = child_of(child_of(root, {}), {});
    detail::Propagator propagator;
    const auto shown = [&](bool root_has_one) {
        propagator.clear();
        if (root_has_one) propagator.set(root, {{100, 0}});
        propagator.set(leaf, {{10, 0}});
        propagator.run(world.links<ChildOf>(), [](Entity) { return Transform{{1, 0}}; });
        return propagator.try_get(leaf)->position.x;
    };
    EXPECT_EQ(shown(true), 111);
    EXPECT_EQ(shown(false), 12);

    world.despawn(leaf);
    propagator.set(world.spawn(), {});
    EXPECT_EQ(propagator.try_get(leaf), nullptr);
    EXPECT_EQ(propagator.try_get({}), nullptr);
}

TEST_F(Physics, AColliderFollowsItsParentAndItsScaleFromTheFirstStep) {
    const Entity child = child_of(world.spawn(Transform{{100, 0}, 0, {-2, 3}}, Motion{{2, 0}}), {{1, 0}});
    world.set(child, Collider{{1, 1}, 1});
    step();
    EXPECT_EQ(broadphase().bodies(), (std::vector<Body>{{child, {99, 0}, {{2, 3}, 3}}}));
}

TEST_F(Physics, ACollisionBeginsOnceAndEndsOnceForEachSide) {
    const Entity still = ball({0, 0});
    const Entity passing = ball({-4, 0});
    world.set(passing, Motion{{2, 0}});
    EXPECT_EQ(step(), Lines{});
    EXPECT_EQ(step(), (Lines{began(still, passing), began(passing, still)}));
    EXPECT_EQ(step(4), Lines{});
    EXPECT_EQ(step(), (Lines{ended(still, passing), ended(passing, still)}));
}

TEST_F(Physics, OnlyAColliderWhoseMaskHasTheOthersLayerIsTold) {
    const Entity enemy = ball({}, 2, 0);
    const Entity bullet = ball({}, 4, 2);
    ball({}, 8, 1);
    EXPECT_EQ(step(), Lines{began(bullet, enemy)});
    const auto& contacts = world.resource<const Contacts>();
    ASSERT_EQ(contacts.of(bullet).size(), 1);
    EXPECT_EQ(contacts.of(bullet)[0].other, enemy);
    EXPECT_TRUE(contacts.of(enemy).empty());
}

TEST_F(Physics, DyingHidingLosingTheColliderOrGettingLostEndsAContact) {
    const Entity sensor = ball({});
    const std::vector others{ball({}, 1, 0), ball({}, 1, 0), ball({}, 1, 0), ball({}, 1, 0)};
    step();
    world.despawn(others[0]);
    world.set(others[1], Disabled{});
    world.remove<Collider>(others[2]);
    world.get<Transform>(others[3]).position.x = std::nanf("");
    Lines expected;
    for (const Entity other : others) expected.push_back(ended(sensor, other));
    EXPECT_EQ(step(), expected);
}

TEST_F(Physics, ASlotsNewOwnerDoesNotInheritItsContacts) {
    const Entity old = ball({});
    const Entity wall = ball({}, 1, 0);
    step();
    world.despawn(old);
    const Entity heir = ball({});
    EXPECT_EQ(step(), (Lines{ended(old, wall), began(heir, wall)}));
    EXPECT_TRUE(world.resource<const Contacts>().of(old).empty());
}

/// Bodies that steer by the broadphase from a parallel system, so that any wrong answer spreads.
struct Swarm : Simulation {
    explicit Swarm(int count) {
        Random random{7};
        const float side = 3 * std::sqrt(static_cast<float>(count));
        for (int i = 0; i < count; ++i) {
            const Entity member = ball({random.between(0.0F, side), random.between(0.0F, side)});
            world.set(member, Motion{.velocity = direction(random.between(-pi, pi)), .max_speed = 2});
            if (i % 10 == 0) world.set(child_of(member, {{2, 0}}), Collider::box({1, 1}));
        }
        schedule
            .add(stage::fixed_update,
                 [](Entity self, const Transform& at, Motion& motion, Res<const Broadphase> all) {
                     all->each_in_radius(at.position, 2, {.except = self}, [&](const Body& other) {
                         motion.velocity += (at.position - other.position) * 0.1F;
                     });
                 })
            .parallel();
    }
};

TEST(Swarms, AnswersAndEventsAreRightStraightAfterARestore) {
    Swarm swarm(100);
    swarm.step(3);
    Snapshot snapshot;
    swarm.world.snapshot(snapshot);
    const std::vector<Body> then = swarm.broadphase().bodies();
    const Lines future = swarm.step(5);
    const std::vector<Body> later = swarm.broadphase().bodies();
    ASSERT_GT(future.size(), 50);

    swarm.world.clear();
    swarm.step();
    swarm.world.restore(snapshot);
    EXPECT_EQ(swarm.broadphase().bodies(), then);
    EXPECT_EQ(swarm.step(5), future);
    EXPECT_EQ(swarm.broadphase().bodies(), later);
}

TEST(Swarms, AreTheSameOnAnyNumberOfThreads) {
    ThreadPool pool{3};
    Swarm serial(3000);
    Swarm threaded(3000);
    threaded.schedule.run_on(pool);
    EXPECT_EQ(threaded.step(3), serial.step(3));
    EXPECT_EQ(threaded.broadphase().bodies(), serial.broadphase().bodies());
}

TEST_F(Physics, ANewWorldGetsTheResourcesBeforeItsStartupAndPlaysAsTheFirstDid) {
    Entity stone;
    schedule.add(Stage::before(stage::startup, "earliest"), [&](World& same) {
        same.resource<Gravity>().acceleration.y += 10;
        stone = same.spawn(Transform{}, Motion{});
    });
    for (int level = 0; level < 3; ++level) {
        const Entity a = ball({9, 0}, 1, 0);
        const Entity b = ball({9, 1});
        EXPECT_EQ(step(), Lines{began(b, a)});
        EXPECT_EQ(world.get<Transform>(stone).position, (Vec2{0, 2.5F}));
        world = World{};
    }
}

TEST_F(Physics, ANewWorldAlsoGetsTheResourcesBackAfterARestore) {
    Snapshot bare;
    World{}.snapshot(bare);
    world = World{};
    step();
    world.restore(bare);
    EXPECT_EQ(broadphase().size(), 0U);
}

TEST_F(Physics, InstallingAgainAddsOnlyWhatIsMissing) {
    const std::size_t systems = schedule.systems().size();
    world = World{};
    install(world, schedule);
    world.resource<Gravity>().acceleration = {0, 10};
    world.remove_resource<Contacts>();
    install(world, schedule);
    const Entity stone = world.spawn(Transform{}, Motion{});
    step();
    EXPECT_EQ(velocity(stone), (Vec2{0, 5}));
    EXPECT_EQ(schedule.systems().size(), systems);

    for (const SystemInfo& system : schedule.systems()) system.handle.remove();
    install(world, schedule);
    step();
    EXPECT_EQ(velocity(stone), (Vec2{0, 10}));
}

TEST_F(Physics, AStateThatLacksTheResourcesGetsThemAgain) {
    World bare;
    const Entity lone = bare.spawn(Transform{}, Motion{{2, 0}}, Collider::circle(1));
    Snapshot snapshot;
    bare.snapshot(snapshot);
    world.restore(snapshot);
    step();
    EXPECT_EQ(broadphase().bodies(), (std::vector<Body>{{lone, {1, 0}, Collider::circle(1)}}));
}

#ifdef WEFT_TEST_WITH_SAVE
TEST(Swarms, ALoadedOneGoesOnAsTheSavedOneDoes) {
    Schema schema;
    space::describe(schema);
    Swarm saved(100);
    saved.step(3);
    Swarm loaded(0);
    from_json(loaded.world, schema, to_json(saved.world, schema)).value();
    EXPECT_EQ(loaded.broadphase().bodies(), saved.broadphase().bodies());
    EXPECT_EQ(loaded.step(5), saved.step(5));
    EXPECT_EQ(hash(loaded.world, schema), hash(saved.world, schema));
}
#endif

}  // namespace
}  // namespace weft::space
