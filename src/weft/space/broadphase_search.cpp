// Searches the tree. Each search goes down from the root, and passes over every child whose bounds or layers
// rule it out. Bounds are a little too wide, and only the test of the bodies themselves is exact. Overlaps
// and pairs come in the order of the tree, on which recordings depend.

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include <weft/space/broadphase.hpp>
#include <weft/space/private/float_pack.hpp>

namespace weft::space {
namespace {

using detail::BodyTree;
using detail::FloatPack;
using Leaf = BodyTree::Leaf;
using Node = BodyTree::Node;
constexpr unsigned fan_out = BodyTree::fan_out;

/// A bit for each of eight children that passes a test.
template <class Test>
WEFT_INLINE unsigned children_where(Test test) {
    if constexpr (FloatPack::width * 2 == fan_out)
        return test(0).bits() | test(FloatPack::width).bits() << FloatPack::width;
    unsigned bits = 0;
    for (unsigned i = 0; i < fan_out; i += FloatPack::width) bits |= test(i).bits() << i;
    return bits;
}

WEFT_INLINE unsigned on_layers(const BodyTree::Eight<Layers>& sets, Layers wanted) {
    return children_where([&](unsigned i) { return FloatPack::share_a_bit(sets[i], wanted); });
}

WEFT_INLINE unsigned overlapping(const Node& node, Vec2 min, Vec2 max) {
    return children_where([&](unsigned i) {
        return (FloatPack::load(node.min_x[i]) <= FloatPack::all(max.x)) &
               (FloatPack::all(min.x) <= FloatPack::load(node.max_x[i])) &
               (FloatPack::load(node.min_y[i]) <= FloatPack::all(max.y)) &
               (FloatPack::all(min.y) <= FloatPack::load(node.max_y[i]));
    });
}

/// Two shapes overlap when the gap between their boxes is no more than the sum of their radii.
WEFT_INLINE unsigned overlapping(const Leaf& leaf, Vec2 center, Vec2 half_size, float radius) {
    return children_where([&](unsigned i) {
        const auto gap = [](const float& at, const float& half, float other_at, float other_half) {
            return (FloatPack::load(at) - FloatPack::all(other_at)).absolute() -
                   (FloatPack::load(half) + FloatPack::all(other_half));
        };
        const FloatPack gap_x = gap(leaf.x[i], leaf.half_x[i], center.x, half_size.x);
        const FloatPack gap_y = gap(leaf.y[i], leaf.half_y[i], center.y, half_size.y);
        const FloatPack radii = FloatPack::load(leaf.radius[i]) + FloatPack::all(radius);
        const FloatPack x = gap_x.at_least_zero();
        const FloatPack y = gap_y.at_least_zero();
        // The last test is the exact one. The first two reject NaN, and keep distant bodies apart when the
        // squares overflow or underflow.
        return (gap_x <= radii) & (gap_y <= radii) & (x * x + y * y <= radii * radii);
    });
}

WEFT_INLINE unsigned overlapping_child(const Node& of, unsigned i, const Node& among) {
    return overlapping(among, {of.min_x[i], of.min_y[i]}, {of.max_x[i], of.max_y[i]});
}

WEFT_INLINE unsigned overlapping_child(const Leaf& of, unsigned i, const Leaf& among) {
    return overlapping(among, {of.x[i], of.y[i]}, {of.half_x[i], of.half_y[i]}, of.radius[i]);
}

/// Clears the lowest bit that is set, and returns its number.
template <class Bits>
WEFT_INLINE unsigned take_lowest(Bits& bits) {
    const auto lowest = static_cast<unsigned>(std::countr_zero(bits));
    bits &= bits - 1;
    return lowest;
}

Layers union_of(const BodyTree::Eight<Layers>& sets) {
    Layers all = 0;
    for (const Layers set : sets) all |= set;
    return all;
}

// Each search is compiled for both of the next two, so that an ordinary tree pays nothing for the other.

/// Gives a search the tree's own nodes.
struct SharedBounds {
    static const Node& node(const BodyTree& tree, Layers, unsigned level, std::size_t index) {
        return tree.node(level, index);
    }
};

/// Gives a search nodes whose bounds cover only the bodies on the layers that it wants.
struct LayerBounds {
    static Node node(const BodyTree& tree, Layers wanted, unsigned level, std::size_t index) {
        constexpr float infinity = std::numeric_limits<float>::infinity();
        Node merged = tree.node(level, index);
        merged.min_x.fill(infinity);
        merged.min_y.fill(infinity);
        merged.max_x.fill(-infinity);
        merged.max_y.fill(-infinity);
        for (Layers left = union_of(merged.layers) & wanted; left != 0;) {
            const Node& part = tree.node_on(take_lowest(left), level, index);
            for (unsigned i = 0; i < fan_out; ++i) {
                merged.min_x[i] = std::min(merged.min_x[i], part.min_x[i]);
                merged.min_y[i] = std::min(merged.min_y[i], part.min_y[i]);
                merged.max_x[i] = std::max(merged.max_x[i], part.max_x[i]);
                merged.max_y[i] = std::max(merged.max_y[i], part.max_y[i]);
            }
        }
        return merged;
    }
};

/// Bit `8i + j` says that the bounds of child `i` of `a` overlap those of child `j` of `b`.
std::uint64_t overlapping_children(const Node& a, const Node& b) {
    std::uint64_t bits = 0;
    for (unsigned i = 0; i < fan_out; ++i) bits |= std::uint64_t{overlapping_child(a, i, b)} << (fan_out * i);
    return bits;
}

/// Finds pairs by going down two nodes at a time, starting with the root and itself.
template <class Bounds>
struct PairSearch {
    const BodyTree& tree;
    std::optional<Layers> layers;
    detail::PairVisitor visit;

    /// Bit `8i + j` says that child `i` of `a` and child `j` of `b` may hold a pair.
    template <class Group>
    [[nodiscard]] std::uint64_t matches(const Group& a, const Group& b) const {
        std::uint64_t bits = 0;
        const unsigned on_them = layers ? on_layers(b.layers, *layers) : 0;
        for (unsigned i = 0; i < fan_out; ++i) {
            const unsigned wanted = !layers ? on_layers(b.layers, a.mask[i]) | on_layers(b.mask, a.layers[i])
                                    : (a.layers[i] & *layers) != 0 ? on_them
                                                                   : 0;
            bits |= std::uint64_t{overlapping_child(a, i, b) & wanted} << (fan_out * i);
        }
        // Within one group, each pair counts once. A child node is paired with itself, but a body is not.
        constexpr std::uint64_t j_from_i = 0x80C0E0F0F8FCFEFF;
        constexpr std::uint64_t j_above_i = 0x0080C0E0F0F8FCFE;
        return &a != &b ? bits : bits & (std::is_same_v<Group, Leaf> ? j_above_i : j_from_i);
    }

    /// As `matches`, by the bounds of only those bodies that could be in a pair.
    [[nodiscard]] std::uint64_t matches_by_layer(unsigned level, std::size_t a, std::size_t b) const {
        if (layers) {
            return overlapping_children(LayerBounds::node(tree, *layers, level, a),
                                        LayerBounds::node(tree, *layers, level, b));
        }
        const Node& first = tree.node(level, a);
        const Node& second = tree.node(level, b);
        std::uint64_t bits = 0;
        for (Layers left = union_of(first.mask) & union_of(second.layers); left != 0;) {
            const unsigned layer = take_lowest(left);
            bits |= overlapping_children(tree.node_wanting(layer, level, a), tree.node_on(layer, level, b));
        }
        for (Layers left = union_of(first.layers) & union_of(second.mask); left != 0;) {
            const unsigned layer = take_lowest(left);
            bits |= overlapping_children(tree.node_on(layer, level, a), tree.node_wanting(layer, level, b));
        }
        return bits;
    }

    [[nodiscard]] bool between_leaves(const Leaf& a, const Leaf& b) const {
        for (std::uint64_t bits = matches(a, b); bits != 0;) {
            const unsigned pair = take_lowest(bits);
            if (!visit(a.body(pair / fan_out), b.body(pair % fan_out))) return false;
        }
        return true;
    }

    [[nodiscard]] bool between(unsigned level, std::size_t a, std::size_t b) const {
        if (level == 0) return between_leaves(tree.leaves[a], tree.leaves[b]);
        std::uint64_t bits = matches(tree.node(level, a), tree.node(level, b));
        if constexpr (std::is_same_v<Bounds, LayerBounds>) bits &= matches_by_layer(level, a, b);
        while (bits != 0) {
            const unsigned pair = take_lowest(bits);
            if (!between(level - 1, a * fan_out + pair / fan_out, b * fan_out + pair % fan_out)) return false;
        }
        return true;
    }
};

// Distances are doubles, in which no square of a float overflows.

constexpr double missed = std::numeric_limits<double>::infinity();

/// A range along one axis, measured from where a search starts.
struct Interval {
    double low, high;

    static Interval around(double centre, double half) { return {centre - half, centre + half}; }
    [[nodiscard]] double gap() const { return std::max({low, -high, 0.0}); }
};

/// A body, measured from where a search starts.
struct Shape {
    double x, y, half_x, half_y, radius;

    Shape(const Body& body, Vec2 start)
        : x(double{body.position.x} - start.x),
          y(double{body.position.y} - start.y),
          half_x(body.collider.half_size.x),
          half_y(body.collider.half_size.y),
          radius(body.collider.radius) {}

    /// The way out of the shape from a point.
    [[nodiscard]] Vec2 normal_at(double at_x, double at_y) const {
        const double gap_x = std::abs(at_x - x) - half_x;
        const double gap_y = std::abs(at_y - y) - half_y;
        const Vec2 away{at_x < x ? -1.0F : 1.0F, at_y < y ? -1.0F : 1.0F};
        if (gap_x <= 0 || gap_y <= 0) return gap_x >= gap_y ? Vec2{away.x, 0} : Vec2{0, away.y};
        const double size = std::sqrt(gap_x * gap_x + gap_y * gap_y);
        return away * Vec2{static_cast<float>(gap_x / size), static_cast<float>(gap_y / size)};
    }
};

/// Measures as the crow flies.
struct StraightLine {
    static double to_box(Interval x, Interval y) { return std::sqrt(x.gap() * x.gap() + y.gap() * y.gap()); }

    static double to_shape(const Shape& shape) {
        const double to_core =
            to_box(Interval::around(shape.x, shape.half_x), Interval::around(shape.y, shape.half_y));
        return std::max(to_core - shape.radius, 0.0);
    }
};

/// Measures along a direction of length 1.
struct Ray {
    double x, y;

    [[nodiscard]] WEFT_INLINE double to_box(Interval along_x, Interval along_y) const {
        Interval inside{0, missed};
        const auto clip = [&](Interval slab, double speed) {
            if (speed == 0) return slab.gap() == 0;
            inside.low = std::max(inside.low, (speed > 0 ? slab.low : slab.high) / speed);
            inside.high = std::min(inside.high, (speed > 0 ? slab.high : slab.low) / speed);
            return inside.low <= inside.high;
        };
        return clip(along_x, x) && clip(along_y, y) ? inside.low : missed;
    }

    [[nodiscard]] double to_circle(double centre_x, double centre_y, double radius) const {
        const double aside = centre_x * y - centre_y * x;
        if (std::abs(aside) > radius) return missed;
        const double ahead = centre_x * x + centre_y * y;
        const double half_chord = std::sqrt(radius * radius - aside * aside);
        return ahead + half_chord < 0 ? missed : std::max(ahead - half_chord, 0.0);
    }

    /// A rounded box is a wide box, a tall box and four circles.
    [[nodiscard]] WEFT_INLINE double to_shape(const Shape& shape) const {
        const auto grown = [&](double by_x, double by_y) {
            return to_box(Interval::around(shape.x, shape.half_x + by_x),
                          Interval::around(shape.y, shape.half_y + by_y));
        };
        double closest = grown(shape.radius, shape.radius);
        if (closest == missed || shape.radius == 0) return closest;
        closest = std::min(grown(shape.radius, 0), grown(0, shape.radius));
        for (const double corner_x : {shape.x - shape.half_x, shape.x + shape.half_x}) {
            for (const double corner_y : {shape.y - shape.half_y, shape.y + shape.half_y}) {
                closest = std::min(closest, to_circle(corner_x, corner_y, shape.radius));
            }
        }
        return closest;
    }
};

/// Visits the closest boxes first, and none that is further than the best body so far.
template <class Metric>
struct ClosestSearch {
    const BodyTree& tree;
    Vec2 start;
    Metric metric;
    Filter filter;
    double distance;
    std::optional<Body> best{};

    bool run() {
        distance = std::min(distance, std::numeric_limits<double>::max());
        if (tree.height > 0 && std::isfinite(start.x) && std::isfinite(start.y)) {
            tree.has_layer_nodes() ? descend<LayerBounds>(tree.height, 0)
                                   : descend<SharedBounds>(tree.height, 0);
        }
        return best.has_value();
    }

    WEFT_INLINE void consider(const Leaf& leaf) {
        for (unsigned bits = on_layers(leaf.layers, filter.layers); bits != 0;) {
            const Body body = leaf.body(take_lowest(bits));
            if (filter.except && body.entity == filter.except) continue;
            const double to_body = metric.to_shape(Shape(body, start));
            if (to_body < distance || (to_body == distance && (!best || body.entity < best->entity))) {
                distance = to_body;
                best = body;
            }
        }
    }

    template <class Bounds>
    void descend(unsigned level, std::size_t index) {
        if (level == 0) return consider(tree.leaves[index]);
        const Node& node = Bounds::node(tree, filter.layers, level, index);
        BodyTree::Eight<double> to_child;
        to_child.fill(missed);
        for (unsigned bits = on_layers(node.layers, filter.layers); bits != 0;) {
            const unsigned i = take_lowest(bits);
            to_child[i] = metric.to_box({double{node.min_x[i]} - start.x, double{node.max_x[i]} - start.x},
                                        {double{node.min_y[i]} - start.y, double{node.max_y[i]} - start.y});
        }
        while (true) {
            const auto i = static_cast<std::size_t>(std::ranges::min_element(to_child) - to_child.begin());
            if (!(to_child[i] <= distance)) return;
            to_child[i] = missed;
            descend<Bounds>(level - 1, index * fan_out + i);
        }
    }
};

template <class Bounds>
void visit_overlaps(const BodyTree& tree, Vec2 center, Vec2 half_size, float radius, Filter filter,
                    detail::BodyVisitor visit) {
    const Vec2 reach{BodyTree::reach(center.x, half_size.x, radius),
                     BodyTree::reach(center.y, half_size.y, radius)};
    const Vec2 min = center - reach;
    const Vec2 max = center + reach;

    // The children still to visit at each level above this one.
    std::array<unsigned, std::tuple_size_v<decltype(tree.level_start)>> waiting;
    unsigned level = tree.height;
    std::size_t index = 0;
    while (true) {
        const Node& node = Bounds::node(tree, filter.layers, level, index);
        unsigned children = overlapping(node, min, max) & on_layers(node.layers, filter.layers);
        while (level == 1 && children != 0) {
            const Leaf& leaf = tree.leaves[index * fan_out + take_lowest(children)];
            unsigned found =
                overlapping(leaf, center, half_size, radius) & on_layers(leaf.layers, filter.layers);
            while (found != 0) {
                const Body body = leaf.body(take_lowest(found));
                if ((body.entity != filter.except || !filter.except) && !visit(body)) return;
            }
        }
        for (; children == 0; children = waiting[level]) {
            if (++level > tree.height) return;
            index /= fan_out;
        }
        index = index * fan_out + take_lowest(children);
        waiting[level--] = children;
    }
}

}  // namespace

void Broadphase::find_pairs(std::optional<Layers> layers, detail::PairVisitor visit) const {
    if (tree_.has_layer_nodes()) {
        static_cast<void>(PairSearch<LayerBounds>{tree_, layers, visit}.between(tree_.height, 0, 0));
    } else if (tree_.height > 0) {
        static_cast<void>(PairSearch<SharedBounds>{tree_, layers, visit}.between(tree_.height, 0, 0));
    }
}

void Broadphase::find_overlaps(Vec2 center, Vec2 half_size, float radius, Filter filter,
                               detail::BodyVisitor visit) const {
    if (tree_.height == 0 || half_size.x < 0 || half_size.y < 0 || radius < 0) return;
    if (tree_.has_layer_nodes())
        return visit_overlaps<LayerBounds>(tree_, center, half_size, radius, filter, visit);
    visit_overlaps<SharedBounds>(tree_, center, half_size, radius, filter, visit);
}

std::optional<Hit> Broadphase::nearest(Vec2 point, float range, Filter filter) const {
    ClosestSearch<StraightLine> search{tree_, point, {}, filter, range};
    if (!search.run()) return std::nullopt;
    const auto found_at = static_cast<float>(search.distance);
    const Vec2 normal = Shape(*search.best, point).normal_at(0, 0);
    return Hit{search.best->entity, found_at, point - normal * found_at, normal};
}

std::optional<Hit> Broadphase::raycast(Vec2 origin, Vec2 heading, float range, Filter filter) const {
    const double size = std::sqrt(double{heading.x} * heading.x + double{heading.y} * heading.y);
    if (!(size > 0 && size < missed)) return std::nullopt;
    ClosestSearch<Ray> search{tree_, origin, {heading.x / size, heading.y / size}, filter, range};
    if (!search.run()) return std::nullopt;
    const double x = search.metric.x * search.distance;
    const double y = search.metric.y * search.distance;
    return Hit{search.best->entity,
               static_cast<float>(search.distance),
               {static_cast<float>(origin.x + x), static_cast<float>(origin.y + y)},
               Shape(*search.best, origin).normal_at(x, y)};
}

}  // namespace weft::space
