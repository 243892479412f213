// Replaces a world's state with a flat state's, in two passes over the kinds of state. `prepare` finds all
// the memory and may fail, but changes nothing that is state. `replace` cannot fail, so a world is never left
// half restored. Arrays that are in blocks are left to `Patches`.

#include <weft/world/state/private/transfer.hpp>

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include <weft/storage/index/private/value_index.hpp>
#include <weft/world/changes/private/components.hpp>
#include <weft/world/changes/private/despawner.hpp>
#include <weft/world/state/private/patches.hpp>
#include <weft/world/state/snapshot.hpp>

namespace weft::detail {
namespace {

/// Lists the entities that are alive in `slots` and not in `others`. Both start at the slot `first`.
void list_only_in(std::size_t first, std::span<const Slot> slots, std::span<const Slot> others,
                  Scratch<Entity>& list) {
    for (std::uint32_t index = 0; index < slots.size(); ++index) {
        if (slots[index].rank != 0 &&
            find_living(others, make_entity(index, slots[index].generation)) == nullptr)
            list.push(make_entity(static_cast<std::uint32_t>(first + index), slots[index].generation));
    }
}

std::size_t count_slots(const FlatState& flat) {
    return flat.slot_blocks != nullptr ? flat.slot_blocks->rows : flat.slots.size();
}

bool lives_in(const FlatState& flat, Entity entity) {
    if (flat.slot_blocks == nullptr) return find_living(flat.slots.as<const Slot>(), entity) != nullptr;
    if (slot_of(entity) >= flat.slot_blocks->rows) return false;
    const Block& block = *flat.slot_blocks->list[slot_of(entity) / block_rows];
    return find_living(block.values.as<const Slot>(),
                       make_entity(slot_of(entity) % block_rows, generation_of(entity))) != nullptr;
}

/// The constructor does all that can fail, without changing the world's state, and `commit` does the rest.
class Restoration {
public:
    /// With `consume`, the flat state's values are moved from. Resources of the `kept` types stay.
    Restoration(const StateHolder& world, const FlatState& flat, bool consume,
                std::span<const TypeInfo* const> kept = {})
        : hooks_(world.hooks),
          defined_types_(world.defined_types),
          storage_(world.storage),
          schedules_(world.schedules),
          tracker_(world.tracker),
          flat_(flat),
          kept_(kept),
          consume_(consume),
          listened_to_(hooks_.has(HookKind::signal, *type_info<Restored>)),
          tables_(storage_.scratch, flat.tables.size()),
          filled_sets_(storage_.scratch, flat.sets.size()),
          staying_links_(storage_.scratch, tracker_ != nullptr ? flat.links.size() : 0),
          appeared_(storage_.scratch, listened_to_ ? count_slots(flat) : 0),
          vanished_(storage_.scratch, listened_to_ ? storage_.slots.alive() : 0),
          copies_(&storage_.memory) {
        hooks_.prepare_run();
        const Lock lock{storage_};
        if (flat.slot_blocks != nullptr) patches_.emplace(storage_, tracker_, flat);
        StateKinds::each([this](auto kind) { prepare(kind); });
        if (consume) return;
        const auto copy_in_advance = [&](const Values& values) {
            if (!needs_copy(values)) return;
            Values& copy = copies_.emplace_back(&values, storage_.memory).second;
            copy.assign(*values.type(), values.data(), values.size());
        };
        each_array(flat, copy_in_advance);
        for (const FlatLinks& links : flat.links) {
            if (links.block != nullptr && !stays(links)) copy_in_advance(links.block->links.values);
        }
    }

    void commit() {
        const auto compare = [&](std::size_t first, std::span<const Slot> present,
                                 std::span<const Slot> restored) {
            changes_slots_ = true;
            if (!listened_to_) return;
            list_only_in(first, restored, present, appeared_);
            list_only_in(first, present, restored, vanished_);
        };
        if (patches_) {
            patches_->each_change_of_slots(compare);
        } else {
            compare(0, storage_.slots.all(), flat_.slots.as<const Slot>());
        }

        FirstError error;
        error.attempt([&] {
            HookRun run{hooks_};
            if (changes_slots_) drop_transient_values(run);
            replace_state();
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

    /// Finds or makes the table with these columns. It is usually the one that has the same rank now.
    Table& table_for(const FlatTable& flat, std::size_t index) {
        const std::span<Table* const> ranked = storage_.tables.by_rank();
        const auto same = [](const Column& a, const FlatColumn& b) { return a.type == b.values.type(); };
        if (index < ranked.size() && std::ranges::equal(ranked[index]->columns, flat.columns, same))
            return *ranked[index];
        Scratch<Store*> stores{storage_.scratch, flat.columns.size()};
        for (const FlatColumn& column : flat.columns) stores.push(&storage_.store(*column.values.type()));
        return storage_.tables.of({stores.begin(), stores.size()});
    }

    void prepare(
        OneOf<state::Clocks, state::Removals, state::TargetOrders, state::LinkValues, state::Switches> auto) {
    }
    void prepare(state::Types) {
        defined_types_.insert(flat_.defined_types.begin(), flat_.defined_types.end());
    }
    void prepare(state::Slots) {
        storage_.slots.reserve(count_slots(flat_));
        if (patches_) patches_->prepare_slots();
    }

    void prepare(state::Tables) {
        bool is_reranked = false;
        for (const FlatTable& flat : flat_.tables) {
            Table& table = table_for(flat, tables_.size());
            tables_.push(&table);
            make_room(table, count_rows(flat));
            if (table.rank != 0) storage_.tables.update(table);
            if (table.rank != tables_.size()) storage_.tables.prepare_rank(table, tables_.size());
            // From the first table that changes its rank on, all are cleared.
            is_reranked = is_reranked || table.rank != tables_.size();
            if (patches_)
                patches_->prepare_rows(table, flat.entity_blocks, {flat.columns.begin(), flat.columns.size()},
                                       is_reranked);
        }
    }

    void prepare(state::Sets) {
        for (const FlatSet& flat : flat_.sets) {
            SparseSet& set = storage_.store(*flat.column.values.type()).set;
            filled_sets_.push(&set);
            make_room(set, count_rows(flat));
            if (patches_) patches_->prepare_rows(set, flat.entity_blocks, {&flat.column, 1}, false);
            if (patches_ || has_same_entities(set, flat)) continue;
            for (const Entity entity : flat.entities.as<const Entity>()) set.index.make_room(slot_of(entity));
        }
        std::sort(filled_sets_.begin(), filled_sets_.end(), std::less{});
        for (const Store* store : storage_.sparse_stores) {
            if (store->type->traits.transient) prepare_removals(storage_, *store, store->set.size);
        }
    }

    void prepare(state::Links) {
        for (const FlatLinks& flat : flat_.links) {
            LinkStore& links = storage_.links[{&storage_.meet(*flat.kind), flat.traits}];
            if (tracker_ != nullptr) {
                const TrackedLinks& tracked = tracker_->links(links);
                if (tracked.is_current() && tracked.current == flat.block) staying_links_.push(&links);
                if (stays(flat)) continue;
            }
            // A symmetric link is listed twice, unless it leads from an entity to itself.
            const std::span<const LinkPair> pairs = arrays_of(flat).pairs.as<const LinkPair>();
            std::size_t count = pairs.size();
            if (flat.traits.symmetric) {
                const auto is_link = [](LinkPair pair) { return stands_for_link(pair, true); };
                count = static_cast<std::size_t>(std::ranges::count_if(pairs, is_link));
            }
            for (const auto& [source, target] : pairs)
                links.make_room(slot_of(source), slot_of(target), count);
        }
    }

    /// Whether the world has these links already.
    [[nodiscard]] bool stays(const LinkStore* links) const {
        return std::ranges::count(staying_links_, links) != 0;
    }
    [[nodiscard]] bool stays(const FlatLinks& flat) const { return stays(storage_.links.find(*flat.kind)); }

    void prepare(state::Resources) {
        for (const Values& resource : flat_.resources)
            storage_.resources.slot(storage_.meet(*resource.type())).held.reserve(1);
    }

    void prepare(state::Events) {
        for (const FlatChannel& flat : flat_.channels) {
            storage_.meet(*flat.key.type);
            storage_.channels[flat.key].make_room(flat.events.size());
        }
    }

    void prepare(state::Systems) {
        for (const FlatSystem& flat : flat_.systems) {
            SystemState& state = schedules_.systems.obtain(flat.name, false);
            for (const FlatLocal& local : flat.locals)
                state.local(storage_.meet(*local.value.type()), local.ordinal).value.reserve(1);
            for (const FlatReader& reader : flat.readers) {
                storage_.meet(*reader.key.type);
                state.reader(storage_.channels[reader.key], reader.ordinal);
            }
        }
    }

    static bool has_same_entities(const SparseSet& set, const FlatSet& flat) {
        return set.size == flat.entities.size() &&
               std::memcmp(set.entities(), flat.entities.data(), set.size * sizeof(Entity)) == 0;
    }

    /// Removes the transient components of the entities that are about to vanish, after running their hooks.
    void drop_transient_values(HookRun& run) noexcept {
        const auto each_doomed = [&](auto visit) {
            // A hook may use a new sparse type and so grow the list, which rules out iterators.
            for (std::size_t index = 0; index < storage_.sparse_stores.size(); ++index) {
                Store& store = *storage_.sparse_stores[index];
                for (std::uint32_t row = store.type->traits.transient ? store.set.size : 0; row-- > 0;) {
                    const Entity entity = store.set.entities()[row];
                    if (!lives_in(flat_, entity)) visit(store, entity, Location{&store.set.column(), row});
                }
            }
        };
        each_doomed([&](const Store& store, Entity entity, Location place) {
            run.add(HookKind::remove, *store.type, entity, place.value());
            run.call_added();
        });
        each_doomed([&](Store& store, Entity entity, Location place) {
            record_removal(storage_, run, entity, store);
            if (store.index != nullptr) store.index->forget();
            store.set.erase(entity, place.row);
        });
    }

    /// The search resumes where the last one ended, so it takes one step when arrays are placed in the order
    /// in which they were copied. Any other order is only slower.
    Values& copy_of(const Values& values) {
        for (std::size_t tried = 0; tried < copies_.size(); ++tried) {
            if (next_copy_ == copies_.size()) next_copy_ = 0;
            auto& [original, copy] = copies_[next_copy_++];
            if (original == &values) return copy;
        }
        fail("restore(): each_array() has left out an array of the state. This is a bug in Weft.");
    }

    /// Constructs the values of one of the flat state's arrays in uninitialised memory.
    void place(const Values& values, void* to) noexcept {
        if (!needs_copy(values)) {
            if (!values.empty()) copy_values(*values.type(), to, values.data(), values.size());
        } else if (consume_) {
            move_values(*values.type(), to, values.data(), values.size());
        } else {
            copy_of(values).relocate_to(to);
        }
    }

    void place_column(const FlatColumn& flat, const Column& column, std::size_t rows) noexcept {
        place(flat.values, column.at(0));
        if (!column.type->traits.tracked) return;
        place(flat.added, column.added);
        place(flat.changed, column.changed);
        column.summarise_marks(0, rows);
    }

    void replace_state() noexcept {
        const std::uint64_t epoch = storage_.tables.epoch;
        // The tables go first, since they count the living entities for the slots.
        StateKinds::each<state::Tables>([this](auto kind) { replace(kind); });
        ++storage_.clock.timeline;
        if (patches_) patches_->finish();
        if (!patches_ || storage_.tables.epoch != epoch) storage_.drop_caches();
        if (!patches_ && tracker_ != nullptr) tracker_->forget();
    }

    void replace(OneOf<state::Types, state::Removals, state::TargetOrders, state::LinkValues> auto) noexcept {
    }

    void replace(state::Clocks) noexcept {
        schedules_.time = flat_.time;
        if (schedules_.depth == 0) schedules_.show_resting_time();
        storage_.clock.now = flat_.now;
    }

    void replace(state::Slots) noexcept {
        if (patches_) return patches_->replace_slots(alive_);
        storage_.slots.overwrite(0, flat_.slots.as<const Slot>());
        storage_.slots.take_over(flat_.slots.size(), flat_.first_free, alive_);
    }

    void replace_rows(Table& table, const FlatTable& flat) noexcept {
        table.clear();
        place(flat.entities, table.entities());
        table.size = static_cast<std::uint32_t>(flat.entities.size());
        for (const FlatColumn& column : flat.columns)
            place_column(column, *storage_.find_store(*column.values.type())->by_rank[table.rank],
                         table.size);
    }

    void replace(state::Tables) noexcept {
        storage_.tables.rerank({tables_.begin(), tables_.size()});
        for (std::size_t index = 0; index < tables_.size(); ++index) {
            const FlatTable& flat = flat_.tables[index];
            Table& table = *tables_[index];
            patches_ ? patches_->replace_rows(table, nullptr, count_rows(flat)) : replace_rows(table, flat);
            storage_.tables.update(table);
            alive_ += table.size;
        }
    }

    void replace(state::Sets) noexcept {
        for (Store* store : storage_.sparse_stores) {
            SparseSet& set = store->set;
            if (!store->type->traits.transient) {
                if (set.size == 0 ||
                    std::binary_search(filled_sets_.begin(), filled_sets_.end(), &set, std::less{}))
                    continue;
                set.erase_all();
                if (store->index != nullptr) store->index->forget();
            } else if (store->type->traits.tracked) {
                // Marks from the discarded future would look new until the clock caught up.
                for (Tick* marks : {set.column().added, set.column().changed}) {
                    for (Tick& mark : std::span{marks, set.size}) mark = std::min(mark, flat_.now);
                }
                set.column().summarise_marks(0, set.size);
            }
        }
        for (const FlatSet& flat : flat_.sets) {
            SparseSet& set = storage_.find_store(*flat.column.values.type())->set;
            if (patches_) {
                patches_->replace_rows(set, &set, count_rows(flat));
                continue;
            }
            if (has_same_entities(set, flat)) {
                set.column().destroy_rows(0, set.size);
            } else {
                set.erase_all();
                for (const Entity entity : flat.entities.as<const Entity>()) set.push(entity);
            }
            place_column(flat.column, set.column(), set.size);
        }
    }

    void replace(state::Links) noexcept {
        for (LinkStore* links : storage_.links.ranked) {
            if (!stays(links)) links->clear();
            links->ranked = false;
        }
        storage_.links.ranked.clear();
        for (const FlatLinks& flat : flat_.links) {
            LinkStore& links = *storage_.links.find(*flat.kind);
            storage_.links.rank(links);
            if (stays(&links)) continue;
            replace_links(arrays_of(flat), links);
            if (tracker_ != nullptr) tracker_->links(links).adopt(flat.block);
        }
    }

    void replace_links(const FlatLinks& flat, LinkStore& links) noexcept {
        if (flat.traits.data || flat.traits.symmetric) {
            make_links(flat, links);
        } else {
            for (const auto& [source, target] : flat.pairs.as<const LinkPair>())
                links.link(slot_of(source), slot_of(target));
        }
        for (const auto& [source, target] : flat.target_order.as<const LinkPair>())
            links.graph()->put_last_among_targets(slot_of(source), slot_of(target));
    }

    /// The general way, for links that carry values or are listed in both directions.
    void make_links(const FlatLinks& flat, LinkStore& links) noexcept {
        const std::span<const LinkPair> pairs = flat.pairs.as<const LinkPair>();
        const Values* copies = !consume_ && needs_copy(flat.values) ? &copy_of(flat.values) : nullptr;
        std::size_t made = 0;
        for (const LinkPair pair : pairs) {
            if (!stands_for_link(pair, flat.traits.symmetric)) continue;
            void* value = nullptr;
            if (flat.traits.data) value = copies != nullptr ? copies->at(made++) : flat.value(made++);
            links.link(slot_of(pair.source), slot_of(pair.target), value);
        }
        if (!flat.traits.symmetric) return;
        for (const auto& [source, target] : pairs)
            links.graph()->put_last_among_sources(slot_of(source), slot_of(target));
    }

    void replace(state::Resources) noexcept {
        for (const Owned<ResourceSlot>& slot : storage_.resources.slots()) {
            const TypeInfo& type = *slot->held.type();
            const auto same = [&](const TypeInfo* other) { return same_type(*other, type); };
            if (!slot->is_filled() || survives(type, kept_)) continue;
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

    void replace(state::Events) noexcept {
        storage_.channels.each([](Channel& channel) {
            if (channel.is_state()) static_cast<void>(channel.restart(0));
        });
        for (const FlatChannel& flat : flat_.channels)
            place(flat.events, storage_.channels[flat.key].restart(flat.events.size()));
    }

    void replace(state::Systems) noexcept {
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

    // Replacing the tables and the sets has left every row on.
    void replace(state::Switches) noexcept {
        for (const auto& [type, entities] : flat_.switches) {
            const Store& store = *storage_.find_store(*type);
            for (const Entity entity : entities.as<const Entity>()) {
                const Location location = store.locate(entity, storage_.slots[slot_of(entity)]);
                location.column->set_off(location.row, true);
            }
        }
    }

    Hooks& hooks_;
    DefinedTypes& defined_types_;
    Storage& storage_;
    ScheduleState& schedules_;
    Tracker* tracker_;
    const FlatState& flat_;
    std::span<const TypeInfo* const> kept_;
    bool consume_;
    bool listened_to_;
    Scratch<Table*> tables_;
    /// The sparse sets that the flat state has values for, sorted for searching.
    Scratch<SparseSet*> filled_sets_;
    Scratch<const LinkStore*> staying_links_;
    Scratch<Entity> appeared_;
    Scratch<Entity> vanished_;
    /// Each array whose copying could fail, with a copy that was made in advance.
    Vector<std::pair<const Values*, Values>> copies_;
    std::size_t next_copy_ = 0;
    /// Only for a state that is in blocks.
    std::optional<Patches> patches_;
    bool changes_slots_ = false;
    /// The number of entities in the tables that have been replaced.
    std::size_t alive_ = 0;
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
    // Preparing once now finds the memory while a failure still leaves the world as it was. The hooks that
    // `clear` runs may change any part of the world, so `move_in` has to prepare again.
    static_cast<void>(Restoration{world, flat, true});
    world.despawner.prepare_clear();
    // The removals that `clear` records come on top of those in the flat state.
    for (const auto& [key, events] : flat.channels) {
        if (key.removals) world.storage.channels[key].make_room(events.size() + world.storage.slots.alive());
    }
    FirstError error;
    error.attempt([&] { world.despawner.clear(Despawner::loading); });
    error.attempt([&] { move_in(world, flat, kept); });
    error.rethrow();
}

void restore(const StateHolder& world, const FlatState& flat) {
    require_replaceable(world, "restore()");
    Restoration{world, flat, false}.commit();
}

void move_in(const StateHolder& world, const FlatState& flat, std::span<const TypeInfo* const> kept) {
    Restoration{world, flat, true, kept}.commit();
}

}  // namespace weft::detail
