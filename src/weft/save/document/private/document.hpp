#pragma once

// A world's state, encoded and in a canonical order. It needs none of the game's code, so hashes, diffs,
// both writers and weft-save all work from it.

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <weft/reflect/fields.hpp>
#include <weft/save/codec/private/codec.hpp>
#include <weft/save/codec/private/layout.hpp>
#include <weft/save/compare/compare.hpp>
#include <weft/save/io/private/bytes.hpp>
#include <weft/save/schema/schema.hpp>

namespace weft::detail::saving {

/// The version of both formats.
inline constexpr std::uint32_t format_version = 1;

/// Why a file of that later format is refused.
[[nodiscard]] std::string newer_format(std::uint64_t version);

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

/// May hold views of the world or the bytes that it was made from.
/// Tables and links come by rank, systems by name, and the rest by type.
struct Document {
    std::map<std::pair<Category, std::string>, SavedType> types;
    SavedTime time;
    /// The handles that the next spawns will get, in order.
    Handles free;
    /// The slots that have used up their generations.
    std::vector<std::uint32_t> retired;
    std::vector<SavedTable> tables;
    std::vector<SavedTable> sets;
    /// A source and a target for each link.
    std::vector<SavedHandles> links;
    std::vector<SavedValues> resources;
    std::vector<SavedValues> events;
    std::vector<SavedHandles> removals;
    std::vector<SavedSystem> systems;
};

/// Calls `visit(values)` for each column, resource, queue of events and `Local`.
template <class Visit>
void each_values(const Document& document, Visit visit) {
    for (const auto* tables : {&document.tables, &document.sets}) {
        for (const SavedTable& table : *tables) {
            for (const SavedValues& column : table.columns) visit(column);
        }
    }
    for (const SavedValues& resource : document.resources) visit(resource);
    for (const SavedValues& events : document.events) visit(events);
    for (const SavedSystem& system : document.systems) {
        for (const SavedLocal& local : system.locals) visit(local.value);
    }
}

/// Reports misuse, in the name of `call`, if the world has state that the schema does not know.
[[nodiscard]] Document document_of(const World& world, const Schema& schema, std::string_view call);

/// One value of a column.
struct Cell {
    Entity entity;
    const SavedType* type = nullptr;
    Bytes value;
    /// Both are zero unless the type is tracked.
    std::uint64_t added = 0;
    std::uint64_t changed = 0;
};

/// Walks down a column.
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

// json_write.cpp
[[nodiscard]] std::string write_json(const Document& document);
void emit(const Document& document, Sink& sink);
void emit(const SavedTime& time, Sink& sink);
/// A resource as its value, and events as an array.
void emit(const SavedValues& values, Sink& sink);
void emit(const Handles& handles, Sink& sink);
void emit(const SavedSystem& system, Sink& sink);

// hash.cpp
[[nodiscard]] std::uint64_t checksum(Bytes bytes);
[[nodiscard]] std::vector<TypeHash> hash_parts(const Document& document);
[[nodiscard]] std::uint64_t hash_whole(const Document& document);

// diff.cpp
[[nodiscard]] std::vector<Difference> compare(const Document& left, const Document& right, std::size_t most);

}  // namespace weft::detail::saving
