// `spawn_many`. Values are built straight in their table, unless a hook, a rule or a sparse type stands in
// the way. Then they are built aside, and each entity takes the general path in turn.

#include <weft/world/changes/detail/batch.hpp>

#include <algorithm>

#include <weft/storage/memory/private/small_vector.hpp>
#include <weft/world/changes/private/components.hpp>
#include <weft/world/changes/private/spawn.hpp>

namespace weft::detail {
namespace {

const SpawnPlan& plan_for(Storage& storage, const Pack& pack) {
    storage.require_unlocked("spawn_many()", "spawn");
    return storage.plan(pack);
}

// Whether the values cannot be built in their table and then spawned all at once.
bool needs_staging(const Hooks& hooks, const SpawnPlan& plan) {
    return std::ranges::any_of(plan.columns, [&](const Column* column) {
        return column->store->sparse || column->store->match_hooks != 0 ||
               hooks.has(HookKind::add, *column->type) || hooks.has(HookKind::validate, *column->type);
    });
}

}  // namespace

Batch::Batch(Mutator& world, const Pack& pack, std::size_t count)
    : Batch(world, plan_for(world.storage, pack), count) {}

Batch::Batch(Mutator& world, const SpawnPlan& plan, std::size_t count)
    : world_(world), plan_(plan), count_(count), staged_(&world.storage.memory), lock_(world.storage) {
    Storage& storage = world.storage;
    storage.slots.make_room(count);
    handles_.resize(count);
    Table& table = *plan_.table;
    if (needs_staging(world.hooks, plan_)) {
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
        destroy_values(*plan_.columns[position]->type, array_for(position), built);
    }
    if (growing_) plan_.table->abandon();
}

void* Batch::array_for(std::size_t position) const {
    return staged_.empty() ? plan_.columns[position]->upcoming(plan_.table->size) : staged_[position].data();
}

std::vector<Entity> Batch::commit() {
    // `make` may have connected a hook.
    if (staged_.empty() && needs_staging(world_.hooks, plan_)) {
        Vector<Values> staged{&world_.storage.memory};
        for (const Column* column : plan_.columns)
            staged.emplace_back(world_.storage.memory, column->type).reserve(count_);
        for (std::size_t position = 0; position < staged.size(); ++position) {
            relocate_values(*staged[position].type(), staged[position].data(), array_for(position), built);
        }
        staged_.swap(staged);
        if (std::exchange(growing_, false)) plan_.table->abandon();
    }
    if (count_ != 0 && staged_.empty()) {
        commit_in_place();
    } else if (count_ != 0) {
        commit_one_by_one();
    }
    lock_.release();
    return std::move(handles_);
}

void Batch::commit_in_place() {
    if (std::exchange(growing_, false)) plan_.table->adopt();
    world_.storage.append(*plan_.table, handles_.data(), count_);
    built = 0;
}

void Batch::commit_one_by_one() {
    SmallVector<NewValue> values{world_.storage.memory};
    const auto entity_at = [&](std::size_t index) {
        values.clear();
        for (std::size_t position = 0; position < staged_.size(); ++position) {
            values.push({plan_.columns[position]->store, staged_[position].at(index)});
        }
        return NewEntity{plan_.table, values.all()};
    };
    for (std::size_t index = 0; index < count_; ++index)
        require_valid(world_.hooks, "spawn_many()", {}, entity_at(index).values);
    world_.hooks.prepare_run();
    NewEntity entity = entity_at(0);
    make_room(world_.storage, {&entity, 1}, count_);
    world_.storage.tables.open(*plan_.table, count_);

    FirstError error;
    error.attempt([&] { lock_.release(); });
    for (std::size_t index = 0; index < count_; ++index) {
        error.attempt([&] {
            entity = entity_at(index);
            handles_[index] = spawn_group(world_, {&entity, 1});
        });
    }
    error.rethrow();
}

}  // namespace weft::detail
