// Lists the links of a group of entities in an order in which they can be made again. A link of a kind with
// many targets has a place among its source's targets and another among its target's sources, and a new link
// takes the last of both. So each link must be listed after the two that come just before it in those rings.

#include <array>
#include <unordered_map>

#include <weft/seams/detail/merge.hpp>
#include <weft/world/private/core.hpp>

namespace weft::detail {
namespace {

/// Puts links in an order that agrees with every ring that it is shown.
class LinkOrder {
public:
    /// Starts on another ring.
    void start_ring() { previous_ = none; }

    /// Takes the ring's next link, which may have been met in one other ring.
    void add(std::uint32_t number, const MergeLink& link) {
        const auto [known, is_new] =
            indices_.try_emplace(number, static_cast<std::uint32_t>(entries_.size()));
        if (is_new) entries_.push_back({link});
        entries_[known->second].earlier[is_new ? 0 : 1] = std::exchange(previous_, known->second);
    }

    /// Rings that were made by linking always agree. Those of an edited save need not, and then a link that
    /// is still waiting for its turn is passed over.
    void append_to(std::vector<MergeLink>& links) {
        std::vector<std::uint32_t> waiting;
        const auto reach = [&](std::uint32_t index) {
            if (index == none || std::exchange(entries_[index].reached, true)) return false;
            waiting.push_back(index);
            return true;
        };
        for (std::uint32_t index = 0; index < entries_.size(); ++index) {
            for (reach(index); !waiting.empty();) {
                const Entry& entry = entries_[waiting.back()];
                if (reach(entry.earlier[0]) || reach(entry.earlier[1])) continue;
                links.push_back(entry.link);
                waiting.pop_back();
            }
        }
    }

private:
    struct Entry {
        MergeLink link;
        /// The entries just before it in its rings.
        std::array<std::uint32_t, 2> earlier{none, none};
        bool reached = false;
    };

    std::vector<Entry> entries_;
    /// From the number of a link to its entry. It is only searched, since those numbers are not state.
    std::unordered_map<std::uint32_t, std::uint32_t> indices_;
    std::uint32_t previous_ = none;
};

MergeLink link_between(const LinkStore& store, Entity source, Entity target, std::uint32_t number) {
    const auto [type, link_traits] = store.kind;
    return {type, link_traits, source, target, link_traits.data ? store.data(number) : nullptr};
}

/// Calls `visit(number, link)` for the links to an entity, in order of linking.
template <class Visit>
void each_link_to(const LinkStore& store, Entity target, Visit visit) {
    std::uint32_t left = store.count_sources(slot_of(target));
    if (left == 0) return;
    for (std::uint32_t at = store.first_source(slot_of(target)); left != 0;
         --left, at = store.next_source(at)) {
        const std::uint32_t number = store.link_at(at);
        visit(number, link_between(store, store.slots.entity_in(store.source_at(at)), target, number));
    }
}

/// The same for the links from an entity.
template <class Visit>
void each_link_from(const LinkStore& store, Entity source, Visit visit) {
    std::uint32_t left = store.count_targets(slot_of(source));
    if (left == 0) return;
    for (std::uint32_t at = store.first_target(slot_of(source)); left != 0;
         --left, at = store.next_target(at)) {
        const std::uint32_t number = store.link_at(at);
        visit(number, link_between(store, source, store.slots.entity_in(store.target_at(at)), number));
    }
}

}  // namespace

void list_links(const World& world, const TypeInfo& kind, std::span<const Entity> members,
                const std::function<bool(Entity)>& is_member, std::vector<MergeLink>& links) {
    const LinkStore* store = core_of(world).storage.links.find(kind);
    if (store == nullptr) return;
    if (!store->kind.traits.many) {
        for (const Entity member : members)
            each_link_to(*store, member,
                         [&](std::uint32_t, const MergeLink& link) { links.push_back(link); });
        for (const Entity member : members) {
            each_link_from(*store, member, [&](std::uint32_t, const MergeLink& link) {
                if (!is_member(link.target)) links.push_back(link);
            });
        }
        return;
    }
    LinkOrder order;
    const auto add = [&](std::uint32_t number, const MergeLink& link) { order.add(number, link); };
    for (const Entity member : members) {
        order.start_ring();
        each_link_from(*store, member, add);
        if (store->kind.traits.symmetric) continue;
        order.start_ring();
        each_link_to(*store, member, add);
    }
    order.append_to(links);
}

}  // namespace weft::detail
