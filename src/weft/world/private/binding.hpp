#pragma once

#include <weft/world/routine.hpp>

namespace weft::detail {

struct Core;

/// What the argument for a parameter is made from, outside a schedule. Null for those that only a
/// schedule can give.
[[nodiscard]] void* bind(Core& core, const Parameter& parameter);

/// Sends what a routine's writers were given, if they came from `bind`.
void flush_writers(Core& core, const Routine& routine);

/// Refuses a per-entity routine that needs a component which exists only as a resource.
void refuse_resources_as_components(const Core& core, const Matches& rows, std::string_view who);

}  // namespace weft::detail
