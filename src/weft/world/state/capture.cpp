// From a world to a flat state.

#include <weft/world/state/private/transfer.hpp>

namespace weft::detail {
namespace {

// `fill(values, type, data, count)` makes each array a view or a copy.
template <class Fill>
class Flattener {
public:
    Flattener(const StateHolder& world, FlatState& flat, Fill fill)
        : world_(world), storage_(world.storage), flat_(flat), fill_(fill) {}

    void take() {
        each_array(flat_, [](Values& values) { values.clear(); });
        flat_.defined_types.assign(world_.defined_types.begin(), world_.defined_types.end());
        fill_(flat_.slots, *type_info<Slot>, storage_.slots.all().data(), storage_.slots.all().size());
        flat_.first_free = storage_.slots.first_free();
        flat_.time = world_.schedules.time;
        flat_.now = storage_.clock.now;
        take_components();
        take_links();
        take_resources();
        take_events();
        take_systems();
    }

private:
    void take_column(FlatColumn& to, const Column& column, std::size_t rows) {
        const std::size_t marks = column.type->traits.tracked ? rows : 0;
        fill_(to.values, *column.type, column.at(0), rows);
        fill_(to.added, *type_info<Tick>, column.added, marks);
        fill_(to.changed, *type_info<Tick>, column.changed, marks);
    }

    void take_components() {
        flat_.tables.clear();
        for (const Table* table : storage_.tables.by_rank()) {
            FlatTable& to = flat_.tables.add();
            fill_(to.entities, *type_info<Entity>, table->entities(), table->size);
            to.columns.clear();
            for (const Column& column : table->columns) take_column(to.columns.add(), column, table->size);
        }
        flat_.sets.clear();
        for (const Store* store : storage_.sparse_stores) {
            if (store->set.size == 0 || store->type->traits.transient) continue;
            FlatSet& to = flat_.sets.add();
            fill_(to.entities, *type_info<Entity>, store->set.entities(), store->set.size);
            take_column(to.column, store->set.column(), store->set.size);
        }
    }

    void take_links() {
        flat_.links.clear();
        for (const LinkStore* links : storage_.links.ranked) {
            FlatLinks& to = flat_.links.add();
            to.kind = links->kind.type;
            to.traits = links->kind.traits;
            to.pairs.reset(*type_info<LinkPair>);
            static_cast<void>(to.pairs.extend(links->size()));
            links->each_link([&](std::uint32_t source, std::uint32_t target) {
                to.pairs.push(LinkPair{storage_.slots.entity_in(source), storage_.slots.entity_in(target)});
            });
        }
    }

    void take_resources() {
        flat_.resources.clear();
        for (const Owned<ResourceSlot>& slot : storage_.resources.slots()) {
            const Values& held = slot->held;
            if (slot->is_filled() && !held.type()->traits.transient)
                fill_(flat_.resources.add(), *held.type(), held.data(), 1);
        }
    }

    void take_events() {
        flat_.channels.clear();
        storage_.channels.each([&](const Channel& channel) {
            if (!channel.is_state() || channel.tail() == channel.head()) return;
            FlatChannel& to = flat_.channels.add();
            to.key = channel.key;
            fill_(to.events, channel.event_type(), channel.at(channel.tail()),
                  static_cast<std::size_t>(channel.head() - channel.tail()));
        });
    }

    void take_systems() {
        flat_.systems.clear();
        for (const auto& [name, state] : world_.schedules.systems.simulation) {
            FlatSystem* to = nullptr;
            const auto entry = [&, &its_name = name, &its_state = state]() -> FlatSystem& {
                if (to != nullptr) return *to;
                to = &flat_.systems.add();
                to->name = std::string_view{its_name};
                to->last_run = its_state.last_run;
                to->locals.clear();
                to->readers.clear();
                return *to;
            };
            if (state.last_run != 0) entry();
            for (const LocalSlot& slot : state.locals) {
                if (slot.value.empty() || slot.value.type()->traits.transient) continue;
                FlatLocal& local = entry().locals.add();
                local.ordinal = slot.ordinal;
                fill_(local.value, *slot.value.type(), slot.value.data(), 1);
            }
            for (const Reader& reader : state.readers) {
                if (!reader.placed || !reader.channel->is_state()) continue;
                entry().readers.add() = {reader.channel->key, reader.ordinal,
                                         reader.position - reader.channel->tail()};
            }
        }
    }

    const StateHolder& world_;
    const Storage& storage_;
    FlatState& flat_;
    Fill fill_;
};

void refuse_uncopyable(const TypeInfo& type, std::size_t count) {
    if (count == 0 || type.traits.copyable) return;
    fail({"snapshot(): ", type.name,
          " cannot be copied. Make it copyable, or give it the trait `transient` if it is ", "not state."});
}

// Looks at the world's types rather than its tables, of which there may be many more.
void refuse_uncopyable(const StateHolder& world) {
    const auto check = [](const Values& values) {
        if (!values.type()->traits.transient) refuse_uncopyable(*values.type(), values.size());
    };
    for (const Owned<Store>& store : world.storage.stores.all()) {
        if (store->type->traits.copyable || store->type->traits.transient) continue;
        refuse_uncopyable(*store->type, store->count());
    }
    for (const Owned<ResourceSlot>& slot : world.storage.resources.slots()) {
        if (slot->is_filled()) check(slot->held);
    }
    world.storage.channels.each([](const Channel& channel) {
        if (channel.is_state())
            refuse_uncopyable(channel.event_type(),
                              static_cast<std::size_t>(channel.head() - channel.tail()));
    });
    for (const auto& [name, state] : world.schedules.systems.simulation) {
        for (const LocalSlot& slot : state.locals) check(slot.value);
    }
}

}  // namespace

void borrow(const StateHolder& world, FlatState& flat) {
    const auto view = [](Values& to, const TypeInfo& type, const void* data, std::size_t count) {
        to.borrow(type, data, count);
    };
    Flattener{world, flat, view}.take();
}

void capture(const StateHolder& world, FlatState& flat) {
    refuse_uncopyable(world);
    const Lock lock{world.storage};
    Finally discard{[&] { flat = {}; }};
    const auto copy = [](Values& to, const TypeInfo& type, const void* data, std::size_t count) {
        to.assign(type, data, count);
    };
    Flattener{world, flat, copy}.take();
    discard.dismiss();
}

}  // namespace weft::detail
