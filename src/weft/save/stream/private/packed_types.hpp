#pragma once

// What both ends of a `Packer` share. Its bytes go entity by entity, and know a type by its place among the
// schema's names:
//
//   the types that copies follow, the number of entities, their handles if any value could refer to them,
//   each entity's values, and the links

#include <algorithm>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <weft/save/schema/private/catalog.hpp>
#include <weft/world/world.hpp>

namespace weft::detail::saving {

/// A listed component or kind of link, with the values of it that are on their way into a world.
struct PackedType {
    const Listing* listing;
    bool holds_handles;
    Values arriving;
};

struct PackedTypes {
    explicit PackedTypes(const Schema& schema) : catalog(catalog_of(schema)) {
        for (const Category category : {Category::component, Category::link}) {
            std::vector<std::string_view> names = catalog.names(category);
            std::ranges::sort(names);
            for (const std::string_view name : names) {
                const Listing* listing = catalog.find(category, name);
                if (listing == nullptr || !listing->is_state()) continue;
                const bool handles = listing->codec && listing->codec->layout().may_hold_handles();
                all.push_back({listing, handles, Values{*std::pmr::new_delete_resource(), listing->type}});
                hold_handles = hold_handles || handles;
            }
        }
    }

    /// Types are numbered from 1, so that zero can end a list.
    [[nodiscard]] std::size_t number_of(const PackedType& type) const {
        return static_cast<std::size_t>(&type - all.data()) + 1;
    }

    /// Null for a type that stays behind. One that the schema has not heard of is misuse.
    [[nodiscard]] const PackedType* find(Category category, const TypeInfo& type,
                                         std::string_view call) const {
        for (const PackedType& known : all) {
            if (known.listing->type == &type && known.listing->category == category) return &known;
        }
        if (category == Category::component && type.traits.transient) return nullptr;
        Inventory inventory{catalog};
        const Listing* listing = inventory.find(category, type);
        inventory.require_complete(call);
        return listing != nullptr ? &*std::ranges::find(all, listing, &PackedType::listing) : nullptr;
    }

    const Catalog& catalog;
    /// The components and then the kinds of link, each by name.
    std::vector<PackedType> all;
    /// Whether any of them may hold a handle.
    bool hold_handles = false;
};

/// Finds the place of an entity in a list.
class Roll {
public:
    explicit Roll(std::span<const Entity> entities) {
        sorted_.reserve(entities.size());
        for (const Entity entity : entities) sorted_.emplace_back(entity, sorted_.size());
        std::ranges::sort(sorted_);
    }

    [[nodiscard]] const std::size_t* place_of(Entity entity) const {
        const auto found = std::ranges::lower_bound(sorted_, entity, {}, &Entry::first);
        return found != sorted_.end() && found->first == entity ? &found->second : nullptr;
    }
    [[nodiscard]] bool has(Entity entity) const { return place_of(entity) != nullptr; }

    /// Reports misuse unless the entities are alive and all differ.
    void require_usable(const World& world, std::string_view call) const {
        for (Entity previous; const auto& [entity, place] : sorted_) {
            if (!world.alive(entity) || entity == std::exchange(previous, entity))
                fail({call, ": entity ", to_string(entity), " is dead or is given twice. Leave it out."});
        }
    }

private:
    using Entry = std::pair<Entity, std::size_t>;
    std::vector<Entry> sorted_;
};

}  // namespace weft::detail::saving
