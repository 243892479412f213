#pragma once

// The links of a kind that allows many targets. A link has a number and two ends. End `2 * link` lies in its
// source's ring of targets, and end `2 * link + 1` in its target's ring of sources. A symmetric kind has no
// direction, so both ends lie in rings of targets. The order of each ring is state; the numbers are not.

#include <cstddef>
#include <cstdint>

#include <weft/storage/memory/detail/paged.hpp>
#include <weft/storage/tables/detail/slots.hpp>

namespace weft::detail {

/// It deals in slots. Finding, making and cutting a link take constant time.
class LinkGraph {
public:
    /// A slot's links in one direction, in order of linking.
    struct Ring {
        std::uint32_t first;
        std::uint32_t count;
    };

    LinkGraph(Memory& memory, bool symmetric);

    [[nodiscard]] Ring targets(std::uint32_t source) const {
        const Node* node = nodes_.find(source);
        return node != nullptr ? node->targets : Ring{};
    }
    [[nodiscard]] Ring sources(std::uint32_t target) const {
        const Node* node = nodes_.find(target);
        return node == nullptr ? Ring{} : symmetric_ ? node->targets : node->sources;
    }
    /// The slot that an end leads to.
    [[nodiscard]] std::uint32_t far_slot(std::uint32_t end) const { return ends_[end].far_slot; }
    /// The next end of the same ring.
    [[nodiscard]] std::uint32_t next(std::uint32_t end) const { return ends_[end].next; }

    /// Whether `test(slot)` holds for any slot that the ring leads to. It stops at the first.
    template <class Test>
    [[nodiscard]] bool any(Ring ring, Test test) const {
        for (std::uint32_t end = ring.first; ring.count != 0; --ring.count, end = next(end)) {
            if (test(far_slot(end))) return true;
        }
        return false;
    }
    /// Calls `visit(slot)` for each slot that may have links, lowest first.
    template <class Visit>
    void each_slot(Visit visit) const {
        nodes_.each([&](std::uint32_t slot, const Node& node) {
            if (node.targets.count != 0 || node.sources.count != 0) visit(slot);
        });
    }

    /// The end in the source's ring of targets that leads to the target, or `none`.
    [[nodiscard]] std::uint32_t find_end(std::uint32_t source, std::uint32_t target) const;
    /// Whether links lead from one slot to another. It may allocate, and only one thread may call it at a
    /// time.
    [[nodiscard]] bool leads(std::uint32_t from, std::uint32_t to) const;

    /// Makes sure that the slot can be an end of a link.
    void make_room(std::uint32_t slot);
    /// Makes sure that `more` further links fit. Their numbers will be below the number of links by then, or
    /// will have been used before.
    void reserve(std::size_t more);
    /// Links a pair that is not linked, and returns the link's number.
    std::uint32_t link(std::uint32_t source, std::uint32_t target) noexcept;
    void unlink(std::uint32_t link) noexcept;
    /// Makes a linked pair the last of the source's targets.
    void put_last_among_targets(std::uint32_t source, std::uint32_t target) noexcept;
    /// Makes a linked pair the last of the target's sources.
    void put_last_among_sources(std::uint32_t source, std::uint32_t target) noexcept;
    void clear() noexcept;
    void shrink_to_fit() noexcept;

    /// How many slots have targets, and how many have sources.
    [[nodiscard]] std::size_t slots_with_targets() const { return with_targets_; }
    [[nodiscard]] std::size_t slots_with_sources() const {
        return symmetric_ ? with_targets_ : with_sources_;
    }

private:
    friend class Validator;

    /// A ring of targets is searched from end to end up to this length. The ends of a longer one are indexed.
    static constexpr std::uint32_t longest_search = 8;

    struct End {
        std::uint32_t far_slot;
        std::uint32_t previous;
        /// In the first end of an unused link, the number of the next unused one.
        std::uint32_t next;
    };
    struct Node {
        Ring targets;
        Ring sources;
    };
    struct Entry {
        std::uint32_t end = none;
        std::uint32_t hash = 0;
    };
    class Search;

    /// The slot in whose ring an end lies.
    [[nodiscard]] std::uint32_t owner(std::uint32_t end) const { return ends_[end ^ 1U].far_slot; }
    [[nodiscard]] bool lies_among_targets(std::uint32_t end) const { return symmetric_ || end % 2 == 0; }
    /// Whether the link's second end lies in no ring. A symmetric link from a slot to itself is listed once.
    [[nodiscard]] bool has_one_end(std::uint32_t link) const {
        return symmetric_ && far_slot(2 * link) == far_slot(2 * link + 1);
    }
    [[nodiscard]] Ring& ring_of(std::uint32_t end);

    void attach(std::uint32_t end) noexcept;
    void detach(std::uint32_t end) noexcept;
    void splice_in(Ring& ring, std::uint32_t end) noexcept;
    void splice_out(Ring& ring, std::uint32_t end) noexcept;
    void put_last(std::uint32_t end) noexcept;

    void grow_index(std::size_t entries);
    void place(Entry entry) noexcept;
    void index(std::uint32_t end) noexcept;
    void unindex(std::uint32_t end) noexcept;

    Paged<Node> nodes_;
    Vector<End> ends_;
    /// A hash table with linear probing, from a source and a target to an end. It is at most half full.
    Vector<Entry> index_;
    std::size_t indexed_ = 0;
    std::size_t size_ = 0;
    std::size_t with_targets_ = 0;
    std::size_t with_sources_ = 0;
    std::uint32_t first_unused_ = none;
    bool symmetric_;
    /// For `leads`: which search, and which side of it, last came to each slot.
    mutable Paged<std::uint64_t> visits_;
    mutable std::uint64_t searches_ = 0;
};

}  // namespace weft::detail
