#include "swarm.hpp"

#include <bit>
#include <tuple>

namespace swarm {

struct Position {
    float x, y;
};
struct Velocity {
    float x, y;
};
struct Lifetime {
    float seconds;
};
struct Burning {
    float seconds;
};

}  // namespace swarm

// Few particles burn, and not for long: a sparse set adds and removes that without moving the particle.
template <>
inline constexpr weft::Traits weft::traits<swarm::Burning>{.sparse = true};

namespace swarm {
namespace {

using Clock = weft::Res<const weft::Time>;

struct Seed {
    std::uint64_t value;
};
struct Attractor {
    Position position;
    Velocity velocity;
};
struct Census {
    std::uint64_t reborn = 0;
};
struct Died {};

constexpr float wall = 500;
constexpr float pull = 2000;
constexpr float drag = 0.1F;
constexpr float fire_radius = 25;

std::tuple<Position, Velocity, Lifetime> new_particle(weft::Random random) {
    const Position p{random.between(-wall, wall), random.between(-wall, wall)};
    const Velocity v{random.between(-60.0F, 60.0F), random.between(-60.0F, 60.0F)};
    return {p, v, Lifetime{random.between(0.25F, 8.0F)}};
}

void wander(weft::Res<Attractor> attractor, Clock time) {
    auto& [p, v] = *attractor;
    v.x -= p.x * 0.5F * time->delta;
    v.y -= p.y * 0.8F * time->delta;
    p.x += v.x * time->delta;
    p.y += v.y * time->delta;
}

void attract(Velocity& v, const Position& p, weft::Res<const Attractor> attractor, Clock time) {
    const float dx = attractor->position.x - p.x;
    const float dy = attractor->position.y - p.y;
    const float strength = pull * time->delta / (dx * dx + dy * dy + 100);
    v.x += dx * strength;
    v.y += dy * strength;
}

void slow(Velocity& v, Clock time) {
    v.x -= v.x * drag * time->delta;
    v.y -= v.y * drag * time->delta;
}

void move(Position& p, const Velocity& v, Clock time) {
    p.x += v.x * time->delta;
    p.y += v.y * time->delta;
}

void bounce(Velocity& v, const Position& p) {
    v.x = p.x * p.x > wall * wall && p.x * v.x > 0 ? -v.x : v.x;
    v.y = p.y * p.y > wall * wall && p.y * v.y > 0 ? -v.y : v.y;
}

void ignite(weft::Entity e, const Position& p, weft::Without<Burning>, weft::Res<const Attractor> attractor,
            weft::Commands& commands) {
    const float dx = attractor->position.x - p.x;
    const float dy = attractor->position.y - p.y;
    if (dx * dx + dy * dy < fire_radius * fire_radius) commands.set(e, Burning{0.5F});
}

void burn(weft::Entity e, Burning& fire, Lifetime& life, Clock time, weft::Commands& commands) {
    life.seconds -= 4 * time->delta;
    fire.seconds -= time->delta;
    if (fire.seconds <= 0) commands.remove<Burning>(e);
}

void age(Lifetime& life, Clock time) {
    life.seconds -= time->delta;
}

void replace(weft::Entity e, const Lifetime& life, weft::Res<const Seed> seed, Clock time,
             weft::Commands& commands, weft::EventWriter<Died> deaths) {
    if (life.seconds > 0) return;
    // A stream for each tick and entity gives the same numbers whichever thread gets here first.
    const auto [p, v, lifetime] = new_particle(weft::Random::stream(seed->value, time->tick, e));
    commands.despawn(e);
    commands.spawn(p, v, lifetime);
    deaths.send(Died{});
}

void count(weft::EventReader<Died> deaths, weft::Res<Census> census) {
    for ([[maybe_unused]] const Died& death : deaths) ++census->reborn;
    census->reborn += deaths.missed();
}

void mix(std::uint64_t& hash, std::uint64_t word) {
    hash = (std::rotl(hash, 23) ^ word) * 0x9E3779B97F4A7C15U;
}

void mix(std::uint64_t& hash, std::initializer_list<float> values) {
    for (const float value : values) mix(hash, std::bit_cast<std::uint32_t>(value));
}

}  // namespace

void populate(weft::World& world, std::size_t particles, std::uint64_t seed) {
    world.set_resource(Seed{seed});
    world.set_resource(Attractor{{200, 0}, {0, 150}});
    world.set_resource(Census{});
    world.spawn_many(particles, [&](std::size_t i) {
        return new_particle(weft::Random::stream(seed, 0, weft::Entity::from_bits(i)));
    });
}

void add_systems(weft::Schedule& schedule) {
    const auto stage = weft::stage::fixed_update;
    schedule.add<wander>(stage);
    schedule.add<attract>(stage).parallel();
    schedule.add<slow>(stage).parallel();
    schedule.add<move>(stage).parallel();
    schedule.add<bounce>(stage).parallel();
    schedule.add<ignite>(stage).parallel();
    schedule.add<burn>(stage);
    schedule.add<age>(stage).parallel();
    schedule.add<replace>(stage).parallel();
    schedule.add<count>(stage);
}

Summary summarise(weft::World& world) {
    Summary summary{.reborn = world.resource<Census>().reborn};
    const Position& centre = world.resource<Attractor>().position;
    mix(summary.hash, {centre.x, centre.y});
    world.each([&](weft::Entity e, const Position& p, const Velocity& v, const Lifetime& life) {
        mix(summary.hash, e.bits());
        mix(summary.hash, {p.x, p.y, v.x, v.y, life.seconds});
    });
    world.each([&](weft::Entity e, const Burning& fire) {
        mix(summary.hash, e.bits());
        mix(summary.hash, {fire.seconds});
        ++summary.burning;
    });
    return summary;
}

}  // namespace swarm
