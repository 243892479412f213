#pragma once

// The table that shows a component's or a resource's fields. Drawing it never changes the value: it returns
// edits, which the caller applies later.

#include <vector>

#include <weft/inspect/private/edit.hpp>
#include <weft/inspect/private/session.hpp>

namespace weft::inspect {

/// Draws a table of the value's fields, and returns what the user changed in this frame. The owner of a
/// resource is null.
[[nodiscard]] std::vector<Edit> draw_fields(Session& session, Entity owner, const ConstValue& value,
                                            bool editable);

}  // namespace weft::inspect
