// Draws each entity that has a `Look`: facing its way, bobbing, and coloured by hits and status effects.
#pragma once

#include <cmath>
#include <optional>

#include "camera.hpp"
#include "features/status_effects.hpp"
#include "features/targeting.hpp"
#include "hit_flash.hpp"

namespace arena {

/// Each picture has the figure on the left, and its white silhouette on the right.
inline constexpr media::Rect figure_cell{0, 0, 16, 16};
inline constexpr media::Rect silhouette_cell{16, 0, 16, 16};

/// The colour of the latest status effect.
inline std::optional<media::Color> status_tint(const World& world, Entity entity) {
    std::optional<media::Color> tint;
    for (const auto [status] : world.query<const Status>().linked_to<Affects>(entity))
        tint = world.resource<Table<Effect>>()[status.effect].tint;
    return tint;
}

inline void draw_health_bar(media::Canvas& canvas, Vec2 middle, float width, float share) {
    const Transform left{middle - Vec2{width / 2, 0}};
    canvas.draw({.size = {width + 3, 6}, .tint = {16, 14, 24}, .layer = 8}, {middle});
    if (share <= 0) return;
    canvas.draw(
        {.size = {width * std::min(share, 1.0F), 3}, .tint = {232, 69, 83}, .layer = 8, .origin = {0, 0.5F}},
        left);
}

inline void draw_figure(const World& world, Entity entity, Transform at, media::Canvas& canvas) {
    const auto& look = world.get<Look>(entity);
    const bool hero = world.has<Hero>(entity);
    media::Sprite sprite{
        .image = look.image, .size = {look.size, look.size}, .layer = 4, .source = figure_cell};
    const auto shade = [&](media::Color color) {
        canvas.draw({.image = media::disc, .size = Vec2{1.1F, 0.5F} * look.size, .tint = color, .layer = -1},
                    {at.position + Vec2{0, look.size * 0.4F}});
    };

    if (const auto* shell = world.try_get<Shell>(entity)) {
        shade({0, 0, 0, 110});
        at.position.y -= shell->height;
    } else if (const auto* intent = world.try_get<Intent>(entity)) {
        if (hero) shade({120, 220, 255, 130});
        if (const auto* health = world.try_get<Health>(entity); health && (hero || look.size > 40)) {
            const float share = health->points / std::max(1.0F, world.get_or<Stats>(entity).health);
            draw_health_bar(canvas, at.position - Vec2{0, look.size * 0.65F}, look.size, share);
        }
        sprite.layer = hero ? 6 : 0;
        if (world.has<Dead>(entity)) at.rotation = pi / 2;
        if (intent->aim.x < at.position.x) at.scale.x = -1;
        // Stepping by distance makes it hop as fast as it walks, and hop backwards in a rewind.
        at.position.y -= 2.5F * std::abs(std::sin((at.position.x + 1.7F * at.position.y) / 9));
    } else if (!world.has<Bolt>(entity)) {
        shade({255, 214, 102, 120});
    }
    canvas.draw(sprite, at);

    const auto tint =
        world.has<Flash>(entity) ? media::Color{255, 255, 255, 180} : status_tint(world, entity);
    if (!tint) return;
    sprite.source = silhouette_cell;
    sprite.tint = *tint;
    canvas.draw(sprite, at);
}

struct Figure {
    Entity entity{};
    Transform at{};
};

inline void draw_figures(const World& world, Query<Entity, With<Look>> looks, Res<const media::Poses> poses,
                         Res<const media::Camera> camera, Res<media::Canvas> canvas,
                         Local<std::vector<Figure>> visible) {
    visible->clear();
    looks.each([&](Entity entity) {
        const auto at = poses->try_get(entity);
        if (at && in_sight(*camera, at->position, 80)) visible->push_back({entity, *at});
    });
    std::ranges::sort(*visible, {}, [](const Figure& figure) { return figure.at.position.y; });
    for (const auto& [entity, at] : *visible) draw_figure(world, entity, at, *canvas);
}

inline void mark_target(const Targeting& targeting, Without<Ally>, Res<const media::Poses> poses,
                        Res<media::Canvas> canvas) {
    if (const auto at = poses->try_get(targeting.target)) {
        canvas->draw({.image = "art/target.png", .size = {36, 36}, .layer = 7, .source = figure_cell}, *at);
    }
}

inline void add_figures(Scene& scene) {
    scene.schedule.add<draw_figures>(stage::render).sync_before();
    scene.schedule.add<mark_target>(stage::render);
}

}  // namespace arena
