#pragma once

// What a parcel holds once it is read, and what its writer and its reader must agree on: which bytes are its
// hash, and that it lists no entity twice.

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <weft/reflect/type_definition.hpp>
#include <weft/save/io/private/bytes.hpp>
#include <weft/seams/detail/state.hpp>

namespace weft::detail::saving {

struct ParcelContents {
    std::uint64_t hash = 0;
    /// Keeps run-time types alive. It comes before their values, so that it outlasts them.
    std::vector<SharedType> types;
    /// Only its tables and switches are used. A table may have columns of sparse types too.
    FlatState state;
    /// Those of all the tables, in order.
    std::vector<Entity> entities;
};

/// The hash of a sound parcel, which is the checksum at its end.
[[nodiscard]] std::uint64_t parcel_hash(Bytes parcel);

/// An entity whose slot an earlier one in the list has too, if there is any.
[[nodiscard]] std::optional<Entity> find_repeated_slot(std::span<const Entity> entities);

}  // namespace weft::detail::saving
