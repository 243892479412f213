// Helpers for the EnTT contestants.
#pragma once

#include <entt/entity/registry.hpp>

#include "harness/harness.hpp"

namespace bench {

template <class... Ts>
entt::entity create(entt::registry& registry, const Ts&... values) {
    const entt::entity entity = registry.create();
    (registry.emplace<Ts>(entity, values), ...);
    return entity;
}

template <class... Ts>
std::uint64_t checksum_of(entt::registry& registry) {
    Checksum sum;
    registry.view<Ts...>().each([&](const Ts&... values) { sum.add(values...); });
    return sum.value();
}

}  // namespace bench
