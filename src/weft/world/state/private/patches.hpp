#pragma once

// Restores the arrays of a state that is in blocks. Only the blocks that differ from the world's are
// replaced, which in a world that is not incremental is all of them. As in the rest of a restore, the
// `prepare` calls may fail and change no state, and the `replace` calls cannot fail.

#include <cstddef>
#include <span>

#include <weft/world/state/private/tracker.hpp>

namespace weft::detail {

class Patches {
public:
    /// The tracker is null unless the world is incremental.
    Patches(Storage& storage, Tracker* tracker, const FlatState& flat);

    void prepare_slots();
    /// Call it for each table by rank, and then for each set. If `emptied`, the rows will be cleared first.
    void prepare_rows(Rows& rows, const SharedBlocks& entities, std::span<const FlatColumn> columns,
                      bool emptied);

    /// Calls `visit(first, present, restored)` for each stretch of slots that will change.
    template <class Visit>
    void each_change_of_slots(Visit visit) const {
        const std::span<const Slot> present = storage_.slots.all();
        const auto from = [&](std::size_t first) { return present.subspan(std::min(first, present.size())); };
        for (std::size_t index = 0; index < slot_patches_; ++index) {
            const Patch& patch = patches_[index];
            const std::span<const Slot> rest = from(patch.first);
            visit(patch.first, rest.first(std::min(rest.size(), block_rows)),
                  patch.block->values.as<const Slot>());
        }
        const std::size_t end = flat_.slot_blocks->list.size() * block_rows;
        if (end < present.size()) visit(end, from(end), std::span<const Slot>{});
    }

    void replace_slots(std::size_t alive) noexcept;
    /// Call it in the order of `prepare_rows`. `set` is the rows themselves if they are a sparse set.
    void replace_rows(Rows& rows, SparseSet* set, std::size_t size) noexcept;
    /// Call it last, when every entity is in its place.
    void finish() noexcept;

private:
    struct Patch {
        /// Null for slots.
        const Rows* rows;
        /// Null for slots and entities.
        const Column* column;
        std::size_t first;
        const Block* block;
    };
    struct Adoption {
        TrackedArray* array;
        const SharedBlocks* blocks;
    };

    void add_patches(TrackedArray* array, const Rows* rows, const Column* column, const SharedBlocks& blocks,
                     bool emptied);
    void take_out(Rows& rows, SparseSet* set, const Column* column, std::size_t first,
                  std::size_t end) noexcept;
    void put_in(Rows& rows, SparseSet* set, const Patch& patch) noexcept;

    Storage& storage_;
    Tracker* tracker_;
    const FlatState& flat_;
    Scratch<Patch> patches_;
    Scratch<Adoption> adoptions_;
    /// For each patch whose copying could fail, in order, a copy that was made in advance.
    Vector<Values> copies_;
    /// The first patches are those of the slots.
    std::size_t slot_patches_ = 0;
    std::size_t next_patch_ = 0;
    std::size_t next_copy_ = 0;
};

}  // namespace weft::detail
