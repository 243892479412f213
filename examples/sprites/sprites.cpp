// Steer the blue disc with WASD, the arrow keys or a gamepad. Ram a rock until it breaks.
#include <weft/media.hpp>

using namespace weft;
using namespace weft::space;
using namespace weft::media;

struct Player {};
struct Health {
    int points = 16;
};

void bounce(Entity e, const Transform& at, const Collider& shape, Motion& motion, Res<const Broadphase> all) {
    all->each_in_radius(at.position, shape.radius, {.except = e}, [&](const Body& other) {
        motion.velocity += push_out({e, at.position, shape}, other) * 12;
    });
}

void damage(Entity rock, Health& health, Sprite& sprite, Res<const Contacts> contacts, Commands& commands) {
    if (contacts->of(rock).empty()) return;  // Its mask has only layer 2, which is the player's.
    sprite.tint = --health.points > 8 ? Color{250, 190, 80} : Color{240, 90, 80};
    if (health.points == 0) commands.despawn(rock);
}

int main() {
    App app;
    Scene& game = app.scene("game");
    space::install(game);
    media::install(game);
    game.schedule.add<bounce>(stage::fixed_update);
    game.schedule.add<damage>(stage::fixed_update);
    game.schedule.add(stage::fixed_update, [](Motion& motion, With<Player>, Res<const Input> input) {
        motion.acceleration = input->direction() * 2000;
    });

    game.world.spawn(Player{}, Transform{}, Motion{.drag = 4}, Collider::circle(24, 2),
                     Sprite{disc, {48, 48}, {80, 170, 255}});
    for (const Vec2 wall : {Vec2{1640, 0}, {-1640, 0}, {0, 1360}, {0, -1360}})
        game.world.spawn(Transform{wall}, Collider::box({2000, 2000}));
    for (Random random; game.world.size() < 120;) {
        const Vec2 at{random.between(-600.0F, 600.0F), random.between(-320.0F, 320.0F)};
        game.world.spawn(Health{}, Transform{at}, Motion{.velocity = at / 8, .drag = 0.2F},
                         Collider::circle(16, 1, 2), Sprite{disc, {32, 32}, {150, 156, 170}});
    }
    return run(app, {.title = "Ram the rocks"});
}
