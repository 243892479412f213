// The end of entities: one, with all that dies with it, or every one.

#include <weft/world/private/core.hpp>

namespace weft::detail {
namespace {

// Lists the entity and all that its death takes along: nearest first, by rank of link kind, and then in
// order of linking. It uses no recursion, since a chain may be of any length.
void list_doomed(Core& core, Entity first) {
    const auto doom = [&](std::uint32_t slot) {
        if (core.is_doomed[slot]) return;
        core.doomed.push_back(core.slots.entity_in(slot));
        core.is_doomed[slot] = true;
    };
    if (core.is_doomed.size() < core.slots.all().size()) core.is_doomed.resize(core.slots.all().size());
    doom(slot_of(first));
    for (std::size_t next = 0; next < core.doomed.size(); ++next) {
        for (const LinkStore* links : core.links.ranked) {
            if (links->kind.traits.despawn_sources) links->each_source(slot_of(core.doomed[next]), doom);
        }
    }
}

void forget_doomed(Core& core) noexcept {
    for (const Entity entity : core.doomed) core.is_doomed[slot_of(entity)] = false;
    core.doomed.clear();
}

// Runs the hooks for the entity's components and for the links of which it is the source.
void fire_farewells(Core& core, Round& round, Entity entity) noexcept {
    core.each_component(entity, core.slots[slot_of(entity)], [&](Place place) {
        if (place.column->store->watched)
            round.note(Moment::remove, *place.column->type, entity, place.value());
    });
    for (const LinkStore* links : core.links.ranked) {
        if (const Entity target = links->target(entity))
            round.note_link(Moment::unlink, *links->kind.type, entity, target);
    }
    round.fire();
}

void fire_for_survivors(Core& core, Round& round, Entity target) noexcept {
    for (const LinkStore* links : core.links.ranked) {
        if (core.hooks.at(Moment::unlink, *links->kind.type).empty()) continue;
        links->each_source(slot_of(target), [&](std::uint32_t source) {
            if (core.is_doomed[source]) return;
            round.note_link(Moment::unlink, *links->kind.type, core.slots.entity_in(source), target);
            round.fire();
        });
    }
}

void record_removals(Core& core, Round& round, Entity entity) noexcept {
    core.each_component(entity, core.slots[slot_of(entity)], [&](Place place) {
        if (place.column->store->watched) record_removal(core, round, entity, place);
    });
}

void cut_links(Core& core, std::uint32_t slot) noexcept {
    for (LinkStore* links : core.links.ranked) {
        if (links->target_of(slot) != none) links->unlink(slot);
        while (links->count_sources(slot) != 0) links->unlink(links->first_source(slot));
    }
}

void despawn_with_consequences(Core& core, Entity first) {
    Round round{core};
    {
        const Finally forget{[&] { forget_doomed(core); }};
        list_doomed(core, first);
        for (const Entity entity : core.doomed) {
            core.each_component(entity, core.slots[slot_of(entity)], [&](Place place) {
                prepare_removals(core, *place.column->store, core.doomed.size());
            });
        }
        // Every hook runs before anything is destroyed, so a child's hook can still read its parent.
        for (const Entity entity : core.doomed) {
            fire_farewells(core, round, entity);
            fire_for_survivors(core, round, entity);
        }
        for (const Entity entity : core.doomed) {
            record_removals(core, round, entity);
            cut_links(core, slot_of(entity));
            core.erase(entity, core.slots[slot_of(entity)]);
        }
    }
    round.finish();
}

template <class Visit>
void each_entity(const Core& core, Visit visit) {
    for (const Table* table : core.tables.by_rank()) {
        for (std::uint32_t row = 0; row < table->size; ++row) visit(table->entities()[row]);
    }
}

void despawn_everything(Core& core, bool record) {
    Round round{core};
    bool hooked = false;
    bool tracked = false;
    for (const Owned<Store>& store : core.stores.all()) {
        hooked = hooked || !core.hooks.at(Moment::remove, *store->type).empty();
        tracked = tracked || store->type->traits.tracked;
    }
    for (const LinkStore* links : core.links.ranked) {
        hooked = hooked || !core.hooks.at(Moment::unlink, *links->kind.type).empty();
    }
    if (hooked) each_entity(core, [&](Entity entity) { fire_farewells(core, round, entity); });
    core.names.forget();
    if (record && tracked) each_entity(core, [&](Entity entity) { record_removals(core, round, entity); });
    for (LinkStore* links : core.links.ranked) links->clear();
    core.erase_all();
    round.finish();
}

}  // namespace

bool despawn(Storage& storage, Entity entity) {
    Core& core = core_of(storage);
    Slot* slot = core.slots.find(entity);
    if (slot == nullptr) return false;
    if (core.locks != 0) core.refuse(describe_call("despawn", {}, entity), "despawn");
    if (core.is_watched(entity, *slot) || core.links.involves(slot_of(entity))) {
        despawn_with_consequences(core, entity);
    } else {
        core.erase(entity, *slot);
    }
    return true;
}

void prepare_clear(Core& core) {
    for (const Owned<Store>& store : core.stores.all()) {
        if (store->type->traits.tracked) prepare_removals(core, *store, count_values(*store));
    }
}

void clear(Core& core) {
    core.require_unlocked("clear()");
    prepare_clear(core);
    despawn_everything(core, true);
}

void clear_for_teardown(Core& core) {
    despawn_everything(core, false);
}

}  // namespace weft::detail
