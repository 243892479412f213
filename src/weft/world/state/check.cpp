// Checks a flat state that came from outside, before any world takes it over. A restore trusts its input, so
// each kind of state is checked here for all that the restore assumes. The first problem found is the one
// reported.

#include <weft/world/state/detail/flat_state.hpp>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

namespace weft::detail {
namespace {

using Problem = std::optional<std::string>;

// These limits leave a loaded world far from overflow, however long it then runs.
constexpr std::uint64_t highest_counter = std::uint64_t{1} << 43U;
constexpr Sequence most_missed = Sequence{1} << 60U;

/// Sorts the keys in place. GCC 12 at -O2 has miscompiled this for a copy of an empty vector.
template <class T>
bool has_repeats(std::vector<T>& keys) {
    std::ranges::sort(keys);
    return std::ranges::adjacent_find(keys) != keys.end();
}

class StateCheck {
public:
    explicit StateCheck(const FlatState& flat) : flat_(flat), slots_(flat.slots.as<const Slot>()) {}

    [[nodiscard]] Problem run() const {
        Problem problem;
        StateKinds::all([&](auto kind) {
            problem = check(kind);
            return !problem;
        });
        return problem;
    }

private:
    [[nodiscard]] static Problem check(OneOf<state::Types, state::Removals> auto) { return std::nullopt; }

    [[nodiscard]] Problem check(state::Clocks) const {
        if (counter_of(flat_.now) == 0 || counter_of(flat_.now) > highest_counter)
            return "the change counter is out of range.";
        const SimulationTime& time = flat_.time;
        for (const double seconds : {time.owed, time.frame.elapsed, time.fixed.elapsed,
                                     double{time.frame.delta}, double{time.fixed.delta}}) {
            if (!std::isfinite(seconds) || seconds < 0) return "a time is negative or not a number.";
        }
        return std::nullopt;
    }

    [[nodiscard]] Problem check(state::Slots) const {
        if (slots_.size() > Slots::limit) return "there are more slots than a world can hold.";
        const auto is_free = [](const Slot& slot) { return slot.rank == 0 && slot.generation != 0; };
        auto unlisted = std::ranges::count_if(slots_, is_free);
        for (std::uint32_t at = flat_.first_free; at != none; at = slots_[at].row) {
            if (at >= slots_.size() || !is_free(slots_[at]) || unlisted-- == 0)
                return "the list of free slots is broken.";
        }
        if (unlisted != 0) return "a free slot is missing from the list of free slots.";
        return std::nullopt;
    }

    [[nodiscard]] Problem check_column(const FlatColumn& flat, std::size_t rows, bool sparse) const {
        const TypeInfo& type = *flat.values.type();
        if (type.traits.transient) return join({type.name, " is transient, and so not state."});
        if (type.traits.sparse != sparse) return join({type.name, " is in the wrong kind of storage."});
        const std::size_t marks = type.traits.tracked ? rows : 0;
        if (flat.values.size() != rows || flat.added.size() != marks || flat.changed.size() != marks) {
            return join({"the values of ", type.name, " are not as many as their entities."});
        }
        for (std::size_t row = 0; row < marks; ++row) {
            const std::uint64_t added = counter_of(flat.added.as<const Tick>()[row]);
            const std::uint64_t changed = counter_of(flat.changed.as<const Tick>()[row]);
            if (added == 0 || added > changed || changed > counter_of(flat_.now)) {
                return join({"a change mark of ", type.name, " is out of range."});
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] Problem check(state::Tables) const {
        std::set<std::vector<const TypeInfo*>> layouts;
        auto unplaced = std::ranges::count_if(slots_, [](const Slot& slot) { return slot.rank != 0; });
        for (const FlatTable& table : flat_.tables) {
            std::vector<const TypeInfo*> types;
            for (const FlatColumn& flat : table.columns) {
                if (Problem problem = check_column(flat, table.entities.size(), false)) return problem;
                types.push_back(flat.values.type());
            }
            if (has_repeats(types)) return "a table has the same component twice.";
            if (!layouts.insert(std::move(types)).second) return "two tables have the same components.";
            std::uint32_t row = 0;
            for (const Entity entity : table.entities.as<const Entity>()) {
                const Slot* slot = find_living(slots_, entity);
                if (slot == nullptr || slot->rank != layouts.size() || slot->row != row++) {
                    return join(
                        {"entity ", to_string(entity), " is listed twice, or is not where its slot says."});
                }
                --unplaced;
            }
        }
        if (unplaced != 0) return "a living entity is in no table.";
        return std::nullopt;
    }

    [[nodiscard]] Problem check(state::Sets) const {
        std::vector<const TypeInfo*> types;
        for (const FlatSet& set : flat_.sets) {
            if (set.entities.empty()) return "a sparse set is listed but empty.";
            if (Problem problem = check_column(set.column, set.entities.size(), true)) return problem;
            types.push_back(set.column.values.type());
            std::vector<bool> seen(slots_.size());
            for (const Entity entity : set.entities.as<const Entity>()) {
                if (find_living(slots_, entity) == nullptr || seen[slot_of(entity)]) {
                    return join({"entity ", to_string(entity), " has ", types.back()->name,
                                 " twice, or is not alive."});
                }
                seen[slot_of(entity)] = true;
            }
        }
        if (has_repeats(types)) return "a sparse component is listed twice.";
        return std::nullopt;
    }

    [[nodiscard]] static Problem check_target_order(const FlatLinks& flat) {
        if (flat.target_order.empty()) return std::nullopt;
        const PairIndex index{flat.pairs.as<const LinkPair>()};
        std::vector<bool> seen(flat.pairs.size());
        for (const LinkPair pair : flat.target_order.as<const LinkPair>()) {
            const std::optional<std::size_t> at = index.find(pair);
            if (!orders_targets(flat.traits) || !at || seen[*at]) {
                return join({name_link(*flat.kind, pair),
                             " is in the order of targets twice, or has no place there."});
            }
            seen[*at] = true;
        }
        return std::nullopt;
    }

    [[nodiscard]] Problem check_links(const FlatLinks& flat) const {
        const std::span<const LinkPair> pairs = flat.pairs.as<const LinkPair>();
        for (const LinkPair pair : pairs) {
            if (find_living(slots_, pair.source) == nullptr || find_living(slots_, pair.target) == nullptr)
                return join({name_link(*flat.kind, pair), " has an end that is not alive."});
        }
        if (Problem problem = find_problem_in_pairs({flat.kind, flat.traits}, pairs)) return problem;
        if (const auto half = flat.traits.symmetric ? PairIndex{pairs}.find_half() : std::nullopt)
            return half_of_a_pair(*flat.kind, pairs[*half]);
        const auto has_value = [&](LinkPair pair) { return stands_for_link(pair, flat.traits.symmetric); };
        const auto values = flat.traits.data ? std::ranges::count_if(pairs, has_value) : 0;
        if (flat.count_values() != static_cast<std::size_t>(values))
            return join({"the values of ", flat.kind->name, " are not as many as its links."});
        return check_target_order(flat);
    }

    [[nodiscard]] Problem check(state::Links) const {
        std::vector<const TypeInfo*> kinds;
        for (const FlatLinks& flat : flat_.links) {
            kinds.push_back(flat.kind);
            if (Problem problem = check_links(flat)) return problem;
        }
        if (has_repeats(kinds)) return "a kind of link is listed twice.";
        return std::nullopt;
    }

    [[nodiscard]] static Problem check(OneOf<state::TargetOrders, state::LinkValues> auto) {
        return std::nullopt;  // They are checked with their links.
    }

    [[nodiscard]] Problem check(state::Resources) const {
        std::vector<const TypeInfo*> types;
        for (const Values& resource : flat_.resources) {
            types.push_back(resource.type());
            if (resource.size() != 1 || resource.type()->traits.transient ||
                same_type(*resource.type(), *type_info<Time>)) {
                return join({"the resource ", resource.type()->name, " is not one value of state."});
            }
        }
        if (has_repeats(types)) return "a resource is listed twice.";
        return std::nullopt;
    }

    [[nodiscard]] Problem check(state::Events) const {
        std::vector<std::pair<const TypeInfo*, bool>> keys;
        for (const auto& [key, events] : flat_.channels) {
            keys.emplace_back(key.type, key.removals);
            if (events.empty() || key.type->traits.transient ||
                !same_type(*events.type(), key.removals ? *type_info<Entity> : *key.type)) {
                return join(
                    {"the events of ", key.type->name, " are missing, transient or of another type."});
            }
        }
        if (has_repeats(keys)) return "a type of event is listed twice.";
        return std::nullopt;
    }

    [[nodiscard]] Sequence count_events(ChannelKey key) const {
        for (const FlatChannel& channel : flat_.channels) {
            if (channel.key.type == key.type && channel.key.removals == key.removals)
                return static_cast<Sequence>(channel.events.size());
        }
        return 0;
    }

    [[nodiscard]] Problem check(state::Systems) const {
        std::vector<std::string_view> names;
        for (const FlatSystem& system : flat_.systems) {
            names.emplace_back(system.name);
            const auto problem = [&](std::string_view what) {
                return join({"system '", system.name, "' ", what});
            };
            if (system.last_run > counter_of(flat_.now)) return problem("last ran in the future.");
            std::vector<std::pair<const TypeInfo*, std::uint32_t>> locals;
            for (const FlatLocal& local : system.locals) {
                if (local.value.size() != 1 || local.value.type()->traits.transient)
                    return problem("has a Local that is not one value of state.");
                locals.emplace_back(local.value.type(), local.ordinal);
            }
            if (has_repeats(locals)) return problem("has the same Local twice.");
            std::vector<std::tuple<const TypeInfo*, bool, std::uint32_t>> readers;
            for (const FlatReader& reader : system.readers) {
                readers.emplace_back(reader.key.type, reader.key.removals, reader.ordinal);
                if (reader.key.type->traits.transient || reader.position < -most_missed ||
                    reader.position > count_events(reader.key)) {
                    return problem("has read events that do not exist.");
                }
            }
            if (has_repeats(readers)) return problem("has the same event reader twice.");
        }
        if (has_repeats(names)) return "a system is listed twice.";
        return std::nullopt;
    }

    /// Whether the entity in each slot has the component.
    [[nodiscard]] std::vector<bool> find_owners(const TypeInfo& type) const {
        std::vector<bool> owns(slots_.size());
        const auto add = [&](const Values& entities, const FlatColumn& column) {
            if (column.values.type() != &type) return;
            for (const Entity entity : entities.as<const Entity>()) owns[slot_of(entity)] = true;
        };
        for (const FlatTable& table : flat_.tables) {
            for (const FlatColumn& column : table.columns) add(table.entities, column);
        }
        for (const FlatSet& set : flat_.sets) add(set.entities, set.column);
        return owns;
    }

    [[nodiscard]] Problem check(state::Switches) const {
        std::vector<const TypeInfo*> types;
        for (const auto& [type, entities] : flat_.switches) {
            types.push_back(type);
            if (entities.empty() || !type->traits.switchable)
                return join({"the switches of ", type->name, " are missing, or it is not switchable."});
            std::vector<bool> is_on = find_owners(*type);
            for (const Entity entity : entities.as<const Entity>()) {
                if (find_living(slots_, entity) == nullptr || !is_on[slot_of(entity)]) {
                    return join({"entity ", to_string(entity), " has ", type->name,
                                 " switched off twice, or does not have it."});
                }
                is_on[slot_of(entity)] = false;
            }
        }
        if (has_repeats(types)) return "the switches of a component are listed twice.";
        return std::nullopt;
    }

    const FlatState& flat_;
    std::span<const Slot> slots_;
};

}  // namespace

Problem find_problem(const FlatState& flat) {
    return StateCheck{flat}.run();
}

}  // namespace weft::detail
