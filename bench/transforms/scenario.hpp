// Recomputing every `Global` from its `Offset` and its parent's `Global`, in trees of 1 + 10 + 100 + 1,000.
// The checksum is over `Global`. EnTT has no hierarchy.
#pragma once

#include "harness/components.hpp"
#include "harness/harness.hpp"

namespace bench::transforms {

inline const Row propagate{
    .position = 60,
    .name = "transforms",
    .title = "propagate transforms",
    .targets = {{.ratio = 2}},
    .checked_runs = 1,  // A second run would hide a child that was visited before its parent.
    .core = true,
};

struct Offset {
    float x, y;
};
struct Global {
    float x, y;
};

/// Entities are numbered level by level, so the roots come first and each parent before its children.
inline std::size_t root_count(std::size_t count) {
    return (count + 1110) / 1111;
}
inline std::size_t parent_of(std::size_t i, std::size_t count) {
    return (i - root_count(count)) / 10;
}
inline Offset offset(std::size_t i) {
    return {as_float(i % 64), as_float(i % 7)};
}

inline Global place(const Offset& own, const Global& parent = {}) {
    return {parent.x + own.x, parent.y + own.y};
}

}  // namespace bench::transforms
