// A group reads its world through the public untyped calls. Its map from handles to numbers is only ever
// searched, so no order comes from it.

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
    for (const TypeId kind : world_.link_kinds()) {
        const LinkTraits its_traits = kind.link_traits();
        for (const Entity target : entities_) {
            for (const Entity source : world_.sources(target, kind))
                found.push_back({&info_of(kind), its_traits, source, target});
        }
        for (const Entity source : entities_) {
            const Entity target = world_.target(source, kind);
            if (target && !indices_.contains(target))
                found.push_back({&info_of(kind), its_traits, source, target});
        }
    }
    return found;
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
