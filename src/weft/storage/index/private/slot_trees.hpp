#pragma once

// Ordered sets of slots, none of which share a slot. Each is a treap whose nodes lie in one array by slot, so
// adding to a set allocates nothing. A slot's priority is a hash of its number, which keeps a tree's depth
// near the logarithm of its size.

#include <cstdint>

#include <weft/storage/memory/detail/paged.hpp>

namespace weft::detail {

class SlotTrees {
public:
    /// One more than the slot at the top of a tree, so that zero is the empty one.
    using Tree = std::uint32_t;

    explicit SlotTrees(Memory& memory) : nodes_(memory) {}

    void make_room(std::uint32_t slot) { nodes_.make_room(slot); }
    /// The slot must be in no tree, and there must be room for it.
    void insert(Tree& tree, std::uint32_t slot) noexcept;
    /// False if the tree lacks the slot.
    bool erase(Tree& tree, std::uint32_t slot) noexcept;
    /// The tree must not be empty.
    [[nodiscard]] std::uint32_t lowest(Tree tree) const;

    /// Calls `visit(slot)`, lowest first.
    template <class Visit>
    void each(Tree tree, Visit& visit) const {
        for (; tree != 0; tree = nodes_[tree - 1].higher) {
            each(nodes_[tree - 1].lower, visit);
            visit(tree - 1);
        }
    }

private:
    struct Node {
        Tree lower;
        Tree higher;
    };

    Paged<Node> nodes_;
};

}  // namespace weft::detail
