// The untyped side: a component that a script defines at run time, queried together with a C++ one.

#include <iostream>
#include <span>

#include <weft/weft.hpp>

struct Health {
    int points;
};

int main() {
    weft::World world;
    const weft::Entity troll = world.spawn(weft::Name{"troll"}, Health{40});
    const weft::Entity knight = world.spawn(weft::Name{"knight"}, Health{40});

    const weft::TypeId regrowth =
        world.define_type({.name = "Regrowth", .size = sizeof(int), .alignment = alignof(int)});
    const int rate = 5;
    world.set_copy(troll, regrowth, &rate);

    const weft::TypeId health = world.find_type("Health");
    const weft::UntypedQuery healing = world.query({health, {regrowth, weft::TypeTerm::read}});
    healing.each([](weft::Entity, std::span<void* const> values) {
        static_cast<Health*>(values[0])->points += *static_cast<const int*>(values[1]);
    });

    for (const weft::Entity e : {troll, knight}) {
        std::cout << world.get<weft::Name>(e).value << " has " << world.get<Health>(e).points << " points:";
        for (const weft::TypeId type : world.components(e)) std::cout << ' ' << type.name();
        std::cout << '\n';
    }
}
