#pragma once

// All of a world's state as plain arrays, with a part for each kind of state. A snapshot keeps a flat state,
// hashes, diffs and saves read one, and a load builds one. Transient types are never in it.
//
// The state of an incremental world has blocks in place of most arrays, which then have only their type.
//
// Tables and link kinds come by rank, and systems by name. Every other list is in no particular order, so
// whatever is derived from a flat state must sort it by a key of its own.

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
#include <weft/world/state/detail/blocks.hpp>
#include <weft/world/state/detail/kinds.hpp>
#include <weft/world/state/detail/link_pairs.hpp>
#include <weft/world/stock/time.hpp>

namespace weft::detail {

/// A list that keeps the elements it has dropped, so that refilling it reuses their memory.
template <class T>
class Recycled {
public:
    /// Appends an element, which may hold what an earlier one left.
    T& add() {
        if (size_ == elements_.size()) elements_.emplace_back();
        return elements_[size_++];
    }
    void clear() { size_ = 0; }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    T& operator[](std::size_t index) { return elements_[index]; }
    const T& operator[](std::size_t index) const { return elements_[index]; }
    T* begin() { return elements_.data(); }
    T* end() { return elements_.data() + size_; }
    [[nodiscard]] const T* begin() const { return elements_.data(); }
    [[nodiscard]] const T* end() const { return elements_.data() + size_; }
    /// Every element whose memory it keeps, including those that it has dropped.
    [[nodiscard]] std::span<const T> held() const { return elements_; }
    [[nodiscard]] std::span<T> dropped() { return std::span{elements_}.subspan(size_); }

private:
    std::vector<T> elements_;
    std::size_t size_ = 0;
};

struct FlatColumn : ColumnArrays {
    SharedBlocks blocks;
};

struct FlatTable {
    /// An `Entity` per row. A table stays ranked when it has none.
    Values entities;
    /// A column for each component, even for a tag.
    Recycled<FlatColumn> columns;
    SharedBlocks entity_blocks;
};

/// A sparse set that is not empty.
struct FlatSet {
    Values entities;
    FlatColumn column;
    SharedBlocks entity_blocks;
};

/// The rows of a `FlatTable` or a `FlatSet`.
[[nodiscard]] std::size_t count_rows(const auto& flat) {
    return flat.entity_blocks != nullptr ? flat.entity_blocks->rows : flat.entities.size();
}

struct LinkBlock;

/// Where a world keeps the value of a link.
struct LentValue {
    void* address;
};

/// A link kind that has been used, even if no link is left. Nothing in it depends on the numbers of links.
struct FlatLinks {
    /// The value with that position in `values` or `lent`.
    [[nodiscard]] void* value(std::size_t index) const {
        if (!lent.empty()) return lent.as<const LentValue>()[index].address;
        return kind->size != 0 ? values.at(index) : kind->tag;
    }
    [[nodiscard]] std::size_t count_values() const { return values.size() + lent.size(); }

    const TypeInfo* kind = nullptr;
    LinkTraits traits;
    /// `LinkPair`s, by the slot of the target and then in order of linking. A symmetric link between two
    /// entities is here in both directions, which gives its place in the order of each.
    Values pairs;
    /// The pairs of each source whose targets are not in order of slot, once more: by the slot of the source
    /// and then in order of linking. It is empty unless the kind `orders_targets`.
    Values target_order;
    /// If the kind carries data, a value for each pair that `stands_for_link`, in their order.
    Values values;
    /// In a view of a world, `LentValue`s in place of `values`, since a world has them in no array.
    Values lent;
    /// If there is one, it has all the arrays.
    std::shared_ptr<LinkBlock> block;
};

/// All the links of a kind, shared as a `Block` is.
struct LinkBlock {
    FlatLinks links;
    Memo pairs_digest;
    Memo order_digest;
    Memo values_digest;
};

[[nodiscard]] inline const FlatLinks& arrays_of(const FlatLinks& links) {
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): no caller passes a temporary.
    return links.block != nullptr ? links.block->links : links;
}

/// The entities whose component of one type is switched off, unless its blocks list them. Never empty.
struct FlatSwitches {
    const TypeInfo* type = nullptr;
    Values entities;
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

/// The part of a flat state that holds one kind of state.
template <class Kind>
struct Flat;

template <>
struct Flat<state::Types> {
    /// Keeps alive the types that were defined at run time.
    std::vector<std::shared_ptr<const TypeInfo>> defined_types;
};

template <>
struct Flat<state::Clocks> {
    SimulationTime time;
    /// Only its `counter_of` is state.
    Tick now = tick_of(1);
};

template <>
struct Flat<state::Slots> {
    /// An array of `Slot`.
    Values slots;
    std::uint32_t first_free = none;
    SharedBlocks slot_blocks;
};

template <>
struct Flat<state::Tables> {
    /// `tables[i]` has rank `i + 1`.
    Recycled<FlatTable> tables;
};

template <>
struct Flat<state::Sets> {
    Recycled<FlatSet> sets;
};

template <>
struct Flat<state::Links> {
    Recycled<FlatLinks> links;
};

/// A world keeps removals in channels, so here they are among the events. Only saves set them apart.
template <>
struct Flat<state::Removals> {};

template <>
struct Flat<state::Resources> {
    /// Each array has one value.
    Recycled<Values> resources;
};

template <>
struct Flat<state::Events> {
    Recycled<FlatChannel> channels;
};

template <>
struct Flat<state::Systems> {
    Recycled<FlatSystem> systems;
};

/// These two are with their links here. Only saves set them apart, since older readers do not know them.
template <>
struct Flat<state::TargetOrders> {};
template <>
struct Flat<state::LinkValues> {};

template <>
struct Flat<state::Switches> {
    Recycled<FlatSwitches> switches;
};

struct FlatState : StateKinds::Parts<Flat> {};
static_assert(!HasOwnMember<FlatState>, "Add a kind to StateKinds, and put the member in its Flat.");

/// Knows the arrays of each kind, for `each_array`.
template <class State, class Visit, class Pick>
struct ArrayWalk {
    void operator()(OneOf<state::Types, state::Clocks, state::Removals> auto) {}
    void operator()(state::Slots) { visit(flat.slots); }
    void operator()(state::Tables) {
        for (auto& table : pick(flat.tables)) {
            visit(table.entities);
            for (auto& column : pick(table.columns)) visit_column(column);
        }
    }
    void operator()(state::Sets) {
        for (auto& set : pick(flat.sets)) {
            visit(set.entities);
            visit_column(set.column);
        }
    }
    void operator()(OneOf<state::TargetOrders, state::LinkValues> auto) {}
    void operator()(state::Links) {
        for (auto& links : pick(flat.links)) {
            visit(links.pairs);
            visit(links.target_order);
            visit(links.values);
            visit(links.lent);
        }
    }
    void operator()(state::Resources) {
        for (auto& resource : pick(flat.resources)) visit(resource);
    }
    void operator()(state::Events) {
        for (auto& channel : pick(flat.channels)) visit(channel.events);
    }
    void operator()(state::Systems) {
        for (auto& system : pick(flat.systems)) {
            for (auto& local : pick(system.locals)) visit(local.value);
        }
    }
    void operator()(state::Switches) {
        for (auto& switches : pick(flat.switches)) visit(switches.entities);
    }
    void visit_column(auto& column) {
        visit(column.values);
        visit(column.added);
        visit(column.changed);
    }

    State& flat;
    Visit visit;
    Pick pick;
};

/// Calls `visit(values)` for each array of a flat state, which may be const. `pick(list)` chooses the
/// elements of each `Recycled` list to look at.
template <class State, class Visit, class Pick = std::identity>
void each_array(State& flat, Visit visit, Pick pick = {}) {
    StateKinds::each(ArrayWalk<State, Visit, Pick>{flat, visit, pick});
}

/// Calls `visit(blocks)` for each place where a flat state may have the blocks of an array.
template <class State, class Visit>
void each_blocks(State& flat, Visit visit) {
    visit(flat.slot_blocks);
    for (auto& table : flat.tables) {
        visit(table.entity_blocks);
        for (auto& column : table.columns) visit(column.blocks);
    }
    for (auto& set : flat.sets) {
        visit(set.entity_blocks);
        visit(set.column.blocks);
    }
}

/// Says why no world could be in this state, or returns nothing if one could.
[[nodiscard]] std::optional<std::string> find_problem(const FlatState& flat);

}  // namespace weft::detail
