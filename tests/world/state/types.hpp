#pragma once

// The types that the tests of snapshots share.

#include <memory>
#include <vector>

#include <weft/weft.hpp>

namespace snapshots {

struct Position {
    int x = 0;
};
struct Health {
    int points = 0;
};
struct Poison {
    int doses = 0;
};
struct Texture {
    int id = 0;
};
struct Red {};
struct Blue {};
struct Score {
    int points = 0;
};
struct Hit {
    int damage = 0;
};
/// Its copies can be counted through the pointer.
struct Shares {
    std::shared_ptr<int> token;
};
struct Follows {};

using Entities = std::vector<weft::Entity>;
using Numbers = std::vector<int>;

/// The matches of a query, in the order in which it visits them.
template <class... Filters>
Entities visited(weft::World& world) {
    Entities order;
    world.query<weft::Entity, Filters...>().each([&](weft::Entity entity) { order.push_back(entity); });
    return order;
}

inline weft::Snapshot snapshot_of(const weft::World& world) {
    weft::Snapshot snapshot;
    world.snapshot(snapshot);
    return snapshot;
}

}  // namespace snapshots

template <>
inline constexpr weft::Traits weft::traits<snapshots::Health>{.tracked = true};
template <>
inline constexpr weft::Traits weft::traits<snapshots::Poison>{.sparse = true};
template <>
inline constexpr weft::Traits weft::traits<snapshots::Texture>{.transient = true};
