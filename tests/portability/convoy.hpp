#pragma once

// Drones that escort the ship of asteroids.hpp. They hold the kinds of state that the rest of that game
// lacks: standard containers, bit-fields, links with many targets and with data, switches, an index, a system
// that takes turns, a type made at run time and a parcel. Any change to them changes simulation.expected.

#include <bitset>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <list>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "asteroids.hpp"

namespace asteroids::convoy {

inline constexpr int drones = 12;
/// The steps after which a third of the drones leave and return. The game is saved between the two.
inline constexpr std::uint64_t stowed_step = 200;
inline constexpr std::uint64_t unstowed_step = 280;

struct Idle {};

struct Chase {
    Entity rock;
};
WEFT_FIELDS(Chase, rock);

struct Rest {
    std::chrono::duration<std::int64_t, std::milli> left{};
};
WEFT_FIELDS(Rest, left);

using Order = std::variant<Idle, Chase, Rest>;
WEFT_VARIANT(Order, Idle, Chase, Rest);

struct Drone {
    Order order{};
    weft::InlineVector<Vec2, 4> trail{};
    std::set<Entity> chased{};
    /// More bits than one word has, on either size of word.
    std::bitset<70> columns_seen{};
    std::deque<std::pair<std::int8_t, float>> ranges{};
    std::tuple<char, std::uint64_t> badge{'\xE9', 0xFEDC'BA98'7654'3210};
    unsigned rank : 3 = 0;
    int morale : 5 = -16;
};
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"  // For the bit-fields: see docs/saves.md.
WEFT_FIELDS(Drone, order, trail, chased, columns_seen, ranges, badge, rank, morale);
#pragma GCC diagnostic pop

/// Is on a prototype, from which the drones inherit it.
struct Engine {
    float speed = 0;
};
WEFT_FIELDS(Engine, speed);

/// Is switched off during a chase.
struct Shield {
    float charge = 0;
};
WEFT_FIELDS(Shield, charge);

struct Sector {
    std::int8_t x = 0, y = 0;
};
WEFT_FIELDS(Sector, x, y);

struct ModelOf {};
struct Watches {};

struct Wingman {
    float trust = 0;
};
WEFT_FIELDS(Wingman, trust);

struct Base {
    std::multimap<std::uint8_t, Entity> crowds{};
    std::multiset<std::int16_t> shields_raised{};
    std::list<float> turns{};
    /// As state, the bytes of `stow` and of `encode` must be the same everywhere too.
    std::vector<std::byte> parcel{};
    std::vector<std::byte> report{};
};
WEFT_FIELDS(Base, crowds, shields_raised, turns, parcel, report);

}  // namespace asteroids::convoy

template <>
inline constexpr weft::Traits weft::traits<asteroids::convoy::Shield>{.tracked = true, .switchable = true};
template <>
inline constexpr weft::Traits weft::traits<asteroids::convoy::Sector>{.immutable = true, .indexed = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<asteroids::convoy::ModelOf>{.acyclic = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<asteroids::convoy::Watches>{.many = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<asteroids::convoy::Wingman>{
    .many = true, .symmetric = true, .data = true};

namespace asteroids::convoy {

inline void launch(weft::World& world, weft::TypeId cargo) {
    const Entity model = world.spawn(weft::Disabled{}, Engine{35});
    std::vector<Entity> launched;
    for (int number = 0; number < drones; ++number) {
        const Vec2 place = space::direction(static_cast<float>(number)) * 60;
        const Entity drone = world.spawn(Drone{}, Shield{}, Sector{}, Transform{place}, Motion{});
        world.link<ModelOf>(drone, model);
        world.set_copy(drone, cargo);
        world.edit(drone, cargo, [&](const weft::Value& value) { value["weights"][1].set(number / 3.0); });
        for (std::size_t other = launched.size() % 3; other < launched.size(); other += 3)
            world.link(drone, launched[other], Wingman{1});
        launched.push_back(drone);
    }
}

inline void obey(Entity entity, Drone& drone, const Transform& at, Motion& motion,
                 weft::Inherited<ModelOf, const Engine> engine, Res<const space::Broadphase> bodies,
                 Query<const Transform, weft::With<Rock>> rocks, Commands& commands) {
    using namespace std::chrono_literals;
    if (Rest* const rest = std::get_if<Rest>(&drone.order)) {
        rest->left -= 17ms;
        if (rest->left <= 0ms) drone.order = Idle{};
    } else if (const Chase* const chase = std::get_if<Chase>(&drone.order)) {
        const Transform* const rock = rocks.try_get<const Transform>(chase->rock);
        const Vec2 way = rock != nullptr ? rock->position - at.position : Vec2{};
        if (space::length(way) > 4) {
            motion.velocity = way * (engine->speed / space::length(way));
            return;
        }
        drone.order = Rest{300ms};
        drone.rank = (drone.rank + 1U) & 7U;
        if (drone.morale < 15) ++drone.morale;
        commands.switch_on<Shield>(entity);
    } else if (const auto hit = bodies->nearest(at.position + motion.velocity)) {
        drone.order = Chase{hit->entity};
        drone.chased.insert(hit->entity);
        drone.ranges.emplace_front(static_cast<std::int8_t>(drone.morale), hit->distance);
        commands.link<Watches>(entity, hit->entity);
        commands.switch_off<Shield>(entity);
    }
}

inline void recharge(Shield& shield, Res<const Time> time) {
    shield.charge = shield.charge * 0.9F + time->delta;
}

inline void chart(Entity entity, Drone& drone, const Transform& at, Commands& commands) {
    if (drone.trail.size() == drone.trail.capacity()) drone.trail.erase(drone.trail.begin());
    drone.trail.push_back(at.position);
    drone.columns_seen.set(static_cast<std::size_t>(space::length(at.position)) % drone.columns_seen.size());
    commands.set(entity, Sector{static_cast<std::int8_t>(at.position.x / 40),
                                static_cast<std::int8_t>(at.position.y / 40)});
}

/// What it writes depends on the order of `find_all`.
inline void count_crowd(const weft::World& world, Res<Base> base, Res<const Time> time) {
    for (const Entity drone : world.find_all(Sector{-1, 0}))
        base->crowds.emplace(static_cast<std::uint8_t>(time->tick % 3), drone);
    base->turns.push_front(time->delta);
}

/// Trust depends on the order in which the pattern matches.
inline void share_sightings(weft::Matcher matcher, weft::LinkData<Wingman> wings) {
    weft::Pattern sighting;
    const auto [drone, wingman, rock] = sighting.variables<3>();
    sighting.link<Wingman>(drone, wingman).link<Watches>(drone, rock).unlinked<Watches>(wingman, rock);
    float gain = 0;
    matcher.match(sighting, [&, first = drone, second = wingman](const weft::Match& match) {
        float& trust = wings.try_get(match[first], match[second])->trust;
        gain += 0.01F;
        trust = trust * 0.99F + gain;
    });
}

inline void install(weft::World& world, weft::Schedule& schedule, weft::Schema& schema) {
    const weft::TypeId cargo = world.define_type(
        {.name = "Cargo",
         .fields = {{"label", weft::field_type<std::string>()}, {"weights", weft::field_type<double>(), 2}}});
    schema.component(cargo, "cargo");
    schema.component<Drone>("drone");
    schema.component<Engine>("engine");
    schema.component<Shield>("shield");
    schema.component<Sector>("sector");
    schema.resource<Base>("base");
    schema.link<ModelOf>("model_of");
    schema.link<Watches>("watches");
    schema.link<Wingman>("wingman");

    using weft::stage::fixed_update;
    world.set_resource(Base{});
    world
        .on_match<weft::With<Shield>>([](Entity, Res<Base> base) {
            base->shields_raised.insert(static_cast<std::int16_t>(base->turns.size()));
        })
        .detach();
    schedule.add(weft::stage::startup, [cargo](weft::World& own) { launch(own, cargo); }).name("launch");
    schedule.add<obey>(fixed_update).parallel();
    schedule.add<recharge>(fixed_update);
    schedule.add<chart>(fixed_update).every(5, 2);
    schedule.add<count_crowd>(fixed_update).every(7, 3);
    schedule.add<share_sightings>(fixed_update).every(4);
}

/// Does what is due after the step that has just run.
inline void stream(weft::World& world, const weft::Schema& schema) {
    const std::uint64_t step = world.resource<const Time>().tick;
    Base& base = world.resource<Base>();
    if (step == stowed_step) {
        std::vector<Entity> leaving;
        world.each([&](Entity entity, weft::With<Drone>) { leaving.push_back(entity); });
        leaving.resize(drones / 3);
        base.report = weft::encode(world.get<const Drone>(leaving.front()));
        base.parcel = weft::stow(world, schema, leaving);
    } else if (step == unstowed_step) {
        weft::unstow(world, weft::read_parcel(schema, base.parcel).value()).value();
        world.spawn(weft::decode<Drone>(base.report).value(), Transform{});
    }
}

}  // namespace asteroids::convoy
