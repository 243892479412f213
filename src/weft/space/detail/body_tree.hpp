#pragma once

// The data of a `Broadphase`, which holds it by value. Each field lies in arrays of eight, so that a search
// tests all the children of a node at once. broadphase.cpp builds it, and broadphase_search.cpp searches it.

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <weft/space/collider.hpp>

namespace weft::detail {

/// Bodies in order along a Hilbert curve, eight to a leaf, under a tree of bounding boxes with eight
/// branches to a node. The children of node `i` are numbers `8i` to `8i + 7` of the level below. The last
/// leaf and the last node of each level are filled up with NaN, which fails every test.
struct BodyTree {
    static constexpr unsigned fan_out = 8;
    template <class T>
    using Eight = std::array<T, fan_out>;

    struct alignas(32) Leaf {
        Eight<float> x, y, half_x, half_y, radius;
        Eight<space::Layers> layers, mask;
        Eight<Entity> entity;

        [[nodiscard]] space::Body body(unsigned i) const {
            return {entity[i], {x[i], y[i]}, {{half_x[i], half_y[i]}, radius[i], layers[i], mask[i]}};
        }
    };

    /// Each child's bounds, and the union of the layers and of the masks beneath it.
    struct alignas(32) Node {
        Eight<float> min_x, min_y, max_x, max_y;
        Eight<space::Layers> layers, mask;
    };

    /// How far bounds must reach from a centre so that no rounding can hide an overlap.
    static float reach(float centre, float half_size, float radius) {
        return (half_size + radius) * 1.00001F + std::abs(centre) * 2.5e-7F + 1e-30F;
    }

    /// Level 1 is just above the leaves, and level `height` is the root alone.
    [[nodiscard]] const Node& node(unsigned level, std::size_t index) const {
        return nodes[level_start[level] + index];
    }

    /// Whether there are `layer_nodes`.
    [[nodiscard]] bool has_layer_nodes() const { return !layer_nodes.empty(); }
    /// The node as it would be with only the bodies that are on this layer, of which there must be some.
    [[nodiscard]] const Node& node_on(unsigned layer, unsigned level, std::size_t index) const {
        return layer_nodes[on_start[layer] + level_start[level] + index];
    }
    /// The node as it would be with only the bodies that want this layer, which some must be on and some
    /// want.
    [[nodiscard]] const Node& node_wanting(unsigned layer, unsigned level, std::size_t index) const {
        return layer_nodes[wanting_start[layer] + level_start[level] + index];
    }

    std::vector<Leaf> leaves;
    std::vector<Node> nodes;
    std::array<std::size_t, 12> level_start{};  // 8 to the 11th is more bodies than there are entities.
    unsigned height = 0;                        // Zero when there are no bodies.
    std::size_t size = 0;

    /// A huge body widens the bounds of all its neighbours, so a search that wants only those would look
    /// everywhere. A tree with many such bodies therefore has its nodes again for each layer. They only spare
    /// searches some visits, and change neither what is found nor the order.
    std::vector<Node> layer_nodes;
    std::array<std::size_t, 32> on_start{};
    std::array<std::size_t, 32> wanting_start{};
};

}  // namespace weft::detail
