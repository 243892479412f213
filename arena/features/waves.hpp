// Waves keep a growing horde around the hero, wherever it runs.
#pragma once

#include <cmath>

#include "enemy_ai.hpp"

namespace arena {

/// An entry of waves.json.
struct Wave {
    std::string title{};
    float seconds = 30;
    int horde = 0;  ///< How many it keeps alive.
    float per_second = 10;
    Weights enemies{};
    std::vector<std::string> arrivals{};  ///< Prefabs that appear in sight as it begins.
};
WEFT_FIELDS(Wave, title, seconds, horde, per_second, enemies, arrivals);

inline constexpr int largest_horde = 1'000'000;

/// A resource of the app. The last wave never ends.
struct Waves {
    std::vector<Wave> all{};

    [[nodiscard]] const Wave& operator[](std::size_t index) const {
        return all[std::min(index, all.size() - 1)];
    }
};

/// A resource: how far the waves have come.
struct Siege {
    std::size_t wave = 0;  ///< Past the last one, the player has won.
    float seconds = 0;
    float owed = 0;
    int fixed_horde = 0;  ///< If not 0, the horde is always this large.

    [[nodiscard]] int horde(const Waves& waves) const {
        return fixed_horde != 0 ? std::clamp(fixed_horde, 0, largest_horde) : waves[wave].horde;
    }
};
WEFT_FIELDS(Siege, wave, seconds, owed, fixed_horde);

struct InHorde {};

/// Enemies appear in a ring that is wide enough to give each the same room, however many there are.
inline constexpr float ring_inside = 560;
inline float ring_outside(int horde) {
    constexpr float room = 500;
    return std::sqrt(ring_inside * ring_inside + static_cast<float>(horde) * room / pi);
}

inline void run_waves(World& world) {
    const auto& waves = world.resource<const Waves>();
    const Vec2 hero = world.resource<const Quarry>().position;
    const float delta = world.resource<const Time>().delta;
    auto& random = world.resource<Random>();
    auto& siege = world.resource<Siege>();
    const Wave& wave = waves[siege.wave];

    if (siege.seconds == 0) {
        for (const std::string& name : wave.arrivals) {
            spawn_prefab(world, name, Transform{hero + any_direction(random) * 220});
        }
    }

    const int horde = siege.horde(waves);
    const float outside = ring_outside(horde);
    const int missing = horde - static_cast<int>(world.query<With<InHorde>>().count());
    siege.owed = std::min(siege.owed + wave.per_second * delta, static_cast<float>(std::max(missing, 0)));
    const int count = siege.fixed_horde != 0 ? missing : static_cast<int>(siege.owed);
    siege.owed -= std::floor(siege.owed);
    for (int made = 0; made < count; ++made) {
        const float away = std::sqrt(random.between(ring_inside * ring_inside, outside * outside));
        const Transform at{hero + any_direction(random) * away};
        spawn_prefab(world, draw_from(wave.enemies, random), at, InHorde{});
    }

    siege.seconds += delta;
    if (siege.seconds >= wave.seconds) {
        siege.seconds = 0;
        ++siege.wave;
    }
}

inline float straggling_distance(const Siege& siege, const Waves& waves) {
    return ring_outside(siege.horde(waves)) + 200;
}

/// Those left far behind make way for new ones in the ring.
inline void dismiss_stragglers(Query<Entity, const Transform, With<InHorde>> horde, Res<const Quarry> quarry,
                               Res<const Siege> siege, Res<const Waves> waves, Commands& commands) {
    const float limit = straggling_distance(*siege, *waves);
    for (const auto [entity, at] : horde) {
        const Vec2 way = at.position - quarry->position;
        if (dot(way, way) > limit * limit) commands.despawn(entity);
    }
}

inline void add_waves(Scene& scene, Schema& schema) {
    schema.component<InHorde>("in_horde");
    schema.resource<Siege>("siege");
    scene.world.set_resource(Siege{});
    scene.schedule.add<dismiss_stragglers>(aftermath);
    scene.schedule.add<run_waves>(aftermath).priority(-1);
}

}  // namespace arena
