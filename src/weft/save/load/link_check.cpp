// Finds the first bad link by asking the core's own check about ever shorter lists. That way the rules for
// links are written only once.

#include <weft/save/load/private/link_check.hpp>

#include <utility>

#include <weft/seams/detail/state.hpp>

namespace weft::detail::saving {

std::optional<BadLink> find_bad_link(const Listing& kind, std::span<const LinkPair> pairs) {
    const auto problem_in = [&](std::size_t count) {
        return find_problem_in_pairs({kind.type, kind.link}, pairs.first(count));
    };
    std::optional<std::string> why = problem_in(pairs.size());
    if (!why) return std::nullopt;
    // More pairs never mend a problem, so a bisection finds the pair that makes it. The first `good` pairs
    // have no problem, and the first `bad` pairs have one.
    std::size_t good = 0;
    std::size_t bad = pairs.size();
    while (bad - good > 1) {
        const std::size_t middle = good + (bad - good) / 2;
        if (std::optional<std::string> problem = problem_in(middle)) {
            bad = middle;
            why = std::move(problem);
        } else {
            good = middle;
        }
    }
    return BadLink{good, std::move(*why)};
}

}  // namespace weft::detail::saving
