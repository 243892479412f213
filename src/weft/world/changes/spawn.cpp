// The general path of spawning, and the two calls that are little more than it: `spawn` and `clone`. All
// memory is found and all rules are asked before the first entity is made.

#include <weft/world/changes/private/spawn.hpp>

#include <algorithm>
#include <map>

#include <weft/query/stowed.hpp>
#include <weft/storage/detail/misuse.hpp>
#include <weft/storage/memory/private/small_vector.hpp>
#include <weft/world/changes/private/components.hpp>

namespace weft::detail {

void make_room_for_rows(Storage& storage, std::span<const NewEntity> entities, std::size_t times) {
    std::pmr::map<Rows*, std::size_t> counts{&storage.memory};
    std::size_t last_rank = storage.tables.by_rank().size();
    for (const auto& [table, values] : entities) {
        if (!counts.contains(table) && table->rank == 0) storage.tables.prepare_rank(*table, ++last_rank);
        table->make_room(counts[table] += times);
        if (table->rank != 0) storage.tables.update(*table);
        for (const NewValue& value : values) {
            if (value.store->sparse) value.store->set.make_room(counts[&value.store->set] += times);
        }
    }
}

// Room is made in advance because a spawn cannot be undone: it would leave the slot a generation on and the
// table ranked, and both are state.
void make_room(Storage& storage, std::span<const NewEntity> entities, std::size_t times) {
    make_room_for_rows(storage, entities, times);
    storage.slots.make_room(entities.size() * times);
    std::size_t index = 0;
    each_upcoming(storage.slots, entities.size() * times, [&](Entity entity) {
        for (const NewValue& value : entities[index++ / times].values) {
            if (value.store->sparse) value.store->set.index.make_room(slot_of(entity));
        }
    });
}

GroupSpawn::GroupSpawn(Mutator& world, std::span<const NewEntity> entities, std::span<const NewLink> links)
    : storage_(world.storage),
      entities_(entities),
      links_(links),
      handles_(storage_.memory),
      run_(world.hooks) {
    for (const auto& [kind, source, target] : links) kind->make_room(slot_of(source), slot_of(target));
    each_upcoming(storage_.slots, entities.size(), [&](Entity entity) { handles_.push(entity); });
}

void GroupSpawn::place() {
    for (const auto& [table, values] : entities_) storage_.insert(*table, values);
    for (const auto& [kind, source, target] : links_) {
        storage_.links.rank(*kind);
        kind->link(slot_of(source), slot_of(target));
    }
}

void GroupSpawn::run_hooks() noexcept {
    for (std::size_t index = 0; index < entities_.size(); ++index) {
        add_arrivals(run_, storage_, handles_.all()[index], entities_[index].values);
        run_.call_added();
    }
    for (const auto& [kind, source, target] : links_) {
        run_.add_link(HookKind::link, *kind->kind.type, source, target);
        run_.call_added();
    }
}

Entity GroupSpawn::finish() {
    run_.finish();
    return handles_.empty() ? Entity{} : handles_.all().back();
}

Entity spawn_group(Mutator& world, std::span<const NewEntity> entities, std::span<const NewLink> links) {
    if (entities.size() == 1 && links.empty() && !any_watched(entities[0].values))
        return world.storage.insert(*entities[0].table, entities[0].values);
    GroupSpawn spawn{world, entities, links};
    spawn.place();
    spawn.run_hooks();
    return spawn.finish();
}

Entity spawn_values(Mutator& world, const Pack& pack, void* const* values) {
    world.storage.require_unlocked("spawn()", "spawn");
    const SpawnPlan& plan = world.storage.plan(pack);
    SmallVector<NewValue> listed{world.storage.memory};
    for (const Column* column : plan.columns) listed.push({column->store, *values++});
    if (any_watched(listed.all())) require_valid(world.hooks, "spawn()", {}, listed.all());
    const NewEntity entity{plan.table, listed.all()};
    return spawn_group(world, {&entity, 1});
}

Entity clone(Mutator& world, Entity original) {
    Storage& storage = world.storage;
    const auto call = [&] { return describe_call("clone", {}, original); };
    const Slot* slot = storage.slots.find(original);
    if (slot == nullptr) fail({call(), ": ", why_dead(storage.slots, original), ". Check alive() first."});
    if (storage.locks != 0) storage.refuse(call(), "call");
    if (storage.search_column(*type_info<Stowed>, slot->rank) != nullptr)
        fail({call(), ": the entity is stowed, so its components are not here to copy. Unstow it first."});
    Vector<Values> copies{&storage.memory};
    SmallVector<NewValue> values{storage.memory};
    {
        const Lock lock{storage};
        storage.each_component(original, *slot, [&](Location place) {
            const TypeInfo& type = *place.column->type;
            if (!type.traits.copyable && type.traits.transient) return;
            if (!type.traits.copyable)
                fail({call(), ": ", type.name,
                      " cannot be copied. Spawn the new entity from its values instead."});
            copies.emplace_back(storage.memory).assign(type, place.value(), 1);
            values.push({place.column->store, copies.back().data()});
        });
    }
    storage.slots.make_room(1);
    SmallVector<NewLink> links{storage.memory};
    for (LinkStore* kind : storage.links.ranked) {
        if (const Entity target = kind->target(original))
            links.push({kind, storage.slots.upcoming(), target});
    }
    if (const auto refusal = find_refusal(world.hooks, {}, values.all())) fail({call(), ": ", *refusal});
    const NewEntity entity{&storage.table_with(storage.tables.without_components(), values.all()),
                           values.all()};
    return spawn_group(world, {&entity, 1}, links.all());
}

}  // namespace weft::detail
