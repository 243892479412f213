#pragma once

// A prefab is a group of entities that can be spawned many times. It comes from a JSON file, a world or a
// save, and never changes afterwards. Spawning one adds all its entities or none.

#include <array>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <weft/base/detail/held.hpp>
#include <weft/base/entity.hpp>
#include <weft/base/result.hpp>
#include <weft/save/io/options.hpp>
#include <weft/save/schema/schema.hpp>
#include <weft/seams/detail/merge.hpp>

namespace weft {

class Instance;
class Prefab;

namespace detail::saving {

struct Blueprint;
struct PrefabLibrary;
class Transfer;

[[nodiscard]] const Blueprint& blueprint_of(const Prefab& prefab);
Result<Instance> spawn_prefab(World& world, const Prefab& prefab, std::span<const MergeValue> overrides);

/// Moves from the overrides.
template <Component... Overrides>
Result<Instance> spawn_with(World& world, const Prefab& prefab, Overrides&... overrides);

}  // namespace detail::saving

/// Entities with their components and links, ready to be added to any world, any number of times.
/// It never changes, is cheap to copy, and depends on no schema, file or world.
class Prefab {
public:
    /// A prefab with no entities.
    Prefab();
    /// @private Use `Prefabs`, `make_prefab` or `load_as_prefab`.
    explicit Prefab(std::shared_ptr<const detail::saving::Blueprint> blueprint)
        : blueprint_(std::move(blueprint)) {}
    /// Shares the contents. A move copies too, so no prefab is ever left hollow.
    Prefab(const Prefab&) = default;
    /// Shares the other's contents.
    Prefab& operator=(const Prefab&) = default;
    /// Entities that it spawned live on.
    ~Prefab() = default;

    /// How many entities it spawns.
    [[nodiscard]] std::size_t size() const;

private:
    friend Instance;
    friend const detail::saving::Blueprint& detail::saving::blueprint_of(const Prefab& prefab);

    std::shared_ptr<const detail::saving::Blueprint> blueprint_;
};

/// A handle or a link that did not survive `copy_entities` or `move_entities`. Both of its entities are given
/// as the world that they came from knew them.
struct CutReference {
    /// The entity whose component held the handle, or the source of the link that was cut or whose data held
    /// it. For a symmetric link that was cut, it is the end that was copied or moved.
    Entity holder;
    /// The type of that component, or the kind of the link.
    TypeId type;
    /// What it pointed to.
    Entity target;
    /// Whether it was a link, and not a handle in a value.
    bool is_link = false;

    /// Compares every member.
    friend bool operator==(const CutReference&, const CutReference&) = default;
};

/// An entry of a map or set that `copy_entities` or `move_entities` dropped, because its key had become equal
/// to that of an earlier entry.
struct DroppedEntry {
    /// The entity whose component held it, or the source of the link whose data did, as the world that it
    /// came from knew it.
    Entity holder;
    /// The type of that component, or the kind of the link.
    TypeId type;

    /// Compares every member.
    friend bool operator==(const DroppedEntry&, const DroppedEntry&) = default;
};

/// The entities that one call of `instantiate`, `copy_entities` or `move_entities` spawned.
class Instance {
public:
    /// The first entity, or null if there is none.
    [[nodiscard]] Entity root() const { return entities_.empty() ? Entity{} : entities_.front(); }

    /// All of them, in order of spawning.
    [[nodiscard]] const std::vector<Entity>& entities() const& { return entities_; }
    /// All of them, moved out, so that they outlive a temporary `Instance`.
    [[nodiscard]] std::vector<Entity> entities() && { return std::move(entities_); }

    /// The child with this name or path in the prefab's file, or null if there is not exactly one.
    [[nodiscard]] Entity find(std::string_view name) const;

    /// The new entity that stands for one of the world or save that these came from, or null if there is
    /// none.
    [[nodiscard]] Entity copy_of(Entity original) const;

    /// Each handle that a copy or move made null, and each link that it cut, by holder and then by target.
    /// It is empty after `instantiate`.
    [[nodiscard]] const std::vector<CutReference>& cut_references() const& { return cut_; }
    /// The same, moved out, so that they outlive a temporary `Instance`.
    [[nodiscard]] std::vector<CutReference> cut_references() && { return std::move(cut_); }

    /// Each entry that a copy or move dropped, in the order of `entities`. It is empty after `instantiate`.
    [[nodiscard]] const std::vector<DroppedEntry>& dropped_entries() const& { return dropped_; }
    /// The same, moved out, so that they outlive a temporary `Instance`.
    [[nodiscard]] std::vector<DroppedEntry> dropped_entries() && { return std::move(dropped_); }

private:
    friend detail::saving::Transfer;
    friend Result<Instance> detail::saving::spawn_prefab(World&, const Prefab&,
                                                         std::span<const detail::MergeValue>);
    Instance(const Prefab& prefab, std::vector<Entity> entities)
        : prefab_(prefab), entities_(std::move(entities)) {}

    Prefab prefab_;
    std::vector<Entity> entities_;
    std::vector<CutReference> cut_;
    std::vector<DroppedEntry> dropped_;
};

template <Component... Overrides>
Result<Instance> detail::saving::spawn_with(World& world, const Prefab& prefab, Overrides&... overrides) {
    static_assert(all_different<Overrides...>, "instantiate() was given two overrides of one type.");
    const std::array<MergeValue, sizeof...(Overrides)> values{
        {{type_info<Overrides>, std::addressof(overrides)}...}};
    return spawn_prefab(world, prefab, values);
}

/// Prefabs by name, read from JSON. A prefab may extend those of its own file and of files read earlier.
///
/// @code
/// weft::Prefabs prefabs{schema};
/// prefabs.parse(R"({"orc": {"components": {"health": {"points": 30}}}})").value();
/// const weft::Entity orc = weft::instantiate(world, prefabs.get("orc"), Position{4, 2})->root();
/// @endcode
class Prefabs {
public:
    /// An empty set, which keeps a copy of the schema.
    explicit Prefabs(const Schema& schema);
    /// The other set can then only be assigned to.
    Prefabs(Prefabs&& other) noexcept;
    /// Drops these prefabs, and takes over the other's.
    Prefabs& operator=(Prefabs&& other) noexcept;
    /// Copies of its prefabs stay good.
    ~Prefabs();

    /// Adds all the prefabs in the text, or none.
    Result<> parse(std::string_view text, const LoadOptions& options = {});
    /// Adds all the prefabs in the file, or none.
    Result<> load(const std::filesystem::path& path, const LoadOptions& options = {});

    /// The prefab of that name, which lasts as long as this set. Asking for one that is not there is misuse.
    [[nodiscard]] const Prefab& get(std::string_view name) const;
    /// The prefab of that name, or null. The pointer lasts as long as this set.
    [[nodiscard]] const Prefab* try_get(std::string_view name) const;
    /// Every name, sorted.
    [[nodiscard]] std::vector<std::string> names() const;

private:
    [[nodiscard]] detail::saving::PrefabLibrary& library() const;

    std::unique_ptr<detail::saving::PrefabLibrary> library_;
};

/// A prefab of all the world's entities. A component or link that the schema neither lists nor skips is
/// misuse.
[[nodiscard]] Prefab make_prefab(const World& world, const Schema& schema);

/// A prefab of these living entities, followed by their descendants through `ChildOf`.
[[nodiscard]] Prefab make_prefab(const World& world, const Schema& schema, std::span<const Entity> entities);

/// A prefab of all the entities in a save of either format. Its resources, events and time are left out.
Result<Prefab> load_as_prefab(const Schema& schema, const std::filesystem::path& path,
                              const LoadOptions& options = {});

/// Spawns the prefab's entities, which is a structural change. Handles among them are remapped, and those
/// that point outside become null, before any hook runs. Each override replaces or adds a component of the
/// root, as it is given, and keeps its switch. Fails, changing nothing, if a `World::validate` rule refuses a
/// value.
template <Component... Overrides>
Result<Instance> instantiate(World& world, const Prefab& prefab, Overrides... overrides) {
    return detail::saving::spawn_with(world, prefab, overrides...);
}

/// As `instantiate`, with overrides whose types are known by id.
Result<Instance> instantiate_values(World& world, const Prefab& prefab,
                                    std::span<const UntypedValue> overrides);

/// @private As `instantiate`, for a large override, which is kept off the stack.
template <class T, class... Ts>
    requires detail::AnyLarge<T, Ts...>
Result<Instance> instantiate(World& world, const Prefab& prefab, T&& first, Ts&&... others) {
    const auto spawn = [&](auto&... copies) { return detail::saving::spawn_with(world, prefab, copies...); };
    return detail::with_copies(spawn, std::forward<T>(first), std::forward<Ts>(others)...);
}

}  // namespace weft
