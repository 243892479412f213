// Items on the ground go into the bag of whoever walks over them, if there is room.
#pragma once

#include "inventory.hpp"

namespace arena {

struct Pickup {
    Id item{};
};
WEFT_FIELDS(Pickup, item);

struct PickedUp {
    Entity picker{};
    Id item{};
    Vec2 position{};
};
WEFT_FIELDS(PickedUp, picker, item, position);

inline void drop_item(Id item, const Table<Item>& items, Vec2 position, Vec2 velocity, Commands& commands) {
    commands.spawn(Pickup{item}, Transform{position}, Motion{.velocity = velocity, .drag = 4},
                   Collider::circle(26, layer::pickup, 0), Look{items[item].image}, Lifetime{30});
}

inline void pick_up(Entity picker, Inventory& inventory, Res<const Contacts> contacts,
                    Query<Pickup, const Transform> pickups, Res<const Table<Item>> items,
                    EventWriter<PickedUp> picked, Commands& commands) {
    for (const Contact& contact : contacts->of(picker)) {
        const auto found = pickups.try_get(contact.other);
        if (!found) continue;
        auto& [pickup, at] = *found;
        if (!is_set(pickup.item)) continue;
        const Item& item = (*items)[pickup.item];
        if (inventory.count(pickup.item) >= item.stack) continue;
        inventory.put(pickup.item);
        if (item.slot != Slot::none) inventory.selected = pickup.item;  // One key away from being worn.
        picked.send({picker, pickup.item, at.position});
        pickup.item = {};  // Another hero may be standing on it too.
        commands.despawn(contact.other);
    }
}

inline Result<> check_pickup(const Pickup& pickup, Res<const Table<Item>> items) {
    return items->check(pickup.item);
}

inline void add_pickups(Scene& scene, Schema& schema) {
    schema.component<Pickup>("pickup");
    schema.event<PickedUp>("picked_up");
    scene.world.validate<Pickup>(check_pickup).detach();
    scene.schedule.add<pick_up>(resolve);
}

}  // namespace arena
