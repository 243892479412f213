// The table-at-a-time paths of `despawn_all`, `set_all` and `remove_all`. Each first makes sure that the
// query takes whole tables, and that no hook, rule, change mark or link could tell it from single calls.

#include <weft/world/changes/detail/bulk.hpp>

#include <algorithm>

namespace weft::detail {

Bulk::Bulk(Storage& storage, Selection selection, std::string_view call)
    : storage_(storage), matches_(selection.view.matches()), scope_(selection.view.scope()) {
    selection.require_world(storage, call);
    storage.require_unlocked(call);
    matches_.refresh();
    since_ = selection.view.look(selection.observes).since;
    count_ = matches_.count(since_, scope_);
}

void Bulk::list(Scratch<Entity>& entities) const {
    Cursor cursor{matches_, since_, scope_};
    for (Run run; cursor.next(run); entities.commit(run.count))
        std::copy_n(run.entities, run.count, entities.end());
}

// Lists the tables first, since a change may fill or rank others.
template <class Change>
void Bulk::each_table(Change change) {
    Scratch<std::uint32_t> ranks{storage_.scratch, std::min(count_, storage_.tables.by_rank().size())};
    TableCursor cursor{matches_, since_};
    for (Run run; cursor.next(run);) ranks.push(run.rank);
    for (const std::uint32_t rank : ranks) error_.attempt([&] { change(storage_.tables.ranked(rank)); });
}

bool Bulk::moves_quietly(const Pack& pack) const {
    return takes_whole_tables() && std::ranges::none_of(pack.types, [&](const TypeInfo* type) {
               const Store* store = storage_.find_store(*type);
               return type->traits.sparse || (store != nullptr && store->watched);
           });
}

bool Bulk::despawn_by_table() {
    if (!takes_whole_tables()) return false;
    const LinkStores& links = storage_.links;
    const bool any_may_matter =
        std::ranges::any_of(links.ranked, [](const LinkStore* kind) { return kind->size() != 0; }) ||
        std::ranges::any_of(storage_.sparse_stores,
                            [](const Store* its) { return its->watched && its->set.size != 0; });
    const auto has_consequences = [&](Entity entity) {
        return links.involves(slot_of(entity)) ||
               storage_.is_watched(entity, storage_.slots[slot_of(entity)]);
    };
    TableCursor cursor{matches_, since_};
    for (Run run; cursor.next(run);) {
        if (storage_.tables.ranked(run.rank).watched) return false;
        if (any_may_matter && std::any_of(run.entities, run.entities + run.count, has_consequences))
            return false;
    }
    each_table([&](Table& table) { storage_.erase_rows(table); });
    return true;
}

bool Bulk::set_by_table(const Pack& pack, const void* const* values) {
    if (!moves_quietly(pack)) return false;
    each_table([&](Table& from) {
        Table* to = &from;
        for (const TypeInfo* type : pack.types) {
            Store& store = storage_.store(*type);
            if (store.column_in(from.rank) == nullptr) to = &storage_.tables.across(*to, store);
        }
        const std::size_t first = to != &from ? to->size : 0;
        if (to != &from) storage_.move_rows(from, *to);
        for (std::size_t index = 0; index < pack.types.size(); ++index) {
            storage_.find_store(*pack.types[index])
                ->column_in(to->rank)
                ->fill(first, to->size, values[index]);
        }
    });
    return true;
}

bool Bulk::remove_by_table(const Pack& pack) {
    if (!moves_quietly(pack)) return false;
    each_table([&](Table& from) {
        Table* to = &from;
        for (const TypeInfo* type : pack.types) {
            Store* store = storage_.find_store(*type);
            if (store != nullptr && store->column_in(from.rank) != nullptr)
                to = &storage_.tables.across(*to, *store);
        }
        if (to != &from) storage_.move_rows(from, *to);
    });
    return true;
}

std::size_t despawn_all(Mutator& world, Selection selection) {
    Bulk bulk{world.storage, selection, "despawn_all()"};
    if (!bulk.despawn_by_table()) bulk.one_by_one([&](Entity entity) { despawn(world, entity); });
    return bulk.finish();
}

}  // namespace weft::detail
