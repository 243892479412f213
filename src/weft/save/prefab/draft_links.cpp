// A link that is removed keeps its place in the list until the end, so that the indices of the others last.
// No call looks at the links of another entity, since a file may hold any number of them.

#include <weft/save/prefab/private/draft_links.hpp>

#include <algorithm>

namespace weft::detail::saving {

DraftLinks::Link* DraftLinks::find(std::uint32_t source, std::uint32_t target) {
    const auto entry = by_pair_.find({source, target});
    return entry != by_pair_.end() ? &links_[entry->second] : nullptr;
}

bool DraftLinks::has_own_target(std::uint32_t source) const {
    return std::any_of(by_pair_.lower_bound({source, 0}), by_pair_.lower_bound({source + 1, 0}),
                       [&](const auto& entry) { return !links_[entry.second].inherited; });
}

DraftLinks::Link& DraftLinks::add(std::uint32_t source, std::uint32_t target) {
    if (!traits_.many) remove_inherited(source);
    by_pair_.emplace(Pair{source, target}, links_.size());
    if (traits_.symmetric) by_pair_.emplace(Pair{target, source}, links_.size());
    return links_.emplace_back(Link{source, target, links_.size()});
}

void DraftLinks::remove(Link& link) {
    link.removed = true;
    by_pair_.erase({link.source, link.target});
    if (traits_.symmetric) by_pair_.erase({link.target, link.source});
}

void DraftLinks::remove_inherited(std::uint32_t source) {
    auto entry = by_pair_.lower_bound({source, 0});
    while (entry != by_pair_.end() && entry->first.first == source) {
        const Pair pair = entry->first;
        if (links_[entry->second].inherited) remove(links_[entry->second]);
        entry = by_pair_.upper_bound(pair);
    }
}

std::vector<DraftLinks::Link> DraftLinks::finish() {
    std::erase_if(links_, [](const Link& link) { return link.removed; });
    std::ranges::sort(links_, {}, [](const Link& link) { return std::pair{link.source, link.place}; });
    return std::move(links_);
}

}  // namespace weft::detail::saving
