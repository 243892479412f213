// Hashes a document. Each type and each system is hashed as a part of its own, and the world's hash is made
// from the parts in order of name. docs/save-formats.md specifies what goes into them.

#include <algorithm>

#include <weft/save/compare/private/documents.hpp>
#include <weft/save/document/private/digests.hpp>
#include <weft/save/schema/private/catalog.hpp>

namespace weft {
namespace detail::saving {
namespace {

/// Collects parts. The hash of each is the digest of what was written since the previous part ended.
class PartHasher {
public:
    ByteWriter out() { return ByteWriter{pending_}; }

    void add(std::string name, std::uint64_t digest) { parts.push_back({std::move(name), digest}); }
    void end(std::string name) {
        add(std::move(name), checksum(pending_));
        pending_.clear();
    }

    std::vector<TypeHash> parts;

private:
    std::vector<std::byte> pending_;
};

std::string part_for(const SavedType& type) {
    return join({name_of(type.category), " ", type.name});
}

/// The entities of each table and then of each set, so that they are read once however many columns they
/// have.
std::vector<std::uint64_t> digests_of_entities(const Document& document) {
    std::vector<std::uint64_t> digests;
    digests.reserve(document.tables.size() + document.sets.size());
    for (const auto* tables : {&document.tables, &document.sets}) {
        for (const SavedTable& table : *tables)
            digests.push_back(table.entities_digest ? *table.entities_digest
                                                    : digest_of_entities(table.entities));
    }
    return digests;
}

void hash_entities(const Document& document, const std::uint64_t* entities, PartHasher& hasher) {
    ByteWriter out = hasher.out();
    out.number(document.vacancies_digest ? *document.vacancies_digest : digest_of_vacancies(document), 8);
    out.count(document.tables.size());
    for (const SavedTable& table : document.tables) {
        out.number(*entities++, 8);
        out.count(table.columns.size());
        for (const SavedValues& column : table.columns) out.text(column.type->name);
    }
    out.count(document.links.size());
    for (const SavedLinks& links : document.links) out.text(links.type->name);
    hasher.end("entities");
}

void hash_components(const Document& document, const std::uint64_t* entities, PartHasher& hasher) {
    std::vector<std::vector<std::byte>> by_type(document.types.size());
    for (const auto* tables : {&document.tables, &document.sets}) {
        for (const SavedTable& table : *tables) {
            for (const SavedValues& column : table.columns) {
                if (column.count == 0) continue;
                ByteWriter out{by_type[column.type->index]};
                out.number(*entities, 8);
                out.number(column.digest ? *column.digest : digest_of_column(column), 8);
            }
            ++entities;
        }
    }
    for (const auto& [key, type] : document.types) {
        if (!by_type[type.index].empty()) hasher.add(part_for(type), checksum(by_type[type.index]));
    }
}

void hash_system(const SavedSystem& system, PartHasher& hasher) {
    ByteWriter out = hasher.out();
    out.count(system.last_run);
    out.count(system.locals.size());
    for (const SavedLocal& local : system.locals) {
        out.text(local.value.type->name);
        out.count(local.ordinal);
        out.block(local.value.values.bytes());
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
    void operator()(state::Clocks) { hasher.add("time", checksum(encode(document.time))); }
    void operator()(state::Slots) { hash_entities(document, entities.data(), hasher); }
    void operator()(state::Tables) { hash_components(document, entities.data(), hasher); }
    void operator()(state::Sets) {}  // `hash_components` covers both storages.
    void operator()(state::Links) {
        for (const SavedLinks& links : document.links)
            hasher.add(part_for(*links.type),
                       links.pairs_digest ? *links.pairs_digest : checksum(links.pairs.bytes()));
    }
    void operator()(state::Removals) {
        for (const SavedHandles& removals : document.removals)
            hasher.add("removed " + removals.type->name, checksum(removals.handles.bytes()));
    }
    void operator()(state::Resources) { hash_values(document.resources); }
    void operator()(state::Events) { hash_values(document.events); }
    void operator()(state::Systems) {
        for (const SavedSystem& system : document.systems) hash_system(system, hasher);
    }
    void operator()(state::TargetOrders) {
        for (const SavedLinks& links : document.links)
            hash_if_any("target_order ", *links.type, links.target_order, links.order_digest);
    }
    void operator()(state::LinkValues) {
        for (const SavedLinks& links : document.links)
            hash_if_any("link_data ", *links.type, links.values.values, links.values.digest);
    }
    void operator()(state::Switches) {
        for (const SavedHandles& off : document.switches)
            hasher.add("switches " + off.type->name, digest_of_switches(off.handles) + off.further_digest);
    }

    void hash_if_any(std::string_view prefix, const SavedType& type, const Blob& blob, Digest known) {
        if (known || !blob.bytes().empty())
            hasher.add(join({prefix, type.name}), known ? *known : checksum(blob.bytes()));
    }

    void hash_values(const std::vector<SavedValues>& all) {
        for (const SavedValues& values : all)
            hasher.add(part_for(*values.type), checksum(values.values.bytes()));
    }

    const Document& document;
    PartHasher& hasher;
    std::vector<std::uint64_t> entities = digests_of_entities(document);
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
    return hash_whole(detail::saving::outline_of(world, schema, "hash()"));
}

std::uint64_t hash(const Snapshot& snapshot, const Schema& schema) {
    return hash_whole(detail::saving::outline_of(snapshot, schema, "hash()"));
}

std::vector<TypeHash> hash_by_type(const Snapshot& snapshot, const Schema& schema) {
    return detail::saving::hash_parts(detail::saving::outline_of(snapshot, schema, "hash_by_type()"));
}

std::vector<TypeHash> hash_by_type(const World& world, const Schema& schema) {
    return detail::saving::hash_parts(detail::saving::outline_of(world, schema, "hash_by_type()"));
}

}  // namespace weft
