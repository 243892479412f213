#pragma once

// A game with each sort of link and of switchable component. The files `realm.*` of format 2 hold its world.

#include <string>

#include <save/game.hpp>

namespace realm {

struct Knows {};
struct Ally {};
struct Needs {};
struct Owes {
    int gold = 7;
    weft::Entity witness{};
};
WEFT_FIELDS(Owes, gold, witness);
struct Treaty {
    std::string text = "peace";
};
WEFT_FIELDS(Treaty, text);
struct Tether {
    std::string label;
};
WEFT_FIELDS(Tether, label);

struct Engine {
    int power = 0;
};
WEFT_FIELDS(Engine, power);
struct Banner {
    std::string motto;
};
WEFT_FIELDS(Banner, motto);
struct Lit {};
struct Rock {};

}  // namespace realm

template <>
inline constexpr weft::LinkTraits weft::link_traits<realm::Knows>{.many = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<realm::Ally>{.many = true, .symmetric = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<realm::Needs>{.acyclic = true, .many = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<realm::Owes>{.many = true, .data = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<realm::Treaty>{
    .many = true, .symmetric = true, .data = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<realm::Tether>{.data = true};
template <>
inline constexpr weft::Traits weft::traits<realm::Engine>{.tracked = true, .switchable = true};
template <>
inline constexpr weft::Traits weft::traits<realm::Banner>{.sparse = true, .switchable = true};
template <>
inline constexpr weft::Traits weft::traits<realm::Lit>{.switchable = true};

namespace realm {

using weft::Entity;

inline const weft::Schema& schema() {
    static const weft::Schema listed = [] {
        weft::Schema all;
        all.link<Knows>("knows");
        all.link<Ally>("ally");
        all.link<Needs>("needs");
        all.link<Owes>("owes");
        all.link<Treaty>("treaty");
        all.link<Tether>("tether");
        all.component<Engine>("engine");
        all.component<Banner>("banner");
        all.component<Lit>("lit");
        all.component<Rock>("rock");
        return all;
    }();
    return listed;
}

/// The entities of `make_world`, and the first four of any new world.
inline const Entity ada = weft::detail::make_entity(0, 1);
inline const Entity bob = weft::detail::make_entity(1, 1);
inline const Entity cy = weft::detail::make_entity(2, 1);
inline const Entity dee = weft::detail::make_entity(3, 1);

inline weft::World make_world() {
    weft::World world;
    world.spawn(Engine{1}, Lit{});
    world.spawn(Engine{2}, Banner{"onward"});
    world.spawn(Engine{3}, Lit{});
    world.spawn(Rock{});
    world.switch_off<Engine>(cy);
    world.switch_off<Engine>(bob);
    world.switch_off<Banner>(bob);
    world.switch_off<Lit>(ada);
    world.link(ada, dee, Owes{30, cy});
    world.link(cy, bob, Owes{5});
    world.link(ada, bob, Owes{12});
    world.link<Ally>(bob, cy);
    world.link<Ally>(bob, ada);
    world.link(ada, cy, Treaty{"trade"});
    world.link(dee, dee, Treaty{"vow"});
    world.link(bob, ada, Tether{"rope"});
    world.link<Needs>(ada, bob);
    world.link<Needs>(bob, cy);
    return world;
}

inline std::vector<Entity> listed(weft::Sources ends) {
    return {ends.begin(), ends.end()};
}

}  // namespace realm
