#pragma once

// Sorts by 32-bit keys in linear time, for modules that sort many things in every frame. It moves only keys
// and indices, and the caller keeps the working memory, so a steady frame allocates nothing.

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace weft::detail {

/// What to sort a thing by, and its index in the caller's array.
struct SortEntry {
    std::uint32_t key;
    std::uint32_t index;
};

/// A stable radix sort, which skips the bytes that all keys share. `spare` is working memory.
inline void sort_by_key(std::span<SortEntry> entries, std::vector<SortEntry>& spare) {
    if (entries.empty()) return;
    if (spare.size() < entries.size()) spare.resize(entries.size());
    std::uint32_t differing = 0;
    for (const SortEntry entry : entries) differing |= entry.key ^ entries[0].key;

    std::span<SortEntry> from = entries;
    std::span<SortEntry> to{spare.data(), entries.size()};
    for (unsigned shift = 0; shift < 32; shift += 8) {
        const auto digit = [shift](std::uint32_t key) { return key >> shift & 0xFFU; };
        if (digit(differing) == 0) continue;
        std::array<std::uint32_t, 256> next{};
        for (const SortEntry entry : from) ++next[digit(entry.key)];
        std::uint32_t total = 0;
        for (std::uint32_t& count : next) total += std::exchange(count, total);
        for (const SortEntry entry : from) to[next[digit(entry.key)]++] = entry;
        std::swap(from, to);
    }
    if (from.data() != entries.data()) std::copy(from.begin(), from.end(), entries.begin());
}

/// Calls `visit(run)` for each stretch of sorted entries that share a key. It may change the run's keys.
template <class Visit>
void each_run(std::span<SortEntry> entries, Visit visit) {
    for (std::size_t first = 0, last = 0; first < entries.size(); first = last) {
        while (last < entries.size() && entries[last].key == entries[first].key) ++last;
        visit(entries.subspan(first, last - first));
    }
}

}  // namespace weft::detail
