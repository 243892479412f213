#pragma once

// Finding bodies by place: overlapping pairs, areas, the nearest body and rays. A broadphase is built at once
// from all its bodies and never edited, so what it finds, and in which order, follows from those bodies
// alone.

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <weft/space/collider.hpp>
#include <weft/space/detail/body_tree.hpp>
#include <weft/space/detail/visitor.hpp>
#include <weft/space/motion.hpp>

namespace weft::detail {

using BodyVisitor = Visitor<const space::Body&>;
using PairVisitor = Visitor<const space::Body&, const space::Body&>;

struct TreeBuilder;

}  // namespace weft::detail

namespace weft::space {

/// Which bodies a search may find.
struct Filter {
    /// Only those on at least one of these layers.
    Layers layers = all_layers;
    /// Never this one, which is usually whoever asks.
    Entity except{};
};

/// What `nearest` or `raycast` found.
struct Hit {
    /// Whose body it is.
    Entity entity{};
    /// From the start of the search to `point`.
    float distance = 0;
    /// On the body's edge; or the start of the search, if that is inside the body.
    Vec2 point{};
    /// Of length 1, pointing out of the body.
    Vec2 normal{};
};

/// Finds bodies by place. As a resource it holds every `Collider` as the `physics` stage last saw it. It is
/// state, so after a restore or a load it gives the answers it gave then, in the same order.
///
/// Searches test the exact shapes, count touching as overlapping, never allocate, and may run on many
/// threads at once. A callback may return false to end its search. Its `Body` lasts only for the call.
class Broadphase {
public:
    /// An empty one.
    Broadphase() = default;

    /// Holds these bodies, except any whose position or size is not finite. A negative size counts as
    /// positive.
    explicit Broadphase(std::span<const Body> bodies);

    /// How many bodies it holds.
    [[nodiscard]] std::size_t size() const { return tree_.size; }

    /// A copy of the bodies, in the order in which searches visit them. Neighbours are mostly close in it.
    [[nodiscard]] std::vector<Body> bodies() const;

    /// Calls `fn(const Body&, const Body&)` once for each overlapping pair in which one body's mask has a
    /// layer of the other.
    template <class Fn>
    void each_pair(Fn fn) const {
        find_pairs(std::nullopt, detail::PairVisitor(&fn));
    }

    /// Calls `fn(const Body&, const Body&)` once for each overlapping pair of bodies that are both on one of
    /// `layers`, whatever their masks.
    template <class Fn>
    void each_pair_on(Layers layers, Fn fn) const {
        find_pairs(layers, detail::PairVisitor(&fn));
    }

    /// Calls `fn(const Body&)` for each body that overlaps the box of this full width and height.
    template <class Fn>
    void each_in_box(Vec2 center, Vec2 size, Filter filter, Fn fn) const {
        find_overlaps(center, size / 2, 0, filter, detail::BodyVisitor(&fn));
    }

    /// Calls `fn(const Body&)` for each body that overlaps the circle.
    template <class Fn>
    void each_in_radius(Vec2 center, float radius, Filter filter, Fn fn) const {
        find_overlaps(center, {}, radius, filter, detail::BodyVisitor(&fn));
    }

    /// The body whose edge is closest to `point`, if any is within `range`. A tie goes to the lesser handle.
    [[nodiscard]] std::optional<Hit> nearest(Vec2 point, float range = unlimited, Filter filter = {}) const;

    /// The first body within `range` along a ray. `heading` may have any length; zero finds nothing.
    /// A tie goes to the lesser handle.
    [[nodiscard]] std::optional<Hit> raycast(Vec2 origin, Vec2 heading, float range = unlimited,
                                             Filter filter = {}) const;

private:
    friend struct detail::TreeBuilder;

    void find_pairs(std::optional<Layers> layers, detail::PairVisitor visit) const;
    void find_overlaps(Vec2 center, Vec2 half_size, float radius, Filter filter,
                       detail::BodyVisitor visit) const;

    detail::BodyTree tree_;
};
WEFT_CONVERT(Broadphase, [](const Broadphase& whole) { return whole.bodies(); }, Broadphase);

}  // namespace weft::space
