#pragma once

// The mark that an entity carries while its components are in a parcel. Only `weft::save` makes parcels, but
// the mark belongs to the core, since every query must know to pass over it.

#include <cstdint>

#include <weft/reflect/fields.hpp>
#include <weft/reflect/traits.hpp>

namespace weft {

/// A stock component that `stow` sets and `unstow` removes. It hides its entity from each query that neither
/// names it nor has `IncludeDisabled`.
struct Stowed {
    /// The hash of the parcel that holds the entity's components, which is the same on every platform.
    std::uint64_t hash = 0;

    /// Compares the hashes.
    friend bool operator==(const Stowed&, const Stowed&) = default;
};

/// No reference can change the hash, and so part an entity from its parcel by accident.
template <>
inline constexpr Traits traits<Stowed>{.immutable = true};

WEFT_FIELDS(Stowed, hash);

}  // namespace weft
