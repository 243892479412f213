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
namespace {

void make_room_for_links(Memory& memory, std::span<const NewLink> links) {
    struct Tally {
        const LinkStore* kind;
        std::size_t links;
    };
    SmallVector<Tally> tallies{memory};
    for (const NewLink& link : links) {
        if (std::ranges::count(tallies.all(), link.kind, &Tally::kind) == 0) tallies.push({link.kind, 0});
        Tally& tally = *std::ranges::find(tallies.all(), link.kind, &Tally::kind);
        link.kind->make_room(slot_of(link.source), slot_of(link.target), ++tally.links);
    }
}

/// What a clone is made from: copies of an entity's values, and a list of its outgoing links.
class Likeness {
public:
    Likeness(Storage& storage, Entity original)
        : values(storage.memory),
          off(storage.memory),
          links(storage.memory),
          original_(original),
          copies_(&storage.memory) {
        const Lock lock{storage};
        storage.each_component(original, storage.slots[slot_of(original)],
                               [&](Location place) { take_component(place); });
        for (LinkStore* kind : storage.links.ranked) take_links(*kind);
    }

    SmallVector<NewValue> values;
    SmallVector<Store*> off;
    /// Their source is still null.
    SmallVector<NewLink> links;

private:
    void take_component(Location place) {
        const Column& column = *place.column;
        const TypeInfo& type = *column.type;
        if (!type.traits.copyable && type.traits.transient) return;
        if (!type.traits.copyable) {
            fail({describe_call("clone", {}, original_), ": ", type.name,
                  " cannot be copied. Spawn the new entity from its values instead."});
        }
        Values& copy = copies_.emplace_back(*copies_.get_allocator().resource());
        copy.assign(type, place.value(), 1);
        values.push({column.store, copy.data()});
        if (!place.is_on()) off.push(column.store);
    }

    void take_links(LinkStore& kind) {
        const std::uint32_t count = kind.count_targets(slot_of(original_));
        if (count == 0) return;
        Values* data = kind.kind.traits.data ? &room_for_data(*kind.kind.type, count) : nullptr;
        std::uint32_t at = kind.first_target(slot_of(original_));
        for (std::uint32_t done = 0; done < count; ++done, at = kind.next_target(at)) {
            void* value = nullptr;
            if (data != nullptr) {
                value = data->extend();
                copy_values(*kind.kind.type, value, kind.data(kind.link_at(at)), 1);
                data->commit();
            }
            links.push({&kind, {}, kind.slots.entity_in(kind.target_at(at)), value});
        }
    }

    Values& room_for_data(const TypeInfo& type, std::size_t count) {
        if (!type.traits.copyable) {
            fail({describe_call("clone", {}, original_), ": the data of its links of kind ", type.name,
                  " cannot be copied. Spawn the new entity from its values, and link it yourself."});
        }
        Values& data = copies_.emplace_back(*copies_.get_allocator().resource(), &type);
        data.reserve(count);
        return data;
    }

    Entity original_;
    Vector<Values> copies_;
};

}  // namespace

void start_switched_off(Storage& storage, Entity entity, std::span<Store* const> off) noexcept {
    for (const Store* store : off) {
        const Location place = store->locate(entity, storage.slots[slot_of(entity)]);
        place.column->set_off(place.row, true);
    }
}

void make_room_for_rows(Storage& storage, std::span<const NewEntity> entities, std::size_t times) {
    std::pmr::map<Rows*, std::size_t> counts{&storage.memory};
    std::size_t last_rank = storage.tables.by_rank().size();
    for (const auto& [table, values, off] : entities) {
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
    make_room_for_links(storage_.memory, links);
    each_upcoming(storage_.slots, entities.size(), [&](Entity entity) { handles_.push(entity); });
}

void GroupSpawn::place() {
    for (const auto& [table, values, off] : entities_)
        start_switched_off(storage_, storage_.insert(*table, values), off);
    for (const auto& [kind, source, target, value] : links_) {
        storage_.links.rank(*kind);
        kind->link(slot_of(source), slot_of(target), value);
    }
}

void GroupSpawn::run_hooks() noexcept {
    for (std::size_t index = 0; index < entities_.size(); ++index) {
        add_arrivals(run_, storage_, handles_.all()[index], entities_[index].values);
        run_.call_added();
    }
    for (const NewLink& link : links_) {
        run_.add_link(HookKind::link, *link.kind->kind.type, link.source, link.target);
        run_.call_added();
    }
}

Entity GroupSpawn::finish() {
    run_.finish();
    return handles_.empty() ? Entity{} : handles_.all().back();
}

Entity spawn_group(Mutator& world, std::span<const NewEntity> entities, std::span<const NewLink> links) {
    if (entities.size() == 1 && links.empty() && entities[0].off.empty() && !any_watched(entities[0].values))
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
    const Likeness likeness{storage, original};
    const std::span<const NewValue> values = likeness.values.all();
    storage.slots.make_room(1);
    for (NewLink& link : likeness.links.all()) link.source = storage.slots.upcoming();
    if (const auto refusal = find_refusal(world.hooks, {}, values)) fail({call(), ": ", *refusal});
    const NewEntity entity{&storage.table_with(storage.tables.without_components(), values), values,
                           likeness.off.all()};
    return spawn_group(world, {&entity, 1}, likeness.links.all());
}

}  // namespace weft::detail
