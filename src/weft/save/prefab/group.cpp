// A group reads its components through the public untyped calls, and its links through the seam for merging.
// Its map from handles to numbers is only ever searched, so no order comes from it.

#include <weft/save/prefab/private/group.hpp>

#include <weft/world/world.hpp>

namespace weft::detail::saving {

void Group::add(std::span<const Entity> entities) {
    for (const Entity entity : entities) {
        if (!world_.alive(entity))
            fail({call_, ": entity ", to_string(entity), " is not alive. Check alive() first."});
        const auto index = static_cast<std::uint32_t>(entities_.size());
        if (indices_.emplace(entity, index).second) entities_.push_back(entity);
    }
}

void Group::add_sources(std::span<const TypeId> kinds) {
    for (std::size_t done = 0; done < entities_.size();) {
        const Entity target = entities_[done++];
        for (const TypeId kind : kinds) {
            for (const Entity source : world_.sources(target, kind)) add({&source, 1});
        }
    }
}

std::optional<std::uint32_t> Group::index_of(Entity entity) const {
    const auto entry = indices_.find(entity);
    return entry != indices_.end() ? std::optional{entry->second} : std::nullopt;
}

std::vector<MergeLink> Group::links() const {
    std::vector<MergeLink> found;
    const std::function<bool(Entity)> is_member = [this](Entity entity) { return indices_.contains(entity); };
    for (const TypeId kind : world_.link_kinds())
        list_links(world_, info_of(kind), entities_, is_member, found);
    return found;
}

bool Group::is_off(std::uint32_t owner, const TypeInfo& type) const {
    return type.traits.switchable && !world_.is_on(entities_[owner], TypeId{&type});
}

void Group::each_listed(const Schema& schema, Inventory& inventory, const VisitListed& visit) const {
    for (std::uint32_t owner = 0; owner < entities_.size(); ++owner) {
        for (const TypeId type : world_.components(entities_[owner])) {
            // A transient type is copied if it is listed, and needs no mention if not.
            if (type.traits().transient &&
                catalog_of(schema).find(Category::component, info_of(type)) == nullptr)
                continue;
            if (const Listing* listing = inventory.find(Category::component, info_of(type)))
                visit(owner, *listing, world_.try_get(entities_[owner], type));
        }
    }
}

}  // namespace weft::detail::saving
