#pragma once

// The seam for editors such as the inspector. A person's mistake is not a program's misuse, so these calls
// return what the untyped side of `World` would throw.

#include <weft/base/result.hpp>
#include <weft/world/world.hpp>

namespace weft::detail {

/// For reading only, such as to walk the slots a slice at a time.
[[nodiscard]] const Storage& storage_of(const World& world);

/// Asks the rules of a type about a value. Unlike in `set`, a refusal is not misuse.
Result<> check_rules(World& world, Entity entity, TypeId type, void* value);

/// Links the source to the target, or unlinks it if that is null. The kind is `ChildOf` or has been used.
/// A new link gets default data, and one that is there keeps its own. Unlike in `link`, a dead end or a cycle
/// is not misuse.
Result<> relink(World& world, TypeId kind, Entity source, Entity target);

}  // namespace weft::detail
