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

}  // namespace
}  // namespace proof
