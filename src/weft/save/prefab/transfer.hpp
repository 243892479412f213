#pragma once

// Copying and moving entities from one world to another. The entities get new handles, so the handles inside
// their values are remapped, and the `Instance` lists what could not come along. Both calls are all or
// nothing.

#include <functional>
#include <span>
#include <vector>

#include <weft/base/entity.hpp>
#include <weft/base/result.hpp>
#include <weft/reflect/link_traits.hpp>
#include <weft/reflect/type.hpp>
#include <weft/save/prefab/prefab.hpp>
#include <weft/save/schema/schema.hpp>

namespace weft {

/// The options of `copy_entities` and `move_entities`.
struct TransferOptions {
    /// The kinds of link whose sources come along with their target, and so on down.
    std::vector<TypeId> bring_sources{type_id<ChildOf>()};
    /// Says what a handle or link that points outside the group points to in the new world. It is asked once
    /// for each such target, in order of their handles, before anything changes. Null cuts the references,
    /// and an error refuses the whole call. With no function, all are cut.
    std::function<Result<Entity>(Entity)> outside{};
    /// The components and kinds of link data with no description that `move_entities` may move, because they
    /// hold no handles.
    std::vector<TypeId> without_handles{};
};

/// Copies living entities and their descendants to another world, or to the same one. It copies what
/// `make_prefab` would, and spawns it as `instantiate` does.
Result<Instance> copy_entities(const World& from, World& to, const Schema& schema,
                               std::span<const Entity> entities);

/// The same, with a choice of what comes along and of what becomes of references to the rest.
Result<Instance> copy_entities(const World& from, World& to, const Schema& schema,
                               std::span<const Entity> entities, const TransferOptions& options);

namespace detail::saving {

struct MoveEntities {
    Result<Instance> operator()(World& from, World& to, std::span<const Entity> entities,
                                const TransferOptions& options = {}) const;
};

}  // namespace detail::saving

/// `move_entities(from, to, entities, options = {})` moves living entities and their descendants to another
/// world, with all their components, and returns a `Result<Instance>`. It needs no schema. `from` sees a
/// despawn and `to` a spawn, so it is a structural change of both, and no other thread may use either.
///
/// Fails, changing neither world, if a rule of `to`, a conversion or `TransferOptions::outside` refuses. A
/// component that is not a tag must have a description, or be among `TransferOptions::without_handles`.
///
/// @code
/// const weft::Instance moved = weft::move_entities(harbour, ocean, {&ship, 1}).value();
/// ship = moved.copy_of(ship);
/// @endcode
inline constexpr auto move_entities = detail::saving::MoveEntities{};

}  // namespace weft
