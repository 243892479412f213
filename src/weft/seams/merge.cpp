// Checks a group of entities that came from outside, and hands it to the general path of spawning. Every
// check comes before the first change, so a group arrives whole or not at all. One that leaves another
// world takes the general path of despawning there, and both paths find their memory before either starts.

#include <weft/seams/detail/merge.hpp>

#include <algorithm>
#include <map>

#include <weft/world/changes/private/components.hpp>
#include <weft/world/changes/private/spawn.hpp>
#include <weft/world/changes/private/untyped_changes.hpp>
#include <weft/world/private/core.hpp>
#include <weft/world/state/detail/link_pairs.hpp>

namespace weft::detail {
namespace {

std::optional<std::string> find_problem_in_links(const Slots& slots, std::vector<Entity> handles,
                                                 std::span<const NewLink> links) {
    std::ranges::sort(handles);
    std::map<const LinkStore*, std::vector<LinkPair>> by_kind;
    for (const auto& [kind, source, target, value] : links) {
        const bool known_target =
            std::ranges::binary_search(handles, target) || slots.find(target) != nullptr;
        if (!std::ranges::binary_search(handles, source) || !known_target)
            return join({"a link of kind ", kind->kind.type->name, " has an end that does not exist."});
        // A symmetric pair is a repeat even if it comes the other way round.
        const bool as_given = stands_for_link({source, target}, kind->kind.traits.symmetric);
        by_kind[kind].push_back(as_given ? LinkPair{source, target} : LinkPair{target, source});
    }
    // No living entity links to a new one, so a cycle would lie among the new links.
    for (const NewLink& link : links) {
        const auto pairs = by_kind.extract(link.kind);
        if (pairs.empty()) continue;
        if (auto problem = find_problem_in_pairs(link.kind->kind, pairs.mapped())) return problem;
    }
    return std::nullopt;
}

void take_over(GroupSpawn& spawn, Departure& departure) {
    Mutator& from = core_of(departure.world).mutator;
    HookRun farewells{from.hooks, HookRun::unlocked};
    from.despawner.give_away(farewells, departure.entities, [&] {
        farewells.error.attempt(departure.last_call);
        spawn.place();
    });
    spawn.run_hooks();
    departure.unlock();
    farewells.error.attempt([&] { spawn.finish(); });
    farewells.finish();
}

}  // namespace

Departure::Departure(World& its_world, std::string_view call) : world(its_world) {
    Storage& storage = core_of(world).storage;
    storage.require_unlocked(call);
    ++storage.locks;
}

Departure::~Departure() {
    if (!locked_) return;
    // The end of this lock applies any commands that have waited.
    const Lock last{core_of(world).storage};
    unlock();
}

void Departure::unlock() noexcept {
    locked_ = false;
    --core_of(world).storage.locks;
}

void with_merge_values(const World& world, std::string_view call, std::span<const UntypedValue> given,
                       const std::function<void(std::span<const MergeValue>)>& use) {
    require_components(call, given);
    const CallValues own{core_of(world).storage.memory, call, given};
    std::vector<MergeValue> values;
    values.reserve(given.size());
    for (const auto& [type, value] : own.items()) values.push_back({type.get(), value});
    use(values);
}

bool has_rules(const World& world, const TypeInfo& type) {
    return core_of(world).hooks.has(HookKind::validate, type);
}

std::vector<Entity> upcoming_handles(const World& world, std::size_t count, std::string_view call) {
    Storage& storage = core_of(world).storage;
    storage.require_unlocked(call);
    storage.slots.make_room(count);
    std::vector<Entity> handles;
    handles.reserve(count);
    each_upcoming(storage.slots, count, [&](Entity entity) { handles.push_back(entity); });
    return handles;
}

std::optional<std::string> merge(World& world, std::span<const std::span<const MergeValue>> entities,
                                 std::span<const MergeLink> links, Departure* departure) {
    Mutator& mutator = core_of(world).mutator;
    Storage& storage = mutator.storage;
    std::vector<Entity> handles = upcoming_handles(world, entities.size());

    // The new entities point into `values` and `off`, which must not grow once they have begun to fill.
    Vector<NewValue> values{&storage.memory};
    std::size_t total = 0;
    std::size_t switched_off = 0;
    for (const std::span<const MergeValue> given : entities) {
        total += given.size();
        switched_off += static_cast<std::size_t>(std::ranges::count(given, true, &MergeValue::off));
    }
    values.reserve(total);
    Vector<Store*> off{&storage.memory};
    off.reserve(switched_off);
    Vector<NewEntity> group{&storage.memory};
    group.reserve(entities.size());
    for (const std::span<const MergeValue> given : entities) {
        const std::size_t first_off = off.size();
        for (const MergeValue& value : given) {
            Store& store = storage.store(storage.meet(*value.type));
            values.push_back({&store, value.value});
            if (value.off && store.type->traits.switchable) off.push_back(&store);
        }
        const std::span<const NewValue> own = view(values).last(given.size());
        for (const NewValue& value : own) {
            if (std::ranges::count(own, value.store, &NewValue::store) != 1)
                return join({"an entity has ", value.store->type->name, " twice."});
        }
        if (auto refusal = find_refusal(mutator.hooks, {}, own)) return refusal;
        group.push_back({&storage.table_with(storage.tables.without_components(), own), own,
                         view(off).subspan(first_off)});
    }

    Vector<NewLink> new_links{&storage.memory};
    new_links.reserve(links.size());
    for (const MergeLink& link : links)
        new_links.push_back(
            {&storage.links[{&storage.meet(*link.kind), link.traits}], link.source, link.target, link.value});
    if (auto problem = find_problem_in_links(storage.slots, std::move(handles), new_links)) return problem;

    if (group.size() > 1 || departure != nullptr) make_room(storage, group);
    if (departure == nullptr) {
        spawn_group(mutator, group, new_links);
    } else {
        GroupSpawn spawn{mutator, group, new_links};
        take_over(spawn, *departure);
    }
    return std::nullopt;
}

}  // namespace weft::detail
