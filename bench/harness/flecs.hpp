// Helpers for the flecs contestants.
#pragma once

#include <flecs.h>

#include <array>
#include <utility>

#include "harness/arrays.hpp"

namespace bench {

/// Calls `fn` over the raw arrays of each table that `next` finds.
template <class... Ts, class Fn>
void over_tables(ecs_iter_t& it, ecs_iter_next_action_t next, const Fn& fn) {
    [&]<std::int8_t... Index>(std::integer_sequence<std::int8_t, Index...>) {
        while (next(&it)) {
            loop_over_arrays(static_cast<std::size_t>(it.count), fn,
                             static_cast<Ts*>(ecs_field_w_size(&it, sizeof(Ts), Index))...);
        }
    }(std::make_integer_sequence<std::int8_t, sizeof...(Ts)>{});
}

/// The same for a query, through the C calls, which cost less for each table than the C++ ones.
template <class... Ts, class Fn>
void over_arrays(const flecs::query<Ts...>& query, const Fn& fn) {
    ecs_iter_t it = ecs_query_iter(query.c_ptr()->world, query.c_ptr());
    over_tables<Ts...>(it, ecs_query_next, fn);
}

/// Adds a system to the stock pipeline that calls `System` over raw arrays.
template <auto System, class... Ts>
void add_system(flecs::world& world, bool threaded = false) {
    world.system<Ts...>().multi_threaded(threaded).run([](flecs::iter& wrapper) {
        auto& it = const_cast<ecs_iter_t&>(*wrapper.c_ptr());  // Only the wrapper calls it const.
        over_tables<Ts...>(it, it.next, [](Ts&... values) { System(values...); });
    });
}

/// Adds or replaces a plain value, without the notice to observers that `set` sends.
template <class T>
void put(ecs_world_t* world, flecs::entity_t entity, flecs::id_t type, const T& value) {
    *static_cast<T*>(ecs_ensure_id(world, entity, type, sizeof value)) = value;
}

/// Spawns straight into the final table, which saves the moves that a chain of `set` calls makes, and writes
/// to columns that were looked up once.
template <class... Ts>
class FlecsSpawner {
public:
    explicit FlecsSpawner(flecs::world& world) : world_(world.c_ptr()) {
        ((table_ = ecs_table_add_id(world_, table_, world.component<Ts>())), ...);
        columns_ = {ecs_table_get_column_index(world_, table_, world.id<Ts>())...};
    }

    flecs::entity operator()(Ts... values) const {
        const flecs::entity_t entity = ecs_new_w_table(world_, table_);
        const ecs_record_t* record = ecs_record_find(world_, entity);
        const std::int32_t* column = columns_.data();
        ((*static_cast<Ts*>(ecs_record_get_by_column(record, *column++, sizeof(Ts))) = std::move(values)),
         ...);
        return flecs::entity(world_, entity);
    }

private:
    ecs_world_t* world_;
    ecs_table_t* table_ = nullptr;
    std::array<std::int32_t, sizeof...(Ts)> columns_{};
};

template <class... Ts>
std::uint64_t checksum_of(flecs::world& world) {
    Checksum sum;
    world.each([&](const Ts&... values) { sum.add(values...); });
    return sum.value();
}

}  // namespace bench
