// The rings of a kind that has many targets, the index over the long ones, and the search for a cycle.

#include <weft/storage/links/detail/link_graph.hpp>

#include <algorithm>
#include <bit>

namespace weft::detail {
namespace {

std::uint32_t hash_pair(std::uint32_t source, std::uint32_t target) {
    std::uint64_t mixed = (std::uint64_t{source} << 32U | target) * 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ mixed >> 32U) * 0xD6E8FEB86659FD93U;
    return static_cast<std::uint32_t>(mixed >> 32U);
}

}  // namespace

/// One side of the search for a path. It goes breadth first, and can stop after any link.
class LinkGraph::Search {
public:
    Search(const LinkGraph& graph, std::uint32_t start, bool forwards)
        : graph_(graph), waiting_(graph.ends_.get_allocator()), forwards_(forwards) {
        enter(start);
    }

    /// Follows one more link, and returns whether there was one.
    [[nodiscard]] bool step() {
        while (ring_.count == 0) {
            if (taken_ == waiting_.size()) return false;
            const std::uint32_t slot = waiting_[taken_++];
            ring_ = forwards_ ? graph_.targets(slot) : graph_.sources(slot);
        }
        enter(graph_.far_slot(ring_.first));
        ring_ = {graph_.next(ring_.first), ring_.count - 1};
        return true;
    }

    /// Whether it has come to a slot that the other side came to.
    [[nodiscard]] bool met() const { return met_; }

private:
    void enter(std::uint32_t slot) {
        graph_.visits_.make_room(slot);
        const std::uint64_t own = 2 * graph_.searches_ + (forwards_ ? 1 : 0);
        const std::uint64_t last = std::exchange(graph_.visits_[slot], own);
        met_ = met_ || last == (own ^ 1U);
        if (last != own) waiting_.push_back(slot);
    }

    const LinkGraph& graph_;
    Vector<std::uint32_t> waiting_;
    std::size_t taken_ = 0;
    Ring ring_{};
    bool forwards_;
    bool met_ = false;
};

LinkGraph::LinkGraph(Memory& memory, bool symmetric)
    : nodes_(memory), ends_(&memory), index_(&memory), symmetric_(symmetric), visits_(memory) {}

std::uint32_t LinkGraph::find_end(std::uint32_t source, std::uint32_t target) const {
    Ring ring = targets(source);
    if (ring.count <= longest_search) {
        for (; ring.count != 0; ring = {next(ring.first), ring.count - 1}) {
            if (far_slot(ring.first) == target) return ring.first;
        }
        return none;
    }
    const std::uint32_t hash = hash_pair(source, target);
    const std::size_t mask = index_.size() - 1;
    for (std::size_t at = hash & mask; index_[at].end != none; at = (at + 1) & mask) {
        const std::uint32_t end = index_[at].end;
        if (index_[at].hash == hash && far_slot(end) == target && owner(end) == source) return end;
    }
    return none;
}

bool LinkGraph::leads(std::uint32_t from, std::uint32_t to) const {
    if (targets(from).count == 0 || sources(to).count == 0) return false;
    // The two sides take turns, so the cost is that of the one that has less to explore.
    ++searches_;
    Search ahead{*this, from, true};
    Search behind{*this, to, false};
    while (!ahead.met() && !behind.met()) {
        if (!ahead.step() || (!ahead.met() && !behind.step())) return false;
    }
    return true;
}

void LinkGraph::make_room(std::uint32_t slot) {
    nodes_.make_room(slot);
}

void LinkGraph::reserve(std::size_t more) {
    const std::size_t links = size_ + more;
    if (links > none / 2) fail({"A world has room for 2147483647 links of one kind. Unlink some first."});
    if (2 * links > ends_.capacity()) ends_.reserve(grown(ends_.capacity(), 2 * links));
    // Each new end may make its ring a long one, all of whose ends are then indexed.
    const std::size_t sides = symmetric_ ? 2 : 1;
    const std::size_t entries = std::min(sides * links, indexed_ + sides * more * (longest_search + 1));
    if (2 * entries > index_.size()) grow_index(entries);
}

std::uint32_t LinkGraph::link(std::uint32_t source, std::uint32_t target) noexcept {
    std::uint32_t link = first_unused_;
    if (link != none) {
        first_unused_ = ends_[2 * link].next;
    } else {
        link = static_cast<std::uint32_t>(ends_.size() / 2);
        ends_.resize(ends_.size() + 2);
    }
    ends_[2 * link].far_slot = target;
    ends_[2 * link + 1].far_slot = source;
    attach(2 * link);
    if (!has_one_end(link)) attach(2 * link + 1);
    ++size_;
    return link;
}

void LinkGraph::unlink(std::uint32_t link) noexcept {
    detach(2 * link);
    if (!has_one_end(link)) detach(2 * link + 1);
    ends_[2 * link].next = std::exchange(first_unused_, link);
    --size_;
}

void LinkGraph::put_last_among_targets(std::uint32_t source, std::uint32_t target) noexcept {
    put_last(find_end(source, target));
}

void LinkGraph::put_last_among_sources(std::uint32_t source, std::uint32_t target) noexcept {
    const std::uint32_t end = find_end(source, target);
    put_last(has_one_end(end / 2) ? end : end ^ 1U);
}

void LinkGraph::clear() noexcept {
    nodes_.each([](std::uint32_t, Node& node) { node = {}; });
    ends_.clear();
    if (indexed_ != 0) std::ranges::fill(index_, Entry{});
    indexed_ = size_ = with_targets_ = with_sources_ = 0;
    first_unused_ = none;
}

void LinkGraph::shrink_to_fit() noexcept {
    nodes_.release_if([](const Node& node) { return node.targets.count == 0 && node.sources.count == 0; });
    visits_.release_if([](std::uint64_t) { return true; });
    if (indexed_ == 0) index_ = Vector<Entry>{index_.get_allocator()};
    if (size_ != 0) return;
    ends_ = Vector<End>{ends_.get_allocator()};
    first_unused_ = none;
}

LinkGraph::Ring& LinkGraph::ring_of(std::uint32_t end) {
    Node& node = nodes_[owner(end)];
    return lies_among_targets(end) ? node.targets : node.sources;
}

void LinkGraph::attach(std::uint32_t end) noexcept {
    Ring& ring = ring_of(end);
    splice_in(ring, end);
    if (ring.count == 1) ++(lies_among_targets(end) ? with_targets_ : with_sources_);
    if (ring.count <= longest_search || !lies_among_targets(end)) return;
    index(end);
    if (ring.count != longest_search + 1) return;
    for (std::uint32_t other = ring.first; other != end; other = next(other)) index(other);
}

void LinkGraph::detach(std::uint32_t end) noexcept {
    Ring& ring = ring_of(end);
    if (ring.count > longest_search && lies_among_targets(end)) {
        unindex(end);
        if (ring.count == longest_search + 1) {
            for (std::uint32_t other = next(end); other != end; other = next(other)) unindex(other);
        }
    }
    splice_out(ring, end);
    if (ring.count == 0) --(lies_among_targets(end) ? with_targets_ : with_sources_);
}

void LinkGraph::splice_in(Ring& ring, std::uint32_t end) noexcept {
    End& added = ends_[end];
    if (ring.count++ == 0) {
        ring.first = added.previous = added.next = end;
    } else {
        added.next = ring.first;
        added.previous = std::exchange(ends_[ring.first].previous, end);
        ends_[added.previous].next = end;
    }
}

void LinkGraph::splice_out(Ring& ring, std::uint32_t end) noexcept {
    const End removed = ends_[end];
    ends_[removed.previous].next = removed.next;
    ends_[removed.next].previous = removed.previous;
    if (ring.first == end) ring.first = removed.next;
    --ring.count;
}

void LinkGraph::put_last(std::uint32_t end) noexcept {
    Ring& ring = ring_of(end);
    splice_out(ring, end);
    splice_in(ring, end);
}

void LinkGraph::grow_index(std::size_t entries) {
    Vector<Entry> old(std::bit_ceil(2 * entries), index_.get_allocator());
    old.swap(index_);
    for (const Entry entry : old) {
        if (entry.end != none) place(entry);
    }
}

void LinkGraph::place(Entry entry) noexcept {
    const std::size_t mask = index_.size() - 1;
    std::size_t at = entry.hash & mask;
    while (index_[at].end != none) at = (at + 1) & mask;
    index_[at] = entry;
}

void LinkGraph::index(std::uint32_t end) noexcept {
    place({end, hash_pair(owner(end), far_slot(end))});
    ++indexed_;
}

void LinkGraph::unindex(std::uint32_t end) noexcept {
    const std::size_t mask = index_.size() - 1;
    std::size_t gap = hash_pair(owner(end), far_slot(end)) & mask;
    while (index_[gap].end != end) gap = (gap + 1) & mask;
    // An entry moves back into the gap unless that would put it before the place where its search starts.
    for (std::size_t at = (gap + 1) & mask; index_[at].end != none; at = (at + 1) & mask) {
        if (((at - index_[at].hash) & mask) < ((at - gap) & mask)) continue;
        index_[gap] = index_[at];
        gap = at;
    }
    index_[gap] = {};
    --indexed_;
}

}  // namespace weft::detail
