// The plugin. It is built with hidden visibility, so it has its own record of each type.

#include "game.hpp"

namespace poison {

// The host has never heard of this one.
struct Poisoned {
    int strength;
};

void sicken(game::Health& health, const Poisoned& poisoned) {
    health.points -= poisoned.strength;
}

}  // namespace poison

void install(weft::World& world, weft::Schedule& schedule) {
    world.set(world.find("hero"), poison::Poisoned{10});
    schedule.add<poison::sicken>(weft::stage::update);
}
