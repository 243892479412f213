// The parts of stores and sparse sets that need not be inline. Every store has a sparse set, but only that of
// a sparse type has a column and ever holds a row.

#include <weft/storage/tables/detail/store.hpp>

#include <weft/storage/tables/private/relocate.hpp>

namespace weft::detail {

SparseSet::SparseSet(Memory& memory) : Rows(memory), index(memory) {}

void SparseSet::erase(Entity entity, std::uint32_t row) noexcept {
    column().destroy(row);
    pop(index[slot_of(entity)],
        [&](std::uint32_t from, std::uint32_t to) { relocate(column(), from, column(), to); });
}

void SparseSet::erase_all() noexcept {
    for (std::uint32_t row = 0; row < size; ++row) index[slot_of(entities()[row])] = 0;
    clear();
}

Store::Store(Memory& memory, const TypeInfo& info, std::uint32_t number)
    : type(&info),
      by_rank(memory),
      edges(memory),
      planned_edges(memory),
      tables(&memory),
      set(memory),
      id(number),
      sparse(info.traits.sparse),
      values_(&memory) {
    if (!sparse) return;
    set.columns.emplace_back(*this, info);
    set.filled_count = 1;
}

Store::~Store() = default;

void Store::make_room(std::size_t rank, std::size_t& allowance) {
    if (type->binary == nullptr) return by_rank.make_room(rank, allowance);
    // A program can compile only so many types, and their look-ups are the ones that must be fastest.
    if (values_.capacity() <= rank) values_.reserve(grown(values_.capacity(), rank + 1));
    values = values_.data();
    update_shortcut();
    std::size_t unlimited = rank;
    by_rank.make_room(rank, unlimited);
    if (values_.size() <= rank) values_.resize(rank + 1);
    update_shortcut();
}

void Store::update_shortcut() noexcept {
    const auto ranks = static_cast<std::uint32_t>(values_.size());
    if (shortcut != nullptr) *shortcut = {type, this, values, ranks, incremental ? 0 : ranks};
}

void Store::enter(std::uint32_t rank, const Column* column) noexcept {
    by_rank.entry(rank) = column;
    if (values == nullptr) return;
    values[rank] = column == nullptr ? nullptr
                   : type->size != 0 ? column->at(0)
                                     : static_cast<std::byte*>(type->tag);
}

std::size_t Store::count() const {
    std::size_t total = set.size;
    for (const Table* table : tables) total += table->size;
    return total;
}

}  // namespace weft::detail
