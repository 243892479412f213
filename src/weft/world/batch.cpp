#include <weft/world/batch.hpp>

#include <algorithm>

#include <weft/world/private/core.hpp>

namespace weft::detail {
namespace {

const SpawnPlan& plan_for(Storage& storage, const Pack& pack) {
    storage.require_unlocked("spawn_many()", "spawn");
    return storage.plan(pack);
}

// Whether the values cannot be built in their table and then spawned all at once.
bool needs_staging(const Core& core, const SpawnPlan& plan) {
    return std::ranges::any_of(plan.columns, [&](const Column* column) {
        const Store& store = *column->store;
        return store.sparse || core.names.follows(store) ||
               !core.hooks.at(Moment::add, *store.type).empty() ||
               !core.hooks.at(Moment::validate, *store.type).empty();
    });
}

// Makes sure that the next `count` spawns cannot run out of memory half way.
void make_room(Storage& storage, const SpawnPlan& plan, std::size_t count) {
    for (const Column* column : plan.columns) {
        if (!column->store->sparse) continue;
        SparseSet& set = column->store->set;
        set.make_room(count);
        each_upcoming(storage.slots, count, [&](Entity entity) { set.index.make_room(slot_of(entity)); });
    }
    storage.tables.open(*plan.table, count);
}

}  // namespace

Batch::Batch(Storage& storage, const Pack& pack, std::size_t count)
    : storage_(storage),
      plan_(plan_for(storage, pack)),
      count_(count),
      staged_(&storage.memory),
      lock_(storage) {
    storage.slots.make_room(count);
    handles_.resize(count);
    Table& table = *plan_.table;
    if (needs_staging(core_of(storage), plan_)) {
        for (const Column* column : plan_.columns)
            staged_.emplace_back(storage.memory, column->type).reserve(count);
    } else if (table.capacity_for(count) != table.capacity) {
        // The old rows stay where they are for now, since `make` may refer to them.
        table.prepare(table.capacity_for(count));
        growing_ = true;
    }
}

Batch::~Batch() {
    for (std::size_t position = 0; position < plan_.columns.size() && built != 0; ++position) {
        destroy_values(*plan_.columns[position]->type, place(position), built);
    }
    if (growing_) plan_.table->abandon();
}

void* Batch::place(std::size_t position) const {
    return staged_.empty() ? plan_.columns[position]->upcoming(plan_.table->size) : staged_[position].data();
}

std::vector<Entity> Batch::commit() {
    // `make` may have connected a hook, or started the index of names.
    if (staged_.empty() && needs_staging(core_of(storage_), plan_)) {
        Vector<Values> staged{&storage_.memory};
        for (const Column* column : plan_.columns)
            staged.emplace_back(storage_.memory, column->type).reserve(count_);
        for (std::size_t position = 0; position < staged.size(); ++position) {
            relocate_values(*staged[position].type(), staged[position].data(), place(position), built);
        }
        staged_.swap(staged);
        if (std::exchange(growing_, false)) plan_.table->abandon();
    }
    if (count_ != 0) staged_.empty() ? commit_in_place() : commit_one_by_one();
    lock_.release();
    return std::move(handles_);
}

void Batch::commit_in_place() {
    Table& table = *plan_.table;
    if (std::exchange(growing_, false)) table.adopt();
    storage_.tables.open(table, count_);
    storage_.slots.acquire_many(table.rank, table.size, handles_.data(), count_);
    std::copy(handles_.begin(), handles_.end(), table.entities() + table.size);
    for (const Column& column : table.filled()) column.mark_added(table.size, count_, storage_.clock.now);
    table.size += static_cast<std::uint32_t>(std::exchange(built, 0));
    storage_.tables.update(table);
}

void Batch::commit_one_by_one() {
    Core& core = core_of(storage_);
    Few<Item> items{core.memory};
    const auto items_of = [&](std::size_t index) {
        items.clear();
        for (std::size_t position = 0; position < staged_.size(); ++position) {
            items.push({plan_.columns[position]->store, staged_[position].at(index)});
        }
        return items.all();
    };
    for (std::size_t index = 0; index < count_; ++index)
        require_valid(core, "spawn_many()", {}, items_of(index));
    core.hooks.prepare_round();
    make_room(core, plan_, count_);

    FirstError error;
    error.attempt([&] { lock_.release(); });
    for (std::size_t index = 0; index < count_; ++index) {
        error.attempt([&] { handles_[index] = spawn_with_hooks(core, *plan_.table, items_of(index)); });
    }
    error.rethrow();
}

}  // namespace weft::detail
