// Number keys for consumables. A new kind takes the first free key, and keeps it.
#pragma once

#include <array>

#include "pickups.hpp"

namespace arena {

struct Quickbar {
    std::array<Id, 4> items{};
};
WEFT_FIELDS(Quickbar, items);

inline void fill_quickbar(EventReader<PickedUp> pickups, Query<Quickbar> bars, Res<const Table<Item>> items) {
    for (const PickedUp& picked : pickups) {
        auto* bar = bars.try_get<Quickbar>(picked.picker);
        if (bar == nullptr || (*items)[picked.item].slot != Slot::none) continue;
        auto& keys = bar->items;
        if (std::ranges::count(keys, picked.item) != 0) continue;
        if (const auto key = std::ranges::find(keys, Id{}); key != keys.end()) *key = picked.item;
    }
}

inline Result<> check_quickbar(const Quickbar& bar, Res<const Table<Item>> items) {
    for (const Id item : bar.items) {
        if (Result<> found = items->check_if_set(item); !found) return found;
    }
    return {};
}

inline void add_quickbar(Scene& scene, Schema& schema) {
    schema.component<Quickbar>("quickbar");
    scene.world.validate<Quickbar>(check_quickbar).detach();
    scene.schedule.add<fill_quickbar>(aftermath);
}

}  // namespace arena
