// Steer the blue disc with WASD, the arrow keys or a gamepad. Three hits break a rock.
#include <weft/media.hpp>

using namespace weft;
using namespace weft::space;
using namespace weft::media;

struct Player {};
struct Health {
    int points = 3;
};

void steer(Motion& motion, With<Player>, Res<const Input> input) {
    motion.acceleration = input->direction() * 2000;
}

void bounce(Entity self, const Transform& at, const Collider& shape, Motion& motion,
            Res<const Broadphase> all) {
    all->each_in_radius(at.position, shape.radius, {.except = self}, [&](const Body& other) {
        motion.velocity += push_out({self, at.position, shape}, other) * 12;
    });
}

// Walls and rocks have an empty mask, so only the player is told what it hits.
void damage(EventReader<CollisionBegan> hits, Query<Health, Sprite> rocks, Commands& commands) {
    for (const CollisionBegan& hit : hits) {
        if (const auto rock = rocks.try_get(hit.other)) {
            const auto [health, sprite] = *rock;
            sprite.tint = --health.points == 2 ? Color{250, 190, 80} : Color{240, 90, 80};
            if (health.points == 0) commands.despawn(hit.other);
        }
    }
}

int main() {
    App app;
    Scene& game = app.scene("game");
    space::install(game);
    media::install(game);
    game.schedule.add<steer>(stage::fixed_update);
    game.schedule.add<bounce>(stage::fixed_update);
    game.schedule.add<damage>(stage::fixed_update);

    game.world.spawn(Player{}, Transform{}, Motion{.drag = 4}, Collider::circle(24),
                     Sprite{disc, {48, 48}, {80, 170, 255}});
    for (const Vec2 wall : {Vec2{1640, 0}, {-1640, 0}, {0, 1360}, {0, -1360}}) {
        game.world.spawn(Transform{wall}, Collider::box({2000, 2000}, 1, 0));
    }
    for (Random random; game.world.size() < 120;) {
        const float radius = random.between(8.0F, 24.0F);
        const Vec2 at{random.between(-600.0F, 600.0F), random.between(-320.0F, 320.0F)};
        game.world.spawn(Health{}, Transform{at}, Motion{.velocity = at / 8, .drag = 0.2F},
                         Collider::circle(radius, 1, 0), Sprite{disc, Vec2{2, 2} * radius, {150, 156, 170}});
    }
    return run(app, {.title = "Ram the rocks"});
}
