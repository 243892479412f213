// Hashes a document. Each type and each system is hashed as a part of its own, and the world's hash is made
// from the parts in order of name. What goes into them is specified in docs/save-formats.md, and is frozen
// like the formats.

#include <algorithm>

#include <xxhash.h>

#include <weft/save/binary/private/binary.hpp>
#include <weft/save/compare/private/documents.hpp>
#include <weft/save/schema/private/catalog.hpp>

namespace weft {
namespace detail::saving {
namespace {

/// Collects parts. The hash of each is XXH3 of what was written since the previous part ended.
class PartHasher {
public:
    PartHasher() {
        if (!state_) fail("There is no memory left for a hash.");
        XXH3_64bits_reset(state_.get());
    }

    /// Takes small things, which are gathered and then hashed together.
    ByteWriter out() { return ByteWriter{pending_}; }

    void raw(Bytes bytes) {
        XXH3_64bits_update(state_.get(), pending_.data(), pending_.size());
        XXH3_64bits_update(state_.get(), bytes.data(), bytes.size());
        pending_.clear();
    }

    void block(const Blob& blob) {
        out().count(blob.bytes().size());
        raw(blob.bytes());
    }

    void end(std::string name) {
        raw({});
        parts.push_back({std::move(name), XXH3_64bits_digest(state_.get())});
        XXH3_64bits_reset(state_.get());
    }
    void end(const SavedType& type) { end(join({name_of(type.category), " ", type.name})); }

    std::vector<TypeHash> parts;

private:
    std::unique_ptr<XXH3_state_t, XXH_errorcode (*)(XXH3_state_t*)> state_{XXH3_createState(),
                                                                           XXH3_freeState};
    std::vector<std::byte> pending_;
};

void hash_entities(const Document& document, PartHasher& hasher) {
    ByteWriter out = hasher.out();
    hasher.block(document.free);
    out.count(document.retired.size());
    for (const std::uint32_t slot : document.retired) out.count(slot);
    out.count(document.tables.size());
    for (const SavedTable& table : document.tables) {
        hasher.block(table.entities);
        out.count(table.columns.size());
        for (const SavedValues& column : table.columns) out.text(column.type->name);
    }
    out.count(document.links.size());
    for (const SavedLinks& links : document.links) out.text(links.type->name);
    hasher.end("entities");
}

// Where one table ends and the next begins does not show, so a type's hash stays put when another is added.
void hash_components(const Document& document, PartHasher& hasher) {
    std::vector<std::vector<std::pair<const Handles*, const SavedValues*>>> by_type(document.types.size());
    for (const auto* tables : {&document.tables, &document.sets}) {
        for (const SavedTable& table : *tables) {
            for (const SavedValues& column : table.columns) {
                if (column.count != 0) by_type[column.type->index].emplace_back(&table.entities, &column);
            }
        }
    }
    for (const auto& columns : by_type) {
        if (columns.empty()) continue;
        std::size_t count = 0;
        for (const auto& [entities, column] : columns) count += column->count;
        hasher.out().count(count);
        for (const auto& [entities, column] : columns) hasher.raw(entities->bytes());
        for (const auto& [entities, column] : columns) hasher.raw(column->values.bytes());
        for (const auto& [entities, column] : columns) hasher.raw(column->marks.bytes());
        hasher.end(*columns[0].second->type);
    }
}

void hash_system(const SavedSystem& system, PartHasher& hasher) {
    ByteWriter out = hasher.out();
    out.count(system.last_run);
    out.count(system.locals.size());
    for (const SavedLocal& local : system.locals) {
        out.text(local.value.type->name);
        out.count(local.ordinal);
        hasher.block(local.value.values);
    }
    out.count(system.readers.size());
    for (const SavedReader& reader : system.readers) {
        out.count(static_cast<std::uint64_t>(reader.type->category));
        out.text(reader.type->name);
        out.count(reader.ordinal);
        out.number(static_cast<std::uint64_t>(reader.position), 8);
    }
    hasher.end("system " + system.name);
}

/// Hashes the parts of each kind of state.
struct KindHasher {
    void operator()(state::Types) {}  // Names are in the other parts. Versions and layouts are not hashed.
    void operator()(state::Clocks) {
        hasher.raw(encode(document.time));
        hasher.end("time");
    }
    void operator()(state::Slots) { hash_entities(document, hasher); }
    void operator()(state::Tables) { hash_components(document, hasher); }
    void operator()(state::Sets) {}  // `hash_components` covers both storages.
    void operator()(state::Links) {
        for (const SavedLinks& links : document.links) {
            hasher.raw(links.pairs.bytes());
            hasher.end(*links.type);
        }
    }
    void operator()(state::Removals) {
        for (const SavedHandles& removals : document.removals) {
            hasher.raw(removals.handles.bytes());
            hasher.end("removed " + removals.type->name);
        }
    }
    void operator()(state::Resources) { hash_values(document.resources); }
    void operator()(state::Events) { hash_values(document.events); }
    void operator()(state::Systems) {
        for (const SavedSystem& system : document.systems) hash_system(system, hasher);
    }
    void operator()(state::TargetOrders) {
        for (const SavedLinks& links : document.links)
            hash_if_any("target_order ", *links.type, links.target_order);
    }
    void operator()(state::LinkValues) {
        for (const SavedLinks& links : document.links)
            hash_if_any("link_data ", *links.type, links.values.values);
    }
    void operator()(state::Switches) {
        for (const auto& [type, off] : document.switches) hash_if_any("switches ", *type, off);
    }

    void hash_if_any(std::string_view prefix, const SavedType& type, const Blob& blob) {
        if (blob.bytes().empty()) return;
        hasher.raw(blob.bytes());
        hasher.end(join({prefix, type.name}));
    }

    void hash_values(const std::vector<SavedValues>& all) {
        for (const SavedValues& values : all) {
            hasher.raw(values.values.bytes());
            hasher.end(*values.type);
        }
    }

    const Document& document;
    PartHasher& hasher;
};

std::vector<TypeHash> hash_parts(const Document& document) {
    PartHasher hasher;
    StateKinds::each(KindHasher{document, hasher});
    std::sort(hasher.parts.begin(), hasher.parts.end(),
              [](const TypeHash& a, const TypeHash& b) { return a.name < b.name; });
    return std::move(hasher.parts);
}

}  // namespace

std::uint64_t hash_whole(const Document& document) {
    std::vector<std::byte> bytes;
    ByteWriter out{bytes};
    for (const TypeHash& part : hash_parts(document)) {
        out.text(part.name);
        out.number(part.hash, 8);
    }
    return checksum(bytes);
}

}  // namespace detail::saving

std::uint64_t hash(const World& world, const Schema& schema) {
    return hash_whole(detail::saving::document_of(world, schema, "hash()"));
}

std::uint64_t hash(const Snapshot& snapshot, const Schema& schema) {
    return hash_whole(detail::saving::document_of(snapshot, schema, "hash()"));
}

std::vector<TypeHash> hash_by_type(const Snapshot& snapshot, const Schema& schema) {
    return detail::saving::hash_parts(detail::saving::document_of(snapshot, schema, "hash_by_type()"));
}

std::vector<TypeHash> hash_by_type(const World& world, const Schema& schema) {
    return detail::saving::hash_parts(detail::saving::document_of(world, schema, "hash_by_type()"));
}

}  // namespace weft
