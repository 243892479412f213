#pragma once

// Changes to described values, and those values as text. Nothing here draws.

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <weft/base/entity.hpp>
#include <weft/seams/detail/values.hpp>

namespace weft::inspect {

using detail::Description;
using detail::Shape;

/// Alters a part of a value, or leaves it alone and says why.
using Change = std::function<Result<>(void* part)>;

/// A change to one part of a value. Widgets only read the live value, so nothing is copied until one is used.
struct Edit {
    /// The index of a field, element or entry at each level. A conversion is no level.
    std::vector<std::size_t> path;
    Change change;
};

Result<> apply(const Description& type, void* value, std::span<const std::size_t> path, const Change& change);

[[nodiscard]] bool is_number(const Description& type);
/// Whether `to_text` and `from_text` take the type: a number, an enum, a string or an entity.
[[nodiscard]] bool has_text(const Description& type);
/// Text that `from_text` reads back exactly, whatever the locale.
[[nodiscard]] std::string to_text(const Description& type, const void* value);
Result<> from_text(const Description& type, std::string_view text, void* value);

/// Moves a number as a drag of this many pixels does, within the range of its type.
void nudge(const Description& type, void* value, float pixels);

/// Reads "12v3" or "null".
[[nodiscard]] std::optional<Entity> parse_entity(std::string_view text);

}  // namespace weft::inspect
