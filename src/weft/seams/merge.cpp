// Checks a group of entities that came from outside, and hands it to the general path of spawning. Every
// check comes before the first change, so a group arrives whole or not at all.

#include <weft/seams/detail/merge.hpp>

#include <algorithm>
#include <map>

#include <weft/world/changes/private/components.hpp>
#include <weft/world/changes/private/spawn.hpp>
#include <weft/world/private/core.hpp>
#include <weft/world/state/detail/flat_state.hpp>

namespace weft::detail {
namespace {

std::optional<std::string> find_problem_in_links(const Slots& slots, std::vector<Entity> handles,
                                                 std::span<const NewLink> links) {
    std::ranges::sort(handles);
    std::map<const LinkStore*, std::vector<LinkPair>> by_kind;
    for (const auto& [kind, source, target] : links) {
        const bool known_target =
            std::ranges::binary_search(handles, target) || slots.find(target) != nullptr;
        if (!std::ranges::binary_search(handles, source) || !known_target)
            return join({"a link of kind ", kind->kind.type->name, " has an end that does not exist."});
        by_kind[kind].push_back({source, target});
    }
    // No living entity links to a new one, so a cycle would lie among the new links.
    for (const NewLink& link : links) {
        const auto pairs = by_kind.extract(link.kind);
        if (pairs.empty()) continue;
        if (auto problem = find_problem_in_pairs(link.kind->kind, pairs.mapped())) return problem;
    }
    return std::nullopt;
}

}  // namespace

std::vector<Entity> upcoming_handles(const World& world, std::size_t count) {
    Storage& storage = core_of(world).storage;
    storage.require_unlocked("instantiate()");
    storage.slots.make_room(count);
    std::vector<Entity> handles;
    handles.reserve(count);
    each_upcoming(storage.slots, count, [&](Entity entity) { handles.push_back(entity); });
    return handles;
}

std::optional<std::string> merge(World& world, std::span<const std::span<const MergeValue>> entities,
                                 std::span<const MergeLink> links) {
    Mutator& mutator = core_of(world).mutator;
    Storage& storage = mutator.storage;
    std::vector<Entity> handles = upcoming_handles(world, entities.size());

    // The new entities point into `values`, which therefore must not grow once it has begun to fill.
    Vector<NewValue> values{&storage.memory};
    std::size_t total = 0;
    for (const std::span<const MergeValue> given : entities) total += given.size();
    values.reserve(total);
    Vector<NewEntity> group{&storage.memory};
    group.reserve(entities.size());
    for (const std::span<const MergeValue> given : entities) {
        for (const MergeValue& value : given)
            values.push_back({&storage.store(storage.meet(*value.type)), value.value});
        const std::span<const NewValue> own = view(values).last(given.size());
        for (const NewValue& value : own) {
            if (std::ranges::count(own, value.store, &NewValue::store) != 1)
                return join({"an entity has ", value.store->type->name, " twice."});
        }
        if (auto refusal = find_refusal(mutator.hooks, {}, own)) return refusal;
        group.push_back({&storage.table_with(storage.tables.without_components(), own), own});
    }

    Vector<NewLink> new_links{&storage.memory};
    new_links.reserve(links.size());
    for (const MergeLink& link : links)
        new_links.push_back(
            {&storage.links[{&storage.meet(*link.kind), link.traits}], link.source, link.target});
    if (auto problem = find_problem_in_links(storage.slots, std::move(handles), new_links)) return problem;

    if (group.size() > 1) make_room(storage, group);
    spawn_group(mutator, group, new_links);
    return std::nullopt;
}

}  // namespace weft::detail
