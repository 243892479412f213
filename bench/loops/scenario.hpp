// Loops over entities, with no structural change.
#pragma once

#include <utility>

#include "harness/components.hpp"
#include "harness/harness.hpp"

namespace bench::loops {

inline constexpr double within_5_percent = 1 / 1.05;

inline const Row iterate_2{
    .position = 10,
    .name = "iterate_2",
    .title = "iterate 2 components",
    .targets = {{.ratio = 1.4, .size = small},
                {.ratio = within_5_percent, .size = large, .against = "arrays"}},
    .core = true,
};

inline const Row iterate_5{
    .position = 11,
    .name = "iterate_5",
    .title = "iterate 5 components",
    .targets = {{.ratio = 1.3, .size = small},
                {.ratio = within_5_percent, .size = large, .against = "arrays"}},
    .core = true,
};

/// Entity `i` has the tags that are the low 8 bits of `i`. Tags in tables split the entities 256 ways, and
/// sparse tags do not, so each kind has its own target.
inline const Row iterate_tagged{
    .position = 12,
    .name = "iterate_tagged",
    .title = "iterate 2, 256 tag combinations",
    .targets = {{.against = "flecs"}, {.subject = "Weft sparse"}},
    .core = true,
};

inline constexpr std::size_t queries_per_run = 100;

inline const Row rare_tag{
    .position = 13,
    .name = "rare_tag",
    .title = "query for 5 tagged entities",
    .unit = "query",
    .units = [](std::size_t) { return queries_per_run; },
    .targets = {{.against = "EnTT view"}},
    .core = true,
};

struct Drag {
    float x, y;
};

inline Drag drag(std::size_t i) {
    return {0.5F + as_float(i % 4) / 8, 0.875F};
}

inline void integrate(Position& p, Velocity& v, Spin& s, const Acceleration& a, const Drag& d) {
    v.x = v.x * d.x + a.x * time_step;
    v.y = v.y * d.y + a.y * time_step;
    advance(p, v);
    s.angle += s.rate * time_step;
}

template <bool Sparse, int Bit>
struct Tag {};

/// Calls `add(tag)` for each tag that entity `i` has.
template <bool Sparse, class Add>
void for_each_tag(std::size_t i, Add add) {
    [&]<int... Bit>(std::integer_sequence<int, Bit...>) {
        (((i >> Bit & 1) != 0 ? add(Tag<Sparse, Bit>{}) : void()), ...);
    }(std::make_integer_sequence<int, 8>{});
}

struct Rare {};

inline bool is_rare(std::size_t i, std::size_t count) {
    return i % (count / 5) == 7;
}

inline void nudge(Position& p) {
    p.x += 1;
}

}  // namespace bench::loops
