#pragma once

// Finds, in a world, what each parameter of a routine is made from. Hooks and systems do that once and keep
// the result. `World::each` does it for every loop.

#include <string_view>

#include <weft/world/commands/private/command_queue.hpp>
#include <weft/world/routines/detail/routine.hpp>

namespace weft::detail {

class WorldBinder final : public Binder {
public:
    WorldBinder(QueryCache& queries, CommandQueue& queue, World*& world)
        : storage_(queries.storage), queries_(queries), queue_(queue), world_(world) {}

    [[nodiscard]] void* bind(const Parameter& parameter) override;

    /// Runs a per-entity routine over the world and then applies its commands, as `World::each` does.
    void run_loop(const Routine& routine, void* callable);

private:
    Storage& storage_;
    QueryCache& queries_;
    CommandQueue& queue_;
    World*& world_;
};

/// Refuses a per-entity routine that needs a component which exists only as a resource.
void refuse_resources_as_components(const Matches& rows, std::string_view who);

}  // namespace weft::detail
