// Completes a model. The names that it adds to the schema are part of the format of checkpoints.

#include <weft/shard/model/private/rules.hpp>

#include <algorithm>

#include <weft/save/stream/packer.hpp>
#include <weft/space/transform.hpp>

namespace weft::detail::sharding {

Rules::Rules(shard::Model given) : model(std::move(given)), geometry(model) {
    if (!model.install) fail("the model has no `install` function. Give it one that adds its systems.");

    std::vector<TypeId>& copied = model.ghost_components;
    if (std::ranges::count(copied, type_id<space::WorldTransform>()) != 0) {
        fail(
            "WorldTransform is among the ghost components, but a ghost has no parent, and its Transform is "
            "already its place in the world. Leave it out.");
    }
    // The halo gives these to each ghost by itself.
    for (const TypeId own : {type_id<shard::Id>(), type_id<space::Transform>(), type_id<shard::Ghost>()})
        std::erase(copied, own);
    copied.push_back(type_id<Disabled>());

    Schema& schema = model.schema;
    schema.component<shard::Id>("shard.id");
    schema.component<shard::Ghost>("shard.ghost");
    schema.resource<shard::Tile>("shard.tile");
    schema.resource<Vitals>("shard.vitals");
    schema.resource<Ghosts>("shard.ghosts");
    schema.event<shard::Left>("shard.left");
    schema.event<shard::Arrived>("shard.arrived");
    for (const MessageKind& kind : model.messages) {
        schema.event(kind.send, "shard.send." + kind.name);
        schema.event(kind.message, "shard.message." + kind.name);
        schema.event(kind.bounced, "shard.bounced." + kind.name);
    }

    // These come from the schema, since a ghost must lose a tag that its original's tile has never met.
    carried = Packer{schema}.component_types();
    for (const TypeId type : carried) {
        if (type.traits().hides && type != type_id<shard::Ghost>()) copied.push_back(type);
    }
}

}  // namespace weft::detail::sharding
