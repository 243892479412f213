// Worn gear. Each piece is a modifier linked to its wearer, so stats need no code for it.
#pragma once

#include "inventory.hpp"

namespace arena {

struct Worn {
    Id item{};
};
WEFT_FIELDS(Worn, item);

struct Equipped {};

/// The entity of the piece in that slot, or null.
inline Entity worn_in(const World& world, Entity wearer, Slot slot) {
    for (const auto [piece, worn] : world.query<Entity, const Worn>().linked_to<Affects>(wearer)) {
        if (world.resource<Table<Item>>()[worn.item].slot == slot) return piece;
    }
    return {};
}

/// What was in the slot goes back in the bag.
inline void wear(World& world, Entity wearer, Id id) {
    const Item& item = world.resource<const Table<Item>>()[id];
    if (const Entity old = worn_in(world, wearer, item.slot)) {
        world.get<Inventory>(wearer).put(world.get<const Worn>(old).item);
        world.despawn(old);
    }
    world.link<Affects>(world.spawn(Worn{id}, item.modifier), wearer);
    world.send(Equipped{});
}

inline void equip(EventReader<ItemUsed> uses, Res<const Table<Item>> items, Commands& commands) {
    for (const ItemUsed& use : uses) {
        if ((*items)[use.item].slot == Slot::none) continue;
        commands.call([use](World& world) { wear(world, use.user, use.item); });
    }
}

inline Result<> check_worn(const Worn& worn, Res<const Table<Item>> items) {
    return items->check(worn.item);
}

inline void add_equipment(Scene& scene, Schema& schema) {
    schema.component<Worn>("worn");
    schema.event<Equipped>("equipped");
    scene.world.validate<Worn>(check_worn).detach();
    scene.schedule.add<equip>(act).after("use_items");
}

}  // namespace arena
