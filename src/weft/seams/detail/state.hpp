#pragma once

// The seam for reading or replacing a world's whole state. Hashes, diffs and saves read its flat form, and a
// load builds one and hands it over.

#include <optional>
#include <span>
#include <string>

#include <weft/world/state/detail/flat_state.hpp>
#include <weft/world/state/snapshot.hpp>
#include <weft/world/stock/detail/last_turn.hpp>

namespace weft {
class World;
}

namespace weft::detail {

/// Fills the flat state with views of the world's own memory, good until the world next changes.
/// Works for types that cannot be copied, and between two systems of a serial run.
void borrow(const World& world, FlatState& flat);
/// The same, but an incremental world gives its blocks, in which a hash can leave their digests.
void borrow_blocks(const World& world, FlatState& flat);

/// Clears the world and moves the flat state's values into it. If the flat state is no possible state, or a
/// rule refuses a value, it returns why and leaves the world as it was. Resources of the `kept` types stay.
[[nodiscard]] std::optional<std::string> load(World& world, FlatState& flat,
                                              std::span<const TypeInfo* const> kept = {});

}  // namespace weft::detail
