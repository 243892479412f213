// Making prefabs from worlds, and spawning them.

#include <weft/save/prefab.hpp>

#include <algorithm>
#include <limits>
#include <numeric>

#include <weft/save/private/blueprint.hpp>
#include <weft/save/saves.hpp>
#include <weft/world/image.hpp>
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
            if (type.traits().transient && catalog_.find(Role::component, detail::info_of(type)) == nullptr)
                continue;
            const Listing* listing = inventory_.find(Role::component, detail::info_of(type));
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
                    source ? inventory_.find(Role::link, detail::info_of(kind)) : nullptr;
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

enum class Fit : std::uint8_t { other, ending, whole };

Fit fit(const std::vector<Blueprint::Place>& places, std::uint32_t index, std::string_view path) {
    for (; index != 0; index = places[index].parent) {
        const std::size_t slash = path.rfind('/');
        const bool is_first = slash == std::string_view::npos;
        if (path.substr(is_first ? 0 : slash + 1) != places[index].name) return Fit::other;
        if (is_first) return places[index].parent == 0 ? Fit::whole : Fit::ending;
        path = path.substr(0, slash);
    }
    return Fit::other;
}

}  // namespace

std::optional<std::uint32_t> Blueprint::index_of(Entity handle) const {
    if (!places.empty()) {
        const bool known = generation_of(handle) == 1 && slot_of(handle) < size;
        return known ? std::optional{slot_of(handle)} : std::nullopt;
    }
    const auto entry = originals.find(handle);
    return entry != originals.end() ? std::optional{entry->second} : std::nullopt;
}

Result<std::uint32_t> Blueprint::find(std::string_view path) const {
    const std::string_view name = path.substr(path.rfind('/') + 1);
    std::vector<std::uint32_t> endings;
    for (auto [entry, end] = by_name.equal_range(name); entry != end; ++entry) {
        const Fit how = fit(places, entry->second, path);
        if (how == Fit::whole) return entry->second;
        if (how == Fit::ending) endings.push_back(entry->second);
    }
    if (endings.size() == 1) return endings.front();
    if (!endings.empty()) {
        return Error{join({std::to_string(endings.size()), " children are called ", in_quotes(path),
                           ". Give the path of one, with / between the names."})};
    }
    std::vector<std::string_view> names{"parent", "root", "self"};
    for (const auto& entry : by_name) {
        if (entry.first != names.back()) names.emplace_back(entry.first);
    }
    return Error{
        join({in_quotes(path), " is not a child of this prefab. ",
              by_name.contains(name) ? "Check the names before the last /." : suggest(name, names)})};
}

const Blueprint& blueprint_of(const Prefab& prefab) {
    return *prefab.blueprint_;
}

Result<Instance> spawn_prefab(World& world, const Prefab& prefab, std::span<const MergeValue> overrides) {
    const Blueprint& blueprint = blueprint_of(prefab);
    if (blueprint.size == 0 && !overrides.empty()) {
        return Error{"instantiate(): the prefab is empty, so there is no root to take the overrides."};
    }
    std::vector<Entity> handles = upcoming_handles(world, blueprint.size);
    const std::function<Entity(Entity)> remap = [&](Entity handle) {
        const std::optional<std::uint32_t> index = blueprint.index_of(handle);
        return index ? handles[*index] : Entity{};
    };

    // Each entity gets a stretch of one array, which `ends` fills from its start.
    std::vector<std::size_t> ends(blueprint.size + 1);
    ends[0] = overrides.size();
    for (const auto& [name, column] : blueprint.columns) {
        for (const std::uint32_t owner : column.owners) ++ends[owner];
    }
    std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), std::size_t{0});
    std::vector<MergeValue> values(ends.back());
    std::vector<std::span<const MergeValue>> entities(blueprint.size);
    const auto give = [&](std::uint32_t owner, MergeValue value) {
        values[ends[owner]++] = value;
        const std::size_t count = entities[owner].size() + 1;
        entities[owner] = {values.data() + ends[owner] - count, count};
    };
    for (const MergeValue& value : overrides) give(0, value);

    Budget unlimited{std::numeric_limits<std::size_t>::max()};
    std::vector<Values> columns;
    columns.reserve(blueprint.columns.size());
    for (const auto& [name, column] : blueprint.columns) {
        const TypeInfo& type = column.codec->type();
        Values& decoded = columns.emplace_back();
        decoded.reset(type);
        Decoding from{ByteReader{column.values}, unlimited, &remap};
        if (!column.codec->decode(from, column.owners.size(), decoded)) {
            return Error{join({"instantiate(): component ", in_quotes(name), ": ", from.error})};
        }
        const bool overridden = std::ranges::any_of(
            overrides, [&](const MergeValue& value) { return same_type(*value.type, type); });
        for (std::size_t row = 0; row < column.owners.size(); ++row) {
            if (column.owners[row] != 0 || !overridden)
                give(column.owners[row], {&type, value_at(decoded, row)});
        }
    }

    std::vector<MergeLink> links;
    links.reserve(blueprint.links.size());
    for (const Blueprint::Link& link : blueprint.links) {
        links.push_back({link.kind, link.traits, handles[link.source], handles[link.target]});
    }
    // A hook may replace the caller's prefab.
    const Prefab spawned = prefab;  // NOLINT(performance-unnecessary-copy-initialization)
    if (const auto refusal = merge(world, entities, links)) return Error{"instantiate(): " + *refusal};
    return Instance{spawned, std::move(handles)};
}

}  // namespace detail::saving

using detail::saving::Blueprint;
using detail::saving::Copier;

Prefab::Prefab() : blueprint_(std::make_shared<Blueprint>()) {}

std::size_t Prefab::size() const {
    return blueprint_->size;
}

Entity Instance::find(std::string_view name) const {
    const Result<std::uint32_t> index = prefab_.blueprint_->find(name);
    return index && *index < entities_.size() ? entities_[*index] : Entity{};
}

Entity Instance::copy_of(Entity original) const {
    const auto& originals = prefab_.blueprint_->originals;
    const auto entry = originals.find(original);
    return entry != originals.end() && entry->second < entities_.size() ? entities_[entry->second] : Entity{};
}

Prefab make_prefab(const World& world, const Schema& schema) {
    detail::Image image;
    borrow(world, image);
    Copier copier{world, schema};
    for (const detail::TableImage& table : image.tables) {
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
