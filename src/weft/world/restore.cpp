// From an image to a world.

#include <weft/world/image.hpp>

#include <algorithm>
#include <cstring>

#include <weft/world/private/core.hpp>
#include <weft/world/snapshot.hpp>
#include <weft/world/world.hpp>

namespace weft::detail {
namespace {

// The entities that are alive in `slots` and not in `others`.
void list_only_in(std::span<const Slot> slots, std::span<const Slot> others, Scratch<Entity>& list) {
    for (std::uint32_t index = 0; index < slots.size(); ++index) {
        const Entity entity = make_entity(index, slots[index].generation);
        if (slots[index].rank != 0 && find_living(others, entity) == nullptr) list.push(entity);
    }
}

// Whether a resource stays although the image lacks it.
bool survives(const TypeInfo& type, std::span<const TypeInfo* const> kept) {
    const auto same = [&](const TypeInfo* other) { return same_type(*other, type); };
    return type.traits.transient || std::ranges::any_of(kept, same);
}

// Does all that can fail when it is made, without a change to the world's state, and the rest in `commit`.
class Restoration {
public:
    /// With `consume`, the image's values are moved from.
    Restoration(Core& core, const Image& image, bool consume)
        : core_(core),
          image_(image),
          consume_(consume),
          listened_to_(!core.hooks.at(Moment::signal, *type_info<Restored>).empty()),
          tables_(core.scratch, image.tables.size()),
          filled_sets_(core.scratch, image.sets.size()),
          appeared_(core.scratch, listened_to_ ? image.slots.size() : 0),
          vanished_(core.scratch, listened_to_ ? core.slots.alive() : 0),
          copies_(&core.memory) {
        core.hooks.prepare_round();
        const Lock lock{core};
        core.defined_types.insert(image.defined_types.begin(), image.defined_types.end());
        core.slots.reserve(image.slots.size());
        prepare_components();
        prepare_the_rest();
        if (consume) return;
        each_array(image, [&](const Values& values) {
            if (needs_copy(values))
                copies_.emplace_back(core.memory).assign(*values.type(), values.data(), values.size());
        });
    }

    /// Resources of the `kept` types stay.
    void commit(std::span<const TypeInfo* const> kept) {
        if (listened_to_) {
            list_only_in(image_.slots.as<const Slot>(), core_.slots.all(), appeared_);
            list_only_in(core_.slots.all(), image_.slots.as<const Slot>(), vanished_);
        }

        FirstError error;
        error.attempt([&] {
            Round round{core_};
            drop_transient_values(round);
            replace_state(kept);
            round.finish();
        });
        const Restored signal{{appeared_.begin(), appeared_.size()}, {vanished_.begin(), vanished_.size()}};
        error.attempt([&] { emit(core_, *type_info<Restored>, &signal); });
        error.rethrow();
    }

private:
    static bool needs_copy(const Values& values) { return !values.empty() && !values.type()->trivial(); }

    static void make_room(Rows& rows, std::size_t count) {
        if (count > rows.capacity)
            rows.resize(std::max<std::size_t>(count, rows.capacity + rows.capacity / 2));
    }

    // Usually the table that has the rank now is the one.
    Table& table_for(const TableImage& image, std::size_t index) {
        const std::span<Table* const> ranked = core_.tables.by_rank();
        const auto same = [](const Column& a, const ColumnImage& b) { return a.type == b.values.type(); };
        if (index < ranked.size() && std::ranges::equal(ranked[index]->columns, image.columns, same))
            return *ranked[index];
        Scratch<Store*> stores{core_.scratch, image.columns.size()};
        for (const ColumnImage& column : image.columns) stores.push(&core_.store(*column.values.type()));
        return core_.tables.of({stores.begin(), stores.size()});
    }

    void prepare_components() {
        for (const TableImage& image : image_.tables) {
            Table& table = table_for(image, tables_.size());
            tables_.push(&table);
            make_room(table, image.entities.size());
            if (table.rank != 0) core_.tables.update(table);
            if (table.rank != tables_.size()) core_.tables.prepare_rank(table, tables_.size());
        }
        for (const SetImage& image : image_.sets) {
            SparseSet& set = core_.store(*image.column.values.type()).set;
            filled_sets_.push(&set);
            make_room(set, image.entities.size());
            if (has_same_entities(set, image)) continue;
            for (const Entity entity : image.entities.as<const Entity>())
                set.index.make_room(slot_of(entity));
        }
        std::sort(filled_sets_.begin(), filled_sets_.end(), std::less{});
    }

    void prepare_the_rest() {
        for (const Store* store : core_.sparse_stores) {
            if (store->type->traits.transient) prepare_removals(core_, *store, store->set.size);
        }
        for (const LinkImage& image : image_.links) {
            LinkStore& links = core_.links[{image.kind, image.traits}];
            for (const auto& [source, target] : image.pairs.as<const LinkPair>())
                links.make_room(slot_of(source), slot_of(target));
        }
        for (const Values& resource : image_.resources)
            core_.resources.slot(*resource.type()).held.reserve(1);
        for (const ChannelImage& image : image_.channels)
            core_.channels[image.key].make_room(image.events.size());
        for (const SystemImage& image : image_.systems) {
            SystemState& state = core_.systems.obtain(image.name, false);
            for (const LocalImage& local : image.locals)
                state.local(*local.value.type(), local.ordinal).value.reserve(1);
            for (const ReaderImage& reader : image.readers)
                state.reader(core_.channels[reader.key], reader.ordinal);
        }
    }

    static bool has_same_entities(const SparseSet& set, const SetImage& image) {
        return set.size == image.entities.size() &&
               std::memcmp(set.entities(), image.entities.data(), set.size * sizeof(Entity)) == 0;
    }

    void drop_transient_values(Round& round) noexcept {
        const auto each_doomed = [&](auto visit) {
            // By index, since a hook may meet a new sparse type.
            for (std::size_t index = 0; index < core_.sparse_stores.size(); ++index) {
                Store& store = *core_.sparse_stores[index];
                for (std::uint32_t row = store.type->traits.transient ? store.set.size : 0; row-- > 0;) {
                    const Entity entity = store.set.entities()[row];
                    if (find_living(image_.slots.as<const Slot>(), entity) == nullptr)
                        visit(store, entity, Place{&store.set.column(), row});
                }
            }
        };
        each_doomed([&](const Store& store, Entity entity, Place place) {
            round.note(Moment::remove, *store.type, entity, place.value());
            round.fire();
        });
        each_doomed([&](Store& store, Entity entity, Place place) {
            record_removal(core_, round, entity, place);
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

    void place_column(const ColumnImage& image, const Column& column, std::size_t rows) noexcept {
        place(image.values, column.at(0));
        if (!column.type->traits.tracked) return;
        place(image.added, column.added);
        place(image.changed, column.changed);
        column.summarise_marks(rows);
    }

    void replace_state(std::span<const TypeInfo* const> kept) noexcept {
        replace_tables();
        replace_sets();
        replace_links();
        replace_resources(kept);
        replace_events_and_systems();
        core_.time = image_.time;
        if (core_.schedule_depth == 0) core_.show_resting_time();
        core_.clock.now = image_.now;
        ++core_.clock.timeline;
        core_.names.forget();
    }

    void replace_tables() noexcept {
        core_.tables.rerank({tables_.begin(), tables_.size()});
        std::size_t alive = 0;
        for (std::size_t index = 0; index < tables_.size(); ++index) {
            const TableImage& image = image_.tables[index];
            Table& table = *tables_[index];
            table.clear();
            place(image.entities, table.entities());
            table.size = static_cast<std::uint32_t>(image.entities.size());
            for (const ColumnImage& column : image.columns) {
                place_column(column, *core_.find_store(*column.values.type())->by_rank[table.rank],
                             table.size);
            }
            core_.tables.update(table);
            alive += table.size;
        }
        core_.slots.assign(image_.slots.as<const Slot>(), image_.first_free, alive);
    }

    void replace_sets() noexcept {
        for (Store* store : core_.sparse_stores) {
            SparseSet& set = store->set;
            if (!store->type->traits.transient) {
                if (set.size != 0 &&
                    !std::binary_search(filled_sets_.begin(), filled_sets_.end(), &set, std::less{}))
                    set.erase_all();
            } else if (store->type->traits.tracked) {
                // Marks from the discarded future would look new until the clock caught up.
                for (Tick* marks : {set.column().added, set.column().changed}) {
                    for (Tick& mark : std::span{marks, set.size}) mark = std::min(mark, image_.now);
                }
                set.column().summarise_marks(set.size);
            }
        }
        for (const SetImage& image : image_.sets) {
            SparseSet& set = core_.find_store(*image.column.values.type())->set;
            if (has_same_entities(set, image)) {
                destroy_values(*set.column().type, set.column().at(0), set.size);
            } else {
                set.erase_all();
                for (const Entity entity : image.entities.as<const Entity>()) set.push(entity);
            }
            place_column(image.column, set.column(), set.size);
        }
    }

    void replace_links() noexcept {
        for (LinkStore* links : core_.links.ranked) {
            links->clear();
            links->ranked = false;
        }
        core_.links.ranked.clear();
        for (const LinkImage& image : image_.links) {
            LinkStore& links = *core_.links.find(*image.kind);
            core_.links.rank(links);
            for (const auto& [source, target] : image.pairs.as<const LinkPair>())
                links.link(slot_of(source), slot_of(target));
        }
    }

    void replace_resources(std::span<const TypeInfo* const> kept) noexcept {
        for (const Owned<ResourceSlot>& slot : core_.resources.slots()) {
            const TypeInfo& type = *slot->held.type();
            const auto same = [&](const TypeInfo* other) { return same_type(*other, type); };
            if (!slot->is_filled() || survives(type, kept)) continue;
            if (std::ranges::none_of(image_.resources, same, &Values::type)) core_.resources.remove(type);
        }
        for (const Values& resource : image_.resources) {
            ResourceSlot& slot = core_.resources.slot(*resource.type());
            refill(slot.held, resource);
            core_.resources.note_arrival(slot);
        }
    }

    void refill(Values& single, const Values& value) noexcept {
        single.clear();
        place(value, single.data());
        single.commit();
    }

    void replace_events_and_systems() noexcept {
        core_.channels.each([](Channel& channel) {
            if (channel.is_state()) static_cast<void>(channel.restart(0));
        });
        for (const ChannelImage& image : image_.channels)
            place(image.events, core_.channels[image.key].restart(image.events.size()));
        for (auto& [name, state] : core_.systems.simulation) {
            state.last_run = 0;
            for (LocalSlot& slot : state.locals) {
                if (!slot.value.type()->traits.transient) slot.value.clear();
            }
        }
        for (const SystemImage& image : image_.systems) {
            SystemState& state = core_.systems.obtain(image.name, false);
            state.last_run = image.last_run;
            for (const LocalImage& local : image.locals)
                refill(state.local(*local.value.type(), local.ordinal).value, local.value);
            for (const ReaderImage& saved : image.readers) {
                Reader& reader = state.reader(core_.channels[saved.key], saved.ordinal);
                reader.position = reader.channel->tail() + saved.position;
                reader.placed = true;
            }
        }
        // A schedule that first ran in the discarded future must not hold events until it runs again.
        for (auto& [name, state] : core_.systems.simulation) {
            for (Reader& reader : state.readers) {
                if (!reader.placed) reader.claim = Reader::Claim::unclaimed;
            }
        }
    }

    Core& core_;
    const Image& image_;
    bool consume_;
    bool listened_to_;
    Scratch<Table*> tables_;
    /// The sparse sets that the image has values for, sorted for searching.
    Scratch<SparseSet*> filled_sets_;
    Scratch<Entity> appeared_;
    Scratch<Entity> vanished_;
    Vector<Values> copies_;
    std::size_t copies_used_ = 0;
};

void require_replaceable(const Core& core, std::string_view call) {
    core.require_unlocked(call);
    bool in_use = core.systems.locals_in_use != 0;
    core.channels.each(
        [&](const Channel& channel) { in_use = in_use || (channel.is_state() && channel.is_open()); });
    if (in_use) {
        fail({call, " was called by a system that has a Local or an event reader, which it would replace. ",
              "Queue it with commands.call() instead."});
    }
}

// Calls `visit(entities, values)` for each array of components.
template <class Visit>
void each_column(const Image& image, Visit visit) {
    for (const TableImage& table : image.tables) {
        for (const ColumnImage& column : table.columns) visit(table.entities, column.values);
    }
    for (const SetImage& set : image.sets) visit(set.entities, set.column.values);
}

bool has_rules(const Core& core, const Values& values) {
    return !values.empty() && !core.hooks.at(Moment::validate, *values.type()).empty();
}

void clear_and_move_in(Core& core, const Image& image, std::span<const TypeInfo* const> kept) {
    // A first preparation finds the memory while failing still costs nothing. The hooks of `clear` may
    // change any part of the world, so it is not the one to commit.
    static_cast<void>(Restoration{core, image, true});
    prepare_clear(core);
    // The removals that `clear` records come on top of those in the image.
    for (const auto& [key, events] : image.channels) {
        if (key.removals) core.channels[key].make_room(events.size() + core.slots.alive());
    }
    FirstError error;
    error.attempt([&] { clear(core); });
    error.attempt([&] { Restoration{core, image, true}.commit(kept); });
    error.rethrow();
}

}  // namespace

// A second world that holds a save's state while rules judge it. They see all that the load would give, and
// a refusal leaves the real world untouched.
class Preview {
public:
    explicit Preview(World& world)
        : world_(world), real_(core_of(world)), preview_(take_spare(real_)), own_(core_of(*preview_)) {}
    Preview(const Preview&) = delete;
    Preview& operator=(const Preview&) = delete;
    ~Preview() {
        own_.resources.clear();
        for (const Owned<ResourceSlot>& slot : own_.resources.slots()) slot->value = nullptr;
        own_.resources.shared = nullptr;
        FirstError{}.attempt([&] {
            Restoration{own_, Image{}, true}.commit({});
            own_.shrink_to_fit();
        });
        real_.preview = std::move(preview_);
    }

    /// Moves from the image's values, and makes `shown` a view of the preview.
    void fill(const Image& image, std::span<const TypeInfo* const> kept, Image& shown) {
        Restoration{own_, image, true}.commit({});
        borrow(*preview_, shown);
        // The resources that a load leaves in place are lent.
        own_.resources.shared = real_.resources.shared;
        for (const Owned<ResourceSlot>& slot : real_.resources.slots()) {
            if (!slot->is_filled() || !survives(*slot->held.type(), kept)) continue;
            ResourceSlot& lent = own_.resources.slot(*slot->held.type());
            if (lent.value == nullptr) lent.value = slot->value;
        }
    }

    [[nodiscard]] std::optional<std::string> find_refusal_in(const Image& shown) {
        // A rule that captured its world sees the same as one that takes it as a parameter.
        const Override<Storage*> redirect{world_.storage_, &own_};
        const Lock lock{own_};
        std::optional<std::string> found;
        each_column(shown, [&](const Values& entities, const Values& values) {
            for (std::size_t row = 0; !found && row < values.size() && has_rules(real_, values); ++row) {
                const Entity entity = entities.as<const Entity>()[row];
                if (auto refusal = find_refusal(real_, *values.type(), entity, values.at(row), &own_))
                    found = join({"for entity ", to_string(entity), ", ", *refusal});
            }
        });
        return found;
    }

private:
    // Taken rather than shared, since a hook of this load may start another.
    static std::unique_ptr<World> take_spare(Core& real) {
        return real.preview != nullptr ? std::move(real.preview) : std::make_unique<World>(&real.memory);
    }

    World& world_;
    Core& real_;
    std::unique_ptr<World> preview_;
    Core& own_;
};

void restore(World& world, const Image& image) {
    Core& core = core_of(world);
    require_replaceable(core, "restore()");
    Restoration{core, image, false}.commit({});
}

std::optional<std::string> load(World& world, Image& image, std::span<const TypeInfo* const> kept) {
    Core& core = core_of(world);
    require_replaceable(core, "A load");
    if (auto flaw = find_flaw(image)) return flaw;
    bool ruled = false;
    each_column(image,
                [&](const Values&, const Values& values) { ruled = ruled || has_rules(core, values); });
    if (!ruled) {
        clear_and_move_in(core, image, kept);
        return std::nullopt;
    }
    Preview preview{world};
    Image shown;
    preview.fill(image, kept, shown);
    if (auto refusal = preview.find_refusal_in(shown)) return refusal;
    clear_and_move_in(core, shown, kept);
    return std::nullopt;
}

}  // namespace weft::detail
