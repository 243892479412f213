#include "validator.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <set>
#include <vector>

#include <weft/storage/index/private/value_index.hpp>
#include <weft/storage/memory/private/mapping.hpp>
#include <weft/storage/tables/private/edge.hpp>
#include <weft/world/private/core.hpp>

namespace weft::detail {

/// Each check relies on those before it, so that a corrupt index is reported and never followed.
/// It shares no code with `find_problem`, so that it can tell when that lets a bad save through.
class Validator {
public:
    struct Broken {
        std::string invariant;
    };

    explicit Validator(const Core& core)
        : core_(core), storage_(core.storage), slots_(storage_.slots.all()) {}

    void run() const {
        check_at_rest();
        check_slots();
        check_tables();
        check_ranks();
        for (const Owned<Store>& store : storage_.stores.all()) check_store(*store);
        for (const LinkStore* links : storage_.links.ranked) check_links(*links);
        check_hooks();
        check_resources();
        check_systems();
        storage_.channels.each([](const Channel& channel) { check_channel(channel); });
    }

private:
    static void expect(bool holds, const char* invariant, const TypeInfo* about = nullptr) {
        if (holds) return;
        throw Broken{about != nullptr ? join({invariant, " (", about->name, ")"}) : invariant};
    }

    [[nodiscard]] bool is_living(std::uint32_t slot) const {
        return slot < slots_.size() && slots_[slot].rank != 0;
    }

    void check_at_rest() const {
        expect(storage_.locks == 0 && !storage_.threaded, "the world is still locked");
        expect(core_.schedules.depth == 0 && core_.queries.executor == nullptr &&
                   !storage_.channels.replaying && core_.schedules.systems.locals_in_use == 0 &&
                   storage_.system.empty(),
               "a schedule seems to be running");
        expect(core_.hooks.depth_ == 0 && !core_.hooks.too_deep_ && storage_.hooked_type.empty(),
               "a hook seems to be running");
        expect(core_.queue.waiting.empty(), "commands were left waiting");
        expect(core_.despawner.doomed_.empty() && std::ranges::count(core_.despawner.is_doomed_, true) == 0,
               "an entity was left doomed");
        expect(&core_of(*core_.commands.world) == &core_, "the parts belong to another world");
        expect(counter_of(storage_.clock.now) != 0, "the change counter is zero");
    }

    void check_slots() const {
        std::size_t living = 0;
        std::size_t free = 0;
        for (const Slot& slot : slots_) {
            expect(slot.generation != 0 || (slot.rank == 0 && slot.row == none), "a used-up slot is in use");
            living += slot.rank != 0 ? 1 : 0;
            free += slot.rank == 0 && slot.generation != 0 ? 1 : 0;
        }
        expect(living == storage_.slots.alive(), "the count of entities is wrong");
        for (std::uint32_t at = storage_.slots.first_free(); at != none; at = slots_[at].row) {
            expect(at < slots_.size() && slots_[at].rank == 0 && slots_[at].generation != 0,
                   "the free list leads to a slot that is not free");
            expect(free-- != 0, "the free list is a loop");
        }
        expect(free == 0, "the free list misses a slot");
    }

    void check_marks(const Column& column, std::uint32_t rows) const {
        for (std::uint32_t row = 0; row < rows; ++row) {
            const Tick changed = column.changed[row];
            expect(counter_of(column.added[row]) != 0 && counter_of(column.added[row]) <= counter_of(changed),
                   "a value changed before it was added", column.type);
            expect(changed <= storage_.clock.now, "a change mark is from the future", column.type);
            // A search from the start of a block consults that block's bound.
            for (std::size_t level = 0, block = Column::fan_out; level < Column::levels;
                 ++level, block *= Column::fan_out) {
                expect(column.find_changed(row / block * block, rows, changed - 1) <= row,
                       "a bound hides a change mark", column.type);
            }
        }
    }

    void check_rows(const Rows& rows) const {
        expect(rows.size <= rows.capacity, "there are more rows than room");
        std::size_t bytes = std::size_t{rows.capacity} * sizeof(Entity);
        for (const Column& column : rows.columns) {
            const TypeInfo& type = *column.type;
            expect(column.store == storage_.find_store(type) && column.store->type == &type,
                   "a column has the wrong store", &type);
            expect(column.stride == type.size && column.plain == (type.trivial() && !has_extras(type.traits)),
                   "a column does not suit its type", &type);
            expect(reinterpret_cast<std::uintptr_t>(column.at(0)) % std::max(type.alignment, cache_line) == 0,
                   "a column is misaligned", &type);
            expect(column.upcoming(0) == column.at(0), "a column was left half grown", &type);
            const bool marked = type.traits.tracked && rows.capacity != 0;
            expect((column.added != nullptr) == marked && (column.changed != nullptr) == marked,
                   "a column has marks and is not tracked, or the reverse", &type);
            if (marked) check_marks(column, rows.size);
            expect((column.off != nullptr) == (type.traits.switchable && rows.capacity != 0),
                   "a column has switches and is not switchable, or the reverse", &type);
            for (std::size_t row = rows.size; column.off != nullptr && row < rows.capacity; ++row)
                expect(!column.is_off(row), "a row past the last is switched off", &type);
            bytes += rows.capacity * (type.size + (marked ? 2 * sizeof(Tick) : 0));
        }
        expect(bytes <= rows.bytes_held(), "rows have less memory than their capacity needs");
    }

    void check_tables() const {
        std::set<std::vector<std::uint32_t>> layouts;
        for (const Owned<Table>& table : storage_.tables.all()) {
            expect(table->id == layouts.size(), "a table has the wrong id");
            check_rows(*table);
            std::vector<std::uint32_t> layout;
            bool watched = false;
            bool plain = true;
            for (const Column& column : table->columns) {
                expect(!column.store->sparse, "a table has a sparse type", column.type);
                expect((layout.size() < table->filled_count) ==
                           (column.stride != 0 || has_extras(column.type->traits)),
                       "a table's filled columns do not come first", column.type);
                layout.push_back(column.store->id);
                watched = watched || column.store->watched;
                plain = plain && column.plain;
            }
            std::ranges::sort(layout);
            expect(std::ranges::adjacent_find(layout) == layout.end(), "a table has a type twice");
            expect(layouts.insert(std::move(layout)).second, "two tables have the same types");
            expect(table->watched == watched && table->plain == plain, "a table's flags are out of date");
            expect(table->limit == (table->size != 0 && !watched ? table->capacity : 0),
                   "a table's limit is out of date");
            const std::span<Table* const> ranked = storage_.tables.by_rank();
            expect(table->rank != 0 ? table->rank <= ranked.size() && ranked[table->rank - 1] == table.get()
                                    : table->size == 0,
                   "a table has the wrong rank");
        }
    }

    void check_ranks() const {
        const std::span<Table* const> ranked = storage_.tables.by_rank();
        const std::span<const std::uint64_t> occupied = storage_.tables.occupied();
        expect(occupied.size() > ranked.size() / 64, "a rank has no bit of occupancy");
        std::vector<std::uint64_t> bits(occupied.size());
        std::size_t placed = 0;
        for (std::uint32_t rank = 1; rank <= ranked.size(); ++rank) {
            const Table& table = *ranked[rank - 1];
            expect(table.rank == rank, "a rank has the wrong table");
            if (table.size != 0) bits[rank / 64] |= std::uint64_t{1} << (rank % 64);
            for (std::uint32_t row = 0; row < table.size; ++row, ++placed) {
                const Slot* slot = find_living(slots_, table.entities()[row]);
                expect(slot != nullptr && slot->rank == rank && slot->row == row,
                       "a row's entity is dead, or its slot points elsewhere");
            }
        }
        expect(placed == storage_.slots.alive(), "a living entity is in no table");
        expect(std::ranges::equal(bits, occupied), "the bits of the occupied tables are wrong");
    }

    static const Column* column_of(const Table& table, const Store& store) {
        const auto found = std::ranges::find(table.columns, &store, &Column::store);
        return found != table.columns.end() ? &*found : nullptr;
    }

    static bool differ_only_in(const Table& with, const Table& without, const Store& store) {
        return with.columns.size() == without.columns.size() + 1 &&
               std::ranges::all_of(with.columns,
                                   [&](const Column& column) {
                                       return (column_of(without, *column.store) == nullptr) ==
                                              (column.store == &store);
                                   }) &&
               column_of(with, store) != nullptr;
    }

    void check_store(const Store& store) const {
        const TypeInfo* type = store.type;
        const std::span<const Owned<Store>> stores = storage_.stores.all();
        expect(storage_.find_store(*type) == &store && store.id < stores.size() &&
                   stores[store.id].get() == &store,
               "a store cannot be found", type);
        expect(store.sparse == type->traits.sparse &&
                   std::ranges::count(storage_.sparse_stores, &store) == (store.sparse ? 1 : 0),
               "the list of sparse stores is wrong", type);
        bool hooked = false;
        for (const HookKind moment : {HookKind::add, HookKind::set, HookKind::remove, HookKind::validate}) {
            hooked = hooked || !core_.hooks.at(moment, *type).empty();
        }
        expect(store.hooked == hooked && store.watched == (hooked || store.match_hooks != 0 ||
                                                           type->traits.tracked || type->traits.hides),
               "a store is watched by nothing, or the reverse", type);

        const std::span<Table* const> ranked = storage_.tables.by_rank();
        for (std::uint32_t rank = 0; rank < std::max(store.by_rank.array_size(), ranked.size() + 1); ++rank) {
            const bool has_table = rank != 0 && rank <= ranked.size();
            expect(store.column_in(rank) == (has_table ? column_of(*ranked[rank - 1], store) : nullptr),
                   "a store has the wrong column for a rank", type);
        }
        for (std::uint32_t rank = 0; type->binary != nullptr && rank <= ranked.size(); ++rank)
            expect(store.by_rank.in_array(rank) == store.column_in(rank), "a C++ type's columns overflow",
                   type);
        expect(store.edges.array_size() <= storage_.tables.all().size(), "an edge starts at no table", type);
        std::vector<const Table*> its_tables;
        for (const Owned<Table>& table : storage_.tables.all()) {
            if (column_of(*table, store) != nullptr) its_tables.push_back(table.get());
        }
        expect(std::ranges::equal(store.tables, its_tables), "a store lists the wrong tables", type);
        for (std::size_t id = 0; id < storage_.tables.all().size(); ++id) {
            const Table& from = *storage_.tables.all()[id];
            const Edge* edge = store.edges[id];
            expect(edge == nullptr || (edge->from == &from && (differ_only_in(from, *edge->to, store) ||
                                                               differ_only_in(*edge->to, from, store))),
                   "an edge leads to the wrong table", type);
        }
        check_shortcut(store);
        check_set(store);
        check_switches(store);
        check_index(store);
    }

    void check_shortcut(const Store& store) const {
        const TypeInfo* type = store.type;
        expect(store.incremental == storage_.incremental_, "a store is incremental and its world is not",
               type);
        const std::size_t ranks = store.values != nullptr ? store.by_rank.array_size() : 0;
        for (std::uint32_t rank = 0; rank < ranks; ++rank) {
            const Column* column = store.column_in(rank);
            expect(column != nullptr && type->size == 0
                       ? store.values[rank] == type->tag
                       : store.values[rank] == (column != nullptr ? column->at(0) : nullptr),
                   "a store has the wrong values for a rank", type);
        }
        const Shortcut* shortcut = store.shortcut;
        expect(shortcut == nullptr ||
                   (shortcut->type == type && shortcut->store == &store && shortcut->values == store.values &&
                    shortcut->ranks == ranks && shortcut->ranks_to_write == (store.incremental ? 0 : ranks)),
               "a shortcut is out of date", type);
    }

    static void check_switches(const Store& store) {
        std::size_t off = 0;
        const auto count = [&](const Column& column, std::uint32_t rows) {
            for (std::uint32_t row = 0; column.off != nullptr && row < rows; ++row)
                off += column.is_off(row) ? 1U : 0U;
        };
        if (store.sparse) count(store.set.column(), store.set.size);
        for (const Table* table : store.tables) count(*column_of(*table, store), table->size);
        expect(off == store.switched_off, "the count of values that are switched off is wrong", store.type);
    }

    void check_set(const Store& store) const {
        const SparseSet& set = store.set;
        expect(store.sparse || set.capacity == 0, "a table type has a sparse set", store.type);
        check_rows(set);
        for (std::uint32_t row = 0; row < set.size; ++row) {
            const Entity entity = set.entities()[row];
            expect(find_living(slots_, entity) != nullptr, "a sparse set holds a dead entity", store.type);
            expect(set.row_of(entity) == row, "a sparse index misses a row", store.type);
        }
        std::size_t entries = 0;
        set.index.each([&](std::uint32_t, std::uint32_t entry) { entries += entry != 0 ? 1 : 0; });
        expect(entries == set.size, "a sparse index has a stale entry", store.type);
    }

    void check_links(const LinkStore& links) const {
        const TypeInfo* kind = links.kind.type;
        expect(links.ranked && storage_.links.find(*kind) == &links &&
                   std::ranges::count(storage_.links.ranked, &links) == 1,
               "a kind of link is wrongly ranked", kind);
        expect((links.graph() != nullptr) == links.kind.traits.many &&
                   (links.values_ != nullptr) == links.kind.traits.data,
               "a store of links does not suit its traits", kind);
        if (links.kind.traits.many) {
            check_graph(links);
        } else {
            check_single_links(links);
        }
        if (!links.kind.traits.data || kind->size == 0) return;
        links.each_link([&](std::uint32_t source, std::uint32_t target) {
            const auto address = reinterpret_cast<std::uintptr_t>(links.data(links.find(source, target)));
            expect(address != 0 && address % kind->alignment == 0, "a link has no room for its value", kind);
        });
    }

    /// Follows one ring of a slot, and notes each of its ends as seen.
    void check_ring(const LinkStore& links, std::uint32_t slot, bool of_targets,
                    std::vector<bool>& seen) const {
        const TypeInfo* kind = links.kind.type;
        const LinkGraph& graph = *links.graph();
        const LinkGraph::Ring ring = of_targets ? graph.nodes_[slot].targets : graph.nodes_[slot].sources;
        std::set<std::uint32_t> far_slots;
        std::uint32_t end = ring.first;
        for (std::uint32_t left = ring.count; left != 0; end = graph.next(end)) {
            expect(end < seen.size() && graph.next(end) < seen.size() &&
                       graph.ends_[graph.next(end)].previous == end &&
                       (graph.next(end) == ring.first) == (--left == 0),
                   "a ring of links is broken", kind);
            expect(!seen[end] && graph.owner(end) == slot && graph.lies_among_targets(end) == of_targets,
                   "a ring has an end that is not its own", kind);
            seen[end] = true;
            expect(is_living(slot) && is_living(graph.far_slot(end)), "a link has a dead end", kind);
            expect(far_slots.insert(graph.far_slot(end)).second, "a pair is linked twice", kind);
        }
    }

    void check_graph(const LinkStore& links) const {
        const TypeInfo* kind = links.kind.type;
        const LinkGraph& graph = *links.graph();
        std::vector<bool> seen(graph.ends_.size());
        std::size_t with_targets = 0;
        std::size_t with_sources = 0;
        std::size_t in_long_rings = 0;
        graph.each_slot([&](std::uint32_t slot) {
            for (const bool of_targets : {true, false}) check_ring(links, slot, of_targets, seen);
            const std::uint32_t targets = graph.targets(slot).count;
            with_targets += targets != 0 ? 1 : 0;
            with_sources += graph.sources(slot).count != 0 ? 1 : 0;
            in_long_rings += targets > LinkGraph::longest_search ? targets : 0;
        });
        expect(with_targets == links.slots_with_targets() && with_sources == links.slots_with_sources(),
               "the count of linked entities is wrong", kind);

        std::size_t used = 0;
        for (std::uint32_t link = 0; link < seen.size() / 2; ++link) {
            const bool is_used = seen[2 * link];
            expect(seen[2 * link + 1] == (is_used && !graph.has_one_end(link)),
                   "a link lacks one of its ends", kind);
            used += is_used ? 1 : 0;
        }
        expect(used == links.size() && used == graph.size_, "the count of links is wrong", kind);
        std::size_t unused = seen.size() / 2 - used;
        for (std::uint32_t link = graph.first_unused_; link != none; link = graph.next(2 * link)) {
            expect(link < seen.size() / 2 && !seen[2 * link] && unused-- != 0,
                   "the list of unused links is broken", kind);
        }
        expect(unused == 0, "the list of unused links misses one", kind);
        check_link_index(links, seen, in_long_rings);
        if (links.kind.traits.acyclic) expect(count_peeled(links) == used, "links form a cycle", kind);
    }

    static void check_link_index(const LinkStore& links, const std::vector<bool>& seen,
                                 std::size_t expected) {
        const TypeInfo* kind = links.kind.type;
        const LinkGraph& graph = *links.graph();
        std::size_t entries = 0;
        for (const LinkGraph::Entry entry : graph.index_) {
            if (entry.end == none) continue;
            expect(entry.end < seen.size() && seen[entry.end], "the index of links has a stale entry", kind);
            ++entries;
        }
        expect(entries == expected && entries == graph.indexed_ && 2 * entries <= graph.index_.size(),
               "the index of links has the wrong size", kind);
        for (std::uint32_t end = 0; end < seen.size(); ++end) {
            expect(!seen[end] || !graph.lies_among_targets(end) ||
                       graph.find_end(graph.owner(end), graph.far_slot(end)) == end,
                   "the index of links misses one", kind);
        }
    }

    // How many links go if entities without targets are taken away, again and again. A cycle never goes.
    [[nodiscard]] std::size_t count_peeled(const LinkStore& links) const {
        std::vector<std::uint32_t> targets_left(slots_.size());
        std::vector<std::uint32_t> bare;
        links.each_slot([&](std::uint32_t slot) {
            targets_left[slot] = links.count_targets(slot);
            if (targets_left[slot] == 0) bare.push_back(slot);
        });
        std::size_t peeled = 0;
        for (std::size_t next = 0; next < bare.size(); ++next) {
            links.each_source(bare[next], [&](std::uint32_t source) {
                ++peeled;
                if (--targets_left[source] == 0) bare.push_back(source);
            });
        }
        return peeled;
    }

    void check_single_links(const LinkStore& links) const {
        const TypeInfo* kind = links.kind.type;
        std::size_t targets = 0;
        std::size_t sources = 0;
        std::size_t in_rings = 0;
        links.nodes_.each([&](std::uint32_t slot, const LinkStore::Node& node) {
            if (node.target == 0 && node.sources == 0) return;
            expect(is_living(slot) && (node.target == 0 || is_living(node.target - 1)),
                   "a link has a dead end", kind);
            sources += node.target != 0 ? 1 : 0;
            targets += node.sources != 0 ? 1 : 0;
            std::uint32_t at = node.first;
            for (std::uint32_t left = node.sources; left != 0; ++in_rings) {
                expect(links.target_of(at) == slot, "a target lists a source that is not its own", kind);
                const std::uint32_t next = links.next_source(at);
                expect(links.nodes_.find(next) != nullptr && links.nodes_[next].previous == at &&
                           (next == node.first) == (--left == 0),
                       "a ring of sources is broken", kind);
                at = next;
            }
        });
        expect(in_rings == sources, "a source is missing from its target's ring", kind);
        expect(links.size() == sources, "the count of links is wrong", kind);
        expect(links.slots_with_sources() == targets, "the count of linked entities is wrong", kind);
        if (links.kind.traits.acyclic) expect(count_rooted(links) == sources, "links form a cycle", kind);
    }

    // The sources that have a root above them, which those in or under a cycle do not.
    [[nodiscard]] std::size_t count_rooted(const LinkStore& links) const {
        std::vector<std::uint32_t> reached;
        const auto reach = [&](std::uint32_t source) { reached.push_back(source); };
        for (std::uint32_t slot = 0; slot < slots_.size(); ++slot) {
            if (links.target_of(slot) == none) links.each_source(slot, reach);
        }
        for (std::size_t next = 0; next < reached.size(); ++next) links.each_source(reached[next], reach);
        return reached.size();
    }

    void check_index(const Store& store) const {
        expect((store.index != nullptr) == store.type->traits.indexed, "an index is missing, or not wanted",
               store.type);
        if (store.index == nullptr || !store.index->is_complete()) return;
        std::vector<bool> found(slots_.size());
        for (std::uint32_t slot = 0; slot < slots_.size(); ++slot) {
            if (slots_[slot].rank == 0 || found[slot]) continue;
            const Entity entity = storage_.slots.entity_in(slot);
            const Location location = store.locate(entity, slots_[slot]);
            if (!location) continue;
            expect(store.index->find(location.value()) == entity, "an index misses a value", store.type);
            for (const Entity equal : store.index->find_all(location.value())) found[slot_of(equal)] = true;
        }
        expect(store.index->size() == store.count(), "an index has a stale entry", store.type);
    }

    void check_hooks() const {
        for (const Owned<Hooks::Lists>& lists : core_.hooks.by_type_.all()) {
            for (const auto& list : *lists) {
                std::uint64_t order = 0;
                for (const std::shared_ptr<Handler>& handler : list) {
                    expect(handler->connected, "a disconnected handler was kept", handler->type);
                    expect(std::exchange(order, handler->order) < handler->order,
                           "handlers are not in order of connecting", handler->type);
                }
            }
        }
    }

    void check_resources() const {
        for (const Owned<ResourceSlot>& slot : storage_.resources.slots()) {
            const Values& held = slot->held;
            if (slot.get() == &core_.schedules.time_slot) continue;
            expect(held.size() == (slot->value != nullptr ? 1 : 0) &&
                       (held.empty() || held.type()->size == 0 || slot->value == held.data()),
                   "a resource is not where its slot says", held.type());
        }
        const SimulationTime& time = core_.schedules.time;
        expect(core_.schedules.time_slot.value == (time.stepped ? &time.fixed : &time.frame),
               "Time is not that of the last call");
    }

    void check_systems() const {
        std::size_t readers = 0;
        for (const auto* states :
             {&core_.schedules.systems.simulation, &core_.schedules.systems.presentation_}) {
            for (const auto& [name, state] : *states) {
                expect(state.last_run <= counter_of(storage_.clock.now), "a system last ran in the future");
                for (const LocalSlot& local : state.locals)
                    expect(local.value.size() <= 1, "a Local has several values", local.value.type());
                for (const Reader& reader : state.readers) {
                    ++readers;
                    expect(reader.channel != nullptr && reader.presentation == state.presentation &&
                               std::ranges::count(reader.channel->readers_, &reader) == 1,
                           "a reader is unknown to its channel");
                }
            }
        }
        storage_.channels.each([&](const Channel& channel) { readers -= channel.readers_.size(); });
        expect(readers == 0, "a channel has a reader that no system has");
    }

    static void check_channel(const Channel& channel) {
        const TypeInfo* type = channel.key.type;
        expect(!channel.is_open(), "a reader was left open", type);
        expect(channel.outbox.empty(), "events were left in an outbox", type);
        expect(channel.base_ <= channel.floor_ && channel.floor_ <= channel.tail() &&
                   channel.tail() <= channel.head(),
               "the bounds of a channel are out of order", type);
        Sequence passed = std::numeric_limits<Sequence>::min();
        for (const auto [begin, end] : channel.gaps_) {
            expect(std::exchange(passed, end) < begin && begin < end && end > channel.floor_ &&
                       end <= channel.head(),
                   "the gaps of a channel are out of order", type);
        }
        for (const Reader* reader : channel.readers_)
            expect(reader->position <= channel.head(), "a reader is past the last event", type);
    }

    const Core& core_;
    const Storage& storage_;
    std::span<const Slot> slots_;
};

}  // namespace weft::detail

std::optional<std::string> support::find_corruption(const weft::World& world) {
    using weft::detail::Validator;
    try {
        Validator{weft::detail::core_of(world)}.run();
    } catch (Validator::Broken& broken) {
        return std::move(broken.invariant);
    }
    return std::nullopt;
}
