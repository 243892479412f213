#pragma once

#include <weft/weft.hpp>

// The field reaches this far from its middle. y points down.
constexpr float half_width = 480, half_height = 320;

struct Circle {
    float x = 0, y = 0, radius = 0;
};
WEFT_FIELDS(Circle, x, y, radius);

struct Velocity {
    float x = 0, y = 0;
};
WEFT_FIELDS(Velocity, x, y);

struct Star {
    int points = 1;
};
WEFT_FIELDS(Star, points);

struct Meteor {};

inline void drift(Circle& circle, const Velocity& velocity, weft::Res<const weft::Time> time) {
    circle.x += velocity.x * time->delta;
    circle.y += velocity.y * time->delta;
}

inline void sweep(weft::Entity entity, const Circle& circle, weft::Commands& commands) {
    if (circle.y > half_height + 50) commands.despawn(entity);
}

inline void rain(weft::Res<weft::Random> random, weft::Res<const weft::Time> time, weft::Commands& commands) {
    const float x = random->between(-half_width, half_width);
    const float y = -half_height - 50;
    if (random->chance(0.05 + time->elapsed / 500)) {
        const float radius = random->between(10.0F, 36.0F);
        const Velocity velocity{random->between(-60.0F, 60.0F), random->between(140.0F, 300.0F)};
        commands.spawn(Meteor{}, Circle{x, y, radius}, velocity);
    } else if (random->chance(0.03)) {
        commands.spawn(Star{1}, Circle{x, y, 8}, Velocity{0, 120});
    } else if (random->chance(0.005)) {
        commands.spawn(Star{5}, Circle{x, y, 13}, Velocity{0, 260});
    }
}

inline void add_sky(weft::World& world, weft::Schedule& schedule) {
    world.set_resource(weft::Random{2});
    schedule.add<rain>(weft::stage::fixed_update);
    schedule.add<drift>(weft::stage::fixed_update);
    schedule.add<sweep>(weft::stage::fixed_update);
}
