// What the dead, and opened chests, leave behind.
#pragma once

#include "death.hpp"
#include "pickups.hpp"

namespace arena {

/// A row of loot.json.
struct Loot {
    float chance = 1;
    int rolls = 1;
    Weights items{};
};
WEFT_FIELDS(Loot, chance, rolls, items);

struct Drops {
    Id loot{};
};
WEFT_FIELDS(Drops, loot);

/// An event: the entity's `Drops` are due.
struct Spill {
    Entity entity{};
};
WEFT_FIELDS(Spill, entity);

inline void drop_loot(EventReader<Died> deaths, EventReader<Spill> spills,
                      Query<const Drops, const Transform> droppers, Query<With<Pickup>> lying,
                      Res<const Table<Loot>> tables, Res<const Table<Item>> items, Res<Random> random,
                      Commands& commands) {
    // A thousand kills a second would carpet the ground, so luck runs out as it fills.
    const auto scarcity = static_cast<float>(1 + lying.count());
    const auto drop = [&](Entity entity) {
        const auto dropper = droppers.try_get(entity);
        if (!dropper) return;
        const auto& [drops, at] = *dropper;
        const Loot& loot = (*tables)[drops.loot];
        if (loot.chance < 1 && !random->chance(loot.chance / scarcity)) return;
        for (int roll = 0; roll < loot.rolls; ++roll) {
            const Id item = draw_from(loot.items, *random);
            drop_item(item, *items, at.position, any_direction(*random) * 160, commands);
        }
    };
    for (const Died& died : deaths) drop(died.entity);
    for (const Spill& spill : spills) drop(spill.entity);
}

inline Result<> check_drops(const Drops& drops, Res<const Table<Loot>> tables) {
    return tables->check(drops.loot);
}

inline void add_loot(Scene& scene, Schema& schema) {
    schema.component<Drops>("drops");
    schema.event<Spill>("spill");
    scene.world.validate<Drops>(check_drops).detach();
    scene.schedule.add<drop_loot>(aftermath).after("die");
}

}  // namespace arena
