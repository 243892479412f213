#pragma once

// A document is a world's state with its values encoded and its lists in a canonical order. It has a part for
// each kind of state and needs none of the game's code, so hashes, diffs, both writers and weft-save all work
// from it. One that is made only to be hashed has a `Digest` in place of most of the bytes.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <weft/reflect/fields.hpp>
#include <weft/save/codec/private/codec.hpp>
#include <weft/save/codec/private/layout.hpp>
#include <weft/save/io/private/bytes.hpp>
#include <weft/save/schema/schema.hpp>
#include <weft/seams/detail/state.hpp>

namespace weft::detail::saving {

/// The version of both formats that is written. Every earlier one is read too.
inline constexpr std::uint32_t format_version = 2;

/// The message that refuses a file whose format is newer than this version of Weft.
[[nodiscard]] std::string newer_format(std::uint64_t version);
/// The message that refuses a file for a required section that this version of Weft does not know.
[[nodiscard]] std::string unknown_section(std::string_view name);

// The fields of these two are part of both formats.
struct SavedClock {
    float delta = 0;
    double elapsed = 0;
    std::uint64_t tick = 0;
};
WEFT_FIELDS(SavedClock, delta, elapsed, tick);

struct SavedTime {
    SavedClock frame;
    SavedClock fixed;
    double owed = 0;
    bool stepped = false;
    bool started = false;
    std::uint64_t change_counter = 1;
};
WEFT_FIELDS(SavedTime, frame, fixed, owed, stepped, started, change_counter);

[[nodiscard]] const Codec& time_codec();
[[nodiscard]] std::vector<std::byte> encode(const SavedTime& time);

using Digest = std::optional<std::uint64_t>;

struct SavedType {
    Category category = Category::component;
    std::string name;
    std::uint32_t version = 1;
    /// Null for a link kind that carries no data.
    std::shared_ptr<const Layout> layout;
    /// Its position among the document's types.
    std::size_t index = 0;
};

/// Orders types as `Document::types` does.
[[nodiscard]] inline auto order_of(const SavedType* type) {
    return std::tie(type->category, type->name);
}

/// The values of one type: a column, a resource, a queue of events or the data of links.
struct SavedValues {
    const SavedType* type = nullptr;
    std::size_t count = 0;
    Blob values{};
    /// In a column of a tracked type, two counts per value: when it was added and when it last changed.
    Blob marks{};
    Digest digest{};
};

/// A table, or a sparse set, which has one column.
struct SavedTable {
    Handles entities;
    std::vector<SavedValues> columns;
    Digest entities_digest{};
};

struct SavedHandles {
    const SavedType* type = nullptr;
    Handles handles{};
    /// For switches, the digest of those that are not among the handles.
    std::uint64_t further_digest = 0;
};

/// The links of one kind, as `FlatLinks` has them.
struct SavedLinks {
    const SavedType* type = nullptr;
    /// These two have a source and a target for each pair.
    Handles pairs{};
    Handles target_order{};
    /// Its type is null unless the kind carries data.
    SavedValues values{};
    /// Whether the two directions of a link share one value. It is false for a kind without data.
    bool symmetric = false;
    Digest pairs_digest{};
    Digest order_digest{};
};

[[nodiscard]] inline LinkPair pair_at(const Handles& pairs, std::size_t index) {
    return {pairs[2 * index], pairs[2 * index + 1]};
}

struct SavedLocal {
    std::uint32_t ordinal = 0;
    SavedValues value;
};

struct SavedReader {
    /// An event, or the component of a `Removed`.
    const SavedType* type = nullptr;
    std::uint32_t ordinal = 0;
    std::int64_t position = 0;
};

struct SavedSystem {
    std::string name;
    std::uint64_t last_run = 0;
    std::vector<SavedLocal> locals{};
    std::vector<SavedReader> readers{};
};

/// The part of a document that holds one kind of state. Its lists are sorted by type, unless it says
/// otherwise.
template <class Kind>
struct Saved;

/// Says how the other parts are to be read.
template <>
struct Saved<state::Types> {
    std::map<std::pair<Category, std::string>, SavedType> types;
    /// The format of the file that it was parsed from, and that file's unknown optional sections.
    std::uint32_t format = format_version;
    std::vector<std::string_view> skipped_sections;
};

template <>
struct Saved<state::Clocks> {
    SavedTime time;
};

template <>
struct Saved<state::Slots> {
    /// The handles that the next spawns will get, in order.
    Handles free;
    /// The slots that have used up their generations.
    std::vector<std::uint32_t> retired;
    Digest vacancies_digest;
};

template <>
struct Saved<state::Tables> {
    /// In order of rank.
    std::vector<SavedTable> tables;
};

template <>
struct Saved<state::Sets> {
    std::vector<SavedTable> sets;
};

template <>
struct Saved<state::Links> {
    /// In order of rank.
    std::vector<SavedLinks> links;
};

template <>
struct Saved<state::Removals> {
    std::vector<SavedHandles> removals;
};

template <>
struct Saved<state::Resources> {
    std::vector<SavedValues> resources;
};

template <>
struct Saved<state::Events> {
    std::vector<SavedValues> events;
};

template <>
struct Saved<state::Systems> {
    /// In order of name.
    std::vector<SavedSystem> systems;
};

/// These two are in `SavedLinks`.
template <>
struct Saved<state::TargetOrders> {};
template <>
struct Saved<state::LinkValues> {};

template <>
struct Saved<state::Switches> {
    /// The entities whose component is switched off, by slot. None of these lists is empty.
    std::vector<SavedHandles> switches;
};

/// It may hold views of the world or of the bytes that it was made from, and must not outlive them.
struct Document : StateKinds::Parts<Saved> {};
static_assert(!HasOwnMember<Document>, "Add a kind to StateKinds, and put the member in its Saved.");

struct Listing;

/// The document's entry for a listed type, which is added if it is new. Call `number_types` after the last.
const SavedType& add_type(Document& document, const Listing& listing);
void number_types(Document& document);

/// Reports misuse, in the name of `call`, if no load would accept the document's values.
void require_loadable(const Document& document, std::string_view call);

/// Adds the entities, in any order, whose component of one type is off. There must be some, and one call for
/// each type.
SavedHandles& add_switches(Document& document, const SavedType& type, std::span<const Entity> entities);
/// Whether the entity's component of that type is switched off.
[[nodiscard]] bool is_off(const Document& document, const SavedType& type, Entity entity);
/// Says which component is switched off for an entity that does not have it, if any is.
[[nodiscard]] std::optional<std::string> find_stray_switch(const Document& document);

/// Calls `visit(values)` for each column, resource, queue of events, `Local` and kind of link with data.
void each_values(const Document& document, const std::function<void(const SavedValues&)>& visit);

/// The number of living entities.
[[nodiscard]] std::size_t count_entities(const Document& document);

/// Reports misuse, in the name of `call`, if the world has state that the schema does not know.
[[nodiscard]] Document document_of(const World& world, const Schema& schema, std::string_view call);
/// The same for a snapshot, which must not change while the document lasts.
[[nodiscard]] Document document_of(const Snapshot& snapshot, const Schema& schema, const char* call);
/// These two give a document that is good only for hashing, and cost by the blocks that are new.
[[nodiscard]] Document outline_of(const World& world, const Schema& schema, std::string_view call);
[[nodiscard]] Document outline_of(const Snapshot& snapshot, const Schema& schema, const char* call);

/// One value of a column.
struct Cell {
    Entity entity;
    const SavedType* type = nullptr;
    Bytes value;
    /// Both are zero unless the type is tracked.
    std::uint64_t added = 0;
    std::uint64_t changed = 0;
};

/// Reads the values of a column one after another.
class Cells {
public:
    explicit Cells(const SavedValues& column)
        : type_(column.type), values_(column.values.bytes()), marks_(column.marks.bytes()) {}

    Cell next(Entity entity) {
        return {entity, type_, type_->layout->take(values_), marks_.count(), marks_.count()};
    }

private:
    const SavedType* type_;
    ByteReader values_;
    ByteReader marks_;
};

void append_cells(const SavedTable& table, const SavedValues& column, std::vector<Cell>& cells);

/// Calls `visit(pair, value)` for each pair. The value is null if the pair has none of its own.
void each_pair(const SavedLinks& links, const std::function<void(LinkPair, const Cell*)>& visit);

}  // namespace weft::detail::saving
