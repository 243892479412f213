#pragma once

// The seam for changing which components many living entities have, in one step that happens whole or not at
// all. `stow` and `unstow` are each one such step. Its cost follows the entities given, and not the world.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <weft/base/error.hpp>
#include <weft/seams/detail/merge.hpp>

namespace weft::detail {

/// What one entity loses and gains. No type is named twice.
struct Exchange {
    Entity entity;
    /// A type that the entity lacks is passed over.
    std::span<const TypeInfo* const> lost;
    /// A type that the entity has is passed over, so it keeps its own value and switch.
    std::span<const MergeValue> gained;
};

/// Replaces `components` with those of a living entity, in an order that is not state. The values are the
/// world's own and only for reading, and are good until it next changes.
void list_components(const World& world, Entity entity, std::vector<MergeValue>& components);

/// Makes the exchanges, whose entities must be alive and different. It runs the `on_remove` hooks of all
/// before the first changes, and the `on_add` hooks after the last. If a rule refuses a value, it returns why
/// and changes nothing. A locked world is misuse, in the name of `call`.
///
/// If it throws, nothing has changed. The exception of a hook, or of a command that one queued, comes after
/// the change and is left in `thrown`.
[[nodiscard]] std::optional<std::string> exchange_components(World& world, std::string_view call,
                                                             std::span<const Exchange> exchanges,
                                                             FirstError& thrown);

/// Has the world throw the exception, if there is one, at the end of its next loop or run of hooks.
void throw_later(World& world, FirstError& thrown) noexcept;

}  // namespace weft::detail
