#pragma once

// The seam for adding a group of entities that refer to each other to a live world, as a prefab does. The
// group may come out of another world, and then both worlds change or neither does.

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <weft/base/entity.hpp>
#include <weft/reflect/link_traits.hpp>
#include <weft/reflect/type.hpp>
#include <weft/reflect/untyped_value.hpp>

namespace weft {
class World;
}

namespace weft::detail {

struct MergeValue {
    const TypeInfo* type = nullptr;
    /// Moved from, and still the caller's to destroy. Ignored for a tag.
    void* value = nullptr;
    /// Whether it is switched off. Ignored unless the type is switchable.
    bool off = false;
};

struct MergeLink {
    const TypeInfo* kind = nullptr;
    LinkTraits traits;
    /// Both are among the upcoming handles, except that the target may also be a living entity.
    Entity source;
    Entity target;
    /// For a kind that carries data. Moved from, and still the caller's to destroy.
    void* value = nullptr;
};

/// Appends the links of one kind that have an end among the members, which are alive and all differ. Making
/// them in that order gives each member its targets and its sources in the order that it has now. A symmetric
/// link is listed once, with a member as its source. The values are the world's own, and only for reading.
void list_links(const World& world, const TypeInfo& kind, std::span<const Entity> members,
                const std::function<bool(Entity)>& is_member, std::vector<MergeLink>& links);

/// Takes the values as `World::spawn_values` would, with errors in the name of `call`, and lends them to
/// `use`.
void with_merge_values(const World& world, std::string_view call, std::span<const UntypedValue> given,
                       const std::function<void(std::span<const MergeValue>)>& use);

/// Whether the world has a rule for the type.
[[nodiscard]] bool has_rules(const World& world, const TypeInfo& type);

/// The handles that the world's next `count` spawns will get. Write these into the values, then `merge`.
/// Reports misuse in the name of `call` if the world is locked.
[[nodiscard]] std::vector<Entity> upcoming_handles(const World& world, std::size_t count,
                                                   std::string_view call = "instantiate()");

/// Entities that a `merge` takes out of another world. That world is locked from the start, so that pointers
/// to its values stay good.
class Departure {
public:
    /// Reports misuse in the name of `call` if the world is locked already.
    Departure(World& its_world, std::string_view call);
    Departure(const Departure&) = delete;
    Departure& operator=(const Departure&) = delete;
    ~Departure();

    /// Unlocks the world, and leaves its waiting commands to the caller.
    void unlock() noexcept;

    World& world;
    /// They are alive, and all differ. Sources that would die with them are only unlinked.
    std::span<const Entity> entities;
    /// Called after their hooks, just before the values are taken. An exception counts as a hook's.
    std::function<void()> last_call;

private:
    bool locked_ = true;
};

/// Spawns an entity per list of values and makes the links, in order, and only then runs their hooks.
/// If a rule refuses a value, a type or link is given twice, or links form a forbidden cycle, returns why
/// and changes nothing.
///
/// With a departure, the values may be those of its entities and their links. Once nothing can fail, their
/// hooks run as for a despawn, and they end before any hook of `world` runs. Commands apply last, with both
/// worlds unlocked.
[[nodiscard]] std::optional<std::string> merge(World& world,
                                               std::span<const std::span<const MergeValue>> entities,
                                               std::span<const MergeLink> links,
                                               Departure* departure = nullptr);

}  // namespace weft::detail
