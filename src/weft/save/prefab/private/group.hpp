#pragma once

// The entities that a prefab, a copy or a move takes from a world, numbered in the order in which they were
// added. Nothing here looks at an entity that is neither in the group nor linked to it.

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <weft/save/schema/private/catalog.hpp>
#include <weft/seams/detail/merge.hpp>

namespace weft::detail::saving {

class Group {
public:
    /// Misuse is reported in the name of `call`.
    Group(const World& world, std::string_view call) : world_(world), call_(call) {}

    /// Passes over an entity that is in the group already. A dead one is misuse.
    void add(std::span<const Entity> entities);
    /// Adds all that reaches the group through links of these kinds: nearest first, then by kind, and then in
    /// order of linking.
    void add_sources(std::span<const TypeId> kinds);

    [[nodiscard]] const std::vector<Entity>& entities() const { return entities_; }
    [[nodiscard]] std::optional<std::uint32_t> index_of(Entity entity) const;
    /// Gives up the map behind `index_of`.
    [[nodiscard]] std::unordered_map<Entity, std::uint32_t> take_indices() { return std::move(indices_); }

    /// Every link with an end in the group, kind by kind, as `list_links` gives them.
    [[nodiscard]] std::vector<MergeLink> links() const;

    /// Whether a member's component is switched off.
    [[nodiscard]] bool is_off(std::uint32_t owner, const TypeInfo& type) const;

    using VisitListed = std::function<void(std::uint32_t owner, const Listing& listing, const void* value)>;
    /// Visits each component that the schema lists, entity by entity, and tells the inventory of the others.
    void each_listed(const Schema& schema, Inventory& inventory, const VisitListed& visit) const;

private:
    const World& world_;
    std::string_view call_;
    std::vector<Entity> entities_;
    std::unordered_map<Entity, std::uint32_t> indices_;
};

}  // namespace weft::detail::saving
