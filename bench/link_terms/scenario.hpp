// Each source advances its `Position` by the `Velocity` of its target, or of the prototype that it inherits
// from. The checksum is over `Position`. EnTT has no links.
#pragma once

#include "harness/components.hpp"
#include "harness/harness.hpp"

namespace bench::link_terms {

/// How many targets there are, and in which order their sources are spawned.
enum class Spread {
    many,         ///< One target for every ten sources, which are spawned in random order.
    few,          ///< Ten targets, whose sources are spawned in random order.
    few_grouped,  ///< Ten targets, whose sources are spawned one target after another.
};

inline Row row(int position, const char* name, const char* title, double ratio) {
    return {.position = position, .name = name, .title = title, .targets = {{.ratio = ratio}}};
}

inline const Row via_many = row(150, "via_many", "read the target, 10 sources each", 2);
inline const Row via_few = row(151, "via_few", "read one of 10 targets, mixed", 0.8);
inline const Row via_grouped = row(152, "via_grouped", "read one of 10 targets, grouped", 0.8);
inline const Row inherited_many = row(153, "inherited_many", "read the prototype, 10 instances each", 2);
inline const Row inherited_few = row(154, "inherited_few", "read one of 10 prototypes, mixed", 0.8);
inline const Row inherited_grouped = row(155, "inherited_grouped", "read one of 10 prototypes, grouped", 0.8);

inline std::size_t target_count(Spread spread, std::size_t sources) {
    return spread == Spread::many ? sources / 10 : 10;
}

/// The number of each source's target.
inline std::vector<std::uint32_t> targets_of_sources(Spread spread, std::size_t sources) {
    std::vector<std::uint32_t> targets = shuffled(sources);
    const std::size_t each = sources / target_count(spread, sources);
    for (std::size_t i = 0; i < sources; ++i)
        targets[i] = static_cast<std::uint32_t>((spread == Spread::few_grouped ? i : targets[i]) / each);
    return targets;
}

/// Enters a contestant in the rows of the three spreads. Its constructor takes the spread and the size.
template <class T>
struct EnterInEach {
    EnterInEach(const Row& many, const Row& few, const Row& grouped, const char* library,
                const char* variant = "") {
        const auto enter = [&](const Row& its_row, Spread spread) {
            entries().push_back({&its_row, library, variant,
                                 [spread](std::size_t size) { return std::make_unique<T>(spread, size); }});
        };
        enter(many, Spread::many);
        enter(few, Spread::few);
        enter(grouped, Spread::few_grouped);
    }
};

}  // namespace bench::link_terms
