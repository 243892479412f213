// The scenes "menu" and "pause". Each has a world of its own, so the game's stands still behind them.
#include <array>

#include "camera.hpp"
#include "figures.hpp"
#include "hud.hpp"
#include "pen.hpp"
#include "view.hpp"

namespace arena {
namespace {

using media::Key;

void list_controls(Vec2 middle, const char* title, const char* choices) {
    constexpr std::array<std::array<const char*, 2>, 10> controls{{
        {"WASD", "move; your wand fires by itself"},
        {"Mouse", "hold the left button to aim"},
        {"Q Space Shift", "bomb, frost nova, dash"},
        {"1 2 3 4", "potions and scrolls"},
        {"Tab F", "select in the bag, use or wear"},
        {"E", "open a chest, pray at a shrine"},
        {"R", "hold to rewind time"},
        {"F5 F9", "save, load"},
        {"F1", "inspect the world"},
        {"Esc", "pause"},
    }};
    fill(middle - Vec2{340, 235}, {680, 430}, ink::panel);
    write_centred(middle - Vec2{0, 220}, title, ink::gold, Font::large);
    Vec2 at = middle - Vec2{320, 145};
    for (const auto& [keys, action] : controls) {
        write(at, keys, ink::blue, Font::medium);
        write(at + Vec2{200, 0}, action, ink::white, Font::medium);
        at.y += 28;
    }
    write_centred(middle + Vec2{0, 152}, choices, ink::gold, Font::medium);
}

void parade(Transform& at, Res<const Time> time) {
    at.position = rotated(at.position, 0.1F * time->delta);
}

void run_menu(Res<const media::Input> input, Res<const media::Camera> camera, Commands& commands) {
    list_controls(camera->viewport / 2, "ARENA", "Enter: outlast the horde   Esc: quit");
    if (input->pressed(Key::enter)) commands.switch_scene("game");
    if (input->pressed(Key::escape)) commands.quit();
}

void run_pause(Res<const media::Input> input, Res<const media::Camera> camera, Commands& commands) {
    list_controls(camera->viewport / 2, "Paused", "Esc: resume   N: new run   X: quit");
    if (input->pressed(Key::escape)) commands.switch_scene("game");
    if (input->pressed(Key::x)) commands.quit();
}

void pause_on_escape(Res<const media::Input> input, Commands& commands) {
    if (input->pressed(Key::escape)) commands.switch_scene("pause");
}

void add_title_menu(Scene& menu) {
    media::install(menu);
    menu.world.resource<media::Camera>().zoom = near_zoom;
    Random random;
    const Weights cast{
        {"art/slime.png", 4}, {"art/bat.png", 2}, {"art/skeleton.png", 2}, {"art/spitter.png", 1}};
    for (int count = 0; count < 500; ++count) {
        menu.world.spawn(
            Transform{any_direction(random) * random.between(320.0F, 620.0F)},
            media::Sprite{.image = draw_from(cast, random), .size = {24, 24}, .source = figure_cell});
    }
    menu.schedule.add<parade>(stage::update);
    menu.schedule.add<draw_ground>(stage::render);
    menu.schedule.add<run_menu>(stage::render_ui);
    add_notice(menu);
}

void add_pause_menu(Scene& pause, const World& game) {
    media::install(pause);
    pause.schedule.add(stage::render, [&game](Res<media::Canvas> canvas, Res<media::Camera> camera) {
        *canvas = game.resource<media::Canvas>();
        camera->position = game.resource<media::Camera>().position;
        camera->zoom = game.resource<media::Camera>().zoom;
    });
    pause.schedule.add<run_pause>(stage::render_ui);
    add_notice(pause);
}

}  // namespace

void add_menus(Game& game) {
    add_title_menu(game.app.scene("menu"));
    add_pause_menu(game.app.scene("pause"), game.world);
    game.scene.schedule.add<pause_on_escape>(stage::render_ui);
}

}  // namespace arena
