#pragma once

#include <algorithm>
#include <string>

#include <imgui.h>
#include <weft/media.hpp>

#include "ship.hpp"

namespace media = weft::media;

inline void read_keys(weft::Res<const media::Input> input, weft::Res<Steering> steering) {
    const auto [x, y] = input->direction();
    *steering = {x, y};
}

inline void draw_field(weft::EventReader<Collected> collected, weft::Local<float> glow,
                       weft::Res<const weft::Time> time, weft::Res<media::Canvas> canvas) {
    *glow = collected.empty() ? std::max(0.0F, *glow - 4 * time->delta) : 1;
    collected.clear();
    const auto blue = static_cast<std::uint8_t>(32 + 40 * *glow);
    canvas->draw({.size = {2 * half_width, 2 * half_height}, .tint = {10, 12, blue}, .layer = -1}, {});
}

inline void draw_circle(const Circle& circle, const Velocity& velocity, const Ship* ship, const Star* star,
                        weft::Res<const weft::Time> time, weft::Res<media::Canvas> canvas) {
    media::Color color{150, 120, 110};
    if (star != nullptr) color = {255, 215, 80};
    if (ship != nullptr) color = {80, 170, 255};
    // The moment on screen lies between the last two steps, so go back a little.
    const float back = (1 - time->fraction) / 60;
    canvas->draw({.image = media::disc, .size = {2 * circle.radius, 2 * circle.radius}, .tint = color},
                 {.position = {circle.x - velocity.x * back, circle.y - velocity.y * back}});
}

inline void write_line(float y, const std::string& text) {
    ImGui::GetForegroundDrawList()->AddText(ImGui::GetFont(), 26, {16, y}, IM_COL32_WHITE, text.c_str());
}

inline void draw_score(weft::Res<const Round> round) {
    const unsigned seconds = (round_steps - round->steps + 59) / 60;
    write_line(12, "Score " + std::to_string(round->score) + "   Time " + std::to_string(seconds));
    if (round->over) write_line(300, seconds == 0 ? "You made it!" : "Crashed!");
}

inline weft::Scene& add_game(weft::App& app) {
    weft::Scene& game = app.scene("game");
    media::install(game);
    add_sky(game.world, game.schedule);
    add_ship(game.world, game.schedule);
    game.schedule.add<read_keys>(weft::stage::fixed_update).before("steer");
    game.schedule.add<draw_field>(weft::stage::render);
    game.schedule.add<draw_circle>(weft::stage::render);
    game.schedule.add<draw_score>(weft::stage::render_ui);
    return game;
}

inline const media::WindowOptions window_options{.title = "Stardust", .width = 960, .height = 640};
