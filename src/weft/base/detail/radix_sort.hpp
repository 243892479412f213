#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace weft::detail {

/// The number of an item, and what to sort it by.
struct Keyed {
    std::uint32_t key;
    std::uint32_t index;
};

/// A stable radix sort, which skips the bytes that all keys share. `spare` is working memory.
inline void sort_by_key(std::span<Keyed> items, std::vector<Keyed>& spare) {
    if (items.empty()) return;
    if (spare.size() < items.size()) spare.resize(items.size());
    std::uint32_t differing = 0;
    for (const Keyed item : items) differing |= item.key ^ items[0].key;

    std::span<Keyed> from = items;
    std::span<Keyed> to{spare.data(), items.size()};
    for (unsigned shift = 0; shift < 32; shift += 8) {
        const auto digit = [shift](std::uint32_t key) { return key >> shift & 0xFFU; };
        if (digit(differing) == 0) continue;
        std::array<std::uint32_t, 256> next{};
        for (const Keyed item : from) ++next[digit(item.key)];
        std::uint32_t total = 0;
        for (std::uint32_t& count : next) total += std::exchange(count, total);
        for (const Keyed item : from) to[next[digit(item.key)]++] = item;
        std::swap(from, to);
    }
    if (from.data() != items.data()) std::copy(from.begin(), from.end(), items.begin());
}

/// Calls `visit(run)` for each stretch of sorted items that share a key. It may change the run's keys.
template <class Visit>
void each_run(std::span<Keyed> items, Visit visit) {
    for (std::size_t first = 0, last = 0; first < items.size(); first = last) {
        while (last < items.size() && items[last].key == items[first].key) ++last;
        visit(items.subspan(first, last - first));
    }
}

}  // namespace weft::detail
