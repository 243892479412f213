#pragma once

// Moves state between a world and its flat form. The flat form's arrays are either views of the world or
// copies. When state moves into a world, all that can fail is done before the world changes.

#include <span>
#include <string_view>

#include <weft/reflect/private/defined_type.hpp>
#include <weft/world/changes/detail/mutator.hpp>
#include <weft/world/state/detail/flat_state.hpp>
#include <weft/world/state/private/schedule_state.hpp>

namespace weft::detail {

class Tracker;

/// The parts of a world that hold its state, and those that must hear when it is replaced.
struct StateHolder {
    Storage& storage;
    ScheduleState& schedules;
    DefinedTypes& defined_types;
    Hooks& hooks;
    Despawner& despawner;
    /// Null unless the world is incremental.
    Tracker* tracker;
};

/// Fills the flat state with views of the world's own memory, good until the world next changes.
void borrow(const StateHolder& world, FlatState& flat);
/// The same, but an incremental world gives its blocks, which are good for as long.
void borrow_blocks(const StateHolder& world, FlatState& flat);
/// Fills the flat state with copies, or with an incremental world's blocks.
void capture(const StateHolder& world, FlatState& flat);
/// Appends the entities that are switched off, in rows as `Column::destroy_rows` takes them.
void list_switched_off(const Rows& rows, const Column& column, std::size_t first, std::size_t end,
                       Values& entities);

/// The memory that a flat state's buffers take, less the blocks that it shares with the other, if there is
/// one.
[[nodiscard]] std::size_t bytes_of(const FlatState& flat, const FlatState* sharer = nullptr);
/// Leaves a flat state only what helps to fill it again, and nothing that it shares. It must not be read.
void retire(FlatState& flat) noexcept;

/// Fails if the world is locked, or if a running system holds state that would be replaced.
void require_replaceable(const StateHolder& world, std::string_view call);
/// Replaces the world's state with a copy of the flat state's.
void restore(const StateHolder& world, const FlatState& flat);
/// Replaces the world's state with the flat state's, whose values are moved from. Resources of the `kept`
/// types stay.
void move_in(const StateHolder& world, const FlatState& flat, std::span<const TypeInfo* const> kept = {});
/// As `move_in`, after a `clear` with its hooks.
void clear_and_move_in(const StateHolder& world, const FlatState& flat,
                       std::span<const TypeInfo* const> kept);

/// Whether a resource stays in a world although the flat state that replaces its state lacks it.
[[nodiscard]] bool survives(const TypeInfo& type, std::span<const TypeInfo* const> kept);

}  // namespace weft::detail
