// From a flat state to a world.

#include <weft/world/state/private/transfer.hpp>

#include <algorithm>
#include <cstring>

#include <weft/world/changes/private/components.hpp>
#include <weft/world/changes/private/despawner.hpp>
#include <weft/world/state/snapshot.hpp>

namespace weft::detail {
namespace {

// The entities that are alive in `slots` and not in `others`.
void list_only_in(std::span<const Slot> slots, std::span<const Slot> others, Scratch<Entity>& list) {
    for (std::uint32_t index = 0; index < slots.size(); ++index) {
        const Entity entity = make_entity(index, slots[index].generation);
        if (slots[index].rank != 0 && find_living(others, entity) == nullptr) list.push(entity);
    }
}

// Does all that can fail when it is made, without a change to the world's state, and the rest in `commit`.
class Restoration {
public:
    /// With `consume`, the flat state's values are moved from.
    Restoration(const StateHolder& world, const FlatState& flat, bool consume)
        : hooks_(world.hooks),
          storage_(world.storage),
          schedules_(world.schedules),
          flat_(flat),
          consume_(consume),
          listened_to_(hooks_.has(HookKind::signal, *type_info<Restored>)),
          tables_(storage_.scratch, flat.tables.size()),
          filled_sets_(storage_.scratch, flat.sets.size()),
          appeared_(storage_.scratch, listened_to_ ? flat.slots.size() : 0),
          vanished_(storage_.scratch, listened_to_ ? storage_.slots.alive() : 0),
          copies_(&storage_.memory) {
        hooks_.prepare_run();
        const Lock lock{storage_};
        world.defined_types.insert(flat.defined_types.begin(), flat.defined_types.end());
        storage_.slots.reserve(flat.slots.size());
        prepare_components();
        prepare_the_rest();
        if (consume) return;
        each_array(flat, [&](const Values& values) {
            if (needs_copy(values))
                copies_.emplace_back(storage_.memory).assign(*values.type(), values.data(), values.size());
        });
    }

    /// Resources of the `kept` types stay.
    void commit(std::span<const TypeInfo* const> kept) {
        if (listened_to_) {
            list_only_in(flat_.slots.as<const Slot>(), storage_.slots.all(), appeared_);
            list_only_in(storage_.slots.all(), flat_.slots.as<const Slot>(), vanished_);
        }

        FirstError error;
        error.attempt([&] {
            HookRun run{hooks_};
            drop_transient_values(run);
            replace_state(kept);
            run.finish();
        });
        const Restored signal{{appeared_.begin(), appeared_.size()}, {vanished_.begin(), vanished_.size()}};
        error.attempt([&] { hooks_.emit(*type_info<Restored>, &signal); });
        error.rethrow();
    }

private:
    static bool needs_copy(const Values& values) { return !values.empty() && !values.type()->trivial(); }

    static void make_room(Rows& rows, std::size_t count) {
        if (count > rows.capacity)
            rows.resize(std::max<std::size_t>(count, rows.capacity + rows.capacity / 2));
    }

    // Usually the table that has the rank now is the one.
    Table& table_for(const FlatTable& flat, std::size_t index) {
        const std::span<Table* const> ranked = storage_.tables.by_rank();
        const auto same = [](const Column& a, const FlatColumn& b) { return a.type == b.values.type(); };
        if (index < ranked.size() && std::ranges::equal(ranked[index]->columns, flat.columns, same))
            return *ranked[index];
        Scratch<Store*> stores{storage_.scratch, flat.columns.size()};
        for (const FlatColumn& column : flat.columns) stores.push(&storage_.store(*column.values.type()));
        return storage_.tables.of({stores.begin(), stores.size()});
    }

    void prepare_components() {
        for (const FlatTable& flat : flat_.tables) {
            Table& table = table_for(flat, tables_.size());
            tables_.push(&table);
            make_room(table, flat.entities.size());
            if (table.rank != 0) storage_.tables.update(table);
            if (table.rank != tables_.size()) storage_.tables.prepare_rank(table, tables_.size());
        }
        for (const FlatSet& flat : flat_.sets) {
            SparseSet& set = storage_.store(*flat.column.values.type()).set;
            filled_sets_.push(&set);
            make_room(set, flat.entities.size());
            if (has_same_entities(set, flat)) continue;
            for (const Entity entity : flat.entities.as<const Entity>()) set.index.make_room(slot_of(entity));
        }
        std::sort(filled_sets_.begin(), filled_sets_.end(), std::less{});
    }

    void prepare_the_rest() {
        for (const Store* store : storage_.sparse_stores) {
            if (store->type->traits.transient) prepare_removals(storage_, *store, store->set.size);
        }
        for (const FlatLinks& flat : flat_.links) {
            LinkStore& links = storage_.links[{flat.kind, flat.traits}];
            for (const auto& [source, target] : flat.pairs.as<const LinkPair>())
                links.make_room(slot_of(source), slot_of(target));
        }
        for (const Values& resource : flat_.resources)
            storage_.resources.slot(*resource.type()).held.reserve(1);
        for (const FlatChannel& flat : flat_.channels)
            storage_.channels[flat.key].make_room(flat.events.size());
        for (const FlatSystem& flat : flat_.systems) {
            SystemState& state = schedules_.systems.obtain(flat.name, false);
            for (const FlatLocal& local : flat.locals)
                state.local(*local.value.type(), local.ordinal).value.reserve(1);
            for (const FlatReader& reader : flat.readers)
                state.reader(storage_.channels[reader.key], reader.ordinal);
        }
    }

    static bool has_same_entities(const SparseSet& set, const FlatSet& flat) {
        return set.size == flat.entities.size() &&
               std::memcmp(set.entities(), flat.entities.data(), set.size * sizeof(Entity)) == 0;
    }

    void drop_transient_values(HookRun& run) noexcept {
        const auto each_doomed = [&](auto visit) {
            // By index, since a hook may meet a new sparse type.
            for (std::size_t index = 0; index < storage_.sparse_stores.size(); ++index) {
                Store& store = *storage_.sparse_stores[index];
                for (std::uint32_t row = store.type->traits.transient ? store.set.size : 0; row-- > 0;) {
                    const Entity entity = store.set.entities()[row];
                    if (find_living(flat_.slots.as<const Slot>(), entity) == nullptr)
                        visit(store, entity, Location{&store.set.column(), row});
                }
            }
        };
        each_doomed([&](const Store& store, Entity entity, Location place) {
            run.add(HookKind::remove, *store.type, entity, place.value());
            run.call_added();
        });
        each_doomed([&](Store& store, Entity entity, Location place) {
            record_removal(storage_, run, entity, store);
            store.set.erase(entity, place.row);
        });
    }

    // Must be called for the arrays in the order of `each_array`, which is that of the copies.
    void place(const Values& values, void* to) noexcept {
        if (!needs_copy(values)) {
            if (!values.empty()) copy_values(*values.type(), to, values.data(), values.size());
        } else if (consume_) {
            move_values(*values.type(), to, values.data(), values.size());
        } else {
            copies_[copies_used_++].relocate_to(to);
        }
    }

    void place_column(const FlatColumn& flat, const Column& column, std::size_t rows) noexcept {
        place(flat.values, column.at(0));
        if (!column.type->traits.tracked) return;
        place(flat.added, column.added);
        place(flat.changed, column.changed);
        column.summarise_marks(rows);
    }

    void replace_state(std::span<const TypeInfo* const> kept) noexcept {
        replace_tables();
        replace_sets();
        replace_links();
        replace_resources(kept);
        replace_events_and_systems();
        schedules_.time = flat_.time;
        if (schedules_.depth == 0) schedules_.show_resting_time();
        storage_.clock.now = flat_.now;
        ++storage_.clock.timeline;
        storage_.drop_caches();
    }

    void replace_tables() noexcept {
        storage_.tables.rerank({tables_.begin(), tables_.size()});
        std::size_t alive = 0;
        for (std::size_t index = 0; index < tables_.size(); ++index) {
            const FlatTable& flat = flat_.tables[index];
            Table& table = *tables_[index];
            table.clear();
            place(flat.entities, table.entities());
            table.size = static_cast<std::uint32_t>(flat.entities.size());
            for (const FlatColumn& column : flat.columns) {
                place_column(column, *storage_.find_store(*column.values.type())->by_rank[table.rank],
                             table.size);
            }
            storage_.tables.update(table);
            alive += table.size;
        }
        storage_.slots.assign(flat_.slots.as<const Slot>(), flat_.first_free, alive);
    }

    void replace_sets() noexcept {
        for (Store* store : storage_.sparse_stores) {
            SparseSet& set = store->set;
            if (!store->type->traits.transient) {
                if (set.size != 0 &&
                    !std::binary_search(filled_sets_.begin(), filled_sets_.end(), &set, std::less{}))
                    set.erase_all();
            } else if (store->type->traits.tracked) {
                // Marks from the discarded future would look new until the clock caught up.
                for (Tick* marks : {set.column().added, set.column().changed}) {
                    for (Tick& mark : std::span{marks, set.size}) mark = std::min(mark, flat_.now);
                }
                set.column().summarise_marks(set.size);
            }
        }
        for (const FlatSet& flat : flat_.sets) {
            SparseSet& set = storage_.find_store(*flat.column.values.type())->set;
            if (has_same_entities(set, flat)) {
                destroy_values(*set.column().type, set.column().at(0), set.size);
            } else {
                set.erase_all();
                for (const Entity entity : flat.entities.as<const Entity>()) set.push(entity);
            }
            place_column(flat.column, set.column(), set.size);
        }
    }

    void replace_links() noexcept {
        for (LinkStore* links : storage_.links.ranked) {
            links->clear();
            links->ranked = false;
        }
        storage_.links.ranked.clear();
        for (const FlatLinks& flat : flat_.links) {
            LinkStore& links = *storage_.links.find(*flat.kind);
            storage_.links.rank(links);
            for (const auto& [source, target] : flat.pairs.as<const LinkPair>())
                links.link(slot_of(source), slot_of(target));
        }
    }

    void replace_resources(std::span<const TypeInfo* const> kept) noexcept {
        for (const Owned<ResourceSlot>& slot : storage_.resources.slots()) {
            const TypeInfo& type = *slot->held.type();
            const auto same = [&](const TypeInfo* other) { return same_type(*other, type); };
            if (!slot->is_filled() || survives(type, kept)) continue;
            if (std::ranges::none_of(flat_.resources, same, &Values::type)) storage_.resources.remove(type);
        }
        for (const Values& resource : flat_.resources) {
            ResourceSlot& slot = storage_.resources.slot(*resource.type());
            refill(slot.held, resource);
            storage_.resources.note_arrival(slot);
        }
    }

    void refill(Values& single, const Values& value) noexcept {
        single.clear();
        place(value, single.data());
        single.commit();
    }

    void replace_events_and_systems() noexcept {
        storage_.channels.each([](Channel& channel) {
            if (channel.is_state()) static_cast<void>(channel.restart(0));
        });
        for (const FlatChannel& flat : flat_.channels)
            place(flat.events, storage_.channels[flat.key].restart(flat.events.size()));
        for (auto& [name, state] : schedules_.systems.simulation) {
            state.last_run = 0;
            for (LocalSlot& slot : state.locals) {
                if (!slot.value.type()->traits.transient) slot.value.clear();
            }
        }
        for (const FlatSystem& flat : flat_.systems) {
            SystemState& state = schedules_.systems.obtain(flat.name, false);
            state.last_run = flat.last_run;
            for (const FlatLocal& local : flat.locals)
                refill(state.local(*local.value.type(), local.ordinal).value, local.value);
            for (const FlatReader& saved : flat.readers) {
                Reader& reader = state.reader(storage_.channels[saved.key], saved.ordinal);
                reader.position = reader.channel->tail() + saved.position;
                reader.placed = true;
            }
        }
        // A schedule that first ran in the discarded future must not hold events until it runs again.
        for (auto& [name, state] : schedules_.systems.simulation) {
            for (Reader& reader : state.readers) {
                if (!reader.placed) reader.claim = Reader::Claim::unclaimed;
            }
        }
    }

    Hooks& hooks_;
    Storage& storage_;
    ScheduleState& schedules_;
    const FlatState& flat_;
    bool consume_;
    bool listened_to_;
    Scratch<Table*> tables_;
    /// The sparse sets that the flat state has values for, sorted for searching.
    Scratch<SparseSet*> filled_sets_;
    Scratch<Entity> appeared_;
    Scratch<Entity> vanished_;
    Vector<Values> copies_;
    std::size_t copies_used_ = 0;
};

}  // namespace

bool survives(const TypeInfo& type, std::span<const TypeInfo* const> kept) {
    const auto same = [&](const TypeInfo* other) { return same_type(*other, type); };
    return type.traits.transient || std::ranges::any_of(kept, same);
}

void require_replaceable(const StateHolder& world, std::string_view call) {
    world.storage.require_unlocked(call);
    bool in_use = world.schedules.systems.locals_in_use != 0;
    world.storage.channels.each(
        [&](const Channel& channel) { in_use = in_use || (channel.is_state() && channel.is_open()); });
    if (in_use) {
        fail({call, " was called by a system that has a Local or an event reader, which it would replace. ",
              "Queue it with commands.call() instead."});
    }
}

void clear_and_move_in(const StateHolder& world, const FlatState& flat,
                       std::span<const TypeInfo* const> kept) {
    // A first preparation finds the memory while failing still costs nothing. The hooks of `clear` may
    // change any part of the world, so it is not the one to commit.
    static_cast<void>(Restoration{world, flat, true});
    world.despawner.prepare_clear();
    // The removals that `clear` records come on top of those in the flat state.
    for (const auto& [key, events] : flat.channels) {
        if (key.removals) world.storage.channels[key].make_room(events.size() + world.storage.slots.alive());
    }
    FirstError error;
    error.attempt([&] { world.despawner.clear(); });
    error.attempt([&] { move_in(world, flat, kept); });
    error.rethrow();
}

void restore(const StateHolder& world, const FlatState& flat) {
    require_replaceable(world, "restore()");
    Restoration{world, flat, false}.commit({});
}

void move_in(const StateHolder& world, const FlatState& flat, std::span<const TypeInfo* const> kept) {
    Restoration{world, flat, true}.commit(kept);
}

}  // namespace weft::detail
