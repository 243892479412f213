#pragma once

#include <cmath>

#include "sky.hpp"

struct Ship {};

// A resource: where the player wants to go.
struct Steering {
    float x = 0, y = 0;
};
WEFT_FIELDS(Steering, x, y);

// A resource: how the round stands.
struct Round {
    unsigned steps = 0;
    int score = 0;
    bool over = false;
};
WEFT_FIELDS(Round, steps, score, over);

constexpr unsigned round_steps = 60 * 60;

// An event.
struct Collected {
    int points = 0;
};
WEFT_FIELDS(Collected, points);

inline bool touch(const Circle& a, const Circle& b) {
    const float x = a.x - b.x, y = a.y - b.y, reach = a.radius + b.radius;
    return x * x + y * y < reach * reach;
}

inline void launch(weft::Commands& commands) {
    commands.spawn(Ship{}, Circle{0, 200, 10}, Velocity{});
}

inline void steer(const Circle& ship, Velocity& velocity, weft::With<Ship>,
                  weft::Res<const Steering> steering, weft::Res<const weft::Time> time) {
    velocity.x += (steering->x * 420 - velocity.x) * 12 * time->delta;
    velocity.y += (steering->y * 420 - velocity.y) * 12 * time->delta;
    if (std::abs(ship.x + velocity.x * time->delta) > half_width) velocity.x = 0;
    if (std::abs(ship.y + velocity.y * time->delta) > half_height) velocity.y = 0;
}

inline void collect(const Circle& ship, weft::With<Ship>,
                    weft::Query<weft::Entity, const Circle, const Star> stars,
                    weft::EventWriter<Collected> collected, weft::Commands& commands) {
    for (auto [entity, circle, star] : stars) {
        if (!touch(ship, circle)) continue;
        collected.send({star.points});
        commands.despawn(entity);
    }
}

inline void count(weft::EventReader<Collected> collected, weft::Res<Round> round) {
    for (const Collected& star : collected) round->score += star.points;
}

inline void grow(weft::EventReader<Collected> collected, weft::Query<Circle, weft::With<Ship>> ships) {
    for (const Collected& star : collected) {
        ships.each([&](Circle& ship) { ship.radius += 0.25F * static_cast<float>(star.points); });
    }
}

inline void judge(weft::Entity entity, const Circle& ship, weft::With<Ship>,
                  weft::Query<const Circle, weft::With<Meteor>> meteors, weft::Res<Round> round,
                  weft::Commands& commands) {
    round->over = ++round->steps >= round_steps;
    for (auto [meteor] : meteors) round->over = round->over || touch(ship, meteor);
    if (round->over) commands.despawn(entity);
}

inline void add_ship(weft::World& world, weft::Schedule& schedule) {
    world.set_resource(Steering{});
    world.set_resource(Round{});
    schedule.add<launch>(weft::stage::startup);
    schedule.add<steer>(weft::stage::fixed_update).before("drift");
    schedule.add<collect>(weft::stage::fixed_update).after("drift");
    schedule.add<count>(weft::stage::fixed_update).after("collect");
    schedule.add<grow>(weft::stage::fixed_update).after("collect");
    schedule.add<judge>(weft::stage::fixed_update).after("grow");
}
