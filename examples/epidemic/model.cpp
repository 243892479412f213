// The systems of the epidemic. Each draws its random numbers by a person's id, or by the ids of a pair, and
// none depends on the order of rows. So two tiles that both see a pair agree on what passed between them.

#include "model.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numbers>

namespace epidemic {

namespace shard = weft::shard;
namespace space = weft::space;
using shard::Ghost;
using shard::Id;
using space::Transform;
using space::Vec2;
using weft::Commands;
using weft::Entity;
using weft::Optional;
using weft::Query;
using weft::Random;
using weft::Res;
using weft::Time;

namespace {

constexpr float speed = 0.5F;
constexpr std::uint8_t isolation_steps = 14;
/// One in so many is infectious at the start.
constexpr std::uint64_t first_cases = 1000;

struct Heading {
    Vec2 step;
};
WEFT_FIELDS(Heading, step);

/// Whom an infectious person has met lately: one person a step, the oldest first.
struct Diary {
    weft::InlineVector<Id, 8> contacts;
};
WEFT_FIELDS(Diary, contacts);

/// What the systems read of the parameters. It never changes, so it is no part of the state.
struct Setup : Parameters {
    float side = 0;
};

/// Each use of random numbers has a stream of its own.
enum class Use : std::uint8_t { start, meet, walk, fall_ill, live };

Random dice(const Parameters& setup, Use use, std::uint64_t tick, std::uint64_t key) {
    return Random::stream(setup.seed, tick * 8 + static_cast<std::uint64_t>(use), key);
}

Vec2 any_step(Random& random) {
    return space::direction(random.between(-space::pi, space::pi)) * speed;
}

auto new_person(Id id, Vec2 position, Random& random) {
    return std::tuple{id, Transform{position}, space::Collider::circle(0), Health{},
                      Heading{any_step(random)}};
}

std::uint32_t tiles_with_people(const Parameters& parameters) {
    return parameters.crowd ? (parameters.tiles + 1) / 2 : parameters.tiles;
}

void heed_warnings(weft::EventReader<shard::Message<Warning>> warnings,
                   weft::EventReader<shard::Bounced<Warning>> bounces, Query<Health> people,
                   Res<Census> tally) {
    for (const shard::Message<Warning>& warning : warnings) {
        people.try_get<Health>(warning.entity)->isolation = warning.body.steps_to_isolate;
        ++tally->warnings;
    }
    tally->bounces += bounces.size();
    bounces.clear();
}

// A warning reaches a person's ghosts only after this step, so it must not affect who meets whom in it. That
// is why `spread` runs before `heed_warnings`.
void spread(Query<const Id, const Transform, const Health, Optional<Diary>, Optional<const Ghost>> everyone,
            Query<Health> residents, Res<const space::Broadphase> broadphase, Res<const Setup> setup,
            Res<const Time> time, Res<Census> tally) {
    everyone.each([&](Entity entity, const Id& id, const Transform& at, const Health& health, Diary* diary,
                      const Ghost*) {
        if (health.phase != Phase::infectious || health.isolation != 0) return;
        const std::uint64_t key = Random{id.bits}.next();
        std::pair<std::uint64_t, Id> closest{UINT64_MAX, {}};
        broadphase->each_in_radius(at.position, reach, {.except = entity}, [&](const space::Body& body) {
            if (everyone.try_get<Health>(body.entity)->isolation != 0) return;
            const Id other = *everyone.try_get<Id>(body.entity);
            Random random = dice(*setup, Use::meet, time->tick, key ^ other.bits);
            // The lower the draw, the closer the contact: the one that is remembered is the likeliest
            // infected.
            closest = std::min(closest, {Random{random}.next(), other});
            if (!random.chance(setup->transmission)) return;
            // A ghost is no resident. Its own tile makes the same draw, and infects the original.
            Health* victim = residents.try_get<Health>(body.entity);
            if (victim == nullptr || victim->phase != Phase::susceptible) return;
            victim->phase = Phase::exposed;
            ++tally->infections;
        });
        if (diary == nullptr || !closest.second) return;
        if (diary->contacts.size() == diary->contacts.capacity())
            diary->contacts.erase(diary->contacts.begin());
        diary->contacts.push_back(closest.second);
    });
}

void fall_ill(Entity entity, const Id& id, Health& health, Diary* diary, Res<const Setup> setup,
              Res<const Time> time, Res<Census> tally, weft::EventWriter<shard::Send<Warning>> post,
              Commands& commands) {
    if (health.isolation != 0) --health.isolation;
    if (health.phase != Phase::exposed && health.phase != Phase::infectious) return;
    Random random = dice(*setup, Use::fall_ill, time->tick, id.bits);
    if (health.phase == Phase::exposed) {
        if (!random.chance(setup->onset)) return;
        health.phase = Phase::infectious;
        commands.set(entity, Diary{});
    } else if (random.chance(setup->recovery)) {
        health.phase = Phase::recovered;
        if (!random.chance(setup->fatality)) return commands.remove<Diary>(entity);
        commands.despawn(entity);
        ++tally->deaths;
    } else if (health.isolation == 0 && random.chance(setup->detection)) {
        health.isolation = isolation_steps;
        for (const Id contact : diary->contacts) post.send({contact, Warning{isolation_steps}, id});
        diary->contacts.clear();
    }
}

void bounce_off_walls(float& at, float& step, float side) {
    if (at >= 0 && at <= side) return;
    at = std::clamp(at < 0 ? -at : 2 * side - at, 0.0F, side);
    step = -step;
}

void walk(const Id& id, const Health& health, Transform& at, Heading& heading, Res<const Setup> setup,
          Res<const Time> time) {
    if (health.isolation != 0) return;
    Random random = dice(*setup, Use::walk, time->tick, id.bits);
    if (setup->even_mixing) {
        at.position = {random.uniform() * setup->side, random.uniform() * setup->side};
        return;
    }
    if (random.chance(0.05)) heading.step = any_step(random);
    at.position += heading.step;
    bounce_off_walls(at.position.x, heading.step.x, setup->side);
    bounce_off_walls(at.position.y, heading.step.y, setup->side);
}

void live_and_die(Entity entity, const Id& id, const Transform& at, Res<const Setup> setup,
                  Res<const Time> time, Res<shard::Tile> tile, Res<Census> tally, Commands& commands) {
    Random random = dice(*setup, Use::live, time->tick, id.bits);
    if (!random.chance(2 * setup->births)) return;
    if (random.chance(0.5)) {
        commands.despawn(entity);
        ++tally->deaths;
        return;
    }
    std::apply([&](auto... parts) { commands.spawn(parts...); },
               new_person(tile->new_id(), at.position, random));
    ++tally->births;
}

}  // namespace

std::uint32_t suitable_tiles(std::uint64_t agents, bool crowd) {
    const double along = std::max(2.0, std::round(std::sqrt(static_cast<double>(agents) / 60'000)));
    // A tile is at least as wide as the reach.
    return agents < 8 ? 1 : static_cast<std::uint32_t>(along) * (crowd ? 2 : 1);
}

float side_of(const Parameters& parameters) {
    const double peopled = std::sqrt(static_cast<double>(parameters.agents) * std::numbers::pi / neighbours);
    return static_cast<float>(peopled * reach * parameters.tiles / tiles_with_people(parameters));
}

Census& Census::operator+=(const Census& other) {
    for (const auto count :
         {&Census::susceptible, &Census::exposed, &Census::infectious, &Census::recovered, &Census::isolated,
          &Census::infections, &Census::births, &Census::deaths, &Census::warnings, &Census::bounces})
        this->*count += other.*count;
    return *this;
}

Census take_census(const weft::World& world) {
    std::array<std::uint64_t, 4> by_phase{};
    std::uint64_t isolated = 0;
    world.query<const Health>().each([&](const Health& health) {
        ++by_phase.at(static_cast<std::size_t>(health.phase));
        isolated += health.isolation != 0 ? 1 : 0;
    });
    return Census{by_phase[0], by_phase[1], by_phase[2], by_phase[3], isolated} += world.resource<Census>();
}

void install(const Parameters& parameters, weft::World& world, weft::Schedule& schedule) {
    world.set_resource(Setup{parameters, side_of(parameters)});
    world.set_resource(Census{});
    space::install(world, schedule, shard::sense);
    schedule.disable("space.collide");
    schedule.add<spread>(weft::stage::fixed_update);
    schedule.add<heed_warnings>(weft::stage::fixed_update);
    schedule.add<fall_ill>(weft::stage::fixed_update);
    schedule.add<walk>(weft::stage::fixed_update).parallel();
    // Those whom the disease has just killed must not die again.
    schedule.add<live_and_die>(weft::stage::fixed_update).sync_before();
}

void populate(const Parameters& parameters, weft::World& world, shard::Tile& tile) {
    const std::uint64_t along = tiles_with_people(parameters);
    if (tile.column >= along || tile.row >= along) return;
    const std::uint64_t place = tile.row * along + tile.column;
    const std::uint64_t first = parameters.agents * place / (along * along);
    const std::uint64_t count = parameters.agents * (place + 1) / (along * along) - first;
    const std::vector<Entity> people = world.spawn_many(count, [&](std::size_t) {
        const Id id = tile.new_id();
        Random random = dice(parameters, Use::start, 0, id.bits);
        const Vec2 within{random.uniform(), random.uniform()};
        const Vec2 at = tile.low + (tile.high - tile.low) * within;
        return new_person(id, {std::min(at.x, tile.high.x), std::min(at.y, tile.high.y)}, random);
    });
    for (std::uint64_t index = 0; index < count; ++index) {
        if ((first + index) % first_cases != 0) continue;
        world.set(people[index], Health{Phase::infectious}, Diary{});
        ++world.resource<Census>().infections;
    }
}

shard::Model make_model(const Parameters& parameters) {
    const float side = side_of(parameters);
    shard::Model model;
    model.grid = {.size = {side, side}, .columns = parameters.tiles, .rows = parameters.tiles};
    model.halo = reach;
    model.ghost_components = {weft::type_id<space::Collider>(), weft::type_id<Health>()};
    model.message<Warning>("warning");
    space::describe(model.schema);
    // Each step builds it anew before anything reads it, so checkpoints and hashes can do without.
    model.schema.skip<space::Broadphase>();
    model.schema.skip<Setup>();
    model.schema.component<Health>("health");
    model.schema.component<Heading>("heading");
    model.schema.component<Diary>("diary");
    model.schema.resource<Census>("tally");
    each_parameter(parameters, [&](const char* name, auto value) {
        std::array<char, 32> text{};
        model.settings[name] = {text.data(),
                                std::to_chars(text.data(), text.data() + text.size(), +value).ptr};
    });
    model.install = [parameters](weft::World& world, weft::Schedule& schedule) {
        Parameters own = parameters;
        own.seed += world.resource<shard::Tile>().member;
        install(own, world, schedule);
        schedule
            .add(weft::stage::startup,
                 [own](weft::World& tile) { populate(own, tile, tile.resource<shard::Tile>()); })
            .name("populate");
    };
    return model;
}

}  // namespace epidemic
