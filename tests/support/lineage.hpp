#pragma once

#include <vector>

#include <weft/weft.hpp>

namespace support {

/// Every child, in the order in which `top_down` visits them.
inline std::vector<weft::Entity> children_top_down(weft::World& world) {
    std::vector<weft::Entity> children;
    const auto all = world.query<weft::Entity>();
    world.links<weft::ChildOf>().top_down(
        all, all, [&](weft::Entity, weft::Entity child) { children.push_back(child); });
    return children;
}

}  // namespace support
