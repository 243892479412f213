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

    App app;
    Scene& scene = app.scene("level");
    World& world = scene.world;
    std::function<void()> in_next_step;
};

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
