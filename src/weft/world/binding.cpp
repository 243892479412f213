#include <weft/world/private/binding.hpp>

#include <algorithm>

#include <weft/world/private/core.hpp>

namespace weft::detail {

void* bind(Core& core, const Parameter& parameter) {
    switch (parameter.source) {
        case Source::resource:
            return &core.resources.slot(*parameter.type);
        case Source::query:
            return &core.queries.matches(*parameter.query);
        case Source::commands:
            return &core.queue.waiting;
        case Source::writer:
            return &core.channels[{parameter.type}].outbox;
        case Source::links:
            return &core.links[{parameter.type, parameter.link}];
        case Source::world:
            return &core.world;
        default:
            return nullptr;
    }
}

ResourceHold::ResourceHold(std::span<const Parameter> parameters, const Call& call)
    : parameters_(parameters), bound_(call.bound) {
    for (std::size_t at = 0; at < parameters_.size(); ++at) {
        if (parameters_[at].source == Source::resource) ++static_cast<ResourceSlot*>(bound_[at])->holders;
    }
}

ResourceHold::~ResourceHold() {
    for (std::size_t at = 0; at < parameters_.size(); ++at) {
        if (parameters_[at].source != Source::resource) continue;
        ResourceSlot& slot = *static_cast<ResourceSlot*>(bound_[at]);
        if (--slot.holders == 0 && slot.value == nullptr) slot.held.clear();
    }
}

void flush_writers(Core& core, const Routine& routine) {
    FirstError error;
    for (const Parameter& parameter : routine.parameters) {
        if (parameter.source == Source::writer)
            error.attempt([&] { core.channels[{parameter.type}].flush(); });
    }
    error.rethrow();
}

void refuse_resources_as_components(const Core& core, const Matches& rows, std::string_view who) {
    for (const Term& term : rows.terms()) {
        if (term.role != Role::required || term.access == Access::nothing) continue;
        if (core.resources.find(*term.type) == nullptr) continue;
        const Store& store = rows.store(term.position);
        if (store.set.capacity != 0 || !store.by_rank.unused()) continue;
        // A save does not say whether an empty sparse set was ever used.
        if (store.sparse && core.clock.timeline != 0) continue;
        fail({who, " takes ", term.type->name,
              " as a component, but it exists only as a resource, so no entity ",
              "would match. Take weft::Res<", term.type->name,
              ">, or a Query if entities will have it too."});
    }
}

void run_loop(Storage& storage, const Routine& routine, void* callable) {
    Core& core = core_of(storage);
    if (core.threaded)
        refuse_in_task("world.each() was called", "Use a Query that was made before the loop.");
    Matches& rows = core.queries.matches(*routine.rows);
    refuse_resources_as_components(core, rows, "The function of world.each()");

    // The commands of an inner loop wait, as those of hooks do, for the outermost to end.
    Owned<Commands> own;
    const Finally give_back{[&] {
        if (own != nullptr) core.queue.give_back(std::move(own));
    }};
    Few<void*> bound{core.memory};
    for (const Parameter& parameter : routine.parameters) {
        const bool buffered = parameter.source == Source::commands && core.locks == 0;
        if (buffered && own == nullptr) own = core.queue.borrow();
        bound.push(buffered ? own.get() : bind(core, parameter));
    }

    Lock lock{core};
    FirstError error;
    error.attempt([&] {
        routine.call(callable, {.bound = bound.all().data(), .rows = &rows, .window = {0, core.clock.now}});
    });
    if (error && own != nullptr) own->clear();
    core.queue.note();
    error.attempt([&] { flush_writers(core, routine); });
    error.attempt([&] { lock.release(); });
    if (own != nullptr) error.attempt([&] { own->apply(*core.world); });
    error.rethrow();
}

}  // namespace weft::detail
