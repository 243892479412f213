#pragma once

// A handle means something in one world only, and an entity gets another each time that it changes tiles. Its
// `Id` lasts for life. Each tile counts the ids that it issues, so no two tiles ever have to agree on one.

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

#include <weft/reflect/fields.hpp>
#include <weft/reflect/traits.hpp>

namespace weft::shard {

/// Names an entity on every tile, and is never reused. It is a component: `Tile::new_id` gives one for a
/// spawn, and an entity without one gets one when its first step ends. `world.find(id)` gives the entity, or
/// a ghost of it, if the tile has either.
///
/// @code
/// weft::Random random = weft::Random::stream(seed, time->tick, id.bits);
/// @endcode
struct Id {
    /// @private How many of the low bits are the number. The other 24 are the tile.
    static constexpr unsigned number_bits = 40;

    /// The whole id. Zero is the null id.
    std::uint64_t bits = 0;

    /// The `Tile::index` of the tile on which the entity was born.
    [[nodiscard]] constexpr std::uint32_t tile() const {
        return static_cast<std::uint32_t>(bits >> number_bits);
    }
    /// Its place among the ids of that tile. The first is 1.
    [[nodiscard]] constexpr std::uint64_t number() const {
        return bits & ((std::uint64_t{1} << number_bits) - 1);
    }

    /// Whether the id is not null.
    constexpr explicit operator bool() const { return bits != 0; }
    /// Orders ids by `bits`.
    friend constexpr auto operator<=>(Id, Id) = default;
};
WEFT_FIELDS(Id, bits);

/// The tile and the number, as in "5:120", or "null".
[[nodiscard]] std::string to_string(Id id);

}  // namespace weft::shard

/// An id is never written in place, and `World::find` takes one.
template <>
inline constexpr weft::Traits weft::traits<weft::shard::Id>{.immutable = true, .indexed = true};

/// Lets `Id` be the key of an unordered container.
template <>
struct std::hash<weft::shard::Id> {
    /// Mixes the tile and the number.
    std::size_t operator()(weft::shard::Id id) const noexcept {
        return std::hash<weft::Entity>{}(weft::Entity::from_bits(id.bits));
    }
};
