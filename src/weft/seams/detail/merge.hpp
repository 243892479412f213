#pragma once

// The seam for adding a group of entities that refer to each other to a live world, as a prefab does.

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <weft/base/entity.hpp>
#include <weft/reflect/link_traits.hpp>
#include <weft/reflect/type.hpp>

namespace weft {
class World;
}

namespace weft::detail {

struct MergeValue {
    const TypeInfo* type = nullptr;
    /// Moved from, and still the caller's to destroy. Ignored for a tag.
    void* value = nullptr;
};

struct MergeLink {
    const TypeInfo* kind = nullptr;
    LinkTraits traits;
    /// Both are among the upcoming handles, except that the target may also be a living entity.
    Entity source;
    Entity target;
};

/// The handles that the world's next `count` spawns will get. Write these into the values, then `merge`.
[[nodiscard]] std::vector<Entity> upcoming_handles(const World& world, std::size_t count);

/// Spawns an entity per list of values and makes the links, in order, and only then runs their hooks.
/// If a rule refuses a value, a type or link is given twice, or links form a forbidden cycle, returns why
/// and changes nothing.
[[nodiscard]] std::optional<std::string> merge(World& world,
                                               std::span<const std::span<const MergeValue>> entities,
                                               std::span<const MergeLink> links);

}  // namespace weft::detail
