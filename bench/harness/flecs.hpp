// Helpers for the flecs contestants.
#pragma once

#include <flecs.h>

#include <type_traits>
#include <utility>

#include "harness/harness.hpp"

namespace bench {

template <class... Ts, class Fn>
void loop_over_arrays(std::size_t count, Fn& fn, Ts* __restrict... arrays) {
    for (std::size_t i = 0; i < count; ++i) fn(arrays[i]...);
}

/// A callback for `run` that calls `fn` over each table's raw arrays.
template <class... Ts, class Fn>
auto over_arrays(Fn fn) {
    return [fn](flecs::iter& it) {
        [&]<std::int8_t... Index>(std::integer_sequence<std::int8_t, Index...>) {
            while (it.next()) loop_over_arrays<Ts...>(it.count(), fn, &it.field<Ts>(Index)[0]...);
        }(std::make_integer_sequence<std::int8_t, sizeof...(Ts)>{});
    };
}

/// Spawns straight into the final table, which saves the moves that a chain of `set` calls makes.
template <class... Ts>
class FlecsSpawner {
public:
    explicit FlecsSpawner(flecs::world& world) : world_(world.c_ptr()), ids_{world.component<Ts>()...} {
        for (const flecs::id_t id : ids_) table_ = ecs_table_add_id(world_, table_, id);
    }

    flecs::entity operator()(const Ts&... values) const {
        const flecs::entity_t entity = ecs_new_w_table(world_, table_);
        const flecs::id_t* id = ids_;
        ((*static_cast<Ts*>(ecs_get_mut_id(world_, entity, *id++)) = values), ...);
        return flecs::entity(world_, entity);
    }

private:
    ecs_world_t* world_;
    flecs::id_t ids_[sizeof...(Ts)];
    ecs_table_t* table_ = nullptr;
};

template <class... Ts>
std::uint64_t checksum_of(flecs::world& world) {
    Checksum sum;
    world.each([&](const Ts&... values) { sum.add(values...); });
    return sum.value();
}

}  // namespace bench
