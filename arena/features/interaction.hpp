// Chests and shrines, which the hero uses up with a key.
#pragma once

#include "loot.hpp"

namespace arena {

struct Interactable {
    std::string prompt{};
    Id ability{};  ///< Cast by whoever uses it.
};
WEFT_FIELDS(Interactable, prompt, ability);

/// A request to use whatever is within reach.
struct Interact {
    Entity user{};
    Vec2 position{};
};
WEFT_FIELDS(Interact, user, position);

struct Interacted {};

/// The prop that can be used from there, or null.
inline Entity within_reach(const Broadphase& broadphase, Vec2 position) {
    const auto nearest = broadphase.nearest(position, 36, {.layers = layer::prop});
    return nearest ? nearest->entity : Entity{};
}

inline void interact(EventReader<Interact> requests, Res<const Broadphase> broadphase,
                     Query<const Interactable> props, EventWriter<Spill> spills, Commands& commands) {
    std::vector<Entity> used;  // Two heroes may ask for one prop in the same step.
    for (const Interact& request : requests) {
        const Entity entity = within_reach(*broadphase, request.position);
        const auto* prop = props.try_get<Interactable>(entity);
        if (prop == nullptr || std::ranges::count(used, entity) != 0) continue;
        used.push_back(entity);
        if (is_set(prop->ability)) commands.send(Cast{request.user, prop->ability});
        spills.send({entity});
        commands.send(Interacted{});
        commands.despawn(entity);
    }
}

inline Result<> check_interactable(const Interactable& prop, Res<const Table<Ability>> abilities) {
    return abilities->check_if_set(prop.ability);
}

inline void add_interaction(Scene& scene, Schema& schema) {
    schema.component<Interactable>("interactable");
    schema.event<Interact>("interact");
    schema.event<Interacted>("interacted");
    scene.world.validate<Interactable>(check_interactable).detach();
    scene.schedule.add<interact>(aftermath).before("drop_loot");
}

}  // namespace arena
