// Making and cutting links, with their checks and hooks.

#include <weft/world/private/core.hpp>

namespace weft::detail {
namespace {

std::string describe_link(const TypeInfo& kind, Entity source, Entity target) {
    return join({"link<", kind.name, ">(", to_string(source), ", ", to_string(target), ")"});
}

void cut(Round& round, LinkStore& links, Entity source) noexcept {
    round.note_link(Moment::unlink, *links.kind.type, source, links.target(source));
    round.fire();
    links.unlink(slot_of(source));
}

}  // namespace

void link(Storage& storage, LinkKind kind, Entity source, Entity target) {
    Core& core = core_of(storage);
    for (const Entity end : {source, target}) {
        if (core.slots.find(end) != nullptr) continue;
        fail({describe_link(*kind.type, source, target), ": for the ",
              end == source ? "source, " : "target, ", why_dead(core, end),
              ". Check alive() first, and use unlink() to remove a link."});
    }
    if (core.locks != 0) core.refuse(describe_link(*kind.type, source, target), "link");
    LinkStore& links = core.links[kind];
    const Entity previous = links.target(source);
    if (previous == target) return;
    if (kind.traits.acyclic && links.would_close_cycle(slot_of(source), slot_of(target))) {
        fail({describe_link(*kind.type, source, target),
              " would close a cycle, which this kind of link forbids. ",
              source == target ? "An entity cannot be its own target."
                               : "Unlink the target from the source first."});
    }
    links.make_room(slot_of(source), slot_of(target));

    Round round{core};
    if (previous) cut(round, links, source);
    core.links.rank(links);
    links.link(slot_of(source), slot_of(target));
    round.note_link(Moment::link, *kind.type, source, target);
    round.finish();
}

bool unlink(Storage& storage, const TypeInfo& kind, Entity source) {
    Core& core = core_of(storage);
    LinkStore* links = core.links.find(kind);
    if (links == nullptr || !links->target(source)) return false;
    const TypeInfo* const types[] = {&kind};
    if (core.locks != 0) core.refuse(describe_call("unlink", types, source), "unlink");
    Round round{core};
    cut(round, *links, source);
    round.finish();
    return true;
}

}  // namespace weft::detail
