#pragma once

// Where links are kept: one store per kind, outside the tables. A kind with one target has a node per slot,
// and one with many has a `LinkGraph`. A store knows nothing of hooks or errors. Its callers see to it that
// both ends are alive, and that an acyclic kind has no cycle.

#include <cstddef>
#include <cstdint>
#include <span>

#include <weft/reflect/link_traits.hpp>
#include <weft/storage/links/detail/link_graph.hpp>
#include <weft/storage/links/detail/link_values.hpp>
#include <weft/storage/memory/detail/paged.hpp>
#include <weft/storage/memory/detail/type_table.hpp>
#include <weft/storage/tables/detail/guard.hpp>
#include <weft/storage/tables/detail/slots.hpp>

namespace weft::detail {

class AncestorIndex;

/// Every link of a kind, tree by tree, with parents before their children.
struct Lineage {
    struct Family {
        std::uint32_t target;
        /// How many of `sources` are its own.
        std::uint32_t size;
    };

    std::span<const Family> families;
    std::span<const std::uint32_t> sources;
};

struct LinkKind {
    const TypeInfo* type = nullptr;
    LinkTraits traits;
};

template <class Kind>
inline constexpr LinkKind link_kind{type_info<Kind>, checked_link_traits<Kind>()};

/// The links of one kind. The sources of a target form a ring, so that linking and unlinking take constant
/// time. It deals in slots, whose entities are alive. Each link has a number, which lasts as long as the link
/// and is no part of the state. For a kind with one target it is the slot of the source.
class LinkStore {
public:
    LinkStore(Memory& memory, const Slots& its_slots, Guard& its_guard, LinkKind its_kind);
    ~LinkStore();

    /// The slot that the source is linked to, or `none`. It is always `none` for a kind with many targets.
    [[nodiscard]] std::uint32_t target_of(std::uint32_t source) const {
        const Node* node = nodes_.find(source);
        return node != nullptr ? node->target - 1 : none;
    }
    /// Null if the entity is dead or has no target, and for a kind with many targets.
    [[nodiscard]] Entity target(Entity source) const {
        const std::uint32_t found = slots.find(source) != nullptr ? target_of(slot_of(source)) : none;
        return found != none ? slots.entity_in(found) : Entity{};
    }
    /// The number of the link between two slots, or `none`.
    [[nodiscard]] std::uint32_t find(std::uint32_t source, std::uint32_t target) const {
        if (graph_ == nullptr) return target_of(source) == target ? source : none;
        const std::uint32_t end = graph_->find_end(source, target);
        return end != none ? end / 2 : none;
    }
    /// The same for any two handles. A dead one has no links.
    [[nodiscard]] std::uint32_t find(Entity source, Entity target) const {
        const bool alive = slots.find(source) != nullptr && slots.find(target) != nullptr;
        return alive ? find(slot_of(source), slot_of(target)) : none;
    }
    /// The value of the link between two entities, or null. The kind must carry data.
    [[nodiscard]] void* find_data(Entity source, Entity target) const {
        const std::uint32_t link = find(source, target);
        return link != none ? data(link) : nullptr;
    }
    /// The same for a caller that may write the value.
    [[nodiscard]] void* hand_out_data(Entity source, Entity target) const {
        written.mark(0);
        return find_data(source, target);
    }
    /// The value of the link with that number. The kind must carry data.
    [[nodiscard]] void* data(std::uint32_t link) const { return values_->at(link); }

    [[nodiscard]] std::uint32_t count_targets(std::uint32_t source) const {
        return graph_ != nullptr ? graph_->targets(source).count : target_of(source) != none ? 1 : 0;
    }
    [[nodiscard]] std::uint32_t count_sources(std::uint32_t target) const {
        if (graph_ != nullptr) return graph_->sources(target).count;
        const Node* node = nodes_.find(target);
        return node != nullptr ? node->sources : 0;
    }
    /// Whether the slot is a source or a target.
    [[nodiscard]] bool involves(std::uint32_t slot) const {
        if (graph_ != nullptr) return graph_->targets(slot).count != 0 || graph_->sources(slot).count != 0;
        const Node* node = nodes_.find(slot);
        return node != nullptr && (node->target != 0 || node->sources != 0);
    }

    // An iterator over a slot's sources or targets holds a position, and counts how many are left. There must
    // be a first one.
    [[nodiscard]] std::uint32_t first_source(std::uint32_t target) const {
        return graph_ != nullptr ? graph_->sources(target).first : nodes_[target].first;
    }
    [[nodiscard]] std::uint32_t next_source(std::uint32_t position) const {
        return graph_ != nullptr ? graph_->next(position) : nodes_[position].next;
    }
    [[nodiscard]] std::uint32_t source_at(std::uint32_t position) const {
        return graph_ != nullptr ? graph_->far_slot(position) : position;
    }
    [[nodiscard]] std::uint32_t first_target(std::uint32_t source) const {
        return graph_ != nullptr ? graph_->targets(source).first : source;
    }
    [[nodiscard]] std::uint32_t next_target(std::uint32_t position) const {
        return graph_ != nullptr ? graph_->next(position) : position;
    }
    [[nodiscard]] std::uint32_t target_at(std::uint32_t position) const {
        return graph_ != nullptr ? graph_->far_slot(position) : target_of(position);
    }
    /// The number of the link at a position of either sort.
    [[nodiscard]] std::uint32_t link_at(std::uint32_t position) const {
        return graph_ != nullptr ? position / 2 : position;
    }

    /// Whether `test(slot)` holds for a source. It asks in order of linking, and stops at the first.
    template <class Test>
    bool any_source(std::uint32_t target, Test test) const {
        if (graph_ != nullptr) return graph_->any(graph_->sources(target), test);
        const Node* node = nodes_.find(target);
        if (node == nullptr) return false;
        for (std::uint32_t left = node->sources, at = node->first; left != 0; --left) {
            if (test(std::exchange(at, nodes_[at].next))) return true;
        }
        return false;
    }
    /// The same for targets.
    template <class Test>
    bool any_target(std::uint32_t source, Test test) const {
        if (graph_ != nullptr) return graph_->any(graph_->targets(source), test);
        const std::uint32_t target = target_of(source);
        return target != none && test(target);
    }
    template <class Visit>
    void each_source(std::uint32_t target, Visit visit) const {
        any_source(target, [&](std::uint32_t source) { return visit(source), false; });
    }
    template <class Visit>
    void each_target(std::uint32_t source, Visit visit) const {
        any_target(source, [&](std::uint32_t target) { return visit(target), false; });
    }
    /// Calls `visit(slot)` for each slot that is a source or a target, lowest first.
    template <class Visit>
    void each_slot(Visit visit) const {
        if (graph_ != nullptr) return graph_->each_slot(visit);
        nodes_.each([&](std::uint32_t slot, const Node& node) {
            if (node.target != 0 || node.sources != 0) visit(slot);
        });
    }
    /// Calls `visit(source, target)` by the slot of the target, and then in order of linking. A symmetric
    /// link between two slots is visited from both.
    template <class Visit>
    void each_link(Visit visit) const {
        each_slot([&](std::uint32_t target) {
            each_source(target, [&](std::uint32_t source) { visit(source, target); });
        });
    }

    /// For an acyclic kind. It may allocate, and only one thread may call it at a time.
    [[nodiscard]] bool would_close_cycle(std::uint32_t source, std::uint32_t target) const;
    /// Null until `would_close_cycle` has met a deep tree.
    [[nodiscard]] const AncestorIndex* ancestor_index() const { return ancestors_.get(); }

    /// Makes sure that `link` cannot fail for this pair, even as the last of `links` that are yet to be made.
    void make_room(std::uint32_t source, std::uint32_t target, std::size_t links = 1);
    /// The pair must not be linked, and unless the kind has many targets the source must have none. If the
    /// kind carries data, the link's value is moved from `value`, which stays its owner's to destroy.
    void link(std::uint32_t source, std::uint32_t target, void* value = nullptr) noexcept;
    /// Cuts the link with that number.
    void unlink(std::uint32_t link) noexcept;
    /// For a kind with one target and no data: links the pair in place of any link that the source has. It
    /// returns false, and does nothing, if that would take memory.
    [[nodiscard]] bool try_retarget(std::uint32_t source, std::uint32_t target) noexcept;
    /// Cuts every link from and to the slot.
    void isolate(std::uint32_t slot) noexcept;
    /// For a kind with many targets, and else null. Only a restore changes the links through it, to put them
    /// in order.
    [[nodiscard]] LinkGraph* graph() const { return graph_.get(); }
    void clear() noexcept;
    void shrink_to_fit() noexcept;

    /// How many links there are. A symmetric pair counts once.
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t slots_with_targets() const {
        return graph_ != nullptr ? graph_->slots_with_targets() : size_;
    }
    [[nodiscard]] std::size_t slots_with_sources() const {
        return graph_ != nullptr ? graph_->slots_with_sources() : with_sources_;
    }
    /// Rises whenever a link is made or cut. It is no part of the state.
    [[nodiscard]] std::uint64_t version() const { return version_; }
    /// For a kind with one target. It lasts until the links change, and any thread may call it.
    [[nodiscard]] Lineage lineage() const;

    const Slots& slots;
    /// The world's, for loops over the links to lock.
    Guard& guard;
    const LinkKind kind;
    /// Whether the kind is listed in `LinkStores::ranked`, which it is from its first link on. A restore may
    /// take that back.
    bool ranked = false;
    /// The data of all links counts as one row.
    mutable Written written;

private:
    friend class Validator;

    struct Node {
        /// One more than the slot, so that zero means none.
        std::uint32_t target;
        std::uint32_t previous;
        std::uint32_t next;
        std::uint32_t first;
        std::uint32_t sources;
    };
    struct Walk;

    void attach(std::uint32_t source, std::uint32_t target) noexcept;
    void detach(std::uint32_t source) noexcept;
    void drop_sources(std::uint32_t target) noexcept;
    void destroy_data() noexcept;
    void list_tree(std::uint32_t root) const;
    [[nodiscard]] bool reaches_by_index(std::uint32_t slot, std::uint32_t above) const;

    Memory& memory_;
    Paged<Node> nodes_;
    Owned<LinkGraph> graph_;
    Owned<LinkValues> values_;
    std::size_t size_ = 0;
    std::size_t with_sources_ = 0;
    std::uint64_t version_ = 0;
    Owned<Walk> walk_;
    mutable Owned<AncestorIndex> ancestors_;
};

/// A world's link kinds.
class LinkStores {
public:
    LinkStores(Memory& memory, const Slots& slots, Guard& guard);

    [[nodiscard]] LinkStore* find(const TypeInfo& type) const { return kinds_.find(type); }
    /// The kind's store, which is made on first use. It also makes sure that `rank` cannot fail.
    LinkStore& operator[](LinkKind kind);
    void rank(LinkStore& links) noexcept;

    /// Whether the slot is a source or a target.
    [[nodiscard]] bool involves(std::uint32_t slot) const {
        for (const LinkStore* links : ranked) {
            if (links->involves(slot)) return true;
        }
        return false;
    }

    /// The kinds that have had a link, in order of their first one. That order is state.
    Vector<LinkStore*> ranked;
    /// Stands in for a kind that is first asked for by a task, which may not add one.
    const LinkStore no_links;

private:
    TypeTable<LinkStore> kinds_;
    Memory& memory_;
};

}  // namespace weft::detail
