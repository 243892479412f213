// Making prefabs from the entities of a world or a save. Values are encoded with the handles that they had,
// and the blueprint records which entity each of those was. Only links between copied entities are kept.

#include <weft/save/prefab/prefab.hpp>
#include <weft/save/prefab/private/blueprint.hpp>
#include <weft/save/prefab/private/group.hpp>
#include <weft/save/saves.hpp>
#include <weft/seams/detail/state.hpp>
#include <weft/world/world.hpp>

namespace weft {
namespace detail::saving {
namespace {

Prefab prefab_of(const Schema& schema, Group group) {
    Inventory inventory{catalog_of(schema)};
    auto blueprint = std::make_shared<Blueprint>();
    blueprint->size = group.entities().size();
    group.each_listed(schema, inventory, [&](std::uint32_t owner, const Listing& listing, const void* value) {
        Blueprint::Column& column = blueprint->columns[listing.name];
        column.codec = listing.codec;
        column.owners.push_back(owner);
        column.off.push_back(group.is_off(owner, *listing.type));
        ByteWriter out{column.values};
        listing.codec->encode(value, out);
    });
    const Listing* latest = nullptr;
    for (const MergeLink& link : group.links()) {
        const std::optional<std::uint32_t> source = group.index_of(link.source);
        const std::optional<std::uint32_t> target = group.index_of(link.target);
        if (!source || !target) continue;
        const Listing* listing = inventory.find(Category::link, *link.kind);
        if (listing == nullptr) continue;
        if (std::exchange(latest, listing) != listing) blueprint->add_kind(*listing);
        Blueprint::Kind& kind = blueprint->kinds.back();
        kind.links.push_back({*source, *target});
        ByteWriter out{kind.data.values};
        if (kind.traits.data) kind.data.codec->encode(link.value, out);
    }
    inventory.require_complete("make_prefab()");
    blueprint->originals = group.take_indices();
    return Prefab{std::move(blueprint)};
}

}  // namespace
}  // namespace detail::saving

using detail::saving::Group;
using detail::saving::prefab_of;

Prefab make_prefab(const World& world, const Schema& schema) {
    detail::FlatState flat;
    borrow(world, flat);
    Group group{world, "make_prefab()"};
    for (const detail::FlatTable& table : flat.tables) group.add(table.entities.as<const Entity>());
    return prefab_of(schema, std::move(group));
}

Prefab make_prefab(const World& world, const Schema& schema, std::span<const Entity> entities) {
    Group group{world, "make_prefab()"};
    group.add(entities);
    group.add_sources(std::array{type_id<ChildOf>()});
    return prefab_of(schema, std::move(group));
}

Result<Prefab> load_as_prefab(const Schema& schema, const std::filesystem::path& path,
                              const LoadOptions& options) {
    World world;
    if (const Result<> loaded = load_file(world, schema, path, options); !loaded) return loaded.error();
    return make_prefab(world, schema);
}

}  // namespace weft
