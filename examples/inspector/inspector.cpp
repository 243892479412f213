// 100,000 bouncing sprites, with the inspector open. F1 hides and shows it.
#include <cmath>

#include <weft/inspect.hpp>
#include <weft/media.hpp>

using namespace weft;
using namespace weft::space;
using namespace weft::media;

struct Walls {
    Vec2 half_size{380, 345};
};
WEFT_FIELDS(Walls, half_size);

struct Spin {
    float speed = 2;
};
WEFT_FIELDS(Spin, speed);

void bounce(const Transform& at, Motion& motion, Res<const Walls> walls) {
    const Vec2 place = at.position;
    if (std::abs(place.x) > walls->half_size.x && place.x * motion.velocity.x > 0) motion.velocity.x *= -1;
    if (std::abs(place.y) > walls->half_size.y && place.y * motion.velocity.y > 0) motion.velocity.y *= -1;
}

void spin(Transform& at, const Spin& rate, Res<const Time> time) {
    at.rotation += rate.speed * time->delta;
}

int main() {
    App app;
    Scene& scene = app.scene("bounce");
    space::install(scene);
    media::install(scene);
    scene.schedule.add<bounce>(stage::fixed_update);
    scene.schedule.add<spin>(stage::fixed_update);

    World& world = scene.world;
    world.set_resource(Walls{});
    world.resource<Camera>().position.x = 245;  // Leaves room for the inspector.
    world.validate<Spin>([](const Spin& rate) { return std::abs(rate.speed) <= 20; }).detach();

    const Entity planet = world.spawn(Name{"planet"}, Transform{}, Motion{.velocity = {90, -60}}, Spin{},
                                      Sprite{disc, {56, 56}, {255, 214, 120}, 1});
    for (const float side : {-52.0F, 52.0F}) {
        const Entity moon = world.spawn(Name{"moon"}, Transform{{side, 0}}, Sprite{disc, {16, 16}, {}, 1});
        world.link<ChildOf>(moon, planet);
    }
    world.spawn_many(100'000, [](std::size_t index) {
        const float outward = static_cast<float>(index) / 100'000;
        const float angle = static_cast<float>(index % 10) * pi / 5 + outward * 5;
        const Vec2 scatter = rotated({26 * outward, 0}, static_cast<float>(index)) * Random{index}.uniform();
        const Vec2 at = rotated({50 + 260 * outward, 0}, angle) + scatter;
        const auto warmth = static_cast<std::uint8_t>(200 * outward);
        const Color tint{static_cast<std::uint8_t>(50 + warmth), static_cast<std::uint8_t>(220 - warmth / 2),
                         235};
        return std::tuple{Transform{at}, Motion{.velocity = rotated(at, 1.2F) / 3}, Sprite{{}, {2, 2}, tint}};
    });

    weft::inspect::Inspector inspector;
    inspector.select(planet);
    scene.schedule
        .add(stage::render_ui,
             [&](Res<const Input> input) {
                 if (input->pressed(Key::f1)) inspector.show(!inspector.visible());
             })
        .name("toggle_inspector");
    return run(app, {.title = "100,000 sprites", .stop_on_error = false},
               [&](double seconds) { inspector.run(app, seconds); });
}
