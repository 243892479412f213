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
    // More pairs never mend a problem, so a bisection finds the pair that makes it.
    std::size_t sound = 0;
    for (std::size_t flawed = pairs.size(); flawed - sound > 1;) {
        const std::size_t middle = sound + (flawed - sound) / 2;
        std::optional<std::string> problem = problem_in(middle);
        (problem ? flawed : sound) = middle;
        if (problem) why = std::move(problem);
    }
    return BadLink{sound, std::move(*why)};
}

}  // namespace weft::detail::saving
