// Making and cutting links, with their checks and hooks. A link is refused before anything changes if an end
// is dead or it would close a forbidden cycle. `on_unlink` runs while the old link still stands, and
// `on_link` once the new one does.

#include <weft/storage/detail/misuse.hpp>
#include <weft/world/changes/detail/mutator.hpp>
#include <weft/world/reactions/private/hooks.hpp>

namespace weft::detail {
namespace {

std::string describe_link(std::string_view call, const TypeInfo& kind, Entity source, Entity target) {
    return join({call, "<", kind.name, ">(", to_string(source), ", ", to_string(target), ")"});
}

[[noreturn]] WEFT_COLD void fail_dead_end(const Slots& slots, const TypeInfo& kind, Entity source,
                                          Entity target) {
    const Entity end = slots.find(source) == nullptr ? source : target;
    fail({describe_link("link", kind, source, target), ": for the ", end == source ? "source, " : "target, ",
          why_dead(slots, end), ". Check alive() first, and use unlink() to remove a link."});
}

[[noreturn]] WEFT_COLD void fail_cycle(const TypeInfo& kind, Entity source, Entity target) {
    fail({describe_link("link", kind, source, target),
          " would close a cycle, which this kind of link forbids. ",
          source == target ? "An entity cannot be its own target."
                           : "Unlink the target from the source first."});
}

// Gives a linked pair a new value. False if the pair is not linked.
bool replace_data(Storage& storage, const TypeInfo& kind, Entity source, Entity target, void* value) {
    const LinkStore* links = storage.links.find(kind);
    void* present =
        links != nullptr && links->kind.traits.data ? links->hand_out_data(source, target) : nullptr;
    if (present == nullptr) return false;
    const Lock lock{storage};
    destroy_values(kind, present, 1);
    move_values(kind, present, value, 1);
    return true;
}

// Whether links can come and go with none of the user's code running: no hook, constructor or destructor.
WEFT_INLINE bool is_quiet(const Mutator& world, const LinkKind& kind) {
    return !world.hooks.watches_links(*kind.type) && (!kind.traits.data || kind.type->trivial());
}

// Cuts a link, after its hooks if there is a run for them.
void cut(HookRun* run, LinkStore& links, Entity source, std::uint32_t target, std::uint32_t link) noexcept {
    if (run != nullptr) {
        run->add_link(HookKind::unlink, *links.kind.type, source, links.slots.entity_in(target));
        run->call_added();
    }
    links.unlink(link);
}

void cut_all(HookRun* run, LinkStore& links, Entity source) noexcept {
    while (links.count_targets(slot_of(source)) != 0) {
        const std::uint32_t first = links.first_target(slot_of(source));
        cut(run, links, source, links.target_at(first), links.link_at(first));
    }
}

// Calls `change(run)`, where the run is null if nothing could tell.
template <class Change>
WEFT_INLINE void with_hooks(Mutator& world, const LinkKind& kind, Change change) {
    if (is_quiet(world, kind)) return change(nullptr);
    HookRun run{world.hooks};
    change(&run);
    run.finish();
}

// Out of line, so that the quick way in front of it needs few registers.
WEFT_ONE_COPY void link_in_general(Mutator& world, LinkKind kind, Entity source, Entity target, void* value) {
    Storage& storage = world.storage;
    if (kind.traits.data && replace_data(storage, *kind.type, source, target, value)) return;
    const std::uint32_t from = slot_of(source);
    const std::uint32_t to = slot_of(target);
    LinkStore* known = storage.links.find(*kind.type);
    if (known != nullptr && known->kind.traits == kind.traits && known->find(from, to) != none) return;
    if (storage.locks != 0) storage.refuse(describe_link("link", *kind.type, source, target), "link");
    LinkStore& links = known != nullptr && known->kind.traits == kind.traits ? *known : storage.links[kind];
    if (kind.traits.acyclic && links.would_close_cycle(from, to)) fail_cycle(*kind.type, source, target);
    links.make_room(from, to);

    with_hooks(world, kind, [&](HookRun* run) {
        if (const std::uint32_t previous = links.target_of(from); previous != none)
            cut(run, links, source, previous, from);
        storage.links.rank(links);
        links.link(from, to, value);
        if (run != nullptr) run->add_link(HookKind::link, *kind.type, source, target);
    });
}

}  // namespace

void link(Mutator& world, LinkKind kind, Entity source, Entity target, void* value) {
    const Storage& storage = world.storage;
    if (storage.slots.find(source) == nullptr || storage.slots.find(target) == nullptr)
        fail_dead_end(storage.slots, *kind.type, source, target);
    LinkStore* links = storage.links.find(*kind.type);
    const std::uint32_t from = slot_of(source);
    const std::uint32_t to = slot_of(target);
    const bool is_plain = links != nullptr && links->ranked && links->kind.traits == kind.traits &&
                          !kind.traits.many && !kind.traits.data && storage.locks == 0 &&
                          is_quiet(world, kind);
    if (is_plain && !(kind.traits.acyclic && links->would_close_cycle(from, to)) &&
        links->try_retarget(from, to))
        return;
    link_in_general(world, kind, source, target, value);
}

bool unlink(Mutator& world, const TypeInfo& kind, Entity source) {
    Storage& storage = world.storage;
    LinkStore* links = storage.links.find(kind);
    if (links == nullptr || storage.slots.find(source) == nullptr ||
        links->count_targets(slot_of(source)) == 0)
        return false;
    const TypeInfo* const types[] = {&kind};
    if (storage.locks != 0) storage.refuse(describe_call("unlink", types, source), "unlink");
    with_hooks(world, links->kind, [&](HookRun* run) { cut_all(run, *links, source); });
    return true;
}

bool unlink(Mutator& world, const TypeInfo& kind, Entity source, Entity target) {
    Storage& storage = world.storage;
    LinkStore* links = storage.links.find(kind);
    const std::uint32_t link = links != nullptr ? links->find(source, target) : none;
    if (link == none) return false;
    if (storage.locks != 0) storage.refuse(describe_link("unlink", kind, source, target), "unlink");
    with_hooks(world, links->kind, [&](HookRun* run) { cut(run, *links, source, slot_of(target), link); });
    return true;
}

}  // namespace weft::detail
