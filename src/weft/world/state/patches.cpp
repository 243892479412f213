// Lists the blocks that a restore must replace, and replaces them. All that goes is taken out of a table
// before anything is put in, since an entity may have moved from one block to another.

#include <weft/world/state/private/patches.hpp>

#include <algorithm>

#include <weft/storage/index/private/value_index.hpp>

namespace weft::detail {
namespace {

template <class Count>
std::size_t sum_over_arrays(const FlatState& flat, Count count) {
    std::size_t sum = 0;
    each_blocks(flat, [&](const SharedBlocks& blocks) { sum += blocks != nullptr ? count(*blocks) : 0; });
    return sum;
}

}  // namespace

Patches::Patches(Storage& storage, Tracker* tracker, const FlatState& flat)
    : storage_(storage),
      tracker_(tracker),
      flat_(flat),
      patches_(storage.scratch,
               sum_over_arrays(flat, [](const Blocks& blocks) { return blocks.list.size(); })),
      adoptions_(storage.scratch, sum_over_arrays(flat, [](const Blocks&) { return std::size_t{1}; })),
      copies_(&storage.memory) {}

void Patches::add_patches(TrackedArray* array, const Rows* rows, const Column* column,
                          const SharedBlocks& blocks, bool emptied) {
    const std::size_t present = rows != nullptr ? rows->size : storage_.slots.size();
    const bool may_keep = array != nullptr && array->current != nullptr && !emptied;
    if (may_keep && array->current == blocks && array->is_current(present)) return;
    if (array != nullptr) {
        array->make_room(blocks->list.size());
        adoptions_.push({array, &blocks});
    }
    for (std::size_t index = 0; index < blocks->list.size(); ++index) {
        const std::shared_ptr<Block>& block = blocks->list[index];
        if (may_keep && array->is_current(index, present) && array->current->list[index] == block) continue;
        patches_.push({rows, column, index * block_rows, block.get()});
        const Values& values = block->values;
        if (!values.type()->trivial())
            copies_.emplace_back(storage_.memory).assign(*values.type(), values.data(), values.size());
    }
}

void Patches::prepare_slots() {
    add_patches(tracker_ != nullptr ? &tracker_->slots() : nullptr, nullptr, nullptr, flat_.slot_blocks,
                false);
    next_patch_ = slot_patches_ = patches_.size();
}

void Patches::prepare_rows(Rows& rows, const SharedBlocks& entities, std::span<const FlatColumn> columns,
                           bool emptied) {
    const std::size_t first = patches_.size();
    add_patches(tracker_ != nullptr ? &tracker_->entities(rows) : nullptr, &rows, nullptr, entities, emptied);
    if (Store* store = rows.columns.size() == 1 ? rows.columns[0].store : nullptr;
        store != nullptr && store->sparse) {
        for (const Patch& patch : std::span{patches_.begin() + first, patches_.end()}) {
            for (const Entity entity : patch.block->values.as<const Entity>())
                store->set.index.make_room(slot_of(entity));
        }
    }
    for (const FlatColumn& flat : columns) {
        if (flat.blocks == nullptr) continue;
        const Column& column =
            *std::ranges::find(rows.columns, storage_.find_store(*flat.values.type()), &Column::store);
        add_patches(tracker_ != nullptr ? &tracker_->column(rows, column) : nullptr, &rows, &column,
                    flat.blocks, emptied);
    }
}

void Patches::replace_slots(std::size_t alive) noexcept {
    for (const Patch& patch : std::span{patches_.begin(), slot_patches_})
        storage_.slots.overwrite(patch.first, patch.block->values.as<const Slot>());
    storage_.slots.take_over(flat_.slot_blocks->rows, flat_.first_free, alive);
}

void Patches::take_out(Rows& rows, SparseSet* set, const Column* column, std::size_t first,
                       std::size_t end) noexcept {
    if (column != nullptr) {
        if (column->store->index != nullptr) column->store->index->forget();
        if (first < end) column->destroy_rows(first, end);
        return;
    }
    ++rows.departures;
    for (std::size_t row = first; set != nullptr && row < end; ++row)
        set->index[slot_of(rows.entities()[row])] = 0;
}

void Patches::put_in(Rows& rows, SparseSet* set, const Patch& patch) noexcept {
    const Block& block = *patch.block;
    const std::size_t end = patch.first + block.values.size();
    void* place = patch.column != nullptr ? static_cast<void*>(patch.column->at(patch.first))
                                          : rows.entities() + patch.first;
    if (block.values.type()->trivial()) {
        copy_values(*block.values.type(), place, block.values.data(), block.values.size());
    } else {
        copies_[next_copy_++].relocate_to(place);
    }
    if (patch.column == nullptr) {
        for (std::size_t row = patch.first; set != nullptr && row < end; ++row)
            set->index[slot_of(rows.entities()[row])] = static_cast<std::uint32_t>(row + 1);
    } else if (!block.added.empty()) {
        std::ranges::copy(block.added.as<const Tick>(), patch.column->added + patch.first);
        std::ranges::copy(block.changed.as<const Tick>(), patch.column->changed + patch.first);
        patch.column->summarise_marks(patch.first, end);
    }
}

void Patches::replace_rows(Rows& rows, SparseSet* set, std::size_t size) noexcept {
    const Patch* first = patches_.begin() + next_patch_;
    while (next_patch_ < patches_.size() && patches_[next_patch_].rows == &rows) ++next_patch_;
    const std::span<const Patch> own{first, patches_.begin() + next_patch_};

    // A destructor that looks at the world finds no row that is half gone.
    const std::size_t old_size = std::exchange(rows.size, 0);
    for (const Patch& patch : own)
        take_out(rows, set, patch.column, patch.first, std::min(patch.first + block_rows, old_size));
    if (const std::size_t tail = (size + block_rows - 1) / block_rows * block_rows; tail < old_size) {
        take_out(rows, set, nullptr, tail, old_size);
        for (const Column& column : rows.filled()) take_out(rows, set, &column, tail, old_size);
    }
    for (const Patch& patch : own) put_in(rows, set, patch);
    rows.size = static_cast<std::uint32_t>(size);
}

void Patches::finish() noexcept {
    for (const Patch& patch : std::span{patches_.begin() + slot_patches_, patches_.end()}) {
        for (const Entity entity : patch.block->off.as<const Entity>())
            patch.column->set_off(patch.column->store->locate(entity, storage_.slots[slot_of(entity)]).row,
                                  true);
        // A destructor may have searched, and so built the index from rows that were not yet back.
        if (patch.column != nullptr && patch.column->store->index != nullptr)
            patch.column->store->index->forget();
    }
    for (const auto& [array, blocks] : adoptions_) array->adopt(*blocks);
}

}  // namespace weft::detail
