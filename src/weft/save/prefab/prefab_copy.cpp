// Making prefabs from the entities of a world or a save. Values are encoded with the handles that they had,
// and the blueprint records which entity each of those was. Only links between copied entities are kept.

#include <weft/save/prefab/prefab.hpp>
#include <weft/save/prefab/private/blueprint.hpp>
#include <weft/save/saves.hpp>
#include <weft/seams/detail/state.hpp>
#include <weft/world/world.hpp>

namespace weft {
namespace detail::saving {
namespace {

class Copier {
public:
    Copier(const World& world, const Schema& schema)
        : world_(world), catalog_(catalog_of(schema)), inventory_(catalog_) {}

    void add(Entity entity) {
        if (!world_.alive(entity)) {
            fail({"make_prefab(): entity ", to_string(entity), " is not alive. Check alive() first."});
        }
        const auto index = static_cast<std::uint32_t>(entities_.size());
        if (blueprint_->originals.emplace(entity, index).second) entities_.push_back(entity);
    }

    void add_descendants() {
        for (std::size_t done = 0; done < entities_.size();) {
            for (const Entity child : world_.sources(entities_[done++], type_id<ChildOf>())) add(child);
        }
    }

    Prefab finish() {
        blueprint_->size = entities_.size();
        for (std::uint32_t index = 0; index < entities_.size(); ++index) copy_components(index);
        for (const TypeId kind : world_.link_kinds()) copy_links(kind);
        inventory_.require_complete("make_prefab()");
        return Prefab{std::move(blueprint_)};
    }

private:
    void copy_components(std::uint32_t index) {
        for (const TypeId type : world_.components(entities_[index])) {
            // A transient type is copied if it is listed, and needs no mention if not.
            if (type.traits().transient &&
                catalog_.find(Category::component, detail::info_of(type)) == nullptr)
                continue;
            const Listing* listing = inventory_.find(Category::component, detail::info_of(type));
            if (listing == nullptr) continue;
            Blueprint::Column& column = blueprint_->columns[listing->name];
            column.codec = listing->codec;
            column.owners.push_back(index);
            ByteWriter out{column.values};
            listing->codec->encode(world_.try_get(entities_[index], type), out);
        }
    }

    void copy_links(TypeId kind) {
        for (std::uint32_t target = 0; target < entities_.size(); ++target) {
            for (const Entity entity : world_.sources(entities_[target], kind)) {
                const std::optional<std::uint32_t> source = blueprint_->index_of(entity);
                const Listing* listing =
                    source ? inventory_.find(Category::link, detail::info_of(kind)) : nullptr;
                if (listing != nullptr)
                    blueprint_->links.push_back({listing->type, listing->link, *source, target});
            }
        }
    }

    const World& world_;
    const Catalog& catalog_;
    Inventory inventory_;
    std::vector<Entity> entities_;
    std::shared_ptr<Blueprint> blueprint_ = std::make_shared<Blueprint>();
};

}  // namespace
}  // namespace detail::saving

using detail::saving::Copier;

Prefab make_prefab(const World& world, const Schema& schema) {
    detail::FlatState flat;
    borrow(world, flat);
    Copier copier{world, schema};
    for (const detail::FlatTable& table : flat.tables) {
        for (const Entity entity : table.entities.as<const Entity>()) copier.add(entity);
    }
    return copier.finish();
}

Prefab make_prefab(const World& world, const Schema& schema, std::span<const Entity> entities) {
    Copier copier{world, schema};
    for (const Entity entity : entities) copier.add(entity);
    copier.add_descendants();
    return copier.finish();
}

Result<Prefab> load_as_prefab(const Schema& schema, const std::filesystem::path& path,
                              const LoadOptions& options) {
    World world;
    if (const Result<> loaded = load_file(world, schema, path, options); !loaded) return loaded.error();
    return make_prefab(world, schema);
}

Result<Instance> copy_entities(const World& from, World& to, const Schema& schema,
                               std::span<const Entity> entities) {
    return instantiate(to, make_prefab(from, schema, entities));
}

}  // namespace weft
