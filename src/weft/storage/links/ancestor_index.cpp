// The splay trees behind `AncestorIndex`. Nothing here recurses, since a path may be of any length.

#include <weft/storage/links/private/ancestor_index.hpp>

#include <weft/storage/links/detail/link_store.hpp>

namespace weft::detail {

bool AncestorIndex::reaches(std::uint32_t slot, std::uint32_t above) {
    // Join the paths from the slot up to its root into one, and leave out whatever hangs below the way.
    Id joined = 0;
    for (; slot != none; slot = links_.target_of(joined - 1)) {
        nodes_.make_room(slot);
        const Id id = slot + 1;
        splay(id);
        if (node(id).lower != 0) node(node(id).lower).parent = 0;
        attach(id, &Node::lower, joined);
        joined = splay_top_of_path(id);
    }
    if (above + 1 == joined) return true;
    if (nodes_.find(above) == nullptr) return false;
    // If it is on that path, splaying it pushes the path's top down from the root of their tree.
    splay(above + 1);
    return node(joined).parent != 0;
}

void AncestorIndex::cut(std::uint32_t source) noexcept {
    if (nodes_.find(source) == nullptr) return;
    splay(source + 1);
    if (const Id higher = std::exchange(nodes_[source].higher, 0)) node(higher).parent = 0;
}

void AncestorIndex::attach(Id parent, Id Node::* side, Id child) noexcept {
    node(parent).*side = child;
    if (child != 0) node(child).parent = parent;
}

void AncestorIndex::rotate_up(Id id) noexcept {
    const Id parent = node(id).parent;
    const Id grandparent = node(parent).parent;
    const bool is_higher = node(parent).higher == id;
    const auto outer = is_higher ? &Node::higher : &Node::lower;
    const auto inner = is_higher ? &Node::lower : &Node::higher;
    attach(parent, outer, node(id).*inner);
    attach(id, inner, parent);
    if (grandparent == 0) {
        node(id).parent = 0;
    } else {
        attach(grandparent, node(grandparent).higher == parent ? &Node::higher : &Node::lower, id);
    }
    ++steps_;
}

// Makes the node the root of its tree, and about halves the depth of each node on its way there.
void AncestorIndex::splay(Id id) noexcept {
    ++steps_;
    while (const Id parent = node(id).parent) {
        if (const Id grandparent = node(parent).parent) {
            const bool in_line = (node(grandparent).higher == parent) == (node(parent).higher == id);
            rotate_up(in_line ? parent : id);
        }
        rotate_up(id);
    }
}

AncestorIndex::Id AncestorIndex::splay_top_of_path(Id root) noexcept {
    Id top = root;
    while (node(top).higher != 0) top = node(top).higher;
    splay(top);
    return top;
}

}  // namespace weft::detail
