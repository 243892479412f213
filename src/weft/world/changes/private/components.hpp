#pragma once

// The steps of setting and removing components that other changes share: asking the rules, and recording a
// removal for `Removed<T>`.

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <weft/storage/index/private/value_index.hpp>
#include <weft/world/changes/detail/mutator.hpp>
#include <weft/world/reactions/private/hooks.hpp>
#include <weft/world/stock/name.hpp>

namespace weft::detail {

/// Says why a rule refuses one of the values, if one does. The entity is null for a spawn.
[[nodiscard]] std::optional<std::string> find_refusal(Hooks& hooks, Entity entity,
                                                      std::span<const NewValue> values);
/// Fails if a rule refuses one of the values.
void require_valid(Hooks& hooks, std::string_view call, Entity entity, std::span<const NewValue> values);
/// Adds to the run the `on_add` hooks of values that the entity has just been given, and the hooks of the
/// matches that this began or ended. Unless the entity is new, the run must have noted its matches.
void add_arrivals(HookRun& run, const Storage& storage, Entity entity,
                  std::span<const NewValue> values) noexcept;
/// Adds to the run the `on_remove` hooks of values that the entity is about to lose, and the
/// `on_unmatch` hooks of the noted matches that this will end.
void add_departures(HookRun& run, const Storage& storage, Entity entity, const ComingChange& change) noexcept;

/// The store of a type that is being set. A task may not make one, since others are reading them.
[[nodiscard]] Store& store_for_set(Storage& storage, std::string_view call, Entity entity,
                                   const TypeInfo& type);
void set_in_stores(Mutator& world, std::string_view call, Entity entity, std::span<const NewValue> values);

/// Makes sure that recording the removal of that many values of the type cannot fail.
void prepare_removals(Storage& storage, const Store& store, std::size_t count);
/// Records that the entity's value, whose hooks have run, is about to go.
void record_removal(Storage& storage, HookRun& run, Entity entity, const Store& store) noexcept;

/// Whether the values need a `HookRun`, which also keeps tasks from changing an index. As in Weft 1.0, tasks
/// may set names until the first search for one.
[[nodiscard]] inline bool any_watched(std::span<const NewValue> values) {
    for (const auto& [store, value] : values) {
        if (store->watched) return true;
        if (store->index != nullptr &&
            (store->index->is_in_use() || !same_type(*store->type, *type_info<Name>)))
            return true;
    }
    return false;
}

}  // namespace weft::detail
