#pragma once

// Answers "is this slot above that one?" in a deep forest of links, without walking all the way up.
//
// It is Sleator and Tarjan's link-cut tree. The forest is divided into downward paths, and each path is kept
// as a splay tree, in order of depth. A question joins the way from a slot to its root into one path, which
// makes the next question about that part of the forest cheap. It is a cache, and no part of the state.

#include <cstdint>

#include <weft/base/detail/compiler.hpp>
#include <weft/storage/memory/detail/paged.hpp>

namespace weft::detail {

class LinkStore;

/// A slot that it has never seen is a path of its own, and the top of a path finds the slot above it in the
/// links themselves. So it starts empty, and need not hear of new links. Over any series of calls, the
/// average one costs at most the square of the logarithm of the number of links.
class AncestorIndex {
public:
    AncestorIndex(const LinkStore& links, Memory& memory) : links_(links), nodes_(memory) {}

    /// Whether `above` is `slot` or one of its ancestors. If it runs out of memory, it stays valid.
    [[nodiscard]] bool reaches(std::uint32_t slot, std::uint32_t above);
    /// Must be called whenever a source loses its link.
    WEFT_COLD void cut(std::uint32_t source) noexcept;

    /// How many steps it has taken. Tests hold it to its cost by this.
    [[nodiscard]] std::uint64_t steps() const { return steps_; }

private:
    /// One more than a slot, so that zero means none.
    using Id = std::uint32_t;

    /// A slot's place in the splay tree of its path.
    struct Node {
        Id parent;
        /// The subtree of slots that are nearer to the root of the links.
        Id higher;
        Id lower;
    };

    Node& node(Id id) { return nodes_[id - 1]; }
    void attach(Id parent, Id Node::* side, Id child) noexcept;
    void rotate_up(Id id) noexcept;
    void splay(Id id) noexcept;
    Id splay_top_of_path(Id root) noexcept;

    const LinkStore& links_;
    Paged<Node> nodes_;
    std::uint64_t steps_ = 0;
};

}  // namespace weft::detail
