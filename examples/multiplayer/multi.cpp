// Race for the stars with WASD or the arrow keys. Compare single.cpp with multi.cpp to see what the network
// needs.
#include <weft/media.hpp>
#include <weft/net.hpp>

using namespace weft;
using namespace weft::space;
using namespace weft::media;

struct Ship {
    std::uint8_t player = 0;
    float size = 32;
};
WEFT_FIELDS(Ship, player, size);
struct Star {};

Vec2 anywhere(Random& random) {
    return {random.between(-600.0F, 600.0F), random.between(-320.0F, 320.0F)};
}

void launch(Res<const net::Inputs<Vec2>> inputs, Commands& commands) {
    for (std::uint8_t seat = 0; seat < 4; ++seat) {
        if (inputs->seat(seat).joined) commands.spawn(Ship{seat}, Transform{}, Motion{.drag = 4});
    }
}

void steer(Entity entity, const Ship& ship, Motion& motion, Res<const net::Inputs<Vec2>> inputs,
           Commands& commands) {
    motion.acceleration = inputs->of(ship.player) * 2000;
    if (inputs->seat(ship.player).left) commands.despawn(entity);
}

void eat(Query<Ship, const Transform> ships, Query<Transform, With<Star>> stars, Res<Random> random) {
    for (auto [ship, at] : ships) {
        for (auto [star] : stars) {
            if (distance(at.position, star.position) > ship.size / 2 + 8) continue;
            star.position = anywhere(*random);
            ship.size = std::min(ship.size + 2, 160.0F);
        }
    }
}

void draw(Query<Entity, const Ship> ships, Query<const Transform, With<Star>> stars, Res<const Poses> poses,
          Res<Canvas> canvas) {
    constexpr std::array<Color, 4> colors{{{80, 170, 255}, {240, 90, 80}, {120, 220, 110}, {200, 130, 250}}};
    for (const auto [at] : stars) canvas->draw({disc, {16, 16}, {250, 210, 80}}, at);
    for (const auto [entity, ship] : ships) {
        if (const auto at = poses->try_get(entity))
            canvas->draw({disc, {ship.size, ship.size}, colors[ship.player % colors.size()]}, *at);
    }
}

int main(int argc, char** argv) {
    App app;
    Scene& game = app.scene("game");
    space::install(game);
    media::install(game);
    game.schedule.add<launch>(stage::fixed_update);
    game.schedule.add<steer>(stage::fixed_update);
    game.schedule.add<eat>(stage::fixed_update);
    game.schedule.add<draw>(stage::render);
    Random& random = game.world.set_resource(Random{});
    for (int count = 0; count < 30; ++count) game.world.spawn(Star{}, Transform{anywhere(random)});

    Schema schema;
    space::describe(schema);
    schema.component<Ship>("ship");
    schema.component<Star>("star");
    auto socket = (argc > 1 ? net::connect({argv[1], 7777}) : net::listen({"127.0.0.1", 7777})).value();
    net::Session<Vec2> session{game.world, game.schedule, schema, socket, {.players = 4}};
    session.validate_inputs([](std::size_t, Vec2 direction) { return length(direction) < 1.01F; });

    Window window = Window::open(app, {.title = "Stars"}).value();
    const auto frame = [&](double seconds) {
        session.advance(seconds, [&] { return window.input().direction(); });
        app.present(seconds, session.fraction());
        if (!session.running()) std::puts(session.ending()->message.c_str()), app.quit();
    };
    return window.run(frame) ? 0 : 1;
}
