// Spawning a prefab. The new entities' handles are known in advance, so values are decoded with their
// references already remapped, and the whole group then goes to the world in one `merge`.

#include <weft/save/prefab/prefab.hpp>

#include <algorithm>
#include <limits>
#include <numeric>

#include <weft/save/prefab/private/blueprint.hpp>
#include <weft/world/world.hpp>

namespace weft {
namespace detail::saving {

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
    std::vector<Values> decoded;
    decoded.reserve(blueprint.columns.size() + blueprint.kinds.size());
    // Adds an array to `decoded`.
    const auto decode = [&](const Blueprint::Encoded& encoded, std::size_t count, std::string_view what,
                            std::string_view name) -> Result<> {
        decoded.emplace_back().reset(encoded.codec->type());
        Decoding from{ByteReader{encoded.values}, unlimited, &remap};
        if (encoded.codec->decode(from, count, decoded.back())) return {};
        return Error{join({"instantiate(): ", what, " ", in_quotes(name), ": ", from.error})};
    };

    for (const auto& [name, column] : blueprint.columns) {
        if (const Result<> done = decode(column, column.owners.size(), "component", name); !done)
            return done.error();
        const TypeInfo& type = column.codec->type();
        // The root's values come first, and its overrides first among those.
        const std::span<MergeValue> given = std::span{values}.first(overrides.size());
        const auto replacement = std::ranges::find_if(
            given, [&](const MergeValue& value) { return same_type(*value.type, type); });
        for (std::size_t row = 0; row < column.owners.size(); ++row) {
            if (column.owners[row] == 0 && replacement != given.end()) {
                replacement->off = column.off[row];
            } else {
                give(column.owners[row], {&type, value_at(decoded.back(), row), column.off[row]});
            }
        }
    }

    std::vector<MergeLink> links;
    links.reserve(std::transform_reduce(blueprint.kinds.begin(), blueprint.kinds.end(), std::size_t{0},
                                        std::plus{}, [](const auto& kind) { return kind.links.size(); }));
    for (const Blueprint::Kind& kind : blueprint.kinds) {
        if (kind.traits.data) {
            if (const Result<> done = decode(kind.data, kind.links.size(), "link", kind.name); !done)
                return done.error();
        }
        for (std::size_t row = 0; row < kind.links.size(); ++row) {
            links.push_back({kind.type.get(), kind.traits, handles[kind.links[row].source],
                             handles[kind.links[row].target],
                             kind.traits.data ? value_at(decoded.back(), row) : nullptr});
        }
    }
    // A hook may replace the caller's prefab.
    const Prefab spawned = prefab;  // NOLINT(performance-unnecessary-copy-initialization)
    if (const auto refusal = merge(world, entities, links)) return Error{"instantiate(): " + *refusal};
    return Instance{spawned, std::move(handles)};
}

}  // namespace detail::saving

using detail::saving::Blueprint;

Prefab::Prefab() : blueprint_(std::make_shared<Blueprint>()) {}

std::size_t Prefab::size() const {
    return blueprint_->size;
}

Result<Instance> instantiate_values(World& world, const Prefab& prefab,
                                    std::span<const UntypedValue> overrides) {
    std::optional<Result<Instance>> spawned;
    detail::with_merge_values(world, "instantiate_values", overrides, [&](auto values) {
        spawned = detail::saving::spawn_prefab(world, prefab, values);
    });
    return std::move(*spawned);
}

Entity Instance::find(std::string_view name) const {
    const std::span<const std::uint32_t> found = prefab_.blueprint_->find(name);
    return found.size() == 1 && found[0] < entities_.size() ? entities_[found[0]] : Entity{};
}

Entity Instance::copy_of(Entity original) const {
    const auto& originals = prefab_.blueprint_->originals;
    const auto entry = originals.find(original);
    return entry != originals.end() && entry->second < entities_.size() ? entities_[entry->second] : Entity{};
}

}  // namespace weft
