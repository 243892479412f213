#pragma once

// An entity's handle is 64 bits: a generation above the number of a slot. Despawning moves the slot on to its
// next generation, so an old handle never names the slot's next entity.

#include <compare>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>

#include <weft/base/detail/compiler.hpp>

namespace weft {

/// A handle to an entity: a slot and a generation. It stays dead once its entity is despawned.
class Entity {
public:
    /// The null handle, which tests false.
    constexpr Entity() = default;

    /// The handle as a number, for storing in other systems.
    [[nodiscard]] WEFT_INLINE constexpr std::uint64_t bits() const { return bits_; }

    /// The reverse of `bits()`. Any number is safe: one that names no entity is a dead handle.
    [[nodiscard]] WEFT_INLINE static constexpr Entity from_bits(std::uint64_t bits) {
        Entity entity;
        entity.bits_ = bits;
        return entity;
    }

    /// Whether the handle is not null. Ask the world whether it is alive.
    constexpr explicit operator bool() const { return bits_ != 0; }

    /// Orders handles by `bits()`.
    friend constexpr auto operator<=>(Entity, Entity) = default;

private:
    std::uint64_t bits_ = 0;
};

/// Slot and generation, as in "12v3", or "null".
[[nodiscard]] std::string to_string(Entity entity);

/// Prints `to_string(entity)`.
std::ostream& operator<<(std::ostream& stream, Entity entity);

namespace detail {

// Generations start at 1, so no living entity is null.
WEFT_INLINE constexpr Entity make_entity(std::uint32_t slot, std::uint32_t generation) {
    return Entity::from_bits(std::uint64_t{generation} << 32U | slot);
}
WEFT_INLINE constexpr std::uint32_t slot_of(Entity entity) {
    return static_cast<std::uint32_t>(entity.bits());
}
WEFT_INLINE constexpr std::uint32_t generation_of(Entity entity) {
    return static_cast<std::uint32_t>(entity.bits() >> 32U);
}

}  // namespace detail
}  // namespace weft

/// Lets `Entity` be the key of an unordered container.
template <>
struct std::hash<weft::Entity> {
    /// Mixes slot and generation.
    std::size_t operator()(weft::Entity entity) const noexcept {
        const std::uint64_t mixed = entity.bits() * 0x9E3779B97F4A7C15U;
        return static_cast<std::size_t>(mixed ^ (mixed >> 32U));
    }
};
