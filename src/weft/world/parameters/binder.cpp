// Maps each kind of parameter to the part of the world that it is made from, and runs `World::each`. A loop
// whose function throws drops the commands of its own buffer, but still sends its events.

#include <weft/world/parameters/private/binder.hpp>

#include <algorithm>

#include <weft/storage/detail/misuse.hpp>
#include <weft/storage/memory/private/small_vector.hpp>

namespace weft::detail {

void* WorldBinder::bind(const Parameter& parameter) {
    switch (parameter.source) {
        case Source::resource:
            return &storage_.resources.slot(*parameter.type);
        case Source::query:
            return &queries_.matches(*parameter.query);
        case Source::commands:
            return &queue_.waiting;
        case Source::writer:
            return &storage_.channels[{parameter.type}].outbox;
        case Source::links:
        case Source::link_data:
            return &storage_.links[{parameter.type, parameter.link}];
        case Source::patterns:
            return &queries_;
        case Source::world:
            return &world_;
        case Source::row:
        case Source::reader:
        case Source::removals:
        case Source::local:
            break;
    }
    return nullptr;
}

void refuse_resources_as_components(const Matches& rows, std::string_view who) {
    for (const Term& term : rows.terms()) {
        if (term.kind != TermKind::required || term.access == Access::nothing) continue;
        if (rows.storage.resources.find(*term.type) == nullptr) continue;
        const Store& store = rows.store(term.position);
        if (store.set.capacity != 0 || !store.by_rank.unused()) continue;
        // A save does not say whether an empty sparse set was ever used.
        if (store.sparse && rows.storage.clock.timeline != 0) continue;
        fail({who, " takes ", term.type->name,
              " as a component, but it exists only as a resource, so no entity ",
              "would match. Take weft::Res<", term.type->name,
              ">, or a Query if entities will have it too."});
    }
}

void WorldBinder::run_loop(const Routine& routine, void* callable) {
    if (storage_.threaded)
        refuse_in_task("world.each() was called", "Use a Query that was made before the loop.");
    Matches& rows = queries_.matches(*routine.rows);
    refuse_resources_as_components(rows, "The function of world.each()");

    // The commands of an inner loop wait, as those of hooks do, for the outermost to end.
    Owned<Commands> own;
    const Finally give_back{[&] {
        if (own != nullptr) queue_.give_back(std::move(own));
    }};
    SmallVector<void*> bound{storage_.memory};
    for (const Parameter& parameter : routine.parameters) {
        const bool buffered = parameter.source == Source::commands && storage_.locks == 0;
        if (buffered && own == nullptr) own = queue_.borrow();
        bound.push(buffered ? own.get() : bind(parameter));
    }

    Lock lock{storage_};
    FirstError error;
    error.attempt([&] {
        routine.call(callable,
                     {.bound = bound.all().data(), .rows = &rows, .window = {0, storage_.clock.now}});
    });
    if (error && own != nullptr) own->clear();
    queue_.announce();
    error.attempt([&] { flush_writers(storage_.channels, routine); });
    error.attempt([&] { lock.release(); });
    if (own != nullptr) error.attempt([&] { queue_.apply(*own); });
    error.rethrow();
}

}  // namespace weft::detail
