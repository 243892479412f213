// Checks lists of links. A list may be a stranger's, so no check recurses, and none takes much more time or
// memory than the list is long.

#include <weft/world/state/detail/link_pairs.hpp>

#include <algorithm>

#include <weft/base/detail/radix_sort.hpp>

namespace weft::detail {
namespace {

std::string cycle_through(const TypeInfo& kind, Entity entity) {
    return join({"the links of kind ", kind.name, " form a cycle through entity ", to_string(entity), "."});
}

std::optional<std::string> find_problem_in_single_links(LinkKind kind, std::span<const LinkPair> pairs) {
    std::vector<LinkPair> sorted{pairs.begin(), pairs.end()};
    std::ranges::sort(sorted, {}, &LinkPair::source);
    if (const auto twice = std::ranges::adjacent_find(sorted, {}, &LinkPair::source); twice != sorted.end()) {
        return join({"entity ", to_string(twice->source), " has two links of kind ", kind.type->name, ".",
                     twice[0] == twice[1] ? "" : " Only a kind with the trait `many` allows that."});
    }
    // Each walk towards a root stamps its path, and stops at a path that an earlier walk has cleared.
    std::vector<std::size_t> walked_by(kind.traits.acyclic ? sorted.size() : 0);
    for (std::size_t walk = 1; walk <= walked_by.size(); ++walk) {
        for (std::size_t at = walk - 1; walked_by[at] == 0;) {
            walked_by[at] = walk;
            const auto next = std::ranges::lower_bound(sorted, sorted[at].target, {}, &LinkPair::source);
            if (next == sorted.end() || next->source != sorted[at].target) break;
            at = static_cast<std::size_t>(next - sorted.begin());
            if (walked_by[at] == walk) return cycle_through(*kind.type, next->source);
        }
    }
    return std::nullopt;
}

}  // namespace

PairIndex::PairIndex(std::span<const LinkPair> pairs) : pairs_(pairs) {
    std::vector<SortEntry> entries(pairs.size());
    std::vector<SortEntry> spare;
    for (std::uint32_t at = 0; at < entries.size(); ++at) entries[at].index = at;
    // The sort is stable, so the second keeps the order of the first among the pairs of one source.
    const auto sort_by = [&](Entity LinkPair::* end, std::vector<std::uint32_t>& positions) {
        for (SortEntry& entry : entries) entry.key = slot_of(pairs[entry.index].*end);
        sort_by_key(entries, spare);
        positions.reserve(entries.size());
        for (const SortEntry entry : entries) positions.push_back(entry.index);
    };
    sort_by(&LinkPair::target, by_target_);
    sort_by(&LinkPair::source, by_source_);
}

std::span<const std::uint32_t> PairIndex::from(Entity source) const {
    const auto source_slot = [&](std::uint32_t at) { return slot_of(pairs_[at].source); };
    const auto [first, end] = std::ranges::equal_range(by_source_, slot_of(source), {}, source_slot);
    if (first == end || pairs_[*first].source != source) return {};
    return {first, end};
}

std::optional<std::size_t> PairIndex::find(LinkPair pair) const {
    const auto slots_of = [](LinkPair it) { return std::pair{slot_of(it.source), slot_of(it.target)}; };
    const auto found = std::ranges::lower_bound(by_source_, slots_of(pair), {},
                                                [&](std::uint32_t at) { return slots_of(pairs_[at]); });
    if (found == by_source_.end() || pairs_[*found] != pair) return std::nullopt;
    return *found;
}

std::optional<LinkPair> PairIndex::find_repeat() const {
    const auto found =
        std::ranges::adjacent_find(by_source_, {}, [&](std::uint32_t at) { return pairs_[at]; });
    if (found == by_source_.end()) return std::nullopt;
    return pairs_[*found];
}

std::optional<std::size_t> PairIndex::find_half() const {
    for (std::size_t at = 0; at < pairs_.size(); ++at) {
        if (!find({pairs_[at].target, pairs_[at].source})) return at;
    }
    return std::nullopt;
}

std::vector<std::uint32_t> PairIndex::find_onward() const {
    std::vector<std::uint32_t> onward(pairs_.size(), none);
    std::uint32_t place = 0;
    for (const std::uint32_t at : by_target_) {
        const Entity target = pairs_[at].target;
        while (place < by_source_.size() && slot_of(pairs_[by_source_[place]].source) < slot_of(target))
            ++place;
        if (place < by_source_.size() && pairs_[by_source_[place]].source == target) onward[at] = place;
    }
    return onward;
}

// A search in depth, in which a source goes by the place in `by_source_` where its pairs begin.
std::optional<Entity> PairIndex::find_cycle() const {
    enum class Visit : std::uint8_t { not_yet, under_way, done };
    struct Step {
        std::uint32_t source;
        std::uint32_t next;
    };
    const auto source_at = [&](std::uint32_t place) { return pairs_[by_source_[place]].source; };
    const std::vector<std::uint32_t> onward = find_onward();
    std::vector<Visit> visits(pairs_.size());
    std::vector<Step> path;
    const auto enter = [&](std::uint32_t source) {
        if (source == none || visits[source] != Visit::not_yet) return;
        visits[source] = Visit::under_way;
        path.push_back({source, source});
    };
    // Each entity on a cycle is a target.
    for (const std::uint32_t start : onward) {
        for (enter(start); !path.empty();) {
            Step& step = path.back();
            if (step.next == by_source_.size() || source_at(step.next) != source_at(step.source)) {
                visits[step.source] = Visit::done;
                path.pop_back();
                continue;
            }
            const std::uint32_t target = onward[by_source_[step.next++]];
            if (target != none && visits[target] == Visit::under_way) return source_at(target);
            enter(target);
        }
    }
    return std::nullopt;
}

std::string name_link(const TypeInfo& kind, LinkPair pair) {
    return join(
        {"the link of kind ", kind.name, " from ", to_string(pair.source), " to ", to_string(pair.target)});
}

std::string half_of_a_pair(const TypeInfo& kind, LinkPair pair) {
    return join({name_link(kind, pair), " is half of a symmetric pair. The one from ", to_string(pair.target),
                 " to ", to_string(pair.source), " is missing."});
}

std::optional<std::string> find_problem_in_pairs(LinkKind kind, std::span<const LinkPair> pairs) {
    if (!kind.traits.many) return find_problem_in_single_links(kind, pairs);
    if (pairs.size() > none / 2) return join({"there are too many links of kind ", kind.type->name, "."});
    const PairIndex index{pairs};
    if (const std::optional<LinkPair> pair = index.find_repeat())
        return join({name_link(*kind.type, *pair), " is listed twice."});
    if (const std::optional<Entity> entity = kind.traits.acyclic ? index.find_cycle() : std::nullopt)
        return cycle_through(*kind.type, *entity);
    return std::nullopt;
}

}  // namespace weft::detail
