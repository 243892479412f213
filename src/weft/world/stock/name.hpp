#pragma once

// The component that gives an entity a name. It is an indexed type that `World::find` also takes as text.

#include <string>

#include <weft/reflect/fields.hpp>
#include <weft/reflect/traits.hpp>

namespace weft {

/// A stock component that lets `World::find` find its entity. Names need not be unique.
struct Name {
    /// The name.
    std::string value;

    /// Compares the names.
    friend bool operator==(const Name&, const Name&) = default;
};

/// A name changes only through `set`, which keeps `World::find` up to date.
template <>
inline constexpr Traits traits<Name>{.immutable = true, .indexed = true};

WEFT_FIELDS(Name, value);

}  // namespace weft
