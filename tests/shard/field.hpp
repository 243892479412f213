#pragma once

// A small model for tests that place a few entities by hand: a square of 12 by 12, with a halo of 1.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <weft/shard.hpp>

#include <support/errors.hpp>

namespace field {

namespace shard = weft::shard;
namespace space = weft::space;
using shard::Ghost;
using shard::Id;
using shard::Simulation;
using space::Transform;
using space::Vec2;
using testing::ElementsAre;
using testing::IsEmpty;
using weft::ChildOf;
using weft::Entity;
using weft::type_id;
using weft::World;

/// Ghosts have it. It is tracked.
struct Coat {
    int color = 0;
};
WEFT_FIELDS(Coat, color);
/// Ghosts lack it.
struct Purse {
    std::string contents;
    Entity owner{};
};
WEFT_FIELDS(Purse, contents, owner);
/// Transient.
struct Aura {
    int strength = 0;
};
/// The model's own tag that hides.
struct Buried {};
/// A kind of link.
struct Follows {};

struct Note {
    std::string text;
    Entity about{};
};
WEFT_FIELDS(Note, text, about);
/// A message with no body.
struct Nudge {};

struct Weather {
    double warmth = 0;
};
WEFT_FIELDS(Weather, warmth);

}  // namespace field

template <>
inline constexpr weft::Traits weft::traits<field::Coat>{.tracked = true};
template <>
inline constexpr weft::Traits weft::traits<field::Aura>{.transient = true};
template <>
inline constexpr weft::Traits weft::traits<field::Buried>{.hides = true};

namespace field {

using Install = std::function<void(World&, weft::Schedule&)>;

inline shard::Model make_model(std::uint32_t tiles = 3, Install more = {}, bool wraps = false) {
    shard::Model model;
    model.grid = {{12, 12}, tiles, tiles, wraps, wraps};
    model.halo = 1;
    model.ghost_components = {type_id<Coat>(), type_id<space::Collider>()};
    space::describe(model.schema);
    model.schema.component<Coat>("coat");
    model.schema.component<Purse>("purse");
    model.schema.component<Buried>("buried");
    model.schema.link<Follows>("follows");
    model.schema.resource<Weather>("weather");
    model.message<Note>("note");
    model.message<Nudge>("nudge");
    model.install = [more = std::move(more)](World& world, weft::Schedule& schedule) {
        space::install(world, schedule, shard::sense);
        if (more) more(world, schedule);
    };
    return model;
}

/// The world of a tile that this rank hosts.
inline World& tile(Simulation& simulation, std::uint32_t index) {
    World* found = nullptr;
    simulation.each_tile([&](World& world) {
        if (world.resource<shard::Tile>().index == index) found = &world;
    });
    if (found == nullptr) throw std::logic_error{"there is no such tile here"};
    return *found;
}

template <class... Ts>
Id spawn(World& world, Vec2 position, Ts... more) {
    const Id id = world.resource<shard::Tile>().new_id();
    world.spawn(id, Transform{position}, more...);
    return id;
}

/// The indices of the tiles that have the entity itself.
inline std::vector<std::uint32_t> tiles_with(Simulation& simulation, Id id) {
    std::vector<std::uint32_t> indices;
    simulation.each_tile([&](World& world) {
        for (const Entity entity : world.find_all(id)) {
            if (!world.has<Ghost>(entity)) indices.push_back(world.resource<shard::Tile>().index);
        }
    });
    return indices;
}

/// Has the next step find the entity there. It must have no ghost on its own tile.
inline void put(Simulation& simulation, Id id, Vec2 position) {
    World& world = tile(simulation, tiles_with(simulation, id).at(0));
    world.get<Transform>(world.find(id)).position = position;
}

}  // namespace field
