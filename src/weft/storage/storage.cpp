// The changes to rows, slots and sparse sets. Each finds all its memory first, and cannot fail after that.
// They also mark the values that arrive, and keep the indexes of values in step.

#include <weft/storage/detail/storage.hpp>

#include <algorithm>

#include <weft/reflect/private/defined_type.hpp>
#include <weft/storage/detail/misuse.hpp>
#include <weft/storage/index/private/value_index.hpp>
#include <weft/storage/tables/private/edge.hpp>
#include <weft/storage/tables/private/relocate.hpp>

namespace weft::detail {
namespace {

// Constructors and destructors are the user's code, and must not restructure the world in the middle of a
// change. Unlike a `Lock`, this applies no waiting commands when it ends.
class Busy {
public:
    explicit Busy(Guard& guard) : guard_(guard) { ++guard_.locks; }
    Busy(const Busy&) = delete;
    Busy& operator=(const Busy&) = delete;
    ~Busy() { --guard_.locks; }

private:
    Guard& guard_;
};

// Any `on_match` hook may have to hear of a type that hides, even a hook that is older than its store.
bool is_always_watched(const TypeInfo& type) {
    return type.traits.tracked || type.traits.hides;
}

void add_to_index(const Store& store, std::span<const Entity> entities) noexcept {
    if (store.index == nullptr) return;
    for (const Entity entity : entities) store.index->add(entity);
}

void remove_from_index(const Store& store, std::span<const Entity> entities) noexcept {
    if (store.index == nullptr) return;
    for (const Entity entity : entities) store.index->remove(entity);
}

void erase_from_set(Store& store, Entity entity, std::uint32_t row) noexcept {
    remove_from_index(store, {&entity, 1});
    store.set.erase(entity, row);
    // A destructor may have searched, and so built the index with the entity in it.
    remove_from_index(store, {&entity, 1});
}

}  // namespace

Storage::Storage(Memory& source, DefinedTypes& defined_types)
    : memory(source),
      slots(source),
      stores(source),
      tables(source),
      sparse_stores(&source),
      scratch(source),
      links(source, slots, *this),
      channels(source),
      resources(source),
      hiding_stores(&source),
      indexes_(&source),
      plans_by_pack_(source),
      plans_(&source),
      defined_types_(defined_types) {}

Storage::~Storage() = default;

Store* Storage::search_stores(const TypeInfo& type) const {
    return stores.find(type);
}

const Column* Storage::search_column(const TypeInfo& type, std::uint32_t rank) const {
    const Store* store = stores.find(type);
    return store != nullptr ? store->column_in(rank) : nullptr;
}

Store& Storage::store(const TypeInfo& type) {
    if (type.defined != nullptr) defined_types_.insert(share(type));
    const std::size_t count = stores.all().size();
    Owned<ValueIndex> index;
    if (stores.find(type) == nullptr) {
        reserve_one(sparse_stores);
        if (type.traits.hides) reserve_one(hiding_stores);
        if (type.traits.indexed) {
            reserve_one(indexes_);
            index = make_owned<ValueIndex>(memory, memory, slots, type);
        }
    }
    Store& found = stores.obtain(type, memory, type, static_cast<std::uint32_t>(count));
    if (stores.all().size() != count) {
        found.watched = is_always_watched(type);
        if (type.traits.hides) hiding_stores.push_back(&found);
        if (found.sparse) sparse_stores.push_back(&found);
        // Only templates need the first place, so a type that was defined at run time leaves it to them.
        const bool is_first = type.binary != nullptr && likely_shortcut(type).type == nullptr;
        Shortcut& shortcut = shortcuts_[is_first ? first_place(type) : second_place(type)];
        if (shortcut.type == nullptr) found.shortcut = &shortcut;
        found.incremental = incremental_;
        found.update_shortcut();
        if (index != nullptr) found.index = &indexes_.emplace_back(std::move(index))->follow(found);
    }
    return found;
}

void Storage::meet_defined(const TypeInfo& type) {
    const Store* known = find_store(type);
    if (known != nullptr && (known->type == &type || threaded)) return;
    if (threaded) {
        refuse_in_task(join({"The type ", type.name, " was first given to this world"}),
                       "Call define_type() before the loop.");
    }
    if (known == nullptr) {
        stores.each_named(type.name, [&](const Store&) {
            fail({"The type ", type.name, " was defined at run time, and this world has a different type of ",
                  "that name. Choose another."});
        });
    }
    store(type);
}

SpawnPlan Storage::make_plan(std::span<const TypeInfo* const> types) {
    Vector<Store*> in_table{&memory};
    for (const TypeInfo* type : types) {
        if (!type->traits.sparse) in_table.push_back(&store(*type));
    }
    SpawnPlan made{&tables.of(in_table), Vector<const Column*>{&memory}};
    for (const TypeInfo* type : types) {
        Store& its = store(*type);
        made.columns.push_back(its.sparse ? &its.set.column()
                                          : &*std::ranges::find(made.table->columns, &its, &Column::store));
    }
    return made;
}

SpawnPlan& Storage::plan(const Pack& pack) {
    if (SpawnPlan* known = find_plan(pack)) return *known;
    Owned<SpawnPlan> fresh = make_owned<SpawnPlan>(memory, make_plan(pack.types));
    reserve_one(plans_);
    plans_by_pack_.add(&pack, pack.hash, fresh.get());
    return *plans_.emplace_back(std::move(fresh));
}

Table& Storage::table_with(Table& table, std::span<const NewValue> values) {
    Table* result = &table;
    for (const NewValue& value : values) {
        if (!value.store->sparse) result = &tables.across(*result, *value.store);
    }
    return *result;
}

void Storage::make_room_in_sets(std::uint32_t slot, std::span<const NewValue> values) {
    for (const NewValue& value : values) {
        if (!value.store->sparse) continue;
        value.store->set.make_room(1);
        value.store->set.index.make_room(slot);
    }
}

void Storage::place_values(Entity entity, const Slot& slot, std::span<const NewValue> values) noexcept {
    for (const auto& [store, value] : values) {
        if (store->sparse) store->set.push(entity);
        const Location location = store->locate(entity, slot);
        move_value(*store->type, location.value(), value);
        if (location.column->plain) continue;
        location.column->mark_added(location.row, 1, clock.now);
        add_to_index(*store, {&entity, 1});
    }
}

Entity Storage::insert(Table& table, std::span<const NewValue> values) {
    const Busy busy{*this};
    if (!slots.has_room()) slots.make_room(1);
    make_room_in_sets(slots.next(), values);
    tables.open(table, 1);
    const Entity entity = table.entities()[table.size] = slots.acquire(table.rank, table.size);
    if (table.size++ == 0) tables.update(table);
    place_values(entity, slots[slot_of(entity)], values);
    return entity;
}

void Storage::append(Table& table, Entity* handles, std::size_t count) {
    tables.open(table, count);
    slots.acquire_many(table.rank, table.size, handles, count);
    std::copy_n(handles, count, table.entities() + table.size);
    for (const Column& column : table.filled()) {
        column.mark_added(table.size, count, clock.now);
        add_to_index(*column.store, {handles, count});
    }
    table.size += static_cast<std::uint32_t>(count);
    tables.update(table);
}

void Storage::add(Entity entity, Slot& slot, std::span<const NewValue> values) {
    const Busy busy{*this};
    make_room_in_sets(slot_of(entity), values);
    Table& to = table_with(table_of(slot), values);
    if (&to != &table_of(slot)) {
        tables.open(to, 1);
        move_row(entity, slot, to);
    }
    place_values(entity, slot, values);
}

void Storage::overwrite(Entity entity, Location location, void* value, void* old) noexcept {
    const Lock lock{*this};
    remove_from_index(*location.column->store, {&entity, 1});
    if (old != nullptr) move_value(*location.column->type, old, location.value());
    destroy_values(*location.column->type, location.value(), 1);
    move_value(*location.column->type, location.value(), value);
    add_to_index(*location.column->store, {&entity, 1});
    location.column->note_write(location.row, 1, clock.now);
}

Table& Storage::table_without(Table& table, std::span<Store* const> lost) {
    Table* result = &table;
    for (Store* store : lost) {
        if (!store->sparse) result = &tables.across(*result, *store);
    }
    return *result;
}

Table& Storage::prepare_removal(const Slot& slot, std::span<Store* const> lost) {
    Table& to = table_without(table_of(slot), lost);
    if (&to != &table_of(slot)) tables.open(to, 1);
    return to;
}

void Storage::remove(Entity entity, Slot& slot, std::span<Store* const> lost, Table& to) noexcept {
    const Busy busy{*this};
    for (Store* store : lost) {
        if (store->sparse) {
            erase_from_set(*store, entity, store->set.row_of(entity));
        } else {
            remove_from_index(*store, {&entity, 1});
        }
    }
    if (&to != &table_of(slot)) move_row(entity, slot, to);
}

void Storage::exchange(Entity entity, std::span<Store* const> lost, std::span<const NewValue> values,
                       Table& to) noexcept {
    const Busy busy{*this};
    Slot& slot = slots[slot_of(entity)];
    if (&to != &table_of(slot)) tables.open(to, 1);
    remove(entity, slot, lost, to);
    place_values(entity, slot, values);
}

void Storage::toggle(Entity entity, Slot& slot, Store& store) {
    const Edge* edge = store.planned_edges.in_array(slot.rank);
    if (edge == nullptr || edge->from->rank != slot.rank || !edge->is_planned() ||
        edge->to->size == edge->to->capacity || store.incremental) [[unlikely]] {
        return toggle_slowly(entity, slot, store);
    }
    Table& from = *edge->from;
    Table& to = *edge->to;
    const std::uint32_t row = slot.row;
    const std::uint32_t new_row = to.size++;
    const std::uint32_t last = --from.size;
    ++from.departures;
    const Entity moved = from.entities()[row] = from.entities()[last];
    to.entities()[new_row] = entity;
    // If the entity was the last, these are one slot.
    slots[slot_of(moved)].row = row;
    slot.row = new_row;
    slot.rank = to.rank;
    if (new_row == 0) tables.update(to);
    if (last == 0) tables.update(from);
    edge->carry(row, new_row, last);
}

WEFT_ONE_COPY void Storage::toggle_slowly(Entity entity, Slot& slot, Store& store) {
    const Busy busy{*this};
    Table& from = table_of(slot);
    Edge& edge = tables.edge(from, store);
    // Ranking a table changes state, so nothing may fail after it.
    if (from.plain && edge.to->rank != 0 && !store.incremental) tables.plan(edge, store);
    tables.open(*edge.to, 1);
    move_row(entity, slot, *edge.to);
}

WEFT_INLINE void Storage::close_gap(Table& table, std::uint32_t row) noexcept {
    const std::uint32_t last = --table.size;
    ++table.departures;
    table.note_gap(row);
    if (row != last) {
        const Entity moved = table.entities()[row] = table.entities()[last];
        slots[slot_of(moved)].row = row;
        slots.written.mark(slot_of(moved));
        for (const Column& column : table.filled()) relocate(column, last, column, row);
    } else if (last == 0) {
        tables.update(table);
    }
}

void Storage::move_row(Entity entity, Slot& slot, Table& to) noexcept {
    Table& from = table_of(slot);
    const std::uint32_t row = slot.row;
    const std::uint32_t rank = slot.rank = to.rank;
    const std::uint32_t new_row = slot.row = to.size++;
    slots.written.mark(slot_of(entity));
    to.entities()[new_row] = entity;
    if (new_row == 0) tables.update(to);
    for (const Column& column : from.filled()) {
        if (const Column* target = column.store->column_in(rank)) {
            relocate(column, row, *target, new_row);
        } else {
            column.destroy(row);
        }
    }
    close_gap(from, row);
}

void Storage::erase(Entity entity, Slot& slot) noexcept {
    const Busy busy{*this};
    for (Store* store : sparse_stores) {
        const std::uint32_t row = store->set.size != 0 ? store->set.row_of(entity) : none;
        if (row != none) erase_from_set(*store, entity, row);
    }
    Table& table = table_of(slot);
    const std::uint32_t row = slot.row;
    slots.release(slot_of(entity));
    if (!table.plain) {
        // The indexes go first, so that no destructor finds the freed slot through one.
        for (const Column& column : table.filled()) remove_from_index(*column.store, {&entity, 1});
        for (const Column& column : table.filled()) column.destroy(row);
    }
    close_gap(table, row);
}

void Storage::erase_all() noexcept {
    const Busy busy{*this};
    drop_caches();
    for (LinkStore* kind : links.ranked) kind->clear();
    slots.release_all();
    for (Store* store : sparse_stores) store->set.erase_all();
    for (Table* table : tables.by_rank()) {
        table->clear();
        tables.update(*table);
    }
    // A destructor may have searched, and so built the index again from the tables that were left.
    drop_caches();
}

void Storage::erase_rows(Table& table) noexcept {
    const Busy busy{*this};
    const std::span<const Entity> entities{table.entities(), table.size};
    for (Store* store : sparse_stores) {
        SparseSet& set = store->set;
        for (auto entity = entities.begin(); entity != entities.end() && set.size != 0; ++entity) {
            if (const std::uint32_t row = set.row_of(*entity); row != none)
                erase_from_set(*store, *entity, row);
        }
    }
    for (const Column& column : table.filled()) remove_from_index(*column.store, entities);
    slots.release_many(entities);
    table.clear();
    tables.update(table);
}

void Storage::move_rows(Table& from, Table& to) {
    const Busy busy{*this};
    // An empty table of the same capacity trades arrays with the other, and nothing is copied. That is not
    // worth taking on a capacity that is mostly unused.
    if (to.size == 0 && to.capacity < from.size && from.size >= from.capacity / 2) to.resize(from.capacity);
    const bool trades = to.size == 0 && to.capacity == from.capacity;
    tables.open(to, from.size);
    const std::uint32_t count = std::exchange(from.size, 0);
    ++from.departures;
    from.written.mark_all();
    const std::uint32_t first = std::exchange(to.size, to.size + count);
    const std::uint32_t rank = to.rank;
    if (trades) {
        to.trade(from);
    } else {
        std::copy_n(from.entities(), count, to.entities() + first);
    }
    for (std::uint32_t row = first; row < first + count; ++row) {
        Slot& slot = slots[slot_of(to.entities()[row])];
        slot.rank = rank;
        slot.row = row;
    }
    for (std::uint32_t row = first; incremental_ && row < first + count; ++row)
        slots.written.mark(slot_of(to.entities()[row]));
    for (const Column& column : trades ? std::span<const Column>{} : from.filled()) {
        if (const Column* target = column.store->column_in(rank)) column.relocate_all(count, *target, first);
    }
    tables.update(from);
    tables.update(to);
    // Last, so that a destructor that reads other entities finds them whole.
    for (const Column& column : from.filled()) {
        if (column.store->column_in(rank) == nullptr)
            remove_from_index(*column.store, {to.entities() + first, count});
    }
    for (const Column& column : from.filled()) {
        if (column.store->column_in(rank) == nullptr) column.destroy_rows(0, count);
    }
}

Entity Storage::find_value(const TypeInfo& type, const void* value) const {
    const Store* its = find_store(type);
    return its != nullptr ? its->index->find(value) : Entity{};
}

void Storage::drop_caches() noexcept {
    for (const Owned<ValueIndex>& index : indexes_) index->forget();
}

void Storage::update_watch(Store& store) noexcept {
    const bool watched = store.hooked || store.match_hooks != 0 || is_always_watched(*store.type);
    if (std::exchange(store.watched, watched) == watched || store.sparse) return;
    for (Table* table : store.tables) {
        table->watched =
            std::ranges::any_of(table->columns, [](const Column& c) { return c.store->watched; });
        if (table->rank != 0) tables.update(*table);
    }
}

bool Storage::is_watched(Entity entity, const Slot& slot) const {
    for (const Store* store : sparse_stores) {
        if (store->watched && store->set.row_of(entity) != none) return true;
    }
    return table_of(slot).watched;
}

void Storage::set_incremental(bool on) noexcept {
    incremental_ = on;
    for (const Owned<Store>& store : stores.all()) {
        store->incremental = on;
        store->update_shortcut();
    }
}

void Storage::shrink_to_fit() {
    const Busy busy{*this};
    slots.shrink_to_fit();
    scratch.shrink_to_fit();
    for (LinkStore* kind : links.ranked) kind->shrink_to_fit();
    for (const Owned<Table>& table : tables.all()) {
        table->resize(table->size);
        if (table->rank != 0) tables.update(*table);
    }
    for (Store* store : sparse_stores) {
        // One row is kept, to show that the type has been used as a component.
        store->set.resize(std::max(store->set.size, std::min(store->set.capacity, 1U)));
        store->set.index.release_if([](std::uint32_t entry) { return entry == 0; });
    }
}

}  // namespace weft::detail
