#pragma once

// The one general way to make entities. Two fast paths stand in front of it: `spawn` in fast_paths.hpp, for
// plain values that nothing watches, and `Batch`, which builds many rows in their table.

#include <cstddef>
#include <span>

#include <weft/storage/memory/private/small_vector.hpp>
#include <weft/world/changes/detail/mutator.hpp>
#include <weft/world/reactions/private/hooks.hpp>

namespace weft::detail {

/// An entity to make: its values, and the table of those that are not sparse.
struct NewEntity {
    Table* table;
    std::span<const NewValue> values;
    /// The switchable types among the values that start switched off.
    std::span<Store* const> off{};
};

/// A link to make. Each end is alive, or is one of the new entities.
struct NewLink {
    LinkStore* kind;
    Entity source;
    Entity target;
    /// For a kind that carries data. It will be moved from, and stays its owner's to destroy.
    void* value = nullptr;
};

/// Switches off the types that an entity has just been given switched off. No hook may have seen it yet.
void start_switched_off(Storage& storage, Entity entity, std::span<Store* const> off) noexcept;

/// Makes room for the entities, each `times` over, in their tables and sparse sets, and for the tables'
/// ranks. It changes no state.
void make_room_for_rows(Storage& storage, std::span<const NewEntity> entities, std::size_t times = 1);

/// Makes sure that spawning the entities, each `times` over, cannot run out of memory. It changes no state.
void make_room(Storage& storage, std::span<const NewEntity> entities, std::size_t times = 1);

/// Makes all the entities and links, and only then runs their hooks, an entity or link at a time. The rules
/// must have accepted the values. If there are several entities, call `make_room` first. Returns the last
/// one's handle.
Entity spawn_group(Mutator& world, std::span<const NewEntity> entities, std::span<const NewLink> links = {});

/// The steps of `spawn_group`, for a caller that has work to do between them. Only the constructor can fail
/// with nothing done. It locks the world until `finish`.
class GroupSpawn {
public:
    GroupSpawn(Mutator& world, std::span<const NewEntity> entities, std::span<const NewLink> links);

    /// Makes the entities and links. After `make_room` it cannot fail.
    void place();
    void run_hooks() noexcept;
    /// Applies the hooks' commands, throws their first error, and returns the last entity.
    Entity finish();

private:
    Storage& storage_;
    std::span<const NewEntity> entities_;
    std::span<const NewLink> links_;
    SmallVector<Entity> handles_;
    HookRun run_;
};

/// Makes an entity with copies of a living one's components, switches and outgoing links.
Entity clone(Mutator& world, Entity original);

}  // namespace weft::detail
