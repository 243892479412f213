// Sparks and shock waves. They live in a second world, so they are never hashed, saved or rewound.
#pragma once

#include "camera.hpp"
#include "features/levels.hpp"

namespace arena {

struct Drift {
    Vec2 velocity{};
    float growth = 0;  ///< Of the scale, per second.
};

inline void drift(Transform& at, const Drift& drift, Res<const Time> time) {
    at.position += drift.velocity * time->delta;
    at.scale += Vec2{1, 1} * (drift.growth * time->delta);
}

inline void fade(media::Sprite& sprite, const Lifetime& lifetime) {
    const auto alpha = static_cast<std::uint8_t>(255 * std::clamp(lifetime.seconds * 5, 0.0F, 1.0F));
    sprite.tint.a = std::min(sprite.tint.a, alpha);
}

/// A resource of the app.
struct Particles {
    static constexpr std::size_t most = 1200;

    World world;
    Schedule schedule;
    Random random;

    Particles() {
        schedule.add<drift>(stage::update);
        schedule.add<fade>(stage::update);
        schedule.add<expire>(stage::update);
    }

    void sparks(Vec2 position, media::Color color, int count, float speed) {
        for (int made = 0; made < count && world.size() < most; ++made) {
            world.spawn(Transform{position}, Drift{any_direction(random) * random.between(speed / 3, speed)},
                        media::Sprite{.size = {3, 3}, .tint = color, .layer = 5},
                        Lifetime{random.between(0.2F, 0.5F)});
        }
    }

    void shock_wave(Vec2 position, float radius, media::Color color) {
        constexpr float seconds = 0.3F;
        world.spawn(
            Transform{.position = position, .scale = {0.4F, 0.4F}}, Drift{.growth = 0.6F / seconds},
            media::Sprite{.image = "art/wave.png", .size = Vec2{2, 2} * radius, .tint = color, .layer = 5},
            Lifetime{seconds});
        sparks(position, color, 24, radius * 2.5F);
    }
};

inline void emit_particles(EventReader<Blast> blasts, EventReader<LevelledUp> levels,
                           EventReader<Died> deaths, Res<Particles> particles) {
    for (const Blast& blast : blasts) particles->shock_wave(blast.position, blast.radius, blast.color);
    for (const LevelledUp& level : levels) particles->shock_wave(level.position, 50, {255, 214, 102});
    for (const Died& died : deaths) particles->sparks(died.position, {255, 236, 200}, 4, 110);
}

inline void show_particles(Res<Particles> particles, Res<const Time> time, Res<media::Canvas> canvas) {
    canvas->draw(particles->world);
    particles->schedule.run(particles->world, time->delta);
}

inline void add_particles(Scene& scene) {
    scene.schedule.add<emit_particles>(stage::render);
    scene.schedule.add<show_particles>(stage::render);
}

}  // namespace arena
