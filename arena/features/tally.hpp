// The score, and a count of all that has happened. It only listens: no other feature knows of it.
#pragma once

#include <cstdint>

#include "equipment.hpp"
#include "interaction.hpp"
#include "levels.hpp"
#include "status_effects.hpp"

namespace arena {

struct Tally {
    std::uint64_t score = 0;  ///< A point for each kill. Dying costs half.
    std::map<std::string, std::uint64_t> counts{};

    void count(const char* what, Id which = {}) { ++counts[std::string{what}.append(which.text())]; }

    [[nodiscard]] std::uint64_t of(const std::string& what) const {
        const auto found = counts.find(what);
        return found != counts.end() ? found->second : 0;
    }
};
WEFT_FIELDS(Tally, score, counts);

inline void keep_score(EventReader<Died> deaths, Query<With<Hero>> heroes, Res<Tally> tally) {
    for (const Died& died : deaths) {
        const bool own = heroes.contains(died.entity);
        tally->score = own ? tally->score / 2 : tally->score + 1;
        tally->count(own ? "deaths" : "kills");
    }
}

inline void count_named(EventReader<Cast> casts, EventReader<Struck> strikes, Res<Tally> tally) {
    for (const Cast& cast : casts) tally->count("cast_", cast.ability);
    for (const Struck& struck : strikes) {
        if (is_set(struck.strike.status)) tally->count("status_", struck.strike.status);
    }
}

template <class Event>
void count_events(Scene& scene, const std::string& what) {
    const auto count = [what](EventReader<Event> events, Res<Tally> tally) {
        if (!events.empty()) tally->counts[what] += events.size();
        events.clear();
    };
    scene.schedule.add(aftermath, count).name("count_" + what);
}

inline void add_tally(Scene& scene, Schema& schema) {
    schema.resource<Tally>("tally");
    scene.world.set_resource(Tally{});
    scene.schedule.add<keep_score>(aftermath).after("die");
    scene.schedule.add<count_named>(aftermath);
    count_events<CollisionBegan>(scene, "collisions");
    count_events<Blast>(scene, "blasts");
    count_events<Damaged>(scene, "hits");
    count_events<Healed>(scene, "heals");
    count_events<Respawned>(scene, "respawns");
    count_events<ModifiersChanged>(scene, "stat_changes");
    count_events<PickedUp>(scene, "pickups");
    count_events<ItemUsed>(scene, "items_used");
    count_events<Equipped>(scene, "equips");
    count_events<Interacted>(scene, "interactions");
    count_events<LevelledUp>(scene, "levels");
}

}  // namespace arena
