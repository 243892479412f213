#pragma once

// A short game of asteroids, played from recorded input. Any change to it changes simulation.expected.

#include <array>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <weft/save.hpp>
#include <weft/space.hpp>

namespace asteroids {

namespace space = weft::space;
using space::Collider, space::Motion, space::Transform, space::Vec2;
using weft::Commands, weft::Entity, weft::Query, weft::Random, weft::Res, weft::Time;

/// The keys that were held, each for five steps: left, right, thrust, fire or none.
inline constexpr std::string_view recording = "ffrrfftt.fllffttfrf.ffrrrfttfflf.ffrfftllfffrtfflfrrff.tfflf";
inline constexpr std::uint64_t steps_per_key = 5;
inline constexpr std::uint64_t last_step = recording.size() * steps_per_key;

inline constexpr float half_field = 110;
inline constexpr space::Layers rock_layer = 1;
inline constexpr space::Layers shot_layer = 1U << 31U;

enum class Key : char { none = '.', left = 'l', right = 'r', thrust = 't', fire = 'f' };
WEFT_ENUM(Key, none, left, right, thrust, fire);

struct Ship {
    std::int8_t reload = -1;
    std::optional<float> range_ahead;
    Entity closest;
};
WEFT_FIELDS(Ship, reload, range_ahead, closest);

struct Rock {
    float spin = 0;
    double heat = 0;
};
WEFT_FIELDS(Rock, spin, heat);

struct Shot {
    std::uint16_t steps_left = 45;
};
WEFT_FIELDS(Shot, steps_left);

/// Fades through the subnormal floats, which a processor may be set to flush.
struct Glow {
    float brightness = 1;
};
WEFT_FIELDS(Glow, brightness);

struct Score {
    std::int64_t points = 0;
};
WEFT_FIELDS(Score, points);

/// The link from a shot to its ship.
struct FiredBy {};

struct Shattered {
    Vec2 place;
    float radius = 0;
};
WEFT_FIELDS(Shattered, place, radius);

/// Holds what platforms are apt to disagree on: the sign of `char`, 64 bits, line ends and odd floats.
struct Log {
    char mark = '\xE9';
    std::int64_t least = std::numeric_limits<std::int64_t>::min();
    std::string text = "caf\xC3\xA9\r\n\x1A\n";
    std::array<float, 3> odd{-0.0F, std::numeric_limits<float>::infinity(), space::unlimited};
    std::map<std::string, std::uint32_t> counts{{"\xC3\xA9", 0}};
    std::vector<bool> on_the_left;
    std::vector<double> bearings;
};
WEFT_FIELDS(Log, mark, least, text, odd, counts, on_the_left, bearings);

}  // namespace asteroids

template <>
inline constexpr weft::Traits weft::traits<asteroids::Glow>{.sparse = true};
template <>
inline constexpr weft::Traits weft::traits<asteroids::Score>{.tracked = true};

namespace asteroids {

inline void add_rock(Commands& commands, Random& random, Vec2 place, float radius) {
    const Vec2 heading = space::direction(random.between(-space::pi, space::pi));
    const float speed = random.between(5.0F, 40.0F);
    const weft::Pending rock =
        commands.spawn(Rock{random.between(-3.0F, 3.0F)}, Transform{place}, Motion{heading * speed},
                       Collider::circle(radius, rock_layer, 0));
    if (!random.chance(0.3)) return;
    const Transform orbit{{radius * 1.5F, 0}, 0.5F, {1.25F, 0.75F}};
    commands.link<weft::ChildOf>(commands.spawn(orbit, Collider::box({3, 2}, rock_layer, 0)), rock);
}

inline void populate(Commands& commands, Res<Random> random) {
    commands.spawn(weft::Name{"ship"}, Ship{}, Score{}, Transform{}, Motion{.drag = 0.4F, .max_speed = 60});
    for (int rock = 0; rock < 70; ++rock) {
        const Vec2 place{random->between(-half_field, half_field), random->between(-half_field, half_field)};
        const float radius = random->between(3.0F, 9.0F);
        add_rock(commands, *random, place, radius);
    }
}

inline void steer(Entity entity, Ship& ship, Transform& at, Motion& motion, Res<const Key> key,
                  Res<const space::Broadphase> bodies, Commands& commands) {
    at.rotation += *key == Key::left ? -0.11F : *key == Key::right ? 0.13F : 0;
    const Vec2 ahead = space::direction(at.rotation);
    motion.acceleration = ahead * (*key == Key::thrust ? 90.0F : 0.0F);

    const auto in_sight = bodies->raycast(at.position, ahead, 80, {.layers = rock_layer});
    ship.range_ahead = in_sight ? std::optional{in_sight->distance} : std::nullopt;
    ship.closest = bodies->nearest(at.position).value_or(space::Hit{}).entity;

    if (ship.reload >= 0) --ship.reload;
    if (*key != Key::fire || ship.reload >= 0) return;
    ship.reload = 2;
    const weft::Pending shot =
        commands.spawn(Shot{}, Transform{at.position}, Motion{motion.velocity + ahead * 120},
                       Collider::circle(1, shot_layer, rock_layer));
    commands.link<FiredBy>(shot, entity);
}

inline void jostle(Entity entity, Rock& rock, const Transform& at, const Collider& shape, Motion& motion,
                   Res<const space::Broadphase> bodies, Res<const Time> time) {
    rock.heat = rock.heat * 0.97 + double{Random::stream(7, time->tick, entity).uniform()};
    bodies->each_in_radius(at.position, shape.radius, {rock_layer, entity}, [&](const space::Body& other) {
        motion.velocity += space::push_out({entity, at.position, shape}, other) * 1.7F;
    });
}

/// Turns each velocity a little: the pattern that compilers most like to fuse into multiply-adds.
inline void swirl(Query<Transform, Motion, const Rock> rocks, Res<const Time> time) {
    const Vec2 turn = space::direction(0.3F * time->delta);
    rocks.par_each([&](Transform& at, Motion& motion, const Rock& rock) {
        const Vec2 old = motion.velocity;
        motion.velocity = {old.x * turn.x - old.y * turn.y, old.x * turn.y + old.y * turn.x};
        at.rotation += rock.spin * time->delta;
        if (space::length(at.position) > 1.5F * half_field) at.position = space::lerp(at.position, {}, 1.9F);
    });
}

inline void age(Entity entity, Shot& shot, Commands& commands) {
    if (--shot.steps_left == 0) commands.despawn(entity);
}

inline void fade(Entity entity, Glow& glow, Commands& commands) {
    glow.brightness *= 0.3F;
    if (glow.brightness == 0) commands.remove<Glow>(entity);
}

inline void strike(weft::EventReader<space::CollisionBegan> collisions, weft::Links<FiredBy> owners,
                   Query<const Transform, const Collider, weft::With<Rock>> rocks, Query<Score> scores,
                   weft::EventWriter<Shattered> shattered, Commands& commands) {
    for (const space::CollisionBegan& collision : collisions) {
        const auto rock = rocks.try_get(collision.other);
        Score* const score = scores.try_get<Score>(owners.target(collision.entity));
        if (!rock || score == nullptr) continue;
        const auto& [at, shape] = *rock;
        score->points += static_cast<std::int64_t>(1e11F / shape.radius);
        shattered.send({at.position, shape.radius});
        commands.despawn(collision.entity);
        commands.despawn(collision.other);
    }
}

inline void split(weft::EventReader<Shattered> shattered, Res<Random> random, Res<Log> log,
                  Commands& commands) {
    for (const Shattered& rock : shattered) {
        for (int piece = random->between(2, 3); piece > 0 && rock.radius > 3; --piece)
            add_rock(commands, *random, rock.place, rock.radius * 0.6F);
        commands.spawn(Glow{}, Transform{space::rotated(rock.place, 0.01F)});
        log->bearings.push_back(double{space::angle(rock.place)} / 3);
        log->on_the_left.push_back(rock.place.x < 0);
        ++log->counts[rock.radius > 5 ? "large" : "small"];
    }
}

inline void announce(const Score& score, weft::Changed<Score>, weft::Local<std::uint32_t> times,
                     Res<Log> log) {
    log->counts["announced"] = ++*times;
    log->least += score.points;
}

inline weft::Schema make_schema() {
    weft::Schema schema;
    space::describe(schema);
    schema.component<Ship>("ship");
    schema.component<Rock>("rock");
    schema.component<Shot>("shot");
    schema.component<Glow>("glow");
    schema.component<Score>("score");
    schema.resource<Key>("key");
    schema.resource<Log>("log");
    schema.event<Shattered>("shattered");
    schema.link<FiredBy>("fired_by");
    schema.local<std::uint32_t>("count");
    return schema;
}

/// The systems are named by their functions, so the saves also show that compilers agree on those names.
inline void install(weft::World& world, weft::Schedule& schedule) {
    using weft::stage::fixed_update;
    space::install(world, schedule);
    world.set_resource(space::Gravity{{0, 1.5F}});
    world.set_resource(Random{2024});
    world.set_resource(Log{});
    schedule.add<populate>(weft::stage::startup);
    schedule.add<steer>(fixed_update);
    schedule.add<jostle>(fixed_update).parallel();
    schedule.add<swirl>(fixed_update);
    schedule.add<age>(fixed_update).parallel();
    schedule.add<fade>(fixed_update);
    schedule.add<split>(fixed_update);  // Before the sender, so that unread events are saved.
    schedule.add<strike>(fixed_update);
    schedule.add<announce>(fixed_update);
}

/// Plays the next step of the recording.
inline void step(weft::World& world, weft::Schedule& schedule) {
    const std::uint64_t done = world.resource<const Time>().tick;
    world.set_resource(Key{recording[static_cast<std::size_t>(done / steps_per_key)]});
    schedule.step(world);
}

}  // namespace asteroids
