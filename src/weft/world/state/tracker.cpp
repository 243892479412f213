// Copies the written blocks of an incremental world. A new list shares the other blocks with the old one. The
// lists and blocks that a snapshot gives up are filled again, so a steady series of them allocates nothing.

#include <weft/world/state/private/tracker.hpp>

#include <algorithm>
#include <cstring>
#include <utility>

#include <weft/world/state/private/transfer.hpp>

namespace weft::detail {
namespace {

std::size_t rows_in(std::size_t block, std::size_t rows) {
    return std::min(rows - std::min(rows, block * block_rows), block_rows);
}

bool any_raised(const std::vector<SharedFlag>& flags) {
    return !flags.empty() &&
           std::memchr(flags.data(), static_cast<int>(SharedFlag::raised), flags.size()) != nullptr;
}

// The spares that were full come last, so that a block finds about as many old values as it needs.
std::shared_ptr<Block> take_block(TrackedArray& array, std::size_t rows) {
    if (array.spare_blocks.empty()) return std::make_shared<Block>();
    const auto spare = rows == block_rows ? array.spare_blocks.end() - 1 : array.spare_blocks.begin();
    std::shared_ptr<Block> block = std::move(*spare);
    array.spare_blocks.erase(spare);
    block->digest.forget();
    block->off_digest.forget();
    return block;
}

// Calls `copy(block, first, count)` for each block of the array that is not current.
template <class Copy>
void take(TrackedArray& array, std::size_t rows, SharedBlocks& to, Copy copy) {
    if (to != array.current) array.recycle(std::move(to));
    if (!array.is_current(rows)) {
        const std::size_t count = (rows + block_rows - 1) / block_rows;
        array.make_room(count);
        SharedBlocks fresh =
            array.spare_list != nullptr ? std::move(array.spare_list) : std::make_shared<Blocks>();
        fresh->list.reserve(array.flags.capacity());
        fresh->rows = rows;
        fresh->block_bytes = fresh->switched_off = 0;
        fresh->digest.forget();
        fresh->off_digest.forget();
        for (std::size_t index = 0; index < count; ++index) {
            const bool is_current = array.is_current(index, rows);
            Block& block = *fresh->list.emplace_back(is_current ? array.current->list[index]
                                                                : take_block(array, rows_in(index, rows)));
            if (!is_current) copy(block, index * block_rows, rows_in(index, rows));
            fresh->block_bytes += block.bytes();
            fresh->switched_off += block.off.size();
        }
        to = nullptr;
        array.adopt(std::move(fresh));
    }
    to = array.current;
}

template <class T>
void take_plain(TrackedArray& array, const T* values, std::size_t rows, SharedBlocks& to) {
    take(array, rows, to, [&](Block& block, std::size_t first, std::size_t count) {
        block.values.assign(*type_info<T>, values + first, count);
    });
}

}  // namespace

bool TrackedArray::is_current(std::size_t block, std::size_t rows) const {
    return block < flags.size() && flags[block] == SharedFlag::lowered &&
           rows_in(block, rows) == rows_in(block, current->rows);
}

bool TrackedArray::is_current(std::size_t rows) const {
    return current != nullptr && current->rows == rows && !any_raised(flags);
}

void TrackedArray::make_room(std::size_t blocks) {
    if (blocks <= spare_blocks.capacity()) return;
    const std::size_t capacity = std::max(blocks, flags.capacity() + flags.capacity() / 2);
    flags.reserve(capacity);
    marks.flags = flags.data();
    spare_blocks.reserve(capacity);
}

void TrackedArray::adopt(SharedBlocks blocks) noexcept {
    flags.assign(blocks != nullptr ? blocks->list.size() : 0, SharedFlag::lowered);
    marks.rows = blocks != nullptr ? blocks->rows : 0;
    marks.flags = flags.data();
    recycle(std::exchange(current, std::move(blocks)));
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): it takes the caller's share, and gives that up.
void TrackedArray::recycle(SharedBlocks blocks) noexcept {
    if (!is_sole_owner(blocks)) return;
    // A snapshot of another world may have had anything in this place.
    const TypeInfo* type =
        current != nullptr && current->rows != 0 ? current->list.front()->values.type() : nullptr;
    for (std::shared_ptr<Block>& block : blocks->list) {
        if (spare_blocks.size() == spare_blocks.capacity()) break;
        if (!is_sole_owner(block) || block->values.type() != type) continue;
        const bool is_full = block->values.size() == block_rows;
        block->values.retire();
        spare_blocks.insert(is_full ? spare_blocks.end() : spare_blocks.begin(), std::move(block));
    }
    blocks->list.clear();
    spare_list = std::move(blocks);
}

void TrackedLinks::adopt(std::shared_ptr<LinkBlock> links) noexcept {
    current = std::move(links);
    version = store.version();
    data_flag = SharedFlag::lowered;
    store.written = {current != nullptr ? 1U : 0U, &data_flag};
}

Tracker::Tracker(Storage& storage) : storage_(storage) {
    storage_.set_incremental(true);
}

Tracker::~Tracker() {
    storage_.set_incremental(false);
    for (TrackedArray& array : arrays_) array.marks = {};
    for (TrackedLinks& links : links_) links.store.written = {};
}

TrackedArray& Tracker::array_of(Written& marks) {
    if (marks.tracked == nullptr) marks.tracked = &arrays_.emplace_back(marks);
    return *marks.tracked;
}

TrackedArray& Tracker::entities(const Rows& rows) {
    TrackedArray& array = array_of(rows.written);
    if (!any_raised(array.flags)) return array;
    for (std::size_t block = 0; block < array.flags.size(); ++block) {
        if (array.flags[block] == SharedFlag::lowered) continue;
        for (const Column& its : rows.filled()) its.written.mark(block * block_rows);
    }
    return array;
}

TrackedArray& Tracker::column(const Rows& rows, const Column& column) {
    TrackedArray& array = array_of(column.written);
    array.column = &column;
    array.owner = &rows;
    return array;
}

TrackedLinks& Tracker::links(const LinkStore& store) {
    const auto known = std::ranges::find(links_, &store, [](const TrackedLinks& its) { return &its.store; });
    return known != links_.end() ? *known : links_.emplace_back(store);
}

void Tracker::take_slots(SharedBlocks& to) {
    take_plain(slots(), storage_.slots.data(), storage_.slots.size(), to);
}

void Tracker::take_entities(const Rows& rows, SharedBlocks& to) {
    take_plain(entities(rows), rows.entities(), rows.size, to);
}

void Tracker::take_column(const Rows& rows, const Column& column, SharedBlocks& to) {
    take(this->column(rows, column), rows.size, to, [&](Block& block, std::size_t first, std::size_t count) {
        block.values.assign(*column.type, column.at(first), count);
        if (column.added != nullptr) {
            block.added.assign(*type_info<Tick>, column.added + first, count);
            block.changed.assign(*type_info<Tick>, column.changed + first, count);
        }
        if (column.off == nullptr) return;
        block.off.reset(*type_info<Entity>);
        list_switched_off(rows, column, first, first + count, block.off);
    });
}

void Tracker::forget() noexcept {
    for (TrackedArray& array : arrays_) array.adopt(nullptr);
    for (TrackedLinks& its : links_) its.adopt(nullptr);
}

void Tracker::forget_emptied() noexcept {
    for (TrackedArray& array : arrays_) {
        if (array.owner != nullptr && array.owner->size == 0 && array.current != nullptr &&
            array.current->rows != 0)
            array.adopt(nullptr);
    }
}

void Tracker::shrink_to_fit() noexcept {
    for (TrackedArray& array : arrays_) {
        if (array.owner != nullptr && array.owner->size == 0) array.adopt(nullptr);
        array.spare_blocks.clear();
        array.spare_list = nullptr;
    }
}

}  // namespace weft::detail
