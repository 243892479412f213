#pragma once

// What the host and its plugins share. They match types by name.

#include <weft/weft.hpp>

namespace game {

struct Health {
    int points;
};

}  // namespace game

/// The one symbol that a plugin exports.
extern "C" [[gnu::visibility("default")]] void install(weft::World& world, weft::Schedule& schedule);
