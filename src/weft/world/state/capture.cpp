// Flattens a world's state, one kind after another. The same code fills the arrays with views for a hash or a
// save, and with copies for a snapshot. For an incremental world, the tracker's blocks stand in for the
// arrays of rows and links. A flat state that is filled again reuses its memory.

#include <weft/world/state/private/transfer.hpp>

#include <bit>
#include <utility>

#include <weft/world/state/private/tracker.hpp>

namespace weft::detail {
namespace {

struct FillWithViews {
    void operator()(Values& to, const TypeInfo& type, const void* data, std::size_t count) const {
        to.borrow(type, data, count);
    }
    static void make_room(FlatLinks& to, std::size_t values) {
        to.lent.reset(*type_info<LentValue>);
        to.lent.reserve(values);
    }
    static void add_value(FlatLinks& to, void* value) { to.lent.push(LentValue{value}); }
};

struct FillWithCopies {
    void operator()(Values& to, const TypeInfo& type, const void* data, std::size_t count) const {
        to.assign(type, data, count);
    }
    static void make_room(FlatLinks& to, std::size_t values) {
        to.values.reset(*to.kind);
        static_cast<void>(to.values.extend(values));
    }
    static void add_value(FlatLinks& to, const void* value) {
        copy_values(*to.kind, to.values.extend(), value, 1);
        to.values.commit();
    }
};

/// `Fill` is one of the two above.
template <class Fill>
class Flattener {
public:
    /// With a tracker, it takes blocks wherever it can.
    Flattener(const StateHolder& world, FlatState& flat, Tracker* tracker = nullptr)
        : world_(world), storage_(world.storage), flat_(flat), tracker_(tracker) {}

    void run() {
        each_array(flat_, [](Values& values) { values.retire(); });
        // The old types must outlast the old values, which go as their places are filled.
        StateKinds::each([this](auto kind) { this->take(kind); });
        flat_.defined_types.assign(world_.defined_types.begin(), world_.defined_types.end());
    }

    void take_links(const LinkStore& links, FlatLinks& to) {
        to.pairs.reset(*type_info<LinkPair>);
        static_cast<void>(to.pairs.extend(links.size() * (to.traits.symmetric ? 2 : 1)));
        if (to.traits.data) {
            take_pairs_and_values(links, to);
        } else {
            links.each_link(
                [&](std::uint32_t source, std::uint32_t target) { to.pairs.push(pair_of(source, target)); });
        }
        if (orders_targets(to.traits)) take_target_order(links, to.target_order);
    }

private:
    void take(state::Types) {}  // `run` takes them last.

    void take(state::Clocks) {
        flat_.time = world_.schedules.time;
        flat_.now = storage_.clock.now;
    }

    void take(state::Slots) {
        const std::size_t count = tracker_ == nullptr ? storage_.slots.size() : 0;
        fill_(flat_.slots, *type_info<Slot>, storage_.slots.data(), count);
        flat_.first_free = storage_.slots.first_free();
        tracker_ != nullptr ? tracker_->take_slots(flat_.slot_blocks) : flat_.slot_blocks.reset();
    }

    [[nodiscard]] bool takes_blocks(const TypeInfo& type) const {
        return tracker_ != nullptr && Tracker::keeps(type);
    }

    // `to` is a `FlatTable` or a `FlatSet`.
    void take_entities(auto& to, const Rows& rows) {
        fill_(to.entities, *type_info<Entity>, rows.entities(), tracker_ == nullptr ? rows.size : 0);
        tracker_ != nullptr ? tracker_->take_entities(rows, to.entity_blocks) : to.entity_blocks.reset();
    }

    void take_column(FlatColumn& to, const Rows& rows, const Column& column) {
        const bool in_blocks = takes_blocks(*column.type);
        const std::size_t count = in_blocks ? 0 : rows.size;
        const std::size_t marks = column.type->traits.tracked ? count : 0;
        fill_(to.values, *column.type, column.at(0), count);
        fill_(to.added, *type_info<Tick>, column.added, marks);
        fill_(to.changed, *type_info<Tick>, column.changed, marks);
        in_blocks ? tracker_->take_column(rows, column, to.blocks) : to.blocks.reset();
    }

    static void let_go(FlatColumn& column) {
        column.values.clear();
        column.blocks = nullptr;
    }

    void take(state::Tables) {
        flat_.tables.clear();
        for (const Table* table : storage_.tables.by_rank()) {
            FlatTable& to = flat_.tables.add();
            take_entities(to, *table);
            to.columns.clear();
            for (const Column& column : table->columns) take_column(to.columns.add(), *table, column);
            for (FlatColumn& column : to.columns.dropped()) let_go(column);
        }
        for (FlatTable& table : flat_.tables.dropped()) {
            table.entity_blocks = nullptr;
            for (FlatColumn& column : table.columns) let_go(column);
        }
    }

    void take(state::Sets) {
        flat_.sets.clear();
        for (const Store* store : storage_.sparse_stores) {
            if (store->set.size == 0 || store->type->traits.transient) continue;
            FlatSet& to = flat_.sets.add();
            take_entities(to, store->set);
            take_column(to.column, store->set, store->set.column());
        }
        for (FlatSet& set : flat_.sets.dropped()) {
            set.entity_blocks = nullptr;
            let_go(set.column);
        }
    }

    void take(state::Links) {
        flat_.links.clear();
        for (const LinkStore* links : storage_.links.ranked) {
            FlatLinks& to = flat_.links.add();
            to.kind = links->kind.type;
            to.traits = links->kind.traits;
            to.values.clear();
            if (tracker_ != nullptr && (!to.traits.data || to.kind->traits.copyable)) {
                take_link_block(tracker_->links(*links), to.block);
            } else {
                to.block = nullptr;
                take_links(*links, to);
            }
        }
        for (FlatLinks& links : flat_.links.dropped()) links.block = nullptr;
    }

    void take_link_block(TrackedLinks& tracked, std::shared_ptr<LinkBlock>& to) {
        std::shared_ptr<LinkBlock> block = std::move(to);
        if (!tracked.is_current()) {
            if (!is_sole_owner(block)) block = std::make_shared<LinkBlock>();
            for (Memo* digest : {&block->pairs_digest, &block->order_digest, &block->values_digest})
                digest->forget();
            FlatLinks& links = block->links;
            links.kind = tracked.store.kind.type;
            links.traits = tracked.store.kind.traits;
            links.target_order.clear();
            links.values.clear();
            Flattener<FillWithCopies>{world_, flat_}.take_links(tracked.store, links);
            tracked.adopt(std::move(block));
        }
        to = tracked.current;
    }

    void take(OneOf<state::TargetOrders, state::LinkValues> auto) {}  // They are with their links.

    [[nodiscard]] LinkPair pair_of(std::uint32_t source, std::uint32_t target) const {
        return {storage_.slots.entity_in(source), storage_.slots.entity_in(target)};
    }

    void take_pairs_and_values(const LinkStore& links, FlatLinks& to) {
        Fill::make_room(to, links.size());
        links.each_slot([&](std::uint32_t target) {
            std::uint32_t left = links.count_sources(target);
            if (left == 0) return;
            for (std::uint32_t at = links.first_source(target); left != 0;
                 --left, at = links.next_source(at)) {
                const LinkPair pair = pair_of(links.source_at(at), target);
                to.pairs.push(pair);
                if (stands_for_link(pair, to.traits.symmetric))
                    Fill::add_value(to, links.data(links.link_at(at)));
            }
        });
    }

    void take_target_order(const LinkStore& links, Values& to) {
        to.reset(*type_info<LinkPair>);
        links.each_slot([&](std::uint32_t source) {
            const std::uint32_t count = links.count_targets(source);
            if (count < 2) return;
            // The pairs are written past the end, and are kept only if they prove to be out of order.
            auto* next = static_cast<LinkPair*>(to.extend(count));
            bool ascending = true;
            std::uint32_t last = 0;
            links.each_target(source, [&](std::uint32_t target) {
                if (std::exchange(last, target) > target) ascending = false;
                ::new (next++) LinkPair(pair_of(source, target));
            });
            if (!ascending) to.commit(count);
        });
    }

    void take(state::Resources) {
        flat_.resources.clear();
        for (const Owned<ResourceSlot>& slot : storage_.resources.slots()) {
            const Values& held = slot->held;
            if (slot->is_filled() && !held.type()->traits.transient)
                fill_(flat_.resources.add(), *held.type(), held.data(), 1);
        }
    }

    void take(state::Removals) {}  // They are among the events.

    void take(state::Events) {
        flat_.channels.clear();
        storage_.channels.each([&](const Channel& channel) {
            if (!channel.is_state() || channel.tail() == channel.head()) return;
            FlatChannel& to = flat_.channels.add();
            to.key = channel.key;
            fill_(to.events, channel.event_type(), channel.at(channel.tail()),
                  static_cast<std::size_t>(channel.head() - channel.tail()));
        });
    }

    void take(state::Systems) {
        flat_.systems.clear();
        for (const auto& [name, state] : world_.schedules.systems.simulation) {
            if (state.is_blank()) continue;
            FlatSystem& to = flat_.systems.add();
            to.name = std::string_view{name};
            to.last_run = state.last_run;
            to.locals.clear();
            to.readers.clear();
            for (const LocalSlot& slot : state.locals) {
                if (slot.value.empty() || slot.value.type()->traits.transient) continue;
                FlatLocal& local = to.locals.add();
                local.ordinal = slot.ordinal;
                fill_(local.value, *slot.value.type(), slot.value.data(), 1);
            }
            for (const Reader& reader : state.readers) {
                if (!reader.placed || !reader.channel->is_state()) continue;
                to.readers.add() = {reader.channel->key, reader.ordinal,
                                    reader.position - reader.channel->tail()};
            }
        }
    }

    void take(state::Switches) {
        flat_.switches.clear();
        for (const Owned<Store>& store : storage_.stores.all()) {
            if (store->switched_off == 0 || store->type->traits.transient || takes_blocks(*store->type))
                continue;
            FlatSwitches& to = flat_.switches.add();
            to.type = store->type;
            to.entities.reset(*type_info<Entity>);
            static_cast<void>(to.entities.extend(store->switched_off));
            if (store->sparse)
                list_switched_off(store->set, store->set.column(), 0, store->set.size, to.entities);
            for (const Table* table : store->tables) {
                if (table->size != 0)
                    list_switched_off(*table, *store->column_in(table->rank), 0, table->size, to.entities);
            }
        }
    }

    const StateHolder& world_;
    const Storage& storage_;
    FlatState& flat_;
    Tracker* tracker_;
    Fill fill_{};
};

/// Reports state that cannot be copied, before the snapshot has changed.
struct CopyCheck {
    static void refuse_uncopyable(const TypeInfo& type, std::size_t count) {
        if (count == 0 || type.traits.copyable || type.traits.transient) return;
        fail({"snapshot(): ", type.name,
              " cannot be copied. Make it copyable, or give it the trait `transient` if it is not state."});
    }

    void operator()(OneOf<state::Types, state::Clocks, state::Slots, state::Links, state::Removals,
                          state::TargetOrders, state::Switches> auto) {}

    // This looks at the world's component types rather than its tables, of which there may be many more.
    void operator()(state::Tables) {
        for (const Owned<Store>& store : world.storage.stores.all()) {
            if (!store->type->traits.copyable) refuse_uncopyable(*store->type, store->count());
        }
    }
    void operator()(state::Sets) {}  // The component types above include the sparse ones.

    void operator()(state::LinkValues) {
        for (const LinkStore* links : world.storage.links.ranked) {
            const auto& [type, its_traits] = links->kind;
            if (!its_traits.data || type->traits.copyable || links->size() == 0) continue;
            fail({"snapshot(): the values of the link kind ", type->name,
                  " cannot be copied. Make it copyable."});
        }
    }

    void operator()(state::Resources) {
        for (const Owned<ResourceSlot>& slot : world.storage.resources.slots()) {
            if (slot->is_filled()) refuse_uncopyable(*slot->held.type(), slot->held.size());
        }
    }

    void operator()(state::Events) {
        world.storage.channels.each([](const Channel& channel) {
            const auto count = static_cast<std::size_t>(channel.head() - channel.tail());
            if (channel.is_state()) refuse_uncopyable(channel.event_type(), count);
        });
    }

    void operator()(state::Systems) {
        for (const auto& [name, state] : world.schedules.systems.simulation) {
            for (const LocalSlot& slot : state.locals)
                refuse_uncopyable(*slot.value.type(), slot.value.size());
        }
    }

    const StateHolder& world;
};

// A loop marks its rows before it writes them, and tasks may be writing now. So while the world is locked,
// the marks say nothing, and the world is taken whole.
Tracker* usable_tracker(const StateHolder& world) {
    return world.storage.locks == 0 ? world.tracker : nullptr;
}

}  // namespace

void list_switched_off(const Rows& rows, const Column& column, std::size_t first, std::size_t end,
                       Values& entities) {
    for (; first < end; first += 64) {
        for (std::uint64_t bits = column.off[first / 64]; bits != 0; bits &= bits - 1)
            entities.push(rows.entities()[first + static_cast<std::size_t>(std::countr_zero(bits))]);
    }
}

void borrow(const StateHolder& world, FlatState& flat) {
    Flattener<FillWithViews>{world, flat}.run();
}

void borrow_blocks(const StateHolder& world, FlatState& flat) {
    Tracker* tracker = usable_tracker(world);
    const Lock lock = tracker != nullptr ? Lock{world.storage} : Lock{};
    Flattener<FillWithViews>{world, flat, tracker}.run();
    if (tracker != nullptr) tracker->forget_emptied();
}

void capture(const StateHolder& world, FlatState& flat) {
    StateKinds::each(CopyCheck{world});
    Tracker* tracker = usable_tracker(world);
    const Lock lock{world.storage};
    if (tracker != nullptr) tracker->audit();
    // Unlike an assignment, a destructor lets the values go before their types.
    Finally discard{[&] { const FlatState old = std::exchange(flat, {}); }};
    Flattener<FillWithCopies>{world, flat, tracker}.run();
    discard.dismiss();
    if (tracker != nullptr) tracker->forget_emptied();
}

}  // namespace weft::detail
