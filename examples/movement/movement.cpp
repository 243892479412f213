// Movement and markers: tags choose who moves, and each form of query asks about the result.

#include <cmath>
#include <cstddef>
#include <iostream>
#include <span>
#include <tuple>

#include <weft/weft.hpp>

using weft::Entity, weft::Name, weft::Optional, weft::With, weft::Without;

struct Position {
    float x, y;
};
struct Velocity {
    float x, y;
};
struct Boost {
    float factor;
};
struct Player {};

// It comes and goes often, so it is sparse.
struct Frozen {};
template <>
inline constexpr weft::Traits weft::traits<Frozen>{.sparse = true};

void move(Position& p, const Velocity& v, const Boost* boost, Without<Frozen>) {
    const float factor = boost != nullptr ? boost->factor : 1;
    p.x += v.x * factor;
    p.y += v.y * factor;
}

int main() {
    weft::World world;
    world.spawn(Name{"hero"}, Position{0, 0}, Velocity{1, 0}, Boost{3}, Player{});
    const Entity wolf = world.spawn(Name{"wolf"}, Position{5, 0}, Velocity{-1, 0});
    const Entity troll = world.spawn(Name{"troll"}, Position{9, 0}, Velocity{-1, 0}, Frozen{});
    world.spawn_many(1000, [](std::size_t i) { return std::tuple{Position{static_cast<float>(i), 50}}; });

    world.each<move>();

    // each: one call per match, with the entity first if you ask for it.
    auto movers = world.query<const Name, const Position, With<Velocity>>();
    movers.each([](Entity e, const Name& name, const Position& p) {
        std::cout << name.value << " (" << e << ") is at " << p.x << '\n';
    });

    // Range-for: the bindings refer to the components.
    for (auto [name, boost] : world.query<const Name, Optional<const Boost>, Without<Frozen>>()) {
        std::cout << name.value << (boost != nullptr ? " runs\n" : " walks\n");
    }

    // chunks: whole arrays.
    world.query<Position, Without<Velocity>>().chunks([](std::span<Position> positions) {
        for (Position& p : positions) p.y -= 1;
        std::cout << positions.size() << " snowflakes fall\n";
    });

    // each_pair: every two matches, once.
    movers.each_pair([](const Name& a, const Position& at_a, const Name& b, const Position& at_b) {
        if (std::abs(at_a.x - at_b.x) < 2) std::cout << a.value << " meets " << b.value << '\n';
    });

    // each_sorted: by a key.
    movers.each_sorted([](const Name&, const Position& p) { return -p.x; },
                       [](const Name& name, const Position&) { std::cout << name.value << ' '; });
    std::cout << "from right to left\n";

    // single and try_get: one match.
    auto [player, where] = world.query<Entity, const Position, With<Player>>().single();
    std::cout << "the player is " << player << ", at " << where.x << '\n';
    if (auto found = movers.try_get(wolf)) {
        auto [name, position] = *found;
        std::cout << name.value << " is " << position.x - where.x << " away\n";
    }

    world.entity(troll).remove<Frozen>().set(Boost{2});
    world.set(wolf, weft::Disabled{});
    world.each<move>();
    std::cout << movers.count() << " move on: the troll to " << world.get<Position>(troll).x
              << ", while the disabled wolf stays at " << world.get<Position>(wolf).x << '\n';
}
