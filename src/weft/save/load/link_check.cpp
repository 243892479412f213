#include <weft/save/load/private/link_check.hpp>

#include <utility>

#include <weft/seams/detail/state.hpp>

namespace weft::detail::saving {

std::optional<BadLink> find_bad_link(const Listing& kind, std::span<const LinkPair> pairs) {
    const auto flaw_in = [&](std::size_t count) {
        return find_flaw_in_pairs({kind.type, kind.link}, pairs.first(count));
    };
    std::optional<std::string> why = flaw_in(pairs.size());
    if (!why) return std::nullopt;
    // More pairs never mend a flaw, so a bisection finds the pair that makes it.
    std::size_t sound = 0;
    for (std::size_t flawed = pairs.size(); flawed - sound > 1;) {
        const std::size_t middle = sound + (flawed - sound) / 2;
        std::optional<std::string> flaw = flaw_in(middle);
        (flaw ? flawed : sound) = middle;
        if (flaw) why = std::move(flaw);
    }
    return BadLink{sound, std::move(*why)};
}

}  // namespace weft::detail::saving
