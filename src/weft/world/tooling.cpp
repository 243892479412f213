#include <weft/world/tooling.hpp>

#include <cstring>

#include <weft/world/private/core.hpp>

namespace weft::detail {

const Storage& storage_of(const World& world) {
    return core_of(world);
}

bool has_default(const TypeInfo& type) {
    return type.construct != nullptr || type.binary == nullptr;
}

Values default_value(const World& world, const TypeInfo& type) {
    Values value{core_of(world).memory, &type};
    value.reserve(1);
    if (type.size != 0) std::memset(value.data(), 0, type.size);
    if (type.construct != nullptr) type.construct(value.data());
    value.commit();
    return value;
}

Result<> check_rules(World& world, Entity entity, TypeId type, void* value) {
    std::optional<std::string> refusal = find_refusal(core_of(world), detail::info_of(type), entity, value);
    if (refusal) return Error(std::move(*refusal));
    return {};
}

Result<> relink(World& world, TypeId kind, Entity source, Entity target) {
    Core& core = core_of(world);
    if (!target) return unlink(core, info_of(kind), source), Result<>{};
    for (const Entity end : {source, target}) {
        if (!world.alive(end)) return Error(join({to_string(end), " is not alive."}));
    }
    const LinkStore& links =
        kind == type_id<ChildOf>() ? core.links[link_kind<ChildOf>] : *core.links.find(info_of(kind));
    if (links.kind.traits.acyclic && links.would_close_cycle(slot_of(source), slot_of(target)))
        return Error("that would close a cycle, which this kind of link forbids.");
    link(core, links.kind, source, target);
    return {};
}

}  // namespace weft::detail
