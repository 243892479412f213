// What the programs have in common. Each moves and buries its entities for 60 frames; with MANY_SYSTEMS it
// has 28 more systems over 12 more types, each with a signature of its own.
#pragma once

#include <utility>

namespace game {

struct Position {
    float x, y;
};
struct Velocity {
    float x, y;
};
struct Health {
    int points;
};

template <int Number>
struct Value {
    float x, y;
};

#ifdef MANY_SYSTEMS
using MoreSystems = std::make_integer_sequence<int, 28>;
using MoreTypes = std::make_integer_sequence<int, 12>;
#else
using MoreSystems = std::integer_sequence<int>;
using MoreTypes = std::integer_sequence<int>;
#endif

template <int System>
using Written = Value<System % 12>;
template <int System>
using Read = Value<(System + 1 + System / 12) % 12>;

template <int System>
void blend(Written<System>& out, const Read<System>& in, const Velocity& v) {
    out.x += in.x * v.x + System;
    out.y += in.y * v.y;
}

}  // namespace game
