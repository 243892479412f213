#pragma once

// What makes a world incremental. For each array it keeps the blocks that were last copied from it, or
// restored into it, and the flags in which storage marks writes. A block whose flag is down, and whose number
// of rows is the same, equals the world's. Everything else is copied when it is next asked for.

#include <cstddef>
#include <deque>
#include <memory>
#include <vector>

#include <weft/storage/detail/storage.hpp>
#include <weft/world/state/detail/flat_state.hpp>

namespace weft::detail {

struct TrackedArray {
    explicit TrackedArray(Written& its_marks) : marks(its_marks) {}

    /// Whether the block with that index equals the world's, if the array has that many rows now.
    [[nodiscard]] bool is_current(std::size_t block, std::size_t rows) const;
    [[nodiscard]] bool is_current(std::size_t rows) const;
    /// Makes sure that `adopt` cannot fail for an array of that many blocks.
    void make_room(std::size_t blocks);
    /// Notes that the world's array now equals these blocks, or with null that nothing is known of it.
    void adopt(SharedBlocks blocks) noexcept;
    /// Lets go of blocks, and keeps for reuse those that nobody else has.
    void recycle(SharedBlocks blocks) noexcept;

    Written& marks;
    /// For a column of components, the column and the rows that it belongs to.
    const Column* column = nullptr;
    const Rows* owner = nullptr;
    SharedBlocks current;
    std::vector<SharedFlag> flags;
    std::vector<std::shared_ptr<Block>> spare_blocks;
    SharedBlocks spare_list;
};

/// The links of one kind, which are one block.
struct TrackedLinks {
    explicit TrackedLinks(const LinkStore& its_store) : store(its_store) {}

    [[nodiscard]] bool is_current() const {
        return current != nullptr && version == store.version() && data_flag == SharedFlag::lowered;
    }
    /// Notes that the world's links now equal these.
    void adopt(std::shared_ptr<LinkBlock> links) noexcept;

    const LinkStore& store;
    std::shared_ptr<LinkBlock> current;
    std::uint64_t version = 0;
    SharedFlag data_flag = SharedFlag::lowered;
};

class Tracker {
public:
    explicit Tracker(Storage& storage);
    Tracker(const Tracker&) = delete;
    Tracker& operator=(const Tracker&) = delete;
    ~Tracker();

    /// Whether a column is kept in blocks. A tag has nothing to keep, and some values cannot be copied.
    [[nodiscard]] static bool keeps(const TypeInfo& type) {
        return type.traits.copyable && (type.size != 0 || has_extras(type.traits));
    }

    // Each of these three brings an array's blocks up to date, and puts them in place of what `to` had. The
    // entities of some rows must be taken before their columns.
    void take_slots(SharedBlocks& to);
    void take_entities(const Rows& rows, SharedBlocks& to);
    void take_column(const Rows& rows, const Column& column, SharedBlocks& to);

    // These find the record of an array, or make it.
    [[nodiscard]] TrackedArray& slots() { return array_of(storage_.slots.written); }
    /// It also passes the marks of rows that changed hands on to the columns.
    [[nodiscard]] TrackedArray& entities(const Rows& rows);
    [[nodiscard]] TrackedArray& column(const Rows& rows, const Column& column);
    [[nodiscard]] TrackedLinks& links(const LinkStore& store);

    /// Compares a few blocks that are taken for unwritten with the world, and fails if one differs.
    void audit();
    /// Call after the world's state was replaced by one that has no blocks.
    void forget() noexcept;
    /// Lets go of the copies of arrays that have no rows now, and that nobody asks for.
    void forget_emptied() noexcept;
    void shrink_to_fit() noexcept;

private:
    [[nodiscard]] TrackedArray& array_of(Written& marks);

    Storage& storage_;
    std::deque<TrackedArray> arrays_;
    std::deque<TrackedLinks> links_;
    /// Where the audit goes on. The kinds of link count as arrays after the last.
    std::size_t audited_array_ = 0;
    std::size_t audited_block_ = 0;
};

}  // namespace weft::detail
