// The vocabulary that every feature shares.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include <weft/media.hpp>
#include <weft/save.hpp>
#include <weft/space.hpp>
#include <weft/weft.hpp>

namespace arena {

using namespace weft;
using namespace weft::space;

/// A fixed step runs these in order, with `physics` after `act`. Commands apply at the end of each.
inline constexpr Stage think = Stage::before(stage::fixed_update, "think");
inline constexpr Stage act = stage::fixed_update;
inline constexpr Stage resolve = Stage::after(physics, "resolve");
inline constexpr Stage aftermath = Stage::after(resolve, "aftermath");

/// Collision layers.
namespace layer {
inline constexpr Layers hero = 1;
inline constexpr Layers enemy = 2;
inline constexpr Layers pickup = 4;
inline constexpr Layers prop = 8;
}  // namespace layer

/// The name of a definition or a picture: a string in files, a pointer in memory.
using Id = media::AssetName;

inline bool is_set(Id id) {
    return id != Id{};
}

/// The definitions in one data file. Tables are resources of the app, so they are not state.
template <class Definition>
struct Table {
    using Rows = std::map<std::string, Definition, std::less<>>;

    std::string file{};
    Rows rows{};

    /// Says what is wrong with a reference to a row, if anything.
    Result<> check(Id id) const {
        if (rows.contains(id.text())) return {};
        std::string message = "'";
        message.append(id.text()).append("' is not in ").append(file).append(", which has:");
        for (const auto& row : rows) message.append(" ").append(row.first);
        return Error{message};
    }

    /// The same, for a reference that may be left out.
    Result<> check_if_set(Id id) const { return is_set(id) ? check(id) : Result<>{}; }

    const Definition& operator[](Id id) const {
        const auto row = rows.find(id.text());
        if (row == rows.end()) check(id).value();
        return row->second;
    }
};

/// Names, each with its share of the draws.
using Weights = std::map<std::string, int>;

inline const std::string& draw_from(const Weights& weights, Random& random) {
    int total = 0;
    for (const auto& entry : weights) total += entry.second;
    auto entry = weights.begin();
    for (int left = random.below(total); left >= entry->second; ++entry) left -= entry->second;
    return entry->first;
}

inline Vec2 any_direction(Random& random) {
    return direction(random.between(-pi, pi));
}

/// Spawns an entry of prefabs.json, with these components added or replaced.
template <class... Overrides>
Entity spawn_prefab(World& world, std::string_view name, Overrides... overrides) {
    return instantiate(world, world.resource<const Prefabs>().get(name), overrides...)->root();
}

/// A player's character. There is exactly one, except in co-op.
struct Hero {};

/// How an entity is shown. Facing, bobbing and flashing are the view's business.
struct Look {
    Id image{};
    float size = 24;
};
WEFT_FIELDS(Look, image, size);

inline void add_basics(Scene& scene, Schema& schema) {
    schema.component<Hero>("hero");
    schema.component<Look>("look");
    space::describe(schema);
    media::install(scene);
    space::install(scene);
}

}  // namespace arena
