// Enemies close in on the hero, and cast what they know once near enough.
#pragma once

#include "death.hpp"

namespace arena {

struct Brain {
    float keep_away = 0;   ///< It stops this far from the hero.
    float cast_range = 0;  ///< It casts within this distance.
};
WEFT_FIELDS(Brain, keep_away, cast_range);

/// A resource: the hero as the horde sees it, looked up once instead of by every enemy.
struct Quarry {
    Vec2 position{};
    bool alive = true;
};
WEFT_FIELDS(Quarry, position, alive);

inline void spot_hero(With<Hero>, const Transform& at, const Dead* dead, Res<Quarry> quarry) {
    *quarry = {at.position, dead == nullptr};
}

inline void chase(const Brain& brain, Vec2 from, const Quarry& quarry, Intent& intent) {
    const Vec2 way = quarry.position - from;
    const float gap = length(way);
    intent.move = quarry.alive && gap > brain.keep_away && gap > 0 ? way / gap : Vec2{};
    intent.aim = quarry.position;
    intent.casting = quarry.alive && gap < brain.cast_range ? ~0U : 0U;
}

inline void hunt(const Brain& brain, const Transform& at, Intent& intent, Res<const Quarry> quarry) {
    chase(brain, at.position, *quarry, intent);
}

inline void add_enemy_ai(Scene& scene, Schema& schema) {
    schema.component<Brain>("brain");
    schema.resource<Quarry>("quarry");
    scene.world.set_resource(Quarry{});
    scene.schedule.add<spot_hero>(think);
    scene.schedule.add<hunt>(think).after("spot_hero").parallel();
}

}  // namespace arena
