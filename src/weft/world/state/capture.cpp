// From a world to an image.

#include <weft/world/state/private/transfer.hpp>

namespace weft::detail {
namespace {

// `fill(values, type, data, count)` makes each array a view or a copy.
template <class Fill>
class Flattener {
public:
    Flattener(const StateHolder& world, Image& image, Fill fill) : world_(world), storage_(world.storage), image_(image), fill_(fill) {}

    void take() {
        each_array(image_, [](Values& values) { values.clear(); });
        image_.defined_types.assign(world_.defined_types.begin(), world_.defined_types.end());
        fill_(image_.slots, *type_info<Slot>, storage_.slots.all().data(), storage_.slots.all().size());
        image_.first_free = storage_.slots.first_free();
        image_.time = world_.schedules.time;
        image_.now = storage_.clock.now;
        take_components();
        take_links();
        take_resources();
        take_events();
        take_systems();
    }

private:
    void take_column(ColumnImage& to, const Column& column, std::size_t rows) {
        const std::size_t marks = column.type->traits.tracked ? rows : 0;
        fill_(to.values, *column.type, column.at(0), rows);
        fill_(to.added, *type_info<Tick>, column.added, marks);
        fill_(to.changed, *type_info<Tick>, column.changed, marks);
    }

    void take_components() {
        image_.tables.clear();
        for (const Table* table : storage_.tables.by_rank()) {
            TableImage& to = image_.tables.add();
            fill_(to.entities, *type_info<Entity>, table->entities(), table->size);
            to.columns.clear();
            for (const Column& column : table->columns) take_column(to.columns.add(), column, table->size);
        }
        image_.sets.clear();
        for (const Store* store : storage_.sparse_stores) {
            if (store->set.size == 0 || store->type->traits.transient) continue;
            SetImage& to = image_.sets.add();
            fill_(to.entities, *type_info<Entity>, store->set.entities(), store->set.size);
            take_column(to.column, store->set.column(), store->set.size);
        }
    }

    void take_links() {
        image_.links.clear();
        for (const LinkStore* links : storage_.links.ranked) {
            LinkImage& to = image_.links.add();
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
        image_.resources.clear();
        for (const Owned<ResourceSlot>& slot : storage_.resources.slots()) {
            const Values& held = slot->held;
            if (slot->is_filled() && !held.type()->traits.transient)
                fill_(image_.resources.add(), *held.type(), held.data(), 1);
        }
    }

    void take_events() {
        image_.channels.clear();
        storage_.channels.each([&](const Channel& channel) {
            if (!channel.is_state() || channel.tail() == channel.head()) return;
            ChannelImage& to = image_.channels.add();
            to.key = channel.key;
            fill_(to.events, channel.event_type(), channel.at(channel.tail()),
                  static_cast<std::size_t>(channel.head() - channel.tail()));
        });
    }

    void take_systems() {
        image_.systems.clear();
        for (const auto& [name, state] : world_.schedules.systems.simulation) {
            SystemImage* to = nullptr;
            const auto entry = [&, &its_name = name, &its_state = state]() -> SystemImage& {
                if (to != nullptr) return *to;
                to = &image_.systems.add();
                to->name = std::string_view{its_name};
                to->last_run = its_state.last_run;
                to->locals.clear();
                to->readers.clear();
                return *to;
            };
            if (state.last_run != 0) entry();
            for (const LocalSlot& slot : state.locals) {
                if (slot.value.empty() || slot.value.type()->traits.transient) continue;
                LocalImage& local = entry().locals.add();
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
    Image& image_;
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

void borrow(const StateHolder& world, Image& image) {
    const auto view = [](Values& to, const TypeInfo& type, const void* data, std::size_t count) {
        to.borrow(type, data, count);
    };
    Flattener{world, image, view}.take();
}

void capture(const StateHolder& world, Image& image) {
    refuse_uncopyable(world);
    const Lock lock{world.storage};
    Finally discard{[&] { image = {}; }};
    const auto copy = [](Values& to, const TypeInfo& type, const void* data, std::size_t count) {
        to.assign(type, data, count);
    };
    Flattener{world, image, copy}.take();
    discard.dismiss();
}

}  // namespace weft::detail
