#include <weft/world/private/core.hpp>

#include <weft/world/world.hpp>

namespace weft::detail {

Core::Core(World& owner, Memory* upstream)
    : Foundation{make_shared_memory(upstream), {}}, Storage(*own_memory), world(&owner) {
    show_resting_time();
}

Core::~Core() = default;

void Core::settle() noexcept {
    FirstError error;
    queue.settle(error);
    late_error.take(error);
    unsettled = static_cast<bool>(late_error);
}

std::size_t count_values(const Store& store) {
    std::size_t count = store.set.size;
    for (const Table* table : store.tables) count += table->size;
    return count;
}

std::string describe_call(std::string_view name, std::span<const TypeInfo* const> types, Entity entity) {
    std::string text{name};
    for (std::size_t i = 0; i < types.size(); ++i) text += join({i == 0 ? "<" : ", ", types[i]->name});
    return join({text, types.empty() ? "(" : ">(", to_string(entity), ")"});
}

std::string_view why_dead(const Storage& storage, Entity entity) {
    if (!entity) return "the handle is null";
    if (slot_of(entity) < storage.slots.all().size() && generation_of(entity) != 0) {
        const std::uint32_t next = storage.slots[slot_of(entity)].generation;
        if (next == 0 || generation_of(entity) < next) return "the entity was despawned";
    }
    return "there is no such entity: the handle is from another world, or from a future that was rewound";
}

void refuse_in_task(std::string_view what, std::string_view remedy) {
    fail({what, " inside par_each() or a .parallel() system, which may run on several threads. ", remedy});
}

void fail_get(const Storage& storage, Entity entity, const TypeInfo& type) {
    const TypeInfo* const types[] = {&type};
    const std::string call = describe_call("get", types, entity);
    if (storage.slots.find(entity) == nullptr) {
        fail({call, ": ", why_dead(storage, entity), ". Use try_get() where it may be gone."});
    }
    fail({call, ": the entity has no such component. Use try_get() where it may be absent."});
}

void send_value(Storage& storage, const TypeInfo& type, void* event) {
    if (storage.threaded) {
        refuse_in_task(join({"world.send<", type.name, ">() was called"}),
                       "Use an EventWriter in a .parallel() system.");
    }
    core_of(storage).channels[{&type}].send(event);
}

void emit(Core& core, const TypeInfo& type, const void* signal) {
    if (core.hooks.at(Moment::signal, type).empty()) return;
    Round round{core, Round::unlocked};
    // Handlers get it as const.
    round.note(Moment::signal, type, {}, const_cast<void*>(signal));
    round.finish();
}

}  // namespace weft::detail
