#pragma once

// A document is a world's state with its values encoded and its lists in a canonical order. It has a part for
// each kind of state and needs none of the game's code, so hashes, diffs, both writers and weft-save all work
// from it.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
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

struct SavedType {
    Category category = Category::component;
    std::string name;
    std::uint32_t version = 1;
    /// Null for a link kind.
    std::shared_ptr<const Layout> layout;
    /// Its position among the document's types.
    std::size_t index = 0;
};

/// The values of one type: a column, a resource or a queue of events.
struct SavedValues {
    const SavedType* type = nullptr;
    std::size_t count = 0;
    Blob values{};
    /// In a column of a tracked type, two counts per value: when it was added and when it last changed.
    Blob marks{};
};

/// A table, or a sparse set, which has one column.
struct SavedTable {
    Handles entities;
    std::vector<SavedValues> columns;
};

struct SavedHandles {
    const SavedType* type = nullptr;
    Handles handles{};
};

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
    /// In order of rank. The handles are a source and a target for each link.
    std::vector<SavedHandles> links;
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

/// It may hold views of the world or of the bytes that it was made from, and must not outlive them.
struct Document : StateKinds::Parts<Saved> {};
static_assert(!HasOwnMember<Document>, "Add a kind to StateKinds, and put the member in its Saved.");

struct Listing;

/// The document's entry for a listed type, which is added if it is new. Call `number_types` after the last.
const SavedType& add_type(Document& document, const Listing& listing);
void number_types(Document& document);

/// Reports misuse, in the name of `call`, if no load would accept the document's values.
void require_loadable(const Document& document, std::string_view call);

/// Calls `visit(values)` for each column, resource, queue of events and `Local`.
void each_values(const Document& document, const std::function<void(const SavedValues&)>& visit);

/// The number of living entities.
[[nodiscard]] std::size_t count_entities(const Document& document);

/// Reports misuse, in the name of `call`, if the world has state that the schema does not know.
[[nodiscard]] Document document_of(const World& world, const Schema& schema, std::string_view call);
/// The same for a snapshot, which must not change while the document lasts.
[[nodiscard]] Document document_of(const Snapshot& snapshot, const Schema& schema, const char* call);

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

}  // namespace weft::detail::saving
