// `despawn` and `clear`. An entity with no watched type and no link is simply erased. Any other goes through
// the `Despawner`, which runs its hooks, records its removals and cuts its links.

#include <weft/world/changes/private/despawner.hpp>

#include <weft/storage/detail/misuse.hpp>
#include <weft/world/changes/private/components.hpp>

namespace weft::detail {
namespace {

template <class Visit>
void each_entity(const Storage& storage, Visit visit) {
    for (const Table* table : storage.tables.by_rank()) {
        for (std::uint32_t row = 0; row < table->size; ++row) visit(table->entities()[row]);
    }
}

}  // namespace

inline void Despawner::doom(std::uint32_t slot) {
    if (is_doomed_.size() <= slot) is_doomed_.resize(storage_.slots.all().size());
    if (is_doomed_[slot]) return;
    doomed_.push_back(storage_.slots.entity_in(slot));
    is_doomed_[slot] = true;
}

// Lists the entity and all that its death takes along: nearest first, by rank of link kind, and then in
// order of linking. It uses no recursion, since a chain may be of any length.
void Despawner::list_doomed(Entity first) {
    doom(slot_of(first));
    for (std::size_t next = 0; next < doomed_.size(); ++next) {
        for (const LinkStore* links : storage_.links.ranked) {
            if (!links->kind.traits.despawn_sources) continue;
            links->each_source(slot_of(doomed_[next]), [&](std::uint32_t source) { doom(source); });
        }
    }
}

void Despawner::forget_doomed() noexcept {
    for (const Entity entity : doomed_) is_doomed_[slot_of(entity)] = false;
    doomed_.clear();
}

bool Despawner::is_doomed(std::uint32_t slot) const {
    return doomed_.empty() || (slot < is_doomed_.size() && is_doomed_[slot]);
}

// Runs the hooks for the entity's components and for the links of which it is the source.
void Despawner::run_remove_hooks(HookRun& run, Entity entity) noexcept {
    storage_.each_component(entity, storage_.slots[slot_of(entity)], [&](Location location) {
        if (location.column->store->hooked)
            run.add(HookKind::remove, *location.column->type, entity, location.value());
    });
    for (const LinkStore* links : storage_.links.ranked) {
        if (const Entity target = links->target(entity))
            run.add_link(HookKind::unlink, *links->kind.type, entity, target);
    }
    run.call_added();
    for (const LinkStore* links : storage_.links.ranked) {
        if (!links->kind.traits.many || !hooks_.has(HookKind::unlink, *links->kind.type)) continue;
        links->each_target(slot_of(entity), [&](std::uint32_t target) {
            // When both ends of a symmetric link die, the one in the lower slot reports it.
            if (links->kind.traits.symmetric && target < slot_of(entity) && is_doomed(target)) return;
            run.add_link(HookKind::unlink, *links->kind.type, entity, storage_.slots.entity_in(target));
            run.call_added();
        });
    }
}

void Despawner::run_unlink_hooks_of_survivors(HookRun& run, Entity target) noexcept {
    for (const LinkStore* links : storage_.links.ranked) {
        if (links->kind.traits.symmetric || !hooks_.has(HookKind::unlink, *links->kind.type)) continue;
        links->each_source(slot_of(target), [&](std::uint32_t source) {
            if (is_doomed(source)) return;
            run.add_link(HookKind::unlink, *links->kind.type, storage_.slots.entity_in(source), target);
            run.call_added();
        });
    }
}

void Despawner::record_removals(HookRun& run, Entity entity) noexcept {
    storage_.each_component(entity, storage_.slots[slot_of(entity)], [&](Location location) {
        record_removal(storage_, run, entity, *location.column->store);
    });
}

void Despawner::cut_links(std::uint32_t slot) noexcept {
    for (LinkStore* links : storage_.links.ranked) links->isolate(slot);
}

// Finds the memory for recording removals, and then runs the hooks. Every hook runs before anything is
// destroyed, so a child's hook can still read its parent.
inline void Despawner::take_leave_of_doomed(HookRun& run) {
    for (const Entity entity : doomed_) {
        storage_.each_component(entity, storage_.slots[slot_of(entity)], [&](Location location) {
            prepare_removals(storage_, *location.column->store, doomed_.size());
        });
    }
    for (const Entity entity : doomed_) {
        run.add_last_unmatches(entity);
        run_remove_hooks(run, entity);
        run_unlink_hooks_of_survivors(run, entity);
    }
}

inline void Despawner::erase_doomed(HookRun& run) noexcept {
    for (const Entity entity : doomed_) {
        record_removals(run, entity);
        cut_links(slot_of(entity));
        storage_.erase(entity, storage_.slots[slot_of(entity)]);
    }
}

void Despawner::despawn_with_consequences(Entity first) {
    HookRun run{hooks_};
    {
        const Finally forget{[&] { forget_doomed(); }};
        list_doomed(first);
        take_leave_of_doomed(run);
        erase_doomed(run);
    }
    run.finish();
}

void Despawner::give_away(HookRun& run, std::span<const Entity> entities,
                          const std::function<void()>& take_values) {
    const Finally forget{[&] { forget_doomed(); }};
    for (const Entity entity : entities) doom(slot_of(entity));
    take_leave_of_doomed(run);
    take_values();
    erase_doomed(run);
}

void Despawner::despawn_everything(Occasion occasion) {
    HookRun run{hooks_};
    const bool unmatches = occasion != loading && hooks_.watches_matches();
    bool hooked = unmatches;
    bool tracked = false;
    for (const Owned<Store>& store : storage_.stores.all()) {
        hooked = hooked || hooks_.has(HookKind::remove, *store->type);
        tracked = tracked || store->type->traits.tracked;
    }
    for (const LinkStore* links : storage_.links.ranked) {
        hooked = hooked || hooks_.has(HookKind::unlink, *links->kind.type);
    }
    if (hooked) {
        each_entity(storage_, [&](Entity entity) {
            if (unmatches) run.add_last_unmatches(entity);
            run_remove_hooks(run, entity);
        });
    }
    if (occasion != teardown && tracked)
        each_entity(storage_, [&](Entity entity) { record_removals(run, entity); });
    storage_.erase_all();
    run.finish();
}

void Despawner::prepare_clear() {
    for (const Owned<Store>& store : storage_.stores.all()) {
        if (store->type->traits.tracked) prepare_removals(storage_, *store, store->count());
    }
}

void Despawner::clear(Occasion occasion) {
    storage_.require_unlocked("clear()");
    prepare_clear();
    despawn_everything(occasion);
}

bool despawn(Mutator& world, Entity entity) {
    Storage& storage = world.storage;
    Slot* slot = storage.slots.find(entity);
    if (slot == nullptr) return false;
    if (storage.locks != 0) storage.refuse(describe_call("despawn", {}, entity), "despawn");
    if (storage.is_watched(entity, *slot) || storage.links.involves(slot_of(entity))) {
        world.despawner.despawn_with_consequences(entity);
    } else {
        storage.erase(entity, *slot);
    }
    return true;
}

}  // namespace weft::detail
