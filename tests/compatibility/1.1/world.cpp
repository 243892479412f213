// What 1.1 added to the world and its commands.

#include "../1.0/check.hpp"

namespace proof {
namespace {

CASE(trigger_emits_a_signal) {
    World world;
    int total = 0;
    world.connect<Hit>([&](const Hit& hit) { total += hit.damage; }).detach();
    world.trigger(Hit{1});
    CHECK(total == 1);
    Commands commands;
    commands.trigger(Hit{2});
    CHECK(total == 1);
    commands.apply(world);
    CHECK(total == 3);
}

CASE(an_incremental_world_rolls_back) {
    World world;
    world.set_incremental(true);
    const Entity entity = world.spawn(Hit{1});
    weft::Snapshot snapshot;
    world.snapshot(snapshot);
    world.get<Hit>(entity).damage = 2;
    world.restore(snapshot);
    CHECK(world.get<Hit>(entity).damage == 1);
}

CASE(a_query_looks_up_many_handles) {
    struct Aim {
        Entity target;
    };
    World world;
    const std::vector<Entity> handles{world.spawn(Hit{1}), world.spawn()};
    const Aim aims[] = {{handles[0]}};
    int total = 0;
    const auto add = [&](std::size_t, const Hit* hit) { total += hit != nullptr ? hit->damage : 10; };
    world.query<const Hit>().try_get_many<const Hit>(handles, add);
    world.query<const Hit>().try_get_many<const Hit>(aims, &Aim::target, add);
    CHECK(total == 12);
}

}  // namespace
}  // namespace proof
