#include <weft/world/merge.hpp>

#include <algorithm>
#include <map>

#include <weft/world/private/core.hpp>

namespace weft::detail {
namespace {

using Entities = std::span<const std::span<const MergeValue>>;

std::optional<std::string> find_flaw_in_values(Core& core, Entities entities) {
    for (const std::span<const MergeValue> values : entities) {
        for (const MergeValue& value : values) {
            const auto same = [&](const MergeValue& other) { return same_type(*other.type, *value.type); };
            if (std::ranges::count_if(values, same) != 1)
                return join({"an entity has ", value.type->name, " twice."});
            if (auto refusal = find_refusal(core, *value.type, {}, value.value)) return refusal;
        }
    }
    return std::nullopt;
}

std::optional<std::string> find_flaw_in_links(Core& core, std::vector<Entity> handles,
                                              std::span<const MergeLink> links) {
    std::ranges::sort(handles);
    std::map<const LinkStore*, std::vector<LinkPair>> by_kind;
    for (const MergeLink& link : links) {
        const bool known_target =
            std::ranges::binary_search(handles, link.target) || core.slots.find(link.target) != nullptr;
        if (!std::ranges::binary_search(handles, link.source) || !known_target) {
            return join({"a link of kind ", link.kind->name, " has an end that does not exist."});
        }
        by_kind[&core.links[{link.kind, link.traits}]].push_back({link.source, link.target});
    }
    // No living entity links to a new one, so a cycle would lie among the new links.
    for (const MergeLink& link : links) {
        const auto pairs = by_kind.extract(core.links.find(*link.kind));
        if (pairs.empty()) continue;
        if (auto flaw = find_flaw_in_pairs({link.kind, link.traits}, pairs.mapped())) return flaw;
    }
    return std::nullopt;
}

// Where a new entity goes, and where its values start among those of all.
struct Arrival {
    Table* table;
    std::size_t first_item;
};

// Makes sure that inserting the entities cannot fail, and changes no state. Taking some back would not do:
// their slots would be a generation on, and their tables ranked.
void make_room_for_all(Core& core, std::span<const Entity> handles, std::span<const Arrival> arrivals,
                       Entities entities) {
    std::map<Rows*, std::size_t> counts;
    std::size_t last_rank = core.tables.by_rank().size();
    for (std::size_t index = 0; index < handles.size(); ++index) {
        Table& table = *arrivals[index].table;
        if (++counts[&table] == 1 && table.rank == 0) core.tables.prepare_rank(table, ++last_rank);
        table.make_room(counts[&table]);
        if (table.rank != 0) core.tables.update(table);
        for (const MergeValue& value : entities[index]) {
            if (!value.type->traits.sparse) continue;
            SparseSet& set = core.find_store(*value.type)->set;
            set.make_room(++counts[&set]);
            set.index.make_room(slot_of(handles[index]));
        }
    }
}

void insert_all(Core& core, std::span<const Entity> handles, Entities entities) {
    Few<Item> items{core.memory};
    Few<Arrival> arrivals{core.memory};
    for (const std::span<const MergeValue> values : entities) {
        const std::size_t first = items.all().size();
        for (const MergeValue& value : values) items.push({&core.store(*value.type), value.value});
        arrivals.push(
            {&core.table_with(core.tables.without_components(), items.all().subspan(first)), first});
    }
    if (entities.size() > 1) make_room_for_all(core, handles, arrivals.all(), entities);
    for (std::size_t index = 0; index < entities.size(); ++index) {
        const auto [table, first_item] = arrivals.all()[index];
        core.insert(*table, items.all().subspan(first_item, entities[index].size()));
    }
}

// The handles must be the upcoming ones, with room for their slots, and the rest must have no flaw.
void spawn_all(Core& core, std::span<const Entity> handles, Entities entities,
               std::span<const MergeLink> links) {
    for (const MergeLink& link : links) {
        core.links[{link.kind, link.traits}].make_room(slot_of(link.source), slot_of(link.target));
    }
    Round round{core};
    insert_all(core, handles, entities);
    for (const MergeLink& link : links) {
        LinkStore& store = *core.links.find(*link.kind);
        core.links.rank(store);
        store.link(slot_of(link.source), slot_of(link.target));
    }

    const auto each_value = [&](Entity entity, auto visit) {
        core.each_component(entity, core.slots[slot_of(entity)], visit);
    };
    // So that the first entity's hook can find the last by name.
    for (const Entity entity : handles) {
        each_value(entity, [&](Place place) {
            if (core.names.follows(*place.column->store)) core.names.add(entity, place.value());
        });
    }
    for (const Entity entity : handles) {
        each_value(entity,
                   [&](Place place) { round.note(Moment::add, *place.column->type, entity, place.value()); });
        round.fire();
    }
    for (const MergeLink& link : links) {
        round.note_link(Moment::link, *link.kind, link.source, link.target);
        round.fire();
    }
    round.finish();
}

}  // namespace

std::vector<Entity> upcoming_handles(const World& world, std::size_t count) {
    Core& core = core_of(world);
    core.require_unlocked("instantiate()");
    core.slots.make_room(count);
    std::vector<Entity> handles;
    handles.reserve(count);
    each_upcoming(core.slots, count, [&](Entity entity) { handles.push_back(entity); });
    return handles;
}

std::optional<std::string> merge(World& world, Entities entities, std::span<const MergeLink> links) {
    Core& core = core_of(world);
    const std::vector<Entity> handles = upcoming_handles(world, entities.size());
    if (auto flaw = find_flaw_in_values(core, entities)) return flaw;
    if (auto flaw = find_flaw_in_links(core, handles, links)) return flaw;
    spawn_all(core, handles, entities, links);
    return std::nullopt;
}

Entity clone(Core& core, Entity original) {
    const Slot* slot = core.slots.find(original);
    if (slot == nullptr) {
        fail(
            {describe_call("clone", {}, original), ": ", why_dead(core, original), ". Check alive() first."});
    }
    if (core.locks != 0) core.refuse(describe_call("clone", {}, original), "call");
    Vector<Values> copies{&core.memory};
    Few<MergeValue> values{core.memory};
    {
        const Lock lock{core};
        core.each_component(original, *slot, [&](Place place) {
            const TypeInfo& type = *place.column->type;
            if (!type.traits.copyable && type.traits.transient) return;
            if (!type.traits.copyable) {
                fail({describe_call("clone", {}, original), ": ", type.name,
                      " cannot be copied. Spawn the new entity from its values instead."});
            }
            copies.emplace_back(core.memory).assign(type, place.value(), 1);
            values.push({&type, copies.back().data()});
        });
    }
    core.slots.make_room(1);
    const Entity entity = core.slots.upcoming();
    Few<MergeLink> links{core.memory};
    for (const LinkStore* store : core.links.ranked) {
        if (const Entity target = store->target(original))
            links.push({store->kind.type, store->kind.traits, entity, target});
    }
    const std::span<const MergeValue> all = values.all();
    if (const auto flaw = find_flaw_in_values(core, {&all, 1}))
        fail({describe_call("clone", {}, original), ": ", *flaw});
    spawn_all(core, {&entity, 1}, {&all, 1}, links.all());
    return entity;
}

}  // namespace weft::detail
