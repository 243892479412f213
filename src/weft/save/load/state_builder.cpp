// Puts together the flat state from what a loader has read. The slots are worked out from the handles that
// the file mentions, and components that wait in pools are sorted into tables by the set that each entity
// has.

#include <weft/save/load/private/state_builder.hpp>

#include <algorithm>
#include <unordered_map>

namespace weft::detail::saving {
namespace {

// Roughly what the flat state and the world take for things that a file can ask for in a few bytes.
constexpr std::size_t system_cost = 2048;
constexpr std::size_t parameter_cost = 192;
constexpr std::size_t table_cost = 512;
constexpr std::size_t column_cost = 256;

/// A world searches a system's parameters one by one, so there must not be many.
constexpr std::uint32_t highest_ordinal = 255;

/// Stands for a slot that the file has not mentioned yet. No real slot looks like it, since one of
/// generation 0 is retired, and then its row is `none`.
constexpr Slot unclaimed{0, 0, 0};

bool is_unclaimed(const Slot& slot) {
    return slot.generation == 0 && slot.row == 0;
}

/// Moves the values at these rows, in this order.
void gather(const FlatColumn& from, std::span<const std::uint32_t> rows, FlatColumn& to) {
    init_column(to, *from.values.type());
    if (rows.empty()) return;
    for (const auto part : {&FlatColumn::values, &FlatColumn::added, &FlatColumn::changed}) {
        const Values& source = from.*part;
        Values& target = to.*part;
        if (source.empty()) continue;
        target.reserve(rows.size());
        for (const std::uint32_t row : rows) {
            move_value(*source.type(), target.extend(), source.at(row));
            target.commit();
        }
    }
}

/// Sets of components, as a tree in which each adds one to its parent. The first is the empty set.
class Groups {
public:
    struct Group {
        std::uint32_t parent = 0;
        const Listing* last = nullptr;
        std::uint32_t rank = 0;
    };

    /// Moves a member to the group that also has the component, unless its own has. All the calls for one
    /// component must come together.
    bool extend(std::uint32_t& group, const Listing* component) {
        if (all[group].last == component) return false;
        if (std::exchange(current_, component) != component) next_ = {};
        const auto [entry, is_new] = next_.try_emplace(group, static_cast<std::uint32_t>(all.size()));
        if (is_new) all.push_back({group, component});
        group = entry->second;
        return true;
    }

    std::vector<Group> all{1};

private:
    const Listing* current_ = nullptr;
    std::unordered_map<std::uint32_t, std::uint32_t> next_;
};

}  // namespace

void init_column(FlatColumn& column, const TypeInfo& type) {
    column.values.reset(type);
    column.added.reset(*type_info<Tick>);
    column.changed.reset(*type_info<Tick>);
}

std::string carries_no_data(const Listing& kind) {
    return join({"the links of kind ", in_quotes(kind.name), " have values, but ", kind.type->name,
                 " does not have the trait `data`."});
}

std::string changed_symmetry(const Listing& kind) {
    return join({"the links of kind ", in_quotes(kind.name), " were saved with a value for each ",
                 kind.link.symmetric ? "direction" : "pair of entities", ", but ", kind.type->name,
                 kind.link.symmetric ? " is now" : " is no longer",
                 " symmetric. Load them as a kind with the old traits, and link them anew."});
}

std::string not_switchable(const Listing& component, Entity entity) {
    return join({"entity ", to_string(entity), " has ", in_quotes(component.name), " switched off, but ",
                 component.type->name, " does not have the trait `switchable`."});
}

bool StateBuilder::find(Category category, std::string_view name, std::uint32_t version,
                        std::optional<Element> at, Destination& to) {
    if (!context.look_up(category, name, at, to.listing)) return false;
    if (to.listing != nullptr && !to.listing->is_state()) to.listing = nullptr;
    if (!to.takes_values() || version == 0) return true;
    const auto migrations = to.listing->migrations_from(version);
    if (!migrations) return context.refuse(migrations.error().message);
    to.migrations = *migrations;
    return true;
}

void* StateBuilder::append_default(const Listing& listing, Values& values) {
    if (!context.afford(1, values.type()->size + listing.codec->default_cost())) return nullptr;
    return saving::append_default(values);
}

bool StateBuilder::append(const Destination& to, Element value, Values& values) {
    void* result = append_default(*to.listing, values);
    if (result == nullptr) return false;
    if (to.migrations.empty()) return context.read(to.listing->codec->description(), value, result);
    auto old = std::make_unique<Temporary>(to.migrations.front()->from());
    if (!context.read(to.migrations.front()->from(), value, old->get())) return false;
    for (const Migration* step : std::span{to.migrations}.first(to.migrations.size() - 1)) {
        auto next = std::make_unique<Temporary>(step->to());
        step->apply(old->get(), next->get());
        old = std::move(next);
    }
    to.migrations.back()->apply(old->get(), result);
    return true;
}

void StateBuilder::set_time(const SavedTime& time) {
    const auto clock = [](const SavedClock& it) { return Time{it.delta, 0, it.elapsed, it.tick}; };
    flat.time = {clock(time.frame), clock(time.fixed), time.owed, time.stepped, time.started};
    // A counter too large to be a tick becomes one that the world refuses.
    flat.now = tick_of(std::min(time.change_counter, counter_of(~Tick{0})));
}

void StateBuilder::append_marks(FlatColumn& column, std::uint64_t added, std::uint64_t changed) const {
    if (!column.values.type()->traits.tracked) return;
    const auto mark = [&](std::uint64_t counter) {
        return added == 0 && changed == 0 ? flat.now : tick_of(std::min(counter, counter_of(~Tick{0})));
    };
    column.added.push(mark(added));
    column.changed.push(mark(changed));
}

FlatSet& StateBuilder::pool(const Listing& listing) {
    FlatSet& set = pools_[&listing];
    if (set.entities.type() == nullptr) {
        set.entities.reset(*type_info<Entity>);
        init_column(set.column, *listing.type);
    }
    return set;
}

void StateBuilder::reorder(FlatSet& pool, std::span<const Entity> first) {
    const std::span<Entity> present = pool.entities.as<Entity>();
    if (std::ranges::equal(present, first)) return;
    std::unordered_map<Entity, std::size_t> positions;
    for (const Entity entity : first) positions.emplace(entity, positions.size());
    std::vector<std::pair<std::size_t, std::uint32_t>> ranked;
    for (const Entity entity : present) {
        const auto position = positions.find(entity);
        ranked.emplace_back(position != positions.end() ? position->second : first.size(),
                            static_cast<std::uint32_t>(ranked.size()));
    }
    std::sort(ranked.begin(), ranked.end());
    FlatSet sorted;
    sorted.entities.reset(*type_info<Entity>);
    std::vector<std::uint32_t> rows;
    for (const auto& [position, row] : ranked) {
        sorted.entities.push(present[row]);
        rows.push_back(row);
    }
    gather(pool.column, rows, sorted.column);
    pool = std::move(sorted);
}

Values& StateBuilder::add_resource(const Listing& listing) {
    Values& resource = flat.resources.add();
    resource.reset(*listing.type);
    return resource;
}

std::optional<ChannelKey> StateBuilder::channel_of(const Listing* listing) {
    if (listing == nullptr) return std::nullopt;
    const bool removals = listing->category == Category::component;
    if (removals && !listing->type->traits.tracked) return std::nullopt;
    return ChannelKey{listing->type, removals};
}

Values& StateBuilder::add_channel(const Listing& listing) {
    FlatChannel& channel = flat.channels.add();
    channel.key = *channel_of(&listing);
    channel.events.reset(channel.key.removals ? *type_info<Entity> : *listing.type);
    return channel.events;
}

FlatLinks& StateBuilder::add_links(const Listing& listing) {
    FlatLinks& links = flat.links.add();
    links.kind = listing.type;
    links.traits = listing.link;
    links.pairs.reset(*type_info<LinkPair>);
    links.target_order.reset(*type_info<LinkPair>);
    if (listing.link.data) links.values.reset(*listing.type);
    return links;
}

Values& StateBuilder::switches_of(const Listing& listing) {
    const auto known = std::ranges::find(flat.switches, listing.type, &FlatSwitches::type);
    if (known != flat.switches.end()) return known->entities;
    FlatSwitches& switches = flat.switches.add();
    switches.type = listing.type;
    switches.entities.reset(*type_info<Entity>);
    return switches.entities;
}

FlatSystem* StateBuilder::add_system() {
    return context.afford(1, system_cost) ? &flat.systems.add() : nullptr;
}

bool StateBuilder::check_ordinal(std::uint32_t ordinal, std::optional<Element> at) {
    if (ordinal <= highest_ordinal) return context.afford(1, parameter_cost);
    return context.refuse(
        join({at ? at->where() : "", "a system's Local or reader has the ordinal ", std::to_string(ordinal),
              ", and the highest is ", std::to_string(highest_ordinal), "."}));
}

Values* StateBuilder::add_local(FlatSystem& system, const Listing& listing, std::uint32_t ordinal,
                                std::optional<Element> at) {
    if (!check_ordinal(ordinal, at)) return nullptr;
    FlatLocal& local = system.locals.add();
    local.ordinal = ordinal;
    local.value.reset(*listing.type);
    return &local.value;
}

bool StateBuilder::add_reader(FlatSystem& system, const FlatReader& reader, std::optional<Element> at) {
    if (!check_ordinal(reader.ordinal, at)) return false;
    system.readers.add() = reader;
    return true;
}

bool StateBuilder::afford_table(std::size_t columns) {
    return context.afford(1, table_cost) && context.afford(columns, column_cost);
}

bool StateBuilder::claim(std::uint32_t index, Slot slot) {
    const std::span<Slot> slots = flat.slots.as<Slot>();
    if (index < slots.size() && is_unclaimed(slots[index])) [[likely]] {
        slots[index] = slot;
        return true;
    }
    return context.refuse(join({"entity slot ", std::to_string(index),
                                index < slots.size() ? " is used twice, by living, free or retired entities."
                                                     : " is beyond the last one."}));
}

bool StateBuilder::make_slots(bool allow_gaps) {
    std::size_t count = entities.size() + free.size() + retired.size();
    for (const FlatTable& table : flat.tables) count += table.entities.size();
    const std::size_t listed = count;
    if (allow_gaps) {
        for (const auto* handles : {&entities, &free}) {
            for (const Entity entity : *handles) count = std::max(count, std::size_t{slot_of(entity)} + 1);
        }
        for (const std::uint32_t index : retired) count = std::max(count, std::size_t{index} + 1);
    }
    if (count > std::min(context.limits.max_entities, Slots::limit)) {
        return context.refuse(too_many_entities(context.limits));
    }
    if (count - listed > context.limits.max_unlisted_slots) {
        return context.refuse(over_limit(R"(its "slots" or its highest handle leaves more slots unlisted)",
                                         "max_unlisted_slots", context.limits.max_unlisted_slots));
    }
    if (!context.afford(count, sizeof(Slot))) return false;
    flat.slots.reset(*type_info<Slot>);
    std::uninitialized_fill_n(static_cast<Slot*>(flat.slots.extend(count)), count, unclaimed);
    flat.slots.commit(count);

    const auto place = [&](Entity entity, std::uint32_t rank, std::uint32_t row) {
        if (generation_of(entity) == 0)
            return context.refuse("an entity's handle is null, or of generation 0.");
        return claim(slot_of(entity), {generation_of(entity), rank, row});
    };
    for (std::uint32_t rank = 1; rank <= flat.tables.size(); ++rank) {
        std::uint32_t row = 0;
        for (const Entity entity : flat.tables[rank - 1].entities.as<const Entity>()) {
            if (!place(entity, rank, row++)) return false;
        }
    }
    // Until `fill_tables` has placed these, the row is the entity's group.
    for (const Entity entity : entities) {
        if (!place(entity, 1, 0)) return false;
    }
    for (auto next = free.rbegin(); next != free.rend(); ++next) {
        if (!place(*next, 0, std::exchange(flat.first_free, slot_of(*next)))) return false;
    }
    for (const std::uint32_t index : retired) {
        if (!claim(index, {0, 0, none})) return false;
    }
    if (allow_gaps) std::ranges::replace_if(flat.slots.as<Slot>(), is_unclaimed, Slot{0, 0, none});
    return true;
}

bool StateBuilder::fill_tables() {
    const std::span<Slot> slots = flat.slots.as<Slot>();
    std::map<const Listing*, std::vector<std::size_t>> ranks_with;
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
        for (const Listing* listing : ranks[rank]) {
            pool(*listing);
            ranks_with[listing].push_back(rank);
        }
    }

    Groups groups;
    std::vector<std::uint32_t> group_of_rank(ranks.size());
    for (const auto& [listing, set] : pools_) {
        if (listing->type->traits.sparse) continue;
        for (const std::size_t rank : ranks_with[listing]) groups.extend(group_of_rank[rank], listing);
        for (const Entity entity : set.entities.as<const Entity>()) {
            Slot* slot = slot_of(entity) < slots.size() ? &slots[slot_of(entity)] : nullptr;
            const bool alive =
                slot != nullptr && slot->rank != 0 && slot->generation == generation_of(entity);
            if (alive && groups.extend(slot->row, listing)) continue;
            return context.refuse(join({"entity ", to_string(entity), " has ", in_quotes(listing->name),
                                        " twice, or is not alive."}));
        }
    }

    std::map<const Listing*, std::vector<std::size_t>> tables_with;
    // Gives the rank of a group's table, which it makes if need be, or zero on failure.
    const auto rank_of = [&](std::uint32_t group) {
        std::uint32_t& rank = groups.all[group].rank;
        if (rank != 0) return rank;
        std::size_t columns = 0;
        for (; group != 0; group = groups.all[group].parent, ++columns) {
            tables_with[groups.all[group].last].push_back(flat.tables.size());
        }
        if (!afford_table(columns)) return rank;
        flat.tables.add().entities.reset(*type_info<Entity>);
        return rank = static_cast<std::uint32_t>(flat.tables.size());
    };
    if (std::ranges::any_of(group_of_rank, [&](std::uint32_t group) { return rank_of(group) == 0; }))
        return false;
    for (const Entity entity : entities) {
        Slot& slot = slots[slot_of(entity)];
        slot.rank = rank_of(slot.row);
        if (slot.rank == 0) return false;
        Values& rows = flat.tables[slot.rank - 1].entities;
        slot.row = static_cast<std::uint32_t>(rows.size());
        rows.push(entity);
    }

    std::vector<std::uint32_t> row_of_slot(tables_with.empty() ? 0 : slots.size());
    std::vector<std::uint32_t> rows;
    for (const auto& [listing, indices] : tables_with) {
        const FlatSet set = std::move(pools_.extract(listing).mapped());
        std::uint32_t row = 0;
        for (const Entity entity : set.entities.as<const Entity>()) row_of_slot[slot_of(entity)] = row++;
        for (const std::size_t index : indices) {
            FlatTable& table = flat.tables[index];
            rows.clear();
            for (const Entity entity : table.entities.as<const Entity>())
                rows.push_back(row_of_slot[slot_of(entity)]);
            gather(set.column, rows, table.columns.add());
        }
    }
    return true;
}

bool StateBuilder::load(World& world, bool allow_gaps) {
    context.subject = nullptr;
    if (!make_slots(allow_gaps) || !fill_tables()) return false;
    for (auto& [listing, set] : pools_) {
        if (!set.entities.empty()) flat.sets.add() = std::move(set);
    }
    const std::optional<std::string> refusal = detail::load(world, flat, context.catalog.kept_resources());
    // It may quote a name from the file, which can be any bytes.
    return !refusal || context.refuse(excerpt(*refusal, 2000));
}

}  // namespace weft::detail::saving
