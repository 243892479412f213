// Each call checks for what `World` would report as misuse, and returns that as an error. The change itself
// then takes the ordinary path, with its hooks.

#include <weft/seams/detail/editing.hpp>

#include <weft/world/private/core.hpp>

namespace weft::detail {

const Storage& storage_of(const World& world) {
    return core_of(world).storage;
}

Result<> check_rules(World& world, Entity entity, TypeId type, void* value) {
    std::optional<std::string> refusal =
        core_of(world).hooks.find_refusal(detail::info_of(type), entity, value);
    if (refusal) return Error(std::move(*refusal));
    return {};
}

Result<> relink(World& world, TypeId kind, Entity source, Entity target) {
    Mutator& mutator = core_of(world).mutator;
    LinkStores& kinds = mutator.storage.links;
    if (!target) {
        unlink(mutator, info_of(kind), source);
        return {};
    }
    for (const Entity end : {source, target}) {
        if (!world.alive(end)) return Error(join({to_string(end), " is not alive."}));
    }
    const LinkStore& links =
        kind == type_id<ChildOf>() ? kinds[link_kind<ChildOf>] : *kinds.find(info_of(kind));
    if (links.find(source, target) != none) return {};
    if (links.kind.traits.data && !info_of(kind).has_default())
        return Error("the data of this kind of link has no default constructor.");
    if (links.kind.traits.acyclic && links.would_close_cycle(slot_of(source), slot_of(target)))
        return Error("that would close a cycle, which this kind of link forbids.");
    link_by_type(mutator, info_of(kind), source, target);
    return {};
}

}  // namespace weft::detail
