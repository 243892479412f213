#pragma once

// The types for the tests of groups that have switches, or links that are many, symmetric or carry data.

#include <map>
#include <memory>
#include <string>
#include <vector>

#include <weft/save.hpp>

namespace guilds {

using weft::Entity;
using weft::World;
using Entities = std::vector<Entity>;

/// Many.
struct Likes {};
/// Many and acyclic.
struct Needs {};
/// Many and symmetric, with data.
struct Ally {
    int trust = 0;
};
/// Many, with data that owns memory and holds a handle.
struct Owes {
    int amount = 0;
    std::string reason{};
    Entity witness{};
};
/// One target, with data.
struct Serves {
    int wage = 0;
};
/// Many, with data whose handles are keys.
struct Shares {
    std::map<Entity, int> parts{};
};
/// Many, with data that can only be moved and has no description. The schema does not list it.
struct Grips {
    std::unique_ptr<int> force{};
};

/// Switchable.
struct Shield {
    int strength = 1;
};
/// A switchable, sparse tag.
struct Cloak {};
struct Rank {
    int level = 0;
};

WEFT_FIELDS(Ally, trust);
WEFT_FIELDS(Owes, amount, reason, witness);
WEFT_FIELDS(Serves, wage);
WEFT_FIELDS(Shares, parts);
WEFT_FIELDS(Shield, strength);
WEFT_FIELDS(Rank, level);

}  // namespace guilds

template <>
inline constexpr weft::LinkTraits weft::link_traits<guilds::Likes>{.many = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<guilds::Needs>{.acyclic = true, .many = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<guilds::Ally>{
    .many = true, .symmetric = true, .data = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<guilds::Owes>{.many = true, .data = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<guilds::Serves>{.data = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<guilds::Shares>{.many = true, .data = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<guilds::Grips>{.many = true, .data = true};
template <>
inline constexpr weft::Traits weft::traits<guilds::Shield>{.switchable = true};
template <>
inline constexpr weft::Traits weft::traits<guilds::Cloak>{.sparse = true, .switchable = true};

namespace guilds {

inline const weft::Schema& schema() {
    static const weft::Schema listed = [] {
        weft::Schema all;
        all.link<Likes>("likes");
        all.link<Needs>("needs");
        all.link<Ally>("ally");
        all.link<Owes>("owes");
        all.link<Serves>("serves");
        all.link<Shares>("shares");
        all.component<Shield>("shield");
        all.component<Cloak>("cloak");
        all.component<Rank>("rank");
        return all;
    }();
    return listed;
}

template <class Range>
Entities listed(const Range& range) {
    return {range.begin(), range.end()};
}

template <class T>
std::string refusal(const weft::Result<T>& result) {
    return result ? "" : result.error().message;
}

}  // namespace guilds
