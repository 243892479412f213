#pragma once

// Carries entities to a world in another thread or process, as bytes. Unlike `move_entities`, neither world
// takes it for a death or a birth. Both ends must have the same schema, since the bytes name no types.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <weft/base/entity.hpp>
#include <weft/base/result.hpp>
#include <weft/reflect/untyped_value.hpp>
#include <weft/save/io/options.hpp>
#include <weft/save/schema/schema.hpp>

namespace weft {

class World;

namespace detail::saving {
class Packing;
}

/// Moves entities between worlds, and keeps copies of entities in other worlds up to date.
///
/// Its changes run no rule or hook and give no `Removed`, except for transient types, whose values stay
/// behind. Each value keeps its switch and the age of its change marks, so two worlds that run the same
/// systems in step agree on which changes each system has yet to see. The entities given to a call must be
/// alive and all differ. One thread at a time may use a packer, outside the world's loops.
///
/// @code
/// weft::Packer packer{schema};
/// const std::vector<std::byte> bytes = packer.pack(harbour, fleet).value();
/// packer.remove(harbour, fleet).value();
/// fleet = packer.unpack(ocean, bytes).value();
/// @endcode
class Packer {
public:
    /// The schema must outlive the packer, and not change. Unpacking keeps to the limits.
    explicit Packer(const Schema& schema, const LoadLimits& limits = {});
    /// It cannot be copied or moved.
    Packer(const Packer&) = delete;
    /// It cannot be assigned to.
    Packer& operator=(const Packer&) = delete;
    /// Frees its working memory.
    ~Packer();

    /// The types of the components that it carries: those that the schema lists, unless they are skipped or
    /// transient. They are in order of their names in the schema.
    [[nodiscard]] std::vector<TypeId> component_types() const;

    /// The entities with their components and the links among them. It fails if one of them has a link or a
    /// handle to a living entity outside them. State that the schema neither lists nor skips is misuse.
    [[nodiscard]] Result<std::vector<std::byte>> pack(const World& from, std::span<const Entity> entities);
    /// Ends the entities once they are packed. It fails, and changes nothing, if another entity has a link or
    /// a handle to one. That search costs by the number of components whose type can hold a handle.
    Result<> remove(World& from, std::span<const Entity> entities);
    /// Spawns what `pack` took, and returns the new handles in the same order. Handles among the entities are
    /// remapped, and dead ones stay dead. It refuses malformed bytes, and then changes nothing.
    Result<std::vector<Entity>> unpack(World& to, std::span<const std::byte> bytes);

    /// Those components of the entities that have one of these listed types, and no links.
    [[nodiscard]] std::vector<std::byte> pack_copies(const World& from, std::span<const Entity> entities,
                                                     std::span<const TypeId> types);
    /// Takes what `pack_copies` gave, with a handle in `copies` for each original. A living copy gains, loses
    /// and changes components of those types to match. A null handle is replaced by a new copy, which also
    /// gets its value from each of the `arrays`, as in `World::spawn_arrays`. Handles in the values arrive
    /// dead. It refuses malformed bytes, and then changes nothing. If it throws, some copies may be up to
    /// date.
    Result<> unpack_copies(World& to, std::span<const std::byte> bytes, std::span<Entity> copies,
                           std::span<const UntypedValue> arrays = {});
    /// As `remove`, except that handles to the copies may remain.
    Result<> remove_copies(World& from, std::span<const Entity> copies);

    /// A hash of the entity's components and switches, for noticing that a copy was written to. It is zero
    /// for a dead entity. Skipped and transient types do not count, and an unlisted one is misuse.
    [[nodiscard]] std::uint64_t hash(const World& world, Entity entity);

private:
    std::unique_ptr<detail::saving::Packing> packing_;
};

}  // namespace weft
