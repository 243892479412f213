// Setting and removing components in general: with rules, hooks and records of removal. A `set` asks every
// rule before it changes anything, and runs its hooks once all its values are in place. A `remove` runs its
// hooks first, while they can still read the values.

#include <weft/world/changes/private/components.hpp>

#include <algorithm>

#include <weft/storage/detail/misuse.hpp>
#include <weft/storage/memory/private/small_vector.hpp>
#include <weft/world/changes/detail/fast_paths.hpp>

namespace weft::detail {
namespace {

std::string describe_set(std::string_view call, Entity entity, std::span<const NewValue> values) {
    std::vector<const TypeInfo*> types;
    types.reserve(values.size());
    for (const NewValue& value : values) types.push_back(value.store->type);
    return describe_call(call, types, entity);
}

[[noreturn]] void refuse_adding(const Guard& guard, std::string_view call) {
    guard.refuse(join({call, ", which adds a component,"}), "set");
}

// The values that a `set` replaces, kept for its hooks.
class OldValues {
public:
    OldValues(Mutator& world, std::span<const NewValue> values)
        : pool_(world.storage.scratch), kept_(world.storage.memory) {
        std::size_t size = 0;
        std::size_t alignment = 1;
        for (const NewValue& value : values) {
            const TypeInfo& type = *value.store->type;
            if (!world.hooks.has(HookKind::set, type)) continue;
            size = (size + type.alignment - 1) / type.alignment * type.alignment;
            kept_.push({value.store, size, false});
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

    /// Where the caller must now move the store's old value, or null if no hook wants it.
    void* claim(const Store& store) noexcept {
        for (Kept& kept : kept_.all()) {
            if (kept.store != &store) continue;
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
    SmallVector<Kept> kept_;
    Buffer buffer_;
};

}  // namespace

std::optional<std::string> find_refusal(Hooks& hooks, Entity entity, std::span<const NewValue> values) {
    for (const auto& [store, value] : values) {
        if (!store->hooked) continue;
        if (auto refusal = hooks.find_refusal(*store->type, entity, value)) return refusal;
    }
    return std::nullopt;
}

void require_valid(Hooks& hooks, std::string_view call, Entity entity, std::span<const NewValue> values) {
    if (const std::optional<std::string> refusal = find_refusal(hooks, entity, values))
        fail({entity ? describe_set(call, entity, values) : std::string{call}, ": ", *refusal});
}

void add_arrivals(HookRun& run, const Storage& storage, Entity entity,
                  std::span<const NewValue> values) noexcept {
    for (const NewValue& value : values) {
        const Store& store = *value.store;
        if (store.hooked)
            run.add(HookKind::add, *store.type, entity,
                    store.locate(entity, storage.slots[slot_of(entity)]).value());
    }
    run.add_match_changes(entity);
}

void add_departures(HookRun& run, const Storage& storage, Entity entity,
                    const ComingChange& change) noexcept {
    for (const Store* store : change.lost) {
        if (store->hooked)
            run.add(HookKind::remove, *store->type, entity,
                    store->locate(entity, storage.slots[slot_of(entity)]).value());
    }
    run.add_coming_unmatches(entity, change);
}

void prepare_removals(Storage& storage, const Store& store, std::size_t count) {
    if (store.type->traits.tracked && count != 0) storage.channels[{store.type, true}].prepare_to_send(count);
}

void record_removal(Storage& storage, HookRun& run, Entity entity, const Store& store) noexcept {
    if (store.type->traits.tracked && !run.ignores(*store.type))
        run.error.attempt([&] { storage.channels[{store.type, true}].send(&entity); });
}

Store& store_for_set(Storage& storage, std::string_view call, Entity entity, const TypeInfo& type) {
    if (Store* known = storage.find_store(type)) return *known;
    const TypeInfo* const types[] = {&type};
    if (storage.threaded) refuse_adding(storage, describe_call(call, types, entity));
    return storage.store(type);
}

void set_in_stores(Mutator& world, std::string_view call, Entity entity, std::span<const NewValue> values) {
    Storage& storage = world.storage;
    Slot* slot = storage.slots.find(entity);
    if (slot == nullptr) {
        fail({describe_set(call, entity, values), ": ", why_dead(storage.slots, entity),
              ". Check alive() first where it may be gone."});
    }
    SmallVector<NewValue> fresh{storage.memory};
    SmallVector<NewValue> present{storage.memory};
    for (const NewValue& value : values) {
        if (value.store->locate(entity, *slot)) {
            present.push(value);
        } else {
            fresh.push(value);
        }
    }
    if (!fresh.empty() && storage.locks != 0) refuse_adding(storage, describe_set(call, entity, fresh.all()));
    if (!any_watched(values)) {
        if (!fresh.empty()) storage.add(entity, *slot, fresh.all());
        for (const auto& [store, value] : present.all())
            storage.overwrite(entity, store->locate(entity, *slot), value);
        return;
    }

    require_valid(world.hooks, call, entity, values);
    OldValues old_values{world, present.all()};
    HookRun run{world.hooks};
    if (!fresh.empty()) {
        run.note_matches({&entity, 1});
        storage.add(entity, *slot, fresh.all());
        add_arrivals(run, storage, entity, fresh.all());
    }
    for (const auto& [store, value] : present.all()) {
        const Location location = store->locate(entity, *slot);
        void* old = old_values.claim(*store);
        run.add(HookKind::set, *store->type, entity, old, location.value());
        storage.overwrite(entity, location, value, old);
    }
    run.finish();
}

void set_values(Mutator& world, Entity entity, const Pack& pack, void* const* values) {
    SmallVector<NewValue> listed{world.storage.memory};
    for (const TypeInfo* type : pack.types)
        listed.push({&store_for_set(world.storage, "set", entity, *type), *values++});
    set_in_stores(world, "set", entity, listed.all());
}

bool remove_types(Mutator& world, Entity entity, const Pack& pack) {
    Storage& storage = world.storage;
    Slot* slot = storage.slots.find(entity);
    if (slot == nullptr) return false;
    SmallVector<Store*> lost{storage.memory};
    for (const TypeInfo* type : pack.types) {
        Store* store = storage.find_store(*type);
        if (store != nullptr && store->locate(entity, *slot)) lost.push(store);
    }
    if (lost.empty()) return false;
    if (storage.locks != 0) storage.refuse(describe_call("remove", pack.types, entity), "remove");

    HookRun run{world.hooks};
    run.note_matches({&entity, 1});
    for (const Store* store : lost.all()) prepare_removals(storage, *store, 1);
    Table& to = storage.prepare_removal(*slot, lost.all());
    add_departures(run, storage, entity, {.lost = lost.all()});
    run.call_added();
    for (const Store* store : lost.all()) record_removal(storage, run, entity, *store);
    storage.remove(entity, *slot, lost.all(), to);
    run.add_match_changes(entity);
    run.finish();
    return true;
}

void send_value(Storage& storage, const TypeInfo& type, void* event) {
    if (storage.threaded) {
        refuse_in_task(join({"world.send<", type.name, ">() was called"}),
                       "Use an EventWriter in a .parallel() system.");
    }
    storage.channels[{&type}].send(event);
}

Answer ask_shortcut(const Storage& storage, const TypeInfo& type, bool writes, Entity entity) {
    return ask_shortcut(storage, type, type.size, writes, entity);
}

}  // namespace weft::detail
