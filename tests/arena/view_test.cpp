// What the view does short of drawing. Pixels are left to the runs of the program.
#include "field.hpp"
#include "view/damage_numbers.hpp"
#include "view/hit_flash.hpp"

namespace arena {

class ArenaView : public Field {
protected:
    ArenaView() {
        camera.viewport = {1280, 720};
        add_camera(game.scene);
        add_hit_flash(game.scene);
        add_particles(game.scene);
        game.scene.schedule.add<emit_labels>(stage::render);
        show(1);
    }

    void show(int frames) {
        for (int frame = 0; frame < frames; ++frame) game.scene.schedule.present(world, 1.0 / 60);
    }

    World& particles = game.app.set_resource(Particles{}).world;
    media::Camera& camera = world.resource<media::Camera>();
};

TEST_F(ArenaView, TheCameraEasesAfterTheHero) {
    world.get<Transform>(hero).position = {100, 0};
    show(1);
    EXPECT_GT(camera.position.x, 0);
    EXPECT_LT(camera.position.x, 50);
    show(60);
    EXPECT_NEAR(camera.position.x, 100, 0.1);
}

TEST_F(ArenaView, OneHitGivesAFlashAndANumberThatPassAndChangeNoState) {
    const Entity enemy = dummy({100, 0});
    strike(enemy, {.damage = 12});
    const std::uint64_t before = hash(world, game.schema);
    show(1);
    EXPECT_TRUE(world.has<Flash>(enemy));
    const auto [label] = particles.query<const Label>().single();
    EXPECT_EQ(label.text, "12");
    show(40);
    EXPECT_FALSE(world.has<Flash>(enemy));
    EXPECT_EQ(particles.size(), 0);
    EXPECT_EQ(hash(world, game.schema), before);
}

TEST_F(ArenaView, SparksLiveInAWorldOfTheirOwn) {
    strike(dummy({100, 0}), {.damage = 5000});
    show(1);
    EXPECT_GT(particles.query<With<media::Sprite>>().count(), 0);
    EXPECT_EQ(count<Drift>(), 0);
}

}  // namespace arena
