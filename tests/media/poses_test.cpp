// Where entities are shown between steps, and what a scene keeps when its level restarts. No window is
// needed.

#include <functional>
#include <utility>

#include <gtest/gtest.h>

#include <weft/media.hpp>
#include <weft/space.hpp>

namespace weft::media {
namespace {

using space::Motion;
using space::Transform;

/// A scene whose steps last a second.
struct Shown : testing::Test {
    Shown() {
        space::install(scene);
        install(scene);
        scene.schedule.set_fixed_step(1);
        scene.schedule.add(stage::fixed_update, [this](World&) {
            if (in_next_step) std::exchange(in_next_step, nullptr)();
        });
    }

    void step(std::function<void()> action = nullptr) {
        in_next_step = std::move(action);
        scene.schedule.step(world);
    }

    Transform pose(Entity entity, float fraction) {
        app.present(0, fraction);
        return world.resource<Poses>().try_get(entity).value_or(Transform{{-1e9F, -1e9F}});
    }

    Entity child_of(Entity parent, Transform local) {
        const Entity child = world.spawn(local);
        world.link<ChildOf>(child, parent);
        return child;
    }

    void drop(Entity item) {
        world.set(item, space::locate(world, item));
        world.unlink<ChildOf>(item);
    }

    /// Expects it to be shown going evenly along x during the last step.
    void expect_way(Entity entity, float from, float to) {
        for (const float fraction : {0.0F, 0.25F, 1.0F}) {
            const space::Vec2 at = pose(entity, fraction).position;
            EXPECT_NEAR(at.x, from + (to - from) * fraction, 0.01) << "at a fraction of " << fraction;
            EXPECT_NEAR(at.y, 0, 0.01) << "at a fraction of " << fraction;
        }
    }

    App app;
    Scene& scene = app.scene("level");
    World& world = scene.world;
    std::function<void()> in_next_step;
};

TEST_F(Shown, AnItemDroppedInPlaceStaysThereWithItsChildren) {
    const Entity hero = world.spawn(Transform{{1000, 0}, space::pi / 2, {2, 2}});
    const Entity item = child_of(child_of(hero, {}), {{0, -5}});
    const Entity gem = child_of(item, {{0, -1}});
    step([&] { drop(item); });
    expect_way(item, 1010, 1010);
    expect_way(gem, 1012, 1012);
    EXPECT_NEAR(pose(item, 0).rotation, space::pi / 2, 1e-4);
}

TEST_F(Shown, AnItemThatIsThrownFliesFromTheHand) {
    const Entity item = child_of(world.spawn(Transform{{1000, 0}}, Motion{{8, 0}}), {{10, 0}});
    step([&] {
        drop(item);
        world.set(item, Motion{{20, 0}});
    });
    expect_way(item, 1010, 1030);
}

TEST_F(Shown, AnItemPickedUpInPlaceIsNotPulledBackWithItsCarrier) {
    const Entity hero = world.spawn(Transform{{1000, 0}, space::pi / 2, {-2, 2}});
    const Entity item = world.spawn(Transform{{1020, 0}, 1});
    step([&] {
        world.get<Transform>(hero).position.x += 8;
        world.set(item, Transform{{0, -6}, space::pi / 2 - 1});
        world.link<ChildOf>(item, hero);
    });
    expect_way(item, 1020, 1020);
    EXPECT_NEAR(pose(item, 0).rotation, 1, 1e-4);
}

TEST_F(Shown, AnItemCanGoIntoABagThatChangesHandsInTheSameStep) {
    const Entity giver = world.spawn(Transform{{1000, 0}});
    const Entity taker = world.spawn(Transform{{1100, 0}}, Motion{{8, 0}});
    const Entity item = child_of(giver, {{30, 0}});
    const Entity bag = child_of(giver, {{25, 0}});
    step([&] {
        world.set(item, Transform{{5, 0}});
        world.link<ChildOf>(item, bag);
        world.set(bag, Transform{{-75, 0}});
        world.link<ChildOf>(bag, taker);
    });
    expect_way(bag, 1025, 1033);
    expect_way(item, 1030, 1038);
}

TEST_F(Shown, WhatADyingParentLetsGoOfStaysThoughTheSlotIsReused) {
    const Entity hero = world.spawn(Transform{{1000, 0}});
    const Entity item = child_of(hero, {{10, 0}});
    step([&] {
        drop(item);
        world.despawn(hero);
        const Entity chest = world.spawn(Transform{{500, 0}});
        world.set(item, Transform{{510, 0}});
        world.link<ChildOf>(item, chest);
    });
    expect_way(item, 1010, 1010);
}

TEST_F(Shown, AChildThatKeepsItsTransformJumpsAtOnce) {
    const Entity item = child_of(world.spawn(Transform{{1000, 0}}), {{10, 0}});
    step([&] { world.unlink<ChildOf>(item); });
    expect_way(item, 10, 10);
}

TEST_F(Shown, AChangeOfParentAfterTheStepShowsAtOnce) {
    const Entity giant = world.spawn(Transform{{}, 0, {100, 100}});
    const Entity ball = world.spawn(Transform{{92, 0}}, Motion{{8, 0}});
    step();
    expect_way(ball, 92, 100);
    world.set(ball, Transform{{1, 0}});
    world.link<ChildOf>(ball, giant);
    expect_way(ball, 100, 100);
}

TEST_F(Shown, ADropLooksTheSameWhenItIsRewoundAndPlayedAgain) {
    const Entity item = child_of(world.spawn(Transform{{1000, 0}}), {{10, 0}});
    Snapshot held;
    world.snapshot(held);
    for (int time = 0; time < 2; ++time) {
        step([&] { drop(item); });
        expect_way(item, 1010, 1010);
        world.restore(held);
        expect_way(item, 1010, 1010);
    }
}

TEST_F(Shown, ARestartedLevelCanBePresentedBeforeItHasRun) {
    app.run(1);
    world = World{};
    EXPECT_EQ(pose(world.spawn(Transform{{3, 0}}), 0).position.x, 3);
}

TEST_F(Shown, ARestartedLevelIsInterpolatedAndRewoundAsTheFirstWas) {
    const std::size_t systems = scene.schedule.systems().size();
    for (const bool install_again : {false, true}) {
        app.run(1);
        world = World{};
        if (install_again) install(scene);
        const Entity runner = world.spawn(Transform{}, Motion{{8, 0}});
        Snapshot start;
        world.snapshot(start);
        step();
        EXPECT_EQ(pose(runner, 0.25F).position.x, 2);
        world.restore(start);
        EXPECT_EQ(pose(runner, 0.25F).position.x, 0);
        EXPECT_EQ(scene.schedule.systems().size(), systems);
    }
}

}  // namespace
}  // namespace weft::media
