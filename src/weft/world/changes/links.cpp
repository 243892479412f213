// Making and cutting links, with their checks and hooks. A link is refused before anything changes if an end
// is dead or it would close a forbidden cycle. `on_unlink` runs while the old link still stands, and
// `on_link` once the new one does.

#include <weft/storage/detail/misuse.hpp>
#include <weft/world/changes/detail/mutator.hpp>
#include <weft/world/reactions/private/hooks.hpp>

namespace weft::detail {
namespace {

std::string describe_link(const TypeInfo& kind, Entity source, Entity target) {
    return join({"link<", kind.name, ">(", to_string(source), ", ", to_string(target), ")"});
}

void cut(HookRun& run, LinkStore& links, Entity source) noexcept {
    run.add_link(HookKind::unlink, *links.kind.type, source, links.target(source));
    run.call_added();
    links.unlink(slot_of(source));
}

}  // namespace

void link(Mutator& world, LinkKind kind, Entity source, Entity target) {
    Storage& storage = world.storage;
    for (const Entity end : {source, target}) {
        if (storage.slots.find(end) != nullptr) continue;
        fail({describe_link(*kind.type, source, target), ": for the ",
              end == source ? "source, " : "target, ", why_dead(storage.slots, end),
              ". Check alive() first, and use unlink() to remove a link."});
    }
    if (storage.locks != 0) storage.refuse(describe_link(*kind.type, source, target), "link");
    LinkStore& links = storage.links[kind];
    const Entity previous = links.target(source);
    if (previous == target) return;
    if (kind.traits.acyclic && links.would_close_cycle(slot_of(source), slot_of(target))) {
        fail({describe_link(*kind.type, source, target),
              " would close a cycle, which this kind of link forbids. ",
              source == target ? "An entity cannot be its own target."
                               : "Unlink the target from the source first."});
    }
    links.make_room(slot_of(source), slot_of(target));

    HookRun run{world.hooks};
    if (previous) cut(run, links, source);
    storage.links.rank(links);
    links.link(slot_of(source), slot_of(target));
    run.add_link(HookKind::link, *kind.type, source, target);
    run.finish();
}

bool unlink(Mutator& world, const TypeInfo& kind, Entity source) {
    Storage& storage = world.storage;
    LinkStore* links = storage.links.find(kind);
    if (links == nullptr || !links->target(source)) return false;
    const TypeInfo* const types[] = {&kind};
    if (storage.locks != 0) storage.refuse(describe_call("unlink", types, source), "unlink");
    HookRun run{world.hooks};
    cut(run, *links, source);
    run.finish();
    return true;
}

}  // namespace weft::detail
