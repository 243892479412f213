// Counts the memory of snapshots that share blocks, and empties one for reuse. Two states share a block only
// at the same place of the same array, so comparing them takes no search and skips an array that is the same.

#include <algorithm>

#include <weft/world/state/private/transfer.hpp>

namespace weft::detail {
namespace {

std::size_t bytes_beyond(const SharedBlocks& blocks, const SharedBlocks& other) {
    if (blocks == nullptr || blocks == other) return 0;
    std::size_t bytes = sizeof(Blocks) + blocks->list.capacity() * sizeof(blocks->list[0]);
    if (other == nullptr) return bytes + blocks->block_bytes;
    for (std::size_t index = 0; index < blocks->list.size(); ++index) {
        if (index >= other->list.size() || blocks->list[index] != other->list[index])
            bytes += blocks->list[index]->bytes();
    }
    return bytes;
}

// The element of the other list that is `alike`, which is usually at the same position, or else an empty one.
template <class T, class Alike>
const T& counterpart(const Recycled<T>& others, std::size_t position, const T& empty, Alike alike) {
    if (position < others.size() && alike(others[position])) return others[position];
    const T* found = std::find_if(others.begin(), others.end(), alike);
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): each caller names its `empty`.
    return found != others.end() ? *found : empty;
}

std::size_t bytes_in_tables(const FlatState& flat, const FlatState& other) {
    const FlatTable no_table;
    const FlatColumn no_column;
    std::size_t bytes = 0;
    for (std::size_t rank = 0; rank < flat.tables.size(); ++rank) {
        const FlatTable& its = rank < other.tables.size() ? other.tables[rank] : no_table;
        bytes += bytes_beyond(flat.tables[rank].entity_blocks, its.entity_blocks);
        for (std::size_t position = 0; const FlatColumn& column : flat.tables[rank].columns) {
            const auto alike = [&](const FlatColumn& twin) {
                return twin.values.type() == column.values.type();
            };
            bytes +=
                bytes_beyond(column.blocks, counterpart(its.columns, position++, no_column, alike).blocks);
        }
    }
    return bytes;
}

std::size_t bytes_in_sets(const FlatState& flat, const FlatState& other) {
    const FlatSet no_set;
    std::size_t bytes = 0;
    for (std::size_t position = 0; const FlatSet& set : flat.sets) {
        const FlatSet& its = counterpart(other.sets, position++, no_set, [&](const FlatSet& twin) {
            return twin.column.values.type() == set.column.values.type();
        });
        bytes += bytes_beyond(set.entity_blocks, its.entity_blocks) +
                 bytes_beyond(set.column.blocks, its.column.blocks);
    }
    return bytes;
}

std::size_t bytes_in_links(const FlatState& flat, const FlatState& other) {
    std::size_t bytes = 0;
    for (const FlatLinks& kind : flat.links) {
        if (kind.block == nullptr || std::ranges::count(other.links, kind.block, &FlatLinks::block) != 0)
            continue;
        const FlatLinks& links = kind.block->links;
        bytes += sizeof(LinkBlock) + links.pairs.bytes_held() + links.target_order.bytes_held() +
                 links.values.bytes_held();
    }
    return bytes;
}

}  // namespace

std::size_t bytes_of(const FlatState& flat, const FlatState* sharer) {
    std::size_t total = sizeof(FlatState);
    each_array(
        flat, [&](const Values& values) { total += sizeof(values) + values.bytes_held(); },
        [](const auto& list) { return list.held(); });
    if (flat.slot_blocks == nullptr && flat.tables.empty() && flat.links.empty()) return total;
    const FlatState nobody{};
    const FlatState& other = sharer != nullptr ? *sharer : nobody;
    return total + bytes_beyond(flat.slot_blocks, other.slot_blocks) + bytes_in_tables(flat, other) +
           bytes_in_sets(flat, other) + bytes_in_links(flat, other);
}

void retire(FlatState& flat) noexcept {
    each_array(flat, [](Values& values) { values.retire(); });
    each_blocks(flat, [](SharedBlocks& blocks) {
        if (!is_sole_owner(blocks)) return blocks.reset();
        std::erase_if(blocks->list,
                      [](const std::shared_ptr<Block>& block) { return !is_sole_owner(block); });
        blocks->block_bytes = 0;
        for (const std::shared_ptr<Block>& block : blocks->list) {
            block->values.retire();
            blocks->block_bytes += block->bytes();
        }
    });
    for (FlatLinks& links : flat.links) links.block = nullptr;
}

}  // namespace weft::detail
