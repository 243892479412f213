// The bag, and using what is in it.
#pragma once

#include "abilities.hpp"

namespace arena {

enum class Slot { none, weapon, armor, ring, feet };
WEFT_ENUM(Slot, none, weapon, armor, ring, feet);

/// A row of items.json. Using one casts its ability, or puts it on if it has a slot.
struct Item {
    std::string title{};
    Id image{};
    int stack = 1;  ///< The most that a bag holds.
    Id ability{};
    Slot slot = Slot::none;
    Modifier modifier{};
};
WEFT_FIELDS(Item, title, image, stack, ability, slot, modifier);

struct Stack {
    Id item{};
    int count = 0;
};
WEFT_FIELDS(Stack, item, count);

struct Inventory {
    std::vector<Stack> stacks{};
    Id selected{};

    [[nodiscard]] int count(Id item) const {
        const auto stack = std::ranges::find(stacks, item, &Stack::item);
        return stack != stacks.end() ? stack->count : 0;
    }

    void put(Id item) {
        const auto stack = std::ranges::find(stacks, item, &Stack::item);
        ++(stack != stacks.end() ? *stack : stacks.emplace_back(Stack{item})).count;
        if (!is_set(selected)) selected = item;
    }

    /// False if there is none.
    bool take(Id item) {
        const auto stack = std::ranges::find(stacks, item, &Stack::item);
        if (stack == stacks.end()) return false;
        if (--stack->count <= 0) stacks.erase(stack);
        if (count(selected) == 0) select_next();
        return true;
    }

    void select_next() {
        auto next = std::ranges::find(stacks, selected, &Stack::item);
        if (next != stacks.end()) ++next;
        if (next == stacks.end()) next = stacks.begin();
        selected = stacks.empty() ? Id{} : next->item;
    }
};
WEFT_FIELDS(Inventory, stacks, selected);

/// A request, which comes to nothing if the bag lacks the item.
struct UseItem {
    Entity user{};
    Id item{};
};
WEFT_FIELDS(UseItem, user, item);

/// The item has left the bag.
struct ItemUsed : UseItem {};
WEFT_FIELDS(ItemUsed, user, item);

inline void use_items(EventReader<UseItem> requests, Query<Inventory> bags, Res<const Table<Item>> items,
                      EventWriter<ItemUsed> used, EventWriter<Cast> casts) {
    for (const UseItem& request : requests) {
        auto* bag = bags.try_get<Inventory>(request.user);
        if (bag == nullptr || !bag->take(request.item)) continue;
        used.send({request});
        if (const Id ability = (*items)[request.item].ability; is_set(ability)) {
            casts.send({request.user, ability});
        }
    }
}

inline Result<> check_inventory(const Inventory& inventory, Res<const Table<Item>> items) {
    for (const Stack& stack : inventory.stacks) {
        if (Result<> found = items->check(stack.item); !found) return found;
    }
    return items->check_if_set(inventory.selected);
}

inline void add_inventory(Scene& scene, Schema& schema) {
    schema.component<Inventory>("inventory");
    schema.event<UseItem>("use_item");
    schema.event<ItemUsed>("item_used");
    scene.world.validate<Inventory>(check_inventory).detach();
    scene.schedule.add<use_items>(act);
}

}  // namespace arena
