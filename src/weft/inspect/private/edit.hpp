#pragma once

// Changes to described values. An edit names its part by a path instead of a view, because it is applied
// later, and usually to a copy. Nothing here draws.

#include <cstddef>
#include <functional>
#include <vector>

#include <weft/reflect/value.hpp>

namespace weft::inspect {

/// Alters a part of a value, or leaves it alone and says why.
using Change = std::function<Result<>(const Value& part)>;

/// A change to one part of a value. Widgets only read the live value, so nothing is copied until one is used.
struct Edit {
    /// Follows the path and makes the change.
    Result<> operator()(Value value) const;

    /// The position of a part at each level.
    std::vector<std::size_t> path;
    Change change;
};

[[nodiscard]] bool is_number(const ValueType& type);

/// Moves a number as a drag of this many pixels does, within the range of its type.
void nudge(const Value& value, float pixels);

}  // namespace weft::inspect
