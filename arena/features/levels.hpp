// Kills give experience, and each level makes the hero stronger.
#pragma once

#include "death.hpp"

namespace arena {

/// What killing this creature is worth.
struct Bounty {
    int points = 1;
};
WEFT_FIELDS(Bounty, points);

struct Experience {
    int level = 1;
    int points = 0;
    Modifier per_level{};

    [[nodiscard]] int needed() const { return 4 + 2 * level * level; }
};
WEFT_FIELDS(Experience, level, points, per_level);

struct LevelledUp {
    Vec2 position{};
};
WEFT_FIELDS(LevelledUp, position);

inline void earn_experience(EventReader<Died> deaths, Query<const Bounty> bounties,
                            Query<Experience> earners) {
    for (const Died& died : deaths) {
        const auto* bounty = bounties.try_get<Bounty>(died.entity);
        if (bounty == nullptr) continue;
        for (auto [experience] : earners) experience.points += bounty->points;
    }
}

inline void level_up(Entity entity, Experience& experience, const Transform& at,
                     EventWriter<LevelledUp> levelled, Commands& commands) {
    if (experience.points < experience.needed()) return;
    experience.points -= experience.needed();
    ++experience.level;
    commands.link<Affects>(commands.spawn(experience.per_level), entity);
    levelled.send({at.position});
}

inline void add_levels(Scene& scene, Schema& schema) {
    schema.component<Bounty>("bounty");
    schema.component<Experience>("experience");
    schema.event<LevelledUp>("levelled_up");
    scene.schedule.add<earn_experience>(aftermath).after("die");
    scene.schedule.add<level_up>(aftermath).after("earn_experience");
}

}  // namespace arena
