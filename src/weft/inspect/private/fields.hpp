#pragma once

#include <vector>

#include <weft/inspect/private/edit.hpp>
#include <weft/inspect/private/session.hpp>

namespace weft::inspect {

/// Draws a table of the value's fields, and returns what the user changed in this frame. The owner of a
/// resource is null.
[[nodiscard]] std::vector<Edit> draw_fields(Session& session, Entity owner, const Description& type,
                                            const void* value, bool editable);

}  // namespace weft::inspect
