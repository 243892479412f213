#pragma once

// Where links are kept: one store per kind, with a node per slot, outside the tables. A store knows nothing
// of hooks or errors. Its callers see to it that both ends are alive, and that an acyclic kind has no cycle.

#include <cstddef>
#include <cstdint>
#include <span>

#include <weft/reflect/link_traits.hpp>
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
inline constexpr LinkKind link_kind{type_info<Kind>, link_traits<Kind>};

/// The links of one kind. The sources of a target form a ring, so that linking and unlinking take constant
/// time. It deals in slots, whose entities are alive.
class LinkStore {
public:
    LinkStore(Memory& memory, const Slots& its_slots, Guard& its_guard, LinkKind its_kind);
    ~LinkStore();

    /// The slot that the source is linked to, or `none`.
    [[nodiscard]] std::uint32_t target_of(std::uint32_t source) const {
        const Node* node = nodes_.find(source);
        return node != nullptr ? node->target - 1 : none;
    }
    [[nodiscard]] std::uint32_t count_sources(std::uint32_t target) const {
        const Node* node = nodes_.find(target);
        return node != nullptr ? node->sources : 0;
    }
    [[nodiscard]] std::uint32_t first_source(std::uint32_t target) const { return nodes_[target].first; }
    [[nodiscard]] std::uint32_t next_source(std::uint32_t source) const { return nodes_[source].next; }

    /// Null if the entity is dead or has no target.
    [[nodiscard]] Entity target(Entity source) const {
        const std::uint32_t found = slots.find(source) != nullptr ? target_of(slot_of(source)) : none;
        return found != none ? slots.entity_in(found) : Entity{};
    }

    template <class Visit>
    void each_source(std::uint32_t target, Visit visit) const {
        std::uint32_t left = count_sources(target);
        for (std::uint32_t at = left != 0 ? first_source(target) : 0; left != 0; --left) {
            visit(std::exchange(at, next_source(at)));
        }
    }
    /// Calls `visit(source, target)` by the slot of the target, and then in order of linking.
    template <class Visit>
    void each_link(Visit visit) const {
        nodes_.each([&](std::uint32_t target, const Node& node) {
            if (node.sources != 0) each_source(target, [&](std::uint32_t source) { visit(source, target); });
        });
    }

    /// For an acyclic kind. It may allocate, and only one thread may call it at a time.
    [[nodiscard]] bool would_close_cycle(std::uint32_t source, std::uint32_t target) const;
    /// Null until `would_close_cycle` has met a deep tree.
    [[nodiscard]] const AncestorIndex* ancestor_index() const { return ancestors_.get(); }

    /// Makes sure that `link` cannot fail.
    void make_room(std::uint32_t source, std::uint32_t target);
    /// The source must have no target.
    void link(std::uint32_t source, std::uint32_t target) noexcept;
    /// The source must have a target.
    void unlink(std::uint32_t source) noexcept;
    void clear() noexcept;
    void shrink_to_fit() noexcept;

    [[nodiscard]] std::size_t size() const { return size_; }
    /// Lasts until the links change. Any thread may call it.
    [[nodiscard]] Lineage lineage() const;

    const Slots& slots;
    /// The world's, for loops over the links to lock.
    Guard& guard;
    const LinkKind kind;
    /// Whether the kind is listed in `LinkStores::ranked`, which it is from its first link on. A restore may
    /// take that back.
    bool ranked = false;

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

    void list_tree(std::uint32_t root) const;
    [[nodiscard]] bool reaches_by_index(std::uint32_t slot, std::uint32_t above) const;

    Memory& memory_;
    Paged<Node> nodes_;
    std::size_t size_ = 0;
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
            if (links->target_of(slot) != none || links->count_sources(slot) != 0) return true;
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
