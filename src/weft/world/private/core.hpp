#pragma once

// A world's parts, put together. Each part is given only those that it uses, and none knows of this file.
// Only `World` itself and the seams take a part from here.

#include <memory>

#include <weft/query/detail/matches.hpp>
#include <weft/world/changes/private/despawner.hpp>
#include <weft/world/commands/private/command_queue.hpp>
#include <weft/world/parameters/private/binder.hpp>
#include <weft/world/reactions/private/hooks.hpp>
#include <weft/world/state/private/schedule_state.hpp>
#include <weft/world/state/private/tracker.hpp>
#include <weft/world/state/private/transfer.hpp>
#include <weft/world/world.hpp>

namespace weft::detail {

struct Core {
    Core(World& owner, Memory* upstream) : memory(make_shared_memory(upstream)), commands{mutator, &owner} {}

    [[nodiscard]] StateHolder state() {
        return {storage, schedules, defined_types, hooks, despawner, tracker.get()};
    }

    // These two must outlast every value.
    std::shared_ptr<Memory> memory;
    DefinedTypes defined_types;

    Storage storage{*memory, defined_types};
    QueryCache queries{storage};
    ScheduleState schedules{storage};
    Hooks hooks{storage};
    Despawner despawner{storage, hooks};
    Mutator mutator{storage, hooks, despawner};
    CommandContext commands;
    CommandQueue queue{commands};
    WorldBinder binder{queries, queue, commands.world};
    /// Null unless the world is incremental.
    std::unique_ptr<Tracker> tracker;

    /// Where a load shows rules the loaded state. It is kept, empty, since a rule may have kept a view of it.
    std::unique_ptr<World> preview;
};

}  // namespace weft::detail
