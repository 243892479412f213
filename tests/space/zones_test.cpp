// Huge bodies among small ones: searches find the same as ever, and visit only the leaves that they need.

#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include <weft/space.hpp>
#include <weft/space/private/tree_builder.hpp>

namespace weft::space {
namespace {

using detail::BodyTree;
using detail::TreeBuilder;

constexpr std::size_t count = 2000;
constexpr float side = 450;
constexpr Layers small = 1;

struct Zones : testing::Test {
    Vec2 place() { return {random.uniform() * side, random.uniform() * side}; }

    /// Small bodies that want each other, of which one in ten is replaced by what `other` gives.
    template <class Other>
    Broadphase crowd(Other other) {
        std::vector<Body> bodies;
        bodies.reserve(count);
        for (std::size_t i = 0; i < count; ++i) {
            bodies.push_back({Entity::from_bits(std::uint64_t{1} << 32U | i), place(),
                              i % 10 == 0 ? other() : Collider::circle(0.5F, small, small)});
        }
        return Broadphase{bodies};
    }

    /// Makes every body endless and wanted, behind the back of the nodes. A search then finds all the bodies
    /// of each leaf that it visits.
    static Broadphase betraying_visits(Broadphase broadphase) {
        for (BodyTree::Leaf& leaf : TreeBuilder::tree_of(broadphase).leaves) {
            leaf.radius.fill(1e6F);
            leaf.layers.fill(all_layers);
            leaf.mask.fill(all_layers);
        }
        return broadphase;
    }

    Random random{1};
};

TEST_F(Zones, BodiesOfOrdinarySizesNeedNoBoundsByLayer) {
    Broadphase broadphase = crowd([] { return Collider::circle(20, 2, small); });
    EXPECT_FALSE(TreeBuilder::tree_of(broadphase).has_layer_nodes());
}

TEST_F(Zones, UnwantedOnesDrawNoSearchToTheirLeaves) {
    for (const Collider zone : {Collider::circle(side, 4, 0), Collider::circle(side, 0, 0),
                                Collider::circle(side, 0xFFFF0000, 2), Collider::box({4 * side, 1}, 4, 0)}) {
        const Broadphase broadphase = betraying_visits(crowd([&] { return zone; }));
        // Each of the 250 leaves meets a few others, and each meeting shows 64 pairs.
        std::size_t found = 0;
        broadphase.each_pair([&](const Body&, const Body&) { ++found; });
        EXPECT_LT(std::exchange(found, 0), 250U * 4 * 64);
        broadphase.each_pair_on(small, [&](const Body&, const Body&) { ++found; });
        EXPECT_LT(std::exchange(found, 0), 250U * 4 * 64);

        for (const Body& body : broadphase.bodies()) {
            broadphase.each_in_radius(body.position, 1, {small}, [&](const Body&) { ++found; });
        }
        EXPECT_LT(found, count * 3 * 8);

        // Every body ties, so the hit is the least handle of all that were visited.
        const Entity first = Entity::from_bits(std::uint64_t{1} << 32U);
        std::size_t visits_to_first = 0;
        for (int i = 0; i < 100; ++i) {
            const Vec2 start = place();
            visits_to_first += broadphase.nearest(start, unlimited, {small}).value_or(Hit{}).entity == first;
            visits_to_first +=
                broadphase.raycast(start, {1, 1}, unlimited, {small}).value_or(Hit{}).entity == first;
        }
        EXPECT_LT(visits_to_first, 10U);
    }
}

TEST_F(Zones, BoundsByLayerChangeNoAnswerAndNoOrder) {
    const Broadphase with = crowd([&] {
        const Vec2 size = place() * (random.below(2U) == 0 ? Vec2{2, 2} : Vec2{2, 0});
        const Layers layers = random.below(8U) << 29U | random.below(4U);
        return Collider::box(size, layers, random.below(2U) << random.below(32U));
    });
    Broadphase without = with;
    ASSERT_TRUE(TreeBuilder::tree_of(without).has_layer_nodes());
    TreeBuilder::tree_of(without).layer_nodes.clear();

    const auto answers = [&](const Broadphase& broadphase) {
        std::vector<Entity> found;
        const auto note = [&](const auto&... bodies) { (found.push_back(bodies.entity), ...); };
        broadphase.each_pair(note);
        random = Random{2};
        for (const Layers layers : {small, 2U, 3U, 8U, 1U << 31U, 5U << 29U, all_layers}) {
            broadphase.each_pair_on(layers, note);
            for (int i = 0; i < 30; ++i) {
                const Vec2 start = place() * 3 - Vec2{side, side};
                broadphase.each_in_box(start, place() / 4, {layers}, note);
                note(broadphase.nearest(start, unlimited, {layers}).value_or(Hit{}));
                note(broadphase.raycast(start, place() - start, unlimited, {layers}).value_or(Hit{}));
            }
            broadphase.each_in_radius({}, INFINITY, {layers}, note);
        }
        return found;
    };
    const std::vector<Entity> expected = answers(without);
    EXPECT_GT(expected.size(), 10 * count);
    EXPECT_TRUE(answers(with) == expected);
}

}  // namespace
}  // namespace weft::space
