#pragma once

// A random model whose result does not depend on order. A wanderer's dice go by a key of its own and not by
// its id, so the same story unfolds on any grid, and in one plain world. Positions are eighths, so all sums
// are exact, and wanderers often stand on borders and exactly a halo apart.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include <weft/shard.hpp>

namespace wanderers {

namespace shard = weft::shard;
namespace space = weft::space;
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
using weft::World;

inline constexpr float side = 12;

struct Key {
    std::uint64_t value = 0;
};
WEFT_FIELDS(Key, value);
/// Tracked.
struct Mood {
    std::uint64_t value = 0;
};
WEFT_FIELDS(Mood, value);
/// Sparse and switchable.
struct Lantern {};
/// A child, which dies with its parent.
struct Pet {
    std::uint64_t age = 0;
};
WEFT_FIELDS(Pet, age);

/// What a wanderer has noticed in the last step. Each list is sorted.
struct Memory {
    /// For each neighbour, a hash of its key, offset, mood and lantern.
    std::vector<std::uint64_t> seen;
    std::vector<std::uint64_t> heard;
    std::vector<std::uint64_t> bounced;
    std::uint64_t changes_seen = 0;

    friend bool operator==(const Memory&, const Memory&) = default;
};
WEFT_FIELDS(Memory, seen, heard, bounced, changes_seen);

/// Someone it once met, who may be far away or dead by now.
struct Pal {
    Id id;
};
WEFT_FIELDS(Pal, id);

struct Setup {
    std::uint64_t seed = 0;
    shard::Grid grid;
    float halo = 0;
    /// The plain world searches by brute force, and wraps by itself.
    bool is_plain = false;
    int population = 50;
};

/// The bounces whose senders had died.
struct DeadLetters {
    std::uint64_t count = 0;
};
WEFT_FIELDS(DeadLetters, count);

}  // namespace wanderers

template <>
inline constexpr weft::Traits weft::traits<wanderers::Mood>{.tracked = true};
template <>
inline constexpr weft::Traits weft::traits<wanderers::Lantern>{.sparse = true, .switchable = true};

namespace wanderers {

inline std::uint64_t mix(std::uint64_t a, std::uint64_t b) {
    return Random::stream(a, 0, b).next();
}

inline float eighths(Random& random, int low, int high) {
    return static_cast<float>(random.between(low, high)) / 8;
}

inline void spawn_wanderer(World& world, std::uint64_t key, Vec2 position) {
    const Entity entity =
        world.spawn(Key{key}, Transform{position}, space::Collider::circle(0), Mood{}, Memory{}, Pal{});
    // Tiles give an id to those that lack one.
    if (key % 2 == 0 || world.resource<Setup>().is_plain)
        world.set(entity, world.resource<shard::Tile>().new_id());
    if (key % 3 == 0) world.link<weft::ChildOf>(world.spawn(Pet{}), entity);
}

/// All start on the first tile, and most leave it at once.
inline void populate(World& world) {
    world.set_resource(DeadLetters{});
    if (world.resource<shard::Tile>().index != 0) return;
    Random random{world.resource<Setup>().seed};
    for (int count = 0; count < world.resource<Setup>().population; ++count) {
        const Vec2 position{eighths(random, 0, 95), eighths(random, 0, 95)};
        spawn_wanderer(world, random.next(), position);
    }
}

/// Calls `found(entity, offset)` for each other wanderer, or image of one across a wrap, within the halo.
template <class Found>
void search(const World& world, Entity self, Found found) {
    const auto& setup = world.resource<Setup>();
    const Vec2 at = world.get<Transform>(self).position;
    if (!setup.is_plain) {
        return world.resource<space::Broadphase>().each_in_radius(
            at, setup.halo, {.except = self},
            [&](const space::Body& body) { found(body.entity, body.position - at); });
    }
    world.query<const Transform>().each([&](Entity other, const Transform& there) {
        for (int x = setup.grid.wrap_x ? -1 : 0; x <= int{setup.grid.wrap_x}; ++x) {
            for (int y = setup.grid.wrap_y ? -1 : 0; y <= int{setup.grid.wrap_y}; ++y) {
                const Vec2 offset =
                    there.position + Vec2{static_cast<float>(x), static_cast<float>(y)} * side - at;
                const bool is_self = other == self && x == 0 && y == 0;
                if (!is_self && dot(offset, offset) <= setup.halo * setup.halo) found(other, offset);
            }
        }
    });
}

inline void look_around(World& world) {
    const World& view = world;
    const std::uint64_t tick = view.resource<Time>().tick;
    world.query<const Key, Memory, Pal>().each([&](Entity self, const Key& key, Memory& memory, Pal& pal) {
        memory = {.seen = {}, .heard = {}, .bounced = {}, .changes_seen = memory.changes_seen};
        std::uint64_t best = mix(key.value, tick) % 4 == 0 ? 0 : UINT64_MAX;
        search(view, self, [&](Entity other, Vec2 offset) {
            const std::uint64_t its_key = view.get<Key>(other).value;
            const auto place = static_cast<std::uint64_t>((offset.x + 100) * 8 * 2000 + (offset.y + 100) * 8);
            const std::uint64_t lantern =
                view.has<Lantern>(other) ? 1 + std::uint64_t{view.is_on<Lantern>(other)} : 0;
            memory.seen.push_back(mix(mix(its_key, place), view.get<Mood>(other).value * 3 + lantern));
            if (its_key <= best) return;
            best = its_key;
            pal.id = view.get<Id>(other);
        });
        std::ranges::sort(memory.seen);
    });
}

using Word = std::uint64_t;

inline void listen(weft::EventReader<shard::Message<Word>> messages,
                   weft::EventReader<shard::Bounced<Word>> bounces, Query<Memory> memories,
                   Res<DeadLetters> dead) {
    const auto insert = [](std::vector<Word>& list, Word word) {
        list.insert(std::ranges::upper_bound(list, word), word);
    };
    for (const auto& message : messages)
        insert(memories.try_get<Memory>(message.entity)->heard, message.body);
    for (const auto& bounce : bounces) {
        if (bounce.entity) {
            insert(memories.try_get<Memory>(bounce.entity)->bounced, bounce.body);
        } else {
            ++dead->count;
        }
    }
}

inline void notice_change(Memory& memory, weft::Changed<Mood>) {
    ++memory.changes_seen;
}

inline void grow_older(Pet& pet) {
    ++pet.age;
}

inline float wander(Random& random, float at, bool wraps, const Setup& setup) {
    const int choice = random.below(10);
    at += choice == 0 ? eighths(random, -300, 300) : eighths(random, -8, 8);
    if (choice == 1) at = std::round(at / 2) * 2;
    if (!wraps) return std::clamp(at, 0.0F, side);
    return setup.is_plain ? at - side * std::floor(at / side) : at;
}

inline void act(Entity self, const Id& id, const Key& key, const Memory& memory, const Pal& pal,
                Transform& at, weft::Mut<Mood> mood, Res<const Setup> setup, Res<const Time> time,
                weft::EventWriter<shard::Send<Word>> post, Commands& commands) {
    Random random = Random::stream(setup->seed, time->tick, key.value);
    if (pal.id) post.send({pal.id, random.next(), id});
    if (random.chance(0.3)) mood.write().value = memory.seen.size() + memory.heard.size();
    at.position.x = wander(random, at.position.x, setup->grid.wrap_x, *setup);
    at.position.y = wander(random, at.position.y, setup->grid.wrap_y, *setup);
    if (random.chance(0.2)) commands.set(self, Lantern{});
    if (random.chance(0.2)) commands.switch_off<Lantern>(self);
    if (random.chance(0.1)) commands.remove<Lantern>(self);
    if (random.chance(0.05)) commands.despawn(self);
    if (!random.chance(0.05)) return;
    commands.call(
        [child = random.next(), place = at.position](World& world) { spawn_wanderer(world, child, place); });
}

inline void install(const Setup& setup, World& world, weft::Schedule& schedule) {
    world.set_resource(setup);
    space::install(world, schedule, shard::sense);
    schedule.add<populate>(weft::stage::startup);
    schedule.add<look_around>(weft::stage::fixed_update);
    schedule.add<listen>(weft::stage::fixed_update);
    schedule.add<notice_change>(weft::stage::fixed_update);
    schedule.add<grow_older>(weft::stage::fixed_update);
    schedule.add<act>(weft::stage::fixed_update).parallel();
}

inline shard::Model make_model(const Setup& setup) {
    shard::Model model;
    model.grid = setup.grid;
    model.halo = setup.halo;
    model.ghost_components = {weft::type_id<Key>(), weft::type_id<Mood>(), weft::type_id<Lantern>(),
                              weft::type_id<space::Collider>()};
    model.message<Word>("word");
    model.settings = {{"seed", std::to_string(setup.seed)}};
    space::describe(model.schema);
    model.schema.component<Key>("key");
    model.schema.component<Mood>("mood");
    model.schema.component<Lantern>("lantern");
    model.schema.component<Pet>("pet");
    model.schema.component<Memory>("memory");
    model.schema.component<Pal>("pal");
    model.schema.resource<DeadLetters>("dead_letters");
    model.schema.skip<Setup>();
    model.install = [setup](World& world, weft::Schedule& schedule) {
        Setup own = setup;
        own.seed += world.resource<shard::Tile>().member;
        install(own, world, schedule);
    };
    return model;
}

/// A grid of 3 by 2 tiles that wraps.
inline shard::Model usual_model(std::uint64_t seed = 1) {
    return make_model({seed, {{side, side}, 3, 2, true, true}, 1.5});
}

inline std::uint64_t hash_after(shard::Simulation& simulation, std::uint64_t steps) {
    while (simulation.steps() < steps) simulation.step();
    return simulation.hash();
}

inline std::uint64_t hash_after(shard::Model model, std::uint64_t steps,
                                const shard::SimulationOptions& options = {}) {
    shard::Simulation simulation{std::move(model), options};
    return hash_after(simulation, steps);
}

}  // namespace wanderers
