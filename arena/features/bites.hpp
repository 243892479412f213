// Enemies bite the hero for as long as they collide.
#pragma once

#include "status_effects.hpp"

namespace arena {

struct Bite {
    Strike strike{};
    float interval = 1;
    float ready_at = 0;
};
WEFT_FIELDS(Bite, strike, interval, ready_at);

/// Starts from the hero's contacts, so the rest of the horde costs nothing.
inline void bite_hero(Entity hero, With<Hero>, Res<const Contacts> contacts,
                      Query<Bite, const Transform> biters, Res<const Time> time,
                      EventWriter<Struck> strikes) {
    const auto now = static_cast<float>(time->elapsed);
    for (const Contact& contact : contacts->of(hero)) {
        const auto biter = biters.try_get(contact.other);
        if (!biter) continue;
        auto& [bite, at] = *biter;
        if (now < bite.ready_at) continue;
        bite.ready_at = now + bite.interval;
        strikes.send({hero, bite.strike, at.position});
    }
}

inline Result<> check_bite(const Bite& bite, Res<const Table<Effect>> effects) {
    return effects->check_if_set(bite.strike.status);
}

inline void add_bites(Scene& scene, Schema& schema) {
    schema.component<Bite>("bite");
    scene.world.validate<Bite>(check_bite).detach();
    scene.schedule.add<bite_hero>(resolve);
}

}  // namespace arena
