// The parts of stores and sparse sets that need not be inline. Every store has a sparse set, but only that of
// a sparse type has a column and ever holds a row.

#include <weft/storage/tables/detail/store.hpp>

namespace weft::detail {

SparseSet::SparseSet(Memory& memory) : Rows(memory), index(memory) {}

void SparseSet::erase(Entity entity, std::uint32_t row) noexcept {
    column().destroy(row);
    pop(index[slot_of(entity)],
        [&](std::uint32_t from, std::uint32_t to) { column().relocate(from, column(), to); });
}

void SparseSet::erase_all() noexcept {
    for (std::uint32_t row = 0; row < size; ++row) index[slot_of(entities()[row])] = 0;
    clear();
}

Store::Store(Memory& memory, const TypeInfo& info, std::uint32_t number)
    : type(&info),
      by_rank(memory),
      edges(memory),
      tables(&memory),
      set(memory),
      id(number),
      sparse(info.traits.sparse) {
    if (!sparse) return;
    set.columns.emplace_back(*this, info);
    set.filled_count = 1;
}

Store::~Store() = default;

std::size_t Store::count() const {
    std::size_t total = set.size;
    for (const Table* table : tables) total += table->size;
    return total;
}

}  // namespace weft::detail
