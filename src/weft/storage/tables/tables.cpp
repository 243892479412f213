// Tables are found by hashing their stores in a fixed order: those with bytes or marks first, and then by id.
// The table that differs by one type is cached as an edge in that type's store, so adding or removing a
// component seldom hashes.

#include <weft/storage/tables/detail/tables.hpp>

#include <algorithm>

#include <weft/storage/tables/private/edge.hpp>

namespace weft::detail {
namespace {

bool is_filled(const Store* store) {
    return store->type->size != 0 || has_extras(store->type->traits);
}

void list_stores(const Table& table, Vector<Store*>& stores) {
    stores.clear();
    for (const Column& column : table.columns) stores.push_back(column.store);
}

}  // namespace

Tables::Tables(Memory& memory)
    : ranked_(1, nullptr, &memory),
      occupied_(1, 0, &memory),
      all_(&memory),
      buckets_(16, nullptr, &memory),
      scratch_(&memory),
      edges_(&memory),
      memory_(memory) {
    of({});
}

Table*& Tables::bucket_for(std::span<Store* const> stores) {
    std::uint64_t hash = 0;
    for (const Store* store : stores) hash = (hash + store->id + 1) * 0x9E3779B97F4A7C15U;
    for (hash >>= 32U;; ++hash) {
        Table*& table = buckets_[hash & (buckets_.size() - 1)];
        if (table == nullptr || std::ranges::equal(table->columns, stores, {}, &Column::store)) return table;
    }
}

Table& Tables::of(std::span<Store*> stores) {
    // NOLINTNEXTLINE(bugprone-nondeterministic-pointer-iteration-order): no address is compared.
    std::sort(stores.begin(), stores.end(), [](const Store* a, const Store* b) {
        return is_filled(a) != is_filled(b) ? is_filled(a) : a->id < b->id;
    });
    if (Table* known = bucket_for(stores)) return *known;
    if (all_.size() * 2 >= buckets_.size()) {
        Vector<Store*> others{&memory_};
        for (const Owned<Table>& table : all_) others.reserve(table->columns.size());
        buckets_ = Vector<Table*>(buckets_.size() * 2, nullptr, &memory_);
        for (const Owned<Table>& table : all_) {
            list_stores(*table, others);
            bucket_for(others) = table.get();
        }
    }
    Table& table = make(stores);
    bucket_for(stores) = &table;
    return table;
}

Table& Tables::make(std::span<Store* const> stores) {
    Owned<Table> table = make_owned<Table>(memory_, memory_);
    table->id = static_cast<std::uint32_t>(all_.size());
    table->columns.reserve(stores.size());
    for (Store* store : stores) {
        const Column& column = table->columns.emplace_back(*store, *store->type);
        if (is_filled(store)) ++table->filled_count;
        table->watched = table->watched || store->watched;
        table->plain = table->plain && column.plain;
    }
    reserve_one(all_);
    for (Store* store : stores) reserve_one(store->tables);
    for (Store* store : stores) store->tables.push_back(table.get());
    return *all_.emplace_back(std::move(table));
}

Table& Tables::across(Table& table, Store& store) {
    return *edge(table, store).to;
}

void Tables::plan(Edge& edge, Store& store) {
    store.planned_edges.make_room(edge.from->rank, allowance_);
    store.planned_edges.entry(edge.from->rank) = &edge;
    edge.plan();
}

Edge& Tables::add_edge(Table& table, Store& store) {
    list_stores(table, scratch_);
    if (std::erase(scratch_, &store) == 0) scratch_.push_back(&store);
    Table& other = of(scratch_);
    store.edges.make_room(table.id, allowance_);
    const Buffer& room = edges_.emplace_back(memory_, sizeof(Edge) + table.filled_count * sizeof(Edge::Step));
    return *(store.edges.entry(table.id) = ::new (room.data()) Edge{table, other});
}

void Tables::open_slowly(Table& table, std::size_t count) {
    table.make_room(count);
    if (table.rank == 0) {
        prepare_rank(table, ranked_.size());
        rank_next(table);
    }
    update(table);
}

void Tables::prepare_rank(const Table& table, std::size_t rank) {
    if (ranked_.capacity() <= rank) ranked_.reserve(grown(ranked_.capacity(), rank + 1));
    if (occupied_.size() <= rank / 64) occupied_.resize(rank / 64 + 1);
    for (const Column& column : table.columns) column.store->make_room(rank, allowance_);
}

void Tables::rank_next(Table& table) noexcept {
    table.rank = static_cast<std::uint32_t>(ranked_.size());
    ranked_.push_back(&table);
    table.announce_layout();
    ++version;
}

void Tables::rerank(std::span<Table* const> tables) noexcept {
    const auto kept = static_cast<std::size_t>(std::ranges::mismatch(tables, by_rank()).in1 - tables.begin());
    while (by_rank().size() > kept) {
        Table& table = *ranked_.back();
        table.clear();
        update(table);
        for (const Column& column : table.columns) column.store->enter(table.rank, nullptr);
        table.rank = 0;
        table.announce_layout();
        ranked_.pop_back();
        ++version;
        ++epoch;
    }
    for (Table* table : tables.subspan(kept)) rank_next(*table);
}

}  // namespace weft::detail
