#pragma once

// Changes to described values, and those values as text. An edit names its part by a path instead of an
// address, because it is applied later, and usually to a copy. Nothing here draws.

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <weft/seams/detail/values.hpp>

namespace weft::inspect {

using detail::ConstValueView;
using detail::Description;
using detail::Shape;
using detail::ValueView;

/// Alters a part of a value, or leaves it alone and says why.
using Change = std::function<Result<>(const ValueView& part)>;

/// A change to one part of a value. Widgets only read the live value, so nothing is copied until one is used.
struct Edit {
    /// The index of a field, element or entry at each level. A conversion adds no level.
    std::vector<std::size_t> path;
    Change change;
};

/// Follows the path and makes the change. A converted value on the way is changed in its plain form, and then
/// converted back.
Result<> apply(const ValueView& value, std::span<const std::size_t> path, const Change& change);

[[nodiscard]] bool is_number(const Description& type);
/// Whether `to_text` and `from_text` take the type: a number, an enum, a string or an entity.
[[nodiscard]] bool has_text(const Description& type);
/// Text that `from_text` reads back exactly, whatever the locale.
[[nodiscard]] std::string to_text(const ConstValueView& value);
Result<> from_text(std::string_view text, const ValueView& value);

/// Moves a number as a drag of this many pixels does, within the range of its type.
void nudge(const ValueView& value, float pixels);

}  // namespace weft::inspect
