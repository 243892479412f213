// The camera follows the hero over endless ground, and draws back as the horde grows.
#pragma once

#include <cmath>

#include "allies.hpp"
#include "features/waves.hpp"

namespace arena {

/// Shows each pixel of the art as two, in a window 720 high.
inline constexpr float near_zoom = 4.0F / 3;

inline void follow_hero(Entity hero, With<Hero>, Without<Ally>, Query<With<InHorde>> horde,
                        Res<const media::Poses> poses, Res<media::Camera> camera, Res<const Time> time) {
    const auto pose = poses->try_get(hero);
    if (!pose) return;
    // After a load the hero may be anywhere, and there is nothing to ease from.
    const bool jumped = time->tick == 1 || distance(camera->position, pose->position) > 300;
    const auto eased = [&](float rate) { return jumped ? 1 : std::min(1.0F, rate * time->delta); };
    const float zoom =
        near_zoom * (horde.count() > 5000 ? 0.5F : 1) * std::max(camera->viewport.y, 360.0F) / 720;
    camera->position = lerp(camera->position, pose->position, eased(8));
    camera->zoom += (zoom - camera->zoom) * (std::abs(zoom - camera->zoom) < 0.002F ? 1 : eased(1.5F));
}

inline bool in_sight(const media::Camera& camera, Vec2 point, float margin) {
    const Vec2 reach = camera.viewport / (2 * camera.zoom);
    const Vec2 way = point - camera.position;
    return std::abs(way.x) < reach.x + margin && std::abs(way.y) < reach.y + margin;
}

inline void draw_ground(Res<const media::Camera> camera, Res<media::Canvas> canvas) {
    constexpr float side = 384;
    const media::Sprite tile{.image = "art/ground.png", .size = {side, side}, .layer = -9, .origin = {0, 0}};
    const Vec2 corner = camera->to_world({0, 0});
    const Vec2 first = Vec2{std::floor(corner.x / side), std::floor(corner.y / side)} * side;
    const Vec2 tiles = camera->viewport / (camera->zoom * side);
    for (int row = 0; row < static_cast<int>(tiles.y) + 2; ++row) {
        for (int column = 0; column < static_cast<int>(tiles.x) + 2; ++column) {
            canvas->draw(tile, {first + Vec2{static_cast<float>(column), static_cast<float>(row)} * side});
        }
    }
}

inline void add_camera(Scene& scene) {
    scene.world.resource<media::Camera>().background = {38, 46, 48};
    scene.schedule.add<follow_hero>(stage::render);
    scene.schedule.add<draw_ground>(stage::render);
}

}  // namespace arena
