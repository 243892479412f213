#pragma once

// All of a world's state as plain arrays. Snapshots keep one; hashes, diffs and saves read one; loads
// build one. Transient types are never in it.
//
// Tables and link kinds come by rank, and systems by name. Every other list is in no particular order,
// so whatever is derived from a flat state must sort them by something of its own.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <weft/base/entity.hpp>
#include <weft/reflect/type.hpp>
#include <weft/storage/events/detail/channel.hpp>
#include <weft/storage/links/detail/link_store.hpp>
#include <weft/storage/memory/detail/values.hpp>
#include <weft/storage/tables/detail/slots.hpp>
#include <weft/storage/tables/detail/tick.hpp>
#include <weft/world/stock/time.hpp>

namespace weft::detail {

/// A list that keeps the elements it has dropped, so that refilling it reuses their memory.
template <class T>
class Recycled {
public:
    /// Appends an element, which may hold what an earlier one left.
    T& add() {
        if (size_ == items_.size()) items_.emplace_back();
        return items_[size_++];
    }
    void clear() { size_ = 0; }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    T& operator[](std::size_t index) { return items_[index]; }
    const T& operator[](std::size_t index) const { return items_[index]; }
    T* begin() { return items_.data(); }
    T* end() { return items_.data() + size_; }
    [[nodiscard]] const T* begin() const { return items_.data(); }
    [[nodiscard]] const T* end() const { return items_.data() + size_; }
    /// The dropped elements too.
    [[nodiscard]] std::span<const T> held() const { return items_; }

private:
    std::vector<T> items_;
    std::size_t size_ = 0;
};

struct FlatColumn {
    Values values;
    /// A `Tick` per row for a tracked type, else empty. Only `counter_of` a mark is state.
    Values added;
    Values changed;
};

struct FlatTable {
    /// An `Entity` per row. A table stays ranked when it has none.
    Values entities;
    /// Tags included.
    Recycled<FlatColumn> columns;
};

/// A sparse set that is not empty.
struct FlatSet {
    Values entities;
    FlatColumn column;
};

struct LinkPair {
    Entity source;
    Entity target;
};

/// A link kind that has been used, even if no link is left.
struct FlatLinks {
    const TypeInfo* kind = nullptr;
    LinkTraits traits;
    /// `LinkPair`s, by the slot of the target and then in order of linking.
    Values pairs;
};

/// Events that the simulation still keeps, oldest first. Never empty.
struct FlatChannel {
    ChannelKey key;
    Values events;
};

struct FlatReader {
    ChannelKey key;
    /// Counts the system's earlier readers of the same channel.
    std::uint32_t ordinal = 0;
    /// The first unread event, counted from the oldest kept one. Negative if the reader has missed some.
    std::int64_t position = 0;
};

struct FlatLocal {
    /// Counts the system's earlier `Local`s of the same type.
    std::uint32_t ordinal = 0;
    /// One value. Unlike a component it may be of any type, such as `int`.
    Values value;
};

/// A simulation system that keeps something.
struct FlatSystem {
    std::string name;
    /// The change counter at its last run; zero unless it looks for changes and has run.
    std::uint64_t last_run = 0;
    Recycled<FlatLocal> locals;
    Recycled<FlatReader> readers;
};

struct FlatState {
    /// Keeps alive the types defined at run time. First, so that it outlives their values.
    std::vector<std::shared_ptr<const TypeInfo>> defined_types;
    /// A `Slot` each.
    Values slots;
    std::uint32_t first_free = none;
    /// `tables[i]` has rank `i + 1`.
    Recycled<FlatTable> tables;
    Recycled<FlatSet> sets;
    Recycled<FlatLinks> links;
    /// One value each. `Time` is not among them.
    Recycled<Values> resources;
    Recycled<FlatChannel> channels;
    Recycled<FlatSystem> systems;
    SimulationTime time;
    /// Only `counter_of` it is state.
    Tick now = tick_of(1);
};

/// Calls `visit(values)` for each array of a flat state, in a fixed order. `pick(list)` gives the elements of
/// each list to look at.
template <class AnyImage, class Visit, class Pick = std::identity>
void each_array(AnyImage& flat, Visit visit, Pick pick = {}) {
    const auto visit_column = [&](auto& column) {
        visit(column.values);
        visit(column.added);
        visit(column.changed);
    };
    visit(flat.slots);
    for (auto& table : pick(flat.tables)) {
        visit(table.entities);
        for (auto& column : pick(table.columns)) visit_column(column);
    }
    for (auto& set : pick(flat.sets)) {
        visit(set.entities);
        visit_column(set.column);
    }
    for (auto& links : pick(flat.links)) visit(links.pairs);
    for (auto& resource : pick(flat.resources)) visit(resource);
    for (auto& channel : pick(flat.channels)) visit(channel.events);
    for (auto& system : pick(flat.systems)) {
        for (auto& local : pick(system.locals)) visit(local.value);
    }
}

/// Says what makes the flat state impossible as a world's state, if anything does.
[[nodiscard]] std::optional<std::string> find_problem(const FlatState& flat);
/// Says why these links, between entities that exist, cannot all be made, if they cannot.
[[nodiscard]] std::optional<std::string> find_problem_in_pairs(LinkKind kind,
                                                               std::span<const LinkPair> pairs);

}  // namespace weft::detail
