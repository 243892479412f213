#pragma once

// How a program takes up the module: `install` adds its systems and resources, and `describe` lists its state
// for saves and hashes.

#include <weft/space/broadphase.hpp>
#include <weft/space/contacts.hpp>
#include <weft/space/motion.hpp>
#include <weft/space/transform.hpp>
#include <weft/weft.hpp>

namespace weft::space {

/// Follows `fixed_update` in each step. Its systems are, in order, "space.move", "space.propagate",
/// "space.index" and "space.collide".
inline constexpr Stage physics = Stage::after(stage::fixed_update, "physics");

/// Adds the `physics` systems to the schedule, and the resources `Gravity`, `Broadphase` and `Contacts` to
/// the world. A resource that is there already is kept, and one that a loaded file lacks is made again.
/// Any other world gets them when the schedule first runs it. Installing again adds only what is missing.
void install(World& world, Schedule& schedule);

/// The same, with only "space.move" in `physics`, and the three systems that follow it in another stage.
void install(World& world, Schedule& schedule, const Stage& detection);

/// Installs the module in the scene's world and schedule.
void install(Scene& scene);

/// Lists this module's state in a `weft::Schema`.
template <class Schema>
void describe(Schema& schema) {
    schema.template component<Transform>("transform");
    schema.template component<WorldTransform>("world_transform");
    schema.template component<Motion>("motion");
    schema.template component<Collider>("collider");
    schema.template resource<Gravity>("gravity");
    schema.template resource<Broadphase>("broadphase");
    schema.template resource<Contacts>("contacts");
    schema.template event<CollisionBegan>("collision_began");
    schema.template event<CollisionEnded>("collision_ended");
}

}  // namespace weft::space
