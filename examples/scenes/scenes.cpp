// A menu and a game: two scenes that keep their own state and share the app's resources.

#include <cstddef>
#include <iostream>
#include <string_view>

#include <weft/weft.hpp>

namespace stage = weft::stage;

struct Keyboard {
    char pressed = ' ';
};
struct Score {
    int points = 0;
};

void choose(weft::Res<const Keyboard> keyboard, weft::Commands& commands) {
    if (keyboard->pressed == 'p') commands.switch_scene("game");
    if (keyboard->pressed == 'q') commands.quit();
}

void play(weft::Res<const Keyboard> keyboard, weft::Res<Score> score, weft::Commands& commands) {
    if (keyboard->pressed == 'x') score->points += 10;
    if (keyboard->pressed == 'm') commands.switch_scene("menu");
}

// A feature is a plain function.
void add_scoring(weft::Scene& scene) {
    scene.world.set_resource(Score{});
    scene.schedule.add<play>(stage::update);
    scene.schedule.add(stage::render, [](weft::Res<const Score> score) {
        std::cout << "  score " << score->points << '\n';
    });
}

void add_log(weft::Scene& scene) {
    for (const weft::Stage& when : {stage::startup, stage::enter, stage::exit, stage::shutdown}) {
        scene.schedule.add(when, [&scene, when] { std::cout << scene.name << ": " << when.name() << '\n'; });
    }
}

int main() {
    weft::App app;
    Keyboard& keyboard = app.set_resource(Keyboard{});

    weft::Scene& menu = app.scene("menu");
    menu.schedule.add<choose>(stage::update);
    add_log(menu);

    weft::Scene& game = app.scene("game");
    add_scoring(game);
    add_log(game);

    const std::string_view typed = "pxmpxmq";
    for (std::size_t frame = 0; app.running(); ++frame) {
        keyboard.pressed = typed.at(frame);
        app.run(1.0 / 60);
    }
    app.shutdown();
}
