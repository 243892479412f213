#pragma once

// Checks the invariants of a world's private parts. Link with weft_validator.

#include <optional>
#include <stdexcept>
#include <string>

namespace weft {
class World;
}

namespace support {

/// The first invariant that the world breaks, if any. No loop, hook or schedule may be running on it.
/// Changes nothing, not even a cache, and takes none of the world's memory.
[[nodiscard]] std::optional<std::string> find_corruption(const weft::World& world);

/// Throws a `std::logic_error` if `find_corruption` finds any.
inline void require_intact(const weft::World& world) {
    if (const auto corruption = find_corruption(world))
        throw std::logic_error{"The world is corrupt: " + *corruption};
}

}  // namespace support
