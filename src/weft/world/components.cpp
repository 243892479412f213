// Spawning, setting and removing in general: with rules, hooks and records of removal.

#include <algorithm>

#include <weft/world/private/core.hpp>

namespace weft::detail {
namespace {

bool any_watched(std::span<const Item> items) {
    return std::ranges::any_of(items, [](const Item& item) { return item.store->watched; });
}

std::string describe_set(std::string_view call, Entity entity, std::span<const Item> items) {
    std::vector<const TypeInfo*> types;
    types.reserve(items.size());
    for (const Item& item : items) types.push_back(item.store->type);
    return describe_call(call, types, entity);
}

[[noreturn]] void refuse_adding(const Guard& guard, std::string_view call) {
    guard.refuse(join({call, ", which adds a component,"}), "set");
}

// The values that a `set` replaces, kept for its hooks.
class OldValues {
public:
    OldValues(Core& core, std::span<const Item> items) : pool_(core.scratch), kept_(core.memory) {
        std::size_t size = 0;
        std::size_t alignment = 1;
        for (const Item& item : items) {
            const TypeInfo& type = *item.store->type;
            if (core.hooks.at(Moment::set, type).empty()) continue;
            size = (size + type.alignment - 1) / type.alignment * type.alignment;
            kept_.push({item.store, size, false});
            size += type.size;
            alignment = std::max(alignment, type.alignment);
        }
        if (size != 0) buffer_ = pool_.take(size, alignment);
    }
    OldValues(const OldValues&) = delete;
    OldValues& operator=(const OldValues&) = delete;
    ~OldValues() {
        for (const Kept& kept : kept_.all()) {
            if (kept.filled) destroy_values(*kept.store->type, buffer_.data() + kept.offset, 1);
        }
        if (buffer_.size() != 0) pool_.give_back(std::move(buffer_));
    }

    /// Moves from the value, if its type has hooks, and returns where to.
    void* keep(Place place) noexcept {
        for (Kept& kept : kept_.all()) {
            if (kept.store != place.column->store) continue;
            move_value(*kept.store->type, buffer_.data() + kept.offset, place.value());
            kept.filled = true;
            return buffer_.data() + kept.offset;
        }
        return nullptr;
    }

private:
    struct Kept {
        const Store* store;
        std::size_t offset;
        bool filled;
    };

    ScratchPool& pool_;
    Few<Kept> kept_;
    Buffer buffer_;
};

}  // namespace

std::optional<std::string> find_refusal(Core& core, const TypeInfo& type, Entity entity, void* value,
                                        Core* seen) {
    if (core.hooks.at(Moment::validate, type).empty()) return std::nullopt;
    Round round{core};
    std::string reason;
    if (round.accepts(type, entity, value, reason, seen != nullptr ? *seen : core)) return std::nullopt;
    return join({"a rule refused the value of ", type.name, reason.empty() ? "." : ": ", reason});
}

void require_valid(Core& core, std::string_view call, Entity entity, std::span<const Item> items) {
    for (const auto& [store, value] : items) {
        if (!store->watched) continue;
        if (const std::optional<std::string> refusal = find_refusal(core, *store->type, entity, value)) {
            fail({entity ? describe_set(call, entity, items) : std::string{call}, ": ", *refusal});
        }
    }
}

void note_added(Core& core, Round& round, Entity entity, Place place) noexcept {
    const Store& store = *place.column->store;
    if (!store.watched) return;
    if (core.names.follows(store)) core.names.add(entity, place.value());
    round.note(Moment::add, *store.type, entity, place.value());
}

void prepare_removals(Core& core, const Store& store, std::size_t count) {
    if (store.type->traits.tracked && count != 0) core.channels[{store.type, true}].prepare_to_send(count);
}

void record_removal(Core& core, Round& round, Entity entity, Place place) noexcept {
    const Store& store = *place.column->store;
    if (core.names.follows(store)) core.names.remove(entity, place.value());
    if (store.type->traits.tracked)
        round.error.attempt([&] { core.channels[{store.type, true}].send(&entity); });
}

Entity spawn_with_hooks(Core& core, Table& table, std::span<const Item> items) {
    Round round{core};
    const Entity entity = core.insert(table, items);
    for (const Item& item : items)
        note_added(core, round, entity, item.store->locate(entity, core.slots[slot_of(entity)]));
    round.finish();
    return entity;
}

Entity spawn_values(Storage& storage, const Pack& pack, void* const* values) {
    Core& core = core_of(storage);
    core.require_unlocked("spawn()", "spawn");
    const SpawnPlan& plan = core.plan(pack);
    Few<Item> items{core.memory};
    for (const Column* column : plan.columns) items.push({column->store, *values++});
    if (!any_watched(items.all())) return core.insert(*plan.table, items.all());

    require_valid(core, "spawn()", {}, items.all());
    return spawn_with_hooks(core, *plan.table, items.all());
}

Store& store_for_set(Storage& storage, std::string_view call, Entity entity, const TypeInfo& type) {
    if (Store* known = storage.find_store(type)) return *known;
    const TypeInfo* const types[] = {&type};
    if (storage.threaded) refuse_adding(storage, describe_call(call, types, entity));
    return storage.store(type);
}

void set_items(Core& core, std::string_view call, Entity entity, std::span<const Item> items) {
    Slot* slot = core.slots.find(entity);
    if (slot == nullptr) {
        fail({describe_set(call, entity, items), ": ", why_dead(core, entity),
              ". Check alive() first where it may be gone."});
    }
    Few<Item> fresh{core.memory};
    Few<Item> present{core.memory};
    for (const Item& item : items) (item.store->locate(entity, *slot) ? present : fresh).push(item);
    if (!fresh.empty() && core.locks != 0) refuse_adding(core, describe_set(call, entity, fresh.all()));
    if (!any_watched(items)) {
        if (!fresh.empty()) core.add(entity, *slot, fresh.all());
        for (const Item& item : present.all()) core.overwrite(item.store->locate(entity, *slot), item.value);
        return;
    }

    require_valid(core, call, entity, items);
    OldValues old{core, present.all()};
    Round round{core};
    if (!fresh.empty()) core.add(entity, *slot, fresh.all());
    for (const Item& item : fresh.all()) note_added(core, round, entity, item.store->locate(entity, *slot));
    for (const auto& [store, value] : present.all()) {
        const Place place = store->locate(entity, *slot);
        const bool named = core.names.follows(*store);
        if (named) core.names.remove(entity, place.value());
        round.note(Moment::set, *store->type, entity, old.keep(place), place.value());
        core.overwrite(place, value);
        if (named) core.names.add(entity, place.value());
    }
    round.finish();
}

void set_values(Storage& storage, Entity entity, const Pack& pack, void* const* values) {
    Few<Item> items{storage.memory};
    for (const TypeInfo* type : pack.types) {
        items.push({&store_for_set(storage, "set", entity, *type), *values++});
    }
    set_items(core_of(storage), "set", entity, items.all());
}

bool remove_types(Storage& storage, Entity entity, const Pack& pack) {
    Core& core = core_of(storage);
    Slot* slot = core.slots.find(entity);
    if (slot == nullptr) return false;
    Few<Store*> lost{core.memory};
    for (const TypeInfo* type : pack.types) {
        Store* store = core.find_store(*type);
        if (store != nullptr && store->locate(entity, *slot)) lost.push(store);
    }
    if (lost.empty()) return false;
    if (core.locks != 0) core.refuse(describe_call("remove", pack.types, entity), "remove");

    Round round{core};
    for (const Store* store : lost.all()) prepare_removals(core, *store, 1);
    Table& to = core.prepare_removal(*slot, lost.all());
    for (const Store* store : lost.all()) {
        if (store->watched)
            round.note(Moment::remove, *store->type, entity, store->locate(entity, *slot).value());
    }
    round.fire();
    for (const Store* store : lost.all()) record_removal(core, round, entity, store->locate(entity, *slot));
    core.remove(entity, *slot, lost.all(), to);
    round.finish();
    return true;
}

}  // namespace weft::detail
