// How the sources of links are dealt out among their targets.
#pragma once

#include <string_view>

#include "harness/harness.hpp"

namespace bench {

/// How many targets there are, and in which order their sources are spawned.
enum class Spread {
    many,         ///< One target for every ten sources, which are spawned in random order.
    few,          ///< Ten targets, whose sources are spawned in random order.
    few_grouped,  ///< Ten targets, whose sources are spawned one target after another.
};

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

/// Enters a contestant in a row for each of the first spreads. Its constructor takes the spread and the size.
template <class T>
struct EnterInEach {
    template <std::size_t N>
    EnterInEach(const Row (&rows)[N], const char* library, std::string_view variant = "") {
        for (std::size_t i = 0; i < N; ++i) {
            const auto make = [i](std::size_t size) {
                return std::make_unique<T>(static_cast<Spread>(i), size);
            };
            // With 100,000 targets, a million such pairs can run flecs out of memory.
            const bool too_hungry =
                variant.starts_with("DontFragment") && static_cast<Spread>(i) == Spread::many;
            entries().push_back({&rows[i], library, std::string{variant}, make, too_hungry ? medium : 0});
        }
    }
};

}  // namespace bench
