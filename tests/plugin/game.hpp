#pragma once

// What the host and its plugin have in common.

#include <string>

#include <weft/weft.hpp>

namespace game {

struct Health {
    int points = 0;
};
struct Poisoned {
    std::string by;
};
struct Rules {
    int damage = 0;
};
struct Hurt {
    weft::Entity victim;
};
struct Hunts {};
template <class T, int Size = 4>
struct Bag {
    T items[4];
};
struct Tile {
    char bytes[256];
};

/// Each binary that calls this has two types of one name.
inline void spawn_twins(weft::World& world) {
    {
        struct Twin {};
        world.spawn(Twin{});
    }
    {
        struct Twin {};
        world.spawn(Twin{});
    }
}

/// The plugin exports one of these as `plugin`.
struct Plugin {
    void (*install)(weft::World&, weft::Schedule&);
    weft::Entity (*spawn_hunter)(weft::World&, weft::Entity prey);
    weft::TypeId (*health_type)();
    void (*spawn_twins)(weft::World&);
    void (*spawn_resized)(weft::World&);
    void (*spawn_retraited)(weft::World&);
    /// The plugin spells these `Bag<int, 4>` and `Bag<int, 5>`.
    weft::TypeId (*usual_bag)();
    weft::TypeId (*other_bag)();
    void (*reserve_tiles)(weft::World&, std::size_t count);
};

}  // namespace game

template <>
inline constexpr weft::Traits weft::traits<game::Health>{.tracked = true};
template <>
inline constexpr weft::Traits weft::traits<game::Poisoned>{.sparse = true};
