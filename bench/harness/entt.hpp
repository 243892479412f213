// Helpers for the EnTT contestants.
#pragma once

#include <algorithm>
#include <entt/entity/registry.hpp>

#include "harness/arrays.hpp"

namespace bench {

/// The entity of a registry without signals, which EnTT lets a user turn off for speed. Groups and reactive
/// storage need them, so those use `entt::registry`.
enum class Handle : std::uint32_t {};
/// The same beyond EnTT's usual limit of 2^20 - 1 entities.
enum class WideHandle : std::uint64_t {};

}  // namespace bench

template <class T>
struct entt::storage_type<T, bench::Handle> {
    using type = entt::basic_storage<T, bench::Handle>;
};

template <class T>
struct entt::storage_type<T, bench::WideHandle> {
    using type = entt::basic_storage<T, bench::WideHandle>;
};

namespace bench {

using Registry = entt::basic_registry<Handle>;
template <class T>
using Storage = entt::basic_storage<T, Handle>;

template <class Entity, class... Ts>
Entity create(entt::basic_registry<Entity>& registry, const Ts&... values) {
    const Entity entity = registry.create();
    (registry.template emplace<Ts>(entity, values), ...);
    return entity;
}

/// Calls `fn` for the first `count` values of storages that line up, as those of an owning group do. Unlike
/// `each`, a loop over one page at a time vectorises.
template <class Fn, class... Storages>
void over_pages(std::size_t count, const Fn& fn, Storages&... storages) {
    constexpr std::size_t page = ENTT_PACKED_PAGE;
    for (std::size_t first = 0; first < count; first += page) {
        loop_over_arrays(std::min(page, count - first), fn, storages.raw()[first / page]...);
    }
}

template <class... Ts, class Entity>
std::uint64_t checksum_of(entt::basic_registry<Entity>& registry) {
    Checksum sum;
    registry.template view<Ts...>().each([&](const Ts&... values) { sum.add(values...); });
    return sum.value();
}

}  // namespace bench
