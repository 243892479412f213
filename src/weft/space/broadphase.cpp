// Builds the tree: it sorts the bodies along a Hilbert curve, packs them into leaves, and works out the
// bounds from there up. Doing so afresh in each step is cheaper than mending the tree when most bodies move,
// and it leaves no history for results to depend on.

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include <weft/space/private/tree_builder.hpp>

namespace weft::detail {
namespace {

using space::Body;

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

/// A table for following the Hilbert curve, four bits of x and y at a time. An index has two bits for the way
/// the curve is turned so far, then four of x and four of y. Its entry has two bits for the way the curve is
/// turned after that, and then the next eight bits of the distance along the curve.
constexpr auto hilbert_table = [] {
    std::array<std::uint16_t, 1024> table{};
    for (unsigned index = 0; index < table.size(); ++index) {
        unsigned swapped = index >> 8U & 1U;
        unsigned flipped = index >> 9U;
        unsigned along = 0;
        for (unsigned bit = 4; bit-- > 0;) {
            const unsigned x = (index >> (bit + (swapped != 0 ? 0 : 4)) & 1U) ^ flipped;
            const unsigned y = (index >> (bit + (swapped != 0 ? 4 : 0)) & 1U) ^ flipped;
            along = along << 2U | ((3 * x) ^ y);
            if (y == 0) {
                swapped ^= 1U;
                flipped ^= x;
            }
        }
        table[index] = static_cast<std::uint16_t>(flipped << 9U | swapped << 8U | along);
    }
    return table;
}();

constexpr unsigned cell_bits = 12;

std::uint32_t hilbert_key(unsigned x, unsigned y) {
    std::uint32_t key = 0;
    unsigned state = 0;
    for (unsigned shift = cell_bits; shift > 0;) {
        shift -= 4;
        state = hilbert_table[(state & 0x300U) | (x >> shift & 15U) << 4U | (y >> shift & 15U)];
        key = key << 8U | (state & 0xFFU);
    }
    return key;
}

/// The smallest box around what has been added. NaN adds nothing.
struct Extent {
    space::Vec2 min{infinity, infinity};
    space::Vec2 max{-infinity, -infinity};

    void add(space::Vec2 low, space::Vec2 high) {
        min = {low.x < min.x ? low.x : min.x, low.y < min.y ? low.y : min.y};
        max = {high.x > max.x ? high.x : max.x, high.y > max.y ? high.y : max.y};
    }
};

/// Sorts along a curve through a grid that just covers the bodies. One far-off body would leave all the rest
/// in one cell, so a crowded cell is sorted again with a grid of its own. That recursion is at most some
/// twenty levels deep, since floats cannot tell finer positions apart.
void sort_along_curve(std::span<SortEntry> order, const std::vector<Body>& bodies,
                      std::vector<SortEntry>& spare) {
    if (order.size() <= 2 * BodyTree::fan_out) return;
    Extent extent;
    for (const SortEntry entry : order)
        extent.add(bodies[entry.index].position, bodies[entry.index].position);
    const double side = std::max(double{extent.max.x} - extent.min.x, double{extent.max.y} - extent.min.y);
    if (side == 0) return;

    const double cells_per_unit = ((1U << cell_bits) - 0.5) / side;
    for (SortEntry& entry : order) {
        const space::Vec2 at = bodies[entry.index].position;
        entry.key = hilbert_key(static_cast<unsigned>((double{at.x} - extent.min.x) * cells_per_unit),
                                static_cast<unsigned>((double{at.y} - extent.min.y) * cells_per_unit));
    }
    sort_by_key(order, spare);
    each_run(order, [&](std::span<SortEntry> cell) {
        if (cell.size() > 2 * BodyTree::fan_out) sort_along_curve(cell, bodies, spare);
    });
}

bool is_finite(const Body& body) {
    // Zero times a finite number is zero, and zero times infinity or NaN is NaN.
    const space::Vec2 zero = body.position * 0 + body.collider.half_size * 0;
    return zero.x + zero.y + body.collider.radius * 0 == 0;
}

void put_body(BodyTree& tree, std::size_t number, const Body& body) {
    BodyTree::Leaf& leaf = tree.leaves[number / BodyTree::fan_out];
    const std::size_t i = number % BodyTree::fan_out;
    leaf.x[i] = body.position.x;
    leaf.y[i] = body.position.y;
    leaf.half_x[i] = std::abs(body.collider.half_size.x);
    leaf.half_y[i] = std::abs(body.collider.half_size.y);
    leaf.radius[i] = std::abs(body.collider.radius);
    leaf.layers[i] = body.collider.layers;
    leaf.mask[i] = body.collider.mask;
    leaf.entity[i] = body.entity;
}

WEFT_INLINE void add_body(Extent& extent, const BodyTree::Leaf& leaf, unsigned i) {
    const space::Vec2 at{leaf.x[i], leaf.y[i]};
    const space::Vec2 reach{BodyTree::reach(at.x, leaf.half_x[i], leaf.radius[i]),
                            BodyTree::reach(at.y, leaf.half_y[i], leaf.radius[i])};
    extent.add(at - reach, at + reach);
}

Extent extent_of(const BodyTree::Leaf& leaf) {
    Extent extent;
    for (unsigned i = 0; i < BodyTree::fan_out; ++i) add_body(extent, leaf, i);
    return extent;
}

Extent extent_of(const BodyTree::Node& node) {
    Extent extent;
    for (unsigned i = 0; i < BodyTree::fan_out; ++i) {
        extent.add({node.min_x[i], node.min_y[i]}, {node.max_x[i], node.max_y[i]});
    }
    return extent;
}

std::size_t groups_of_eight(std::size_t count) {
    return (count + BodyTree::fan_out - 1) / BodyTree::fan_out;
}

/// What a node says about one of its children.
struct Summary {
    Extent extent;
    space::Layers layers = 0;
    space::Layers mask = 0;
};

constexpr auto summary_of_all = [](const auto& child) {
    Summary summary{extent_of(child)};
    for (const space::Layers bits : child.layers) summary.layers |= bits;
    for (const space::Layers bits : child.mask) summary.mask |= bits;
    return summary;
};

template <class Child, class SummaryOf>
void summarise(std::span<const Child> children, BodyTree::Node* parents, SummaryOf summary_of) {
    for (std::size_t number = 0; number < groups_of_eight(children.size()) * BodyTree::fan_out; ++number) {
        BodyTree::Node& parent = parents[number / BodyTree::fan_out];
        const std::size_t i = number % BodyTree::fan_out;
        const auto [extent, layers, mask] =
            number < children.size() ? summary_of(children[number])
                                     : Summary{{{not_a_number, not_a_number}, {not_a_number, not_a_number}}};
        parent.min_x[i] = extent.min.x;
        parent.min_y[i] = extent.min.y;
        parent.max_x[i] = extent.max.x;
        parent.max_y[i] = extent.max.y;
        parent.layers[i] = layers;
        parent.mask[i] = mask;
    }
}

/// Fills every level of a set of nodes, from the leaves up.
template <class SummaryOf>
void fill_nodes(const BodyTree& tree, BodyTree::Node* nodes, SummaryOf summary_of_leaf) {
    summarise<BodyTree::Leaf>(tree.leaves, nodes, summary_of_leaf);
    for (unsigned level = 2; level <= tree.height; ++level) {
        BodyTree::Node* const parents = nodes + tree.level_start[level];
        summarise<BodyTree::Node>({nodes + tree.level_start[level - 1], parents}, parents, summary_of_all);
    }
}

/// Whether more than a few leaves are much larger than the patch that they and their seven siblings lie in.
/// Each such leaf may cost a search one visit in vain.
bool has_many_swollen_leaves(const BodyTree& tree) {
    constexpr unsigned fan_out = BodyTree::fan_out;
    std::size_t swollen = 0;
    for (std::size_t index = 0; index < tree.leaves.size() / fan_out; ++index) {
        Extent patch;
        for (const BodyTree::Leaf& leaf : std::span{tree.leaves}.subspan(index * fan_out, fan_out))
            patch.add({leaf.x[0], leaf.y[0]}, {leaf.x[0], leaf.y[0]});
        const float limit = 3 * ((patch.max.x - patch.min.x) + (patch.max.y - patch.min.y));
        const BodyTree::Node& node = tree.node(1, index);
        for (unsigned i = 0; i < fan_out; ++i)
            swollen += (node.max_x[i] - node.min_x[i]) + (node.max_y[i] - node.min_y[i]) > limit ? 1U : 0U;
    }
    return swollen > fan_out;
}

void build_layer_nodes(BodyTree& tree) {
    const Summary whole = summary_of_all(tree.node(tree.height, 0));
    const space::Layers wanted = whole.layers & whole.mask;
    tree.layer_nodes.resize(tree.nodes.size() *
                            static_cast<std::size_t>(std::popcount(whole.layers) + std::popcount(wanted)));
    std::size_t next = 0;
    const auto add_nodes = [&](BodyTree::Eight<space::Layers> BodyTree::Leaf::* sets, space::Layers layer) {
        fill_nodes(tree, &tree.layer_nodes[next], [&](const BodyTree::Leaf& leaf) {
            Summary summary;
            for (unsigned i = 0; i < BodyTree::fan_out; ++i) {
                if (((leaf.*sets)[i] & layer) == 0) continue;
                add_body(summary.extent, leaf, i);
                summary.layers |= leaf.layers[i];
                summary.mask |= leaf.mask[i];
            }
            return summary;
        });
        return std::exchange(next, next + tree.nodes.size());
    };
    for (unsigned number = 0; number < tree.on_start.size(); ++number) {
        const space::Layers layer = space::Layers{1} << number;
        if ((whole.layers & layer) != 0) tree.on_start[number] = add_nodes(&BodyTree::Leaf::layers, layer);
        if ((wanted & layer) != 0) tree.wanting_start[number] = add_nodes(&BodyTree::Leaf::mask, layer);
    }
}

void build_nodes(BodyTree& tree) {
    tree.height = 0;
    std::size_t total = 0;
    for (std::size_t below = tree.leaves.size(); below > (tree.height == 0 ? 0U : 1U);) {
        tree.level_start[++tree.height] = total;
        below = groups_of_eight(below);
        total += below;
    }
    tree.nodes.resize(total);
    tree.layer_nodes.clear();
    fill_nodes(tree, tree.nodes.data(), summary_of_all);
    if (has_many_swollen_leaves(tree)) build_layer_nodes(tree);
}

}  // namespace

void TreeBuilder::build(space::Broadphase& broadphase) {
    order.resize(bodies.size());
    std::size_t kept = 0;
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        order[kept] = {0, static_cast<std::uint32_t>(i)};
        if (is_finite(bodies[i])) ++kept;
    }
    order.resize(kept);
    sort_along_curve(order, bodies, spare);

    BodyTree& tree = broadphase.tree_;
    tree.size = kept;
    tree.leaves.resize(groups_of_eight(kept));
    constexpr std::size_t lookahead = 32;
    for (std::size_t number = 0; number < kept; ++number) {
        if (number + lookahead < kept) {
            const Body& soon = bodies[order[number + lookahead].index];
            prefetch(&soon.entity);
            prefetch(&soon.collider.mask);
        }
        put_body(tree, number, bodies[order[number].index]);
    }
    for (std::size_t number = kept; number % BodyTree::fan_out != 0; ++number) {
        put_body(tree, number, {{}, {not_a_number, not_a_number}, space::Collider::circle(0, 0, 0)});
    }
    build_nodes(tree);
}

}  // namespace weft::detail

namespace weft::space {

Broadphase::Broadphase(std::span<const Body> bodies) {
    detail::TreeBuilder builder;
    builder.bodies.assign(bodies.begin(), bodies.end());
    builder.build(*this);
}

std::vector<Body> Broadphase::bodies() const {
    constexpr unsigned fan_out = detail::BodyTree::fan_out;
    std::vector<Body> all(size());
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = tree_.leaves[i / fan_out].body(i % fan_out);
    return all;
}

}  // namespace weft::space
