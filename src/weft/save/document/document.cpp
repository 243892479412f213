// What can be asked of a document, wherever it came from, and the parts that all who make one share.

#include <weft/save/document/private/document.hpp>

#include <algorithm>

#include <weft/base/detail/radix_sort.hpp>
#include <weft/save/io/private/text.hpp>
#include <weft/save/schema/private/catalog.hpp>

namespace weft::detail::saving {
namespace {

/// Where the switches of a type are among a document's, or would be.
auto place_of_switches(const Document& document, const SavedType& type) {
    return std::ranges::lower_bound(document.switches, order_of(&type), {},
                                    [](const SavedHandles& it) { return order_of(it.type); });
}

/// Knows the encoded values of each kind, for `each_values`.
struct ValuesWalk {
    void operator()(OneOf<state::Types, state::Clocks, state::Slots, state::Links, state::Removals,
                          state::TargetOrders, state::Switches> auto) {}
    void operator()(state::Tables) {
        for (const SavedTable& table : document.tables) visit_all(table.columns);
    }
    void operator()(state::Sets) {
        for (const SavedTable& set : document.sets) visit_all(set.columns);
    }
    void operator()(state::Resources) { visit_all(document.resources); }
    void operator()(state::Events) { visit_all(document.events); }
    void operator()(state::Systems) {
        for (const SavedSystem& system : document.systems) {
            for (const SavedLocal& local : system.locals) visit(local.value);
        }
    }
    void operator()(state::LinkValues) {
        for (const SavedLinks& links : document.links) {
            if (links.values.type != nullptr) visit(links.values);
        }
    }
    void visit_all(const std::vector<SavedValues>& list) { std::ranges::for_each(list, std::cref(visit)); }

    const Document& document;
    const std::function<void(const SavedValues&)>& visit;
};

}  // namespace

const SavedType& add_type(Document& document, const Listing& listing) {
    SavedType& type = document.types[{listing.category, listing.name}];
    if (type.name.empty()) {
        type = {listing.category, listing.name, listing.version, nullptr};
        if (listing.codec) type.layout = {listing.codec, &listing.codec->layout()};
    }
    return type;
}

void number_types(Document& document) {
    std::size_t index = 0;
    for (auto& entry : document.types) entry.second.index = index++;
}

void require_loadable(const Document& document, std::string_view call) {
    each_values(document, [&](const SavedValues& saved) {
        const Layout& layout = *saved.type->layout;
        if (!layout.may_merge_keys() || !layout.repeats_a_key(saved.values.bytes())) return;
        fail({call, ": two keys of a map or a set in the ", name_of(saved.type->category), " ",
              in_quotes(saved.type->name), " are saved as the same value, so the save would not load. ",
              "Describe all that tells the keys apart."});
    });
}

SavedHandles& add_switches(Document& document, const SavedType& type, std::span<const Entity> entities) {
    std::vector<SortEntry> slots;
    slots.reserve(entities.size());
    for (const Entity entity : entities)
        slots.push_back({slot_of(entity), static_cast<std::uint32_t>(slots.size())});
    std::vector<SortEntry> spare;
    sort_by_key(slots, spare);
    SavedHandles& added = *document.switches.insert(place_of_switches(document, type), {&type});
    ByteWriter out = added.handles.append();
    for (const SortEntry entry : slots) out.number(entities[entry.index].bits(), handle_size);
    return added;
}

bool is_off(const Document& document, const SavedType& type, Entity entity) {
    const auto switches = place_of_switches(document, type);
    if (switches == document.switches.end() || switches->type != &type) return false;
    const Handles& off = switches->handles;
    std::size_t low = 0;
    for (std::size_t high = off.size(); high - low > 1;) {
        const std::size_t middle = low + (high - low) / 2;
        if (slot_of(off[middle]) <= slot_of(entity)) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return off[low] == entity;
}

std::optional<std::string> find_stray_switch(const Document& document) {
    if (document.switches.empty()) return std::nullopt;
    std::vector<std::vector<Entity>> owners(document.types.size());
    for (const auto* tables : {&document.tables, &document.sets}) {
        for (const SavedTable& table : *tables) {
            for (const SavedValues& column : table.columns) {
                for (std::size_t row = 0; row < column.count; ++row) {
                    if (is_off(document, *column.type, table.entities[row]))
                        owners[column.type->index].push_back(table.entities[row]);
                }
            }
        }
    }
    for (const auto& [type, off, digest] : document.switches) {
        std::ranges::sort(owners[type->index]);
        for (std::size_t i = 0; i < off.size(); ++i) {
            if (std::ranges::binary_search(owners[type->index], off[i])) continue;
            return join({"entity ", to_string(off[i]), " has ", in_quotes(type->name),
                         " switched off, but does not have it."});
        }
    }
    return std::nullopt;
}

void each_values(const Document& document, const std::function<void(const SavedValues&)>& visit) {
    StateKinds::each(ValuesWalk{document, visit});
}

std::size_t count_entities(const Document& document) {
    std::size_t count = 0;
    for (const SavedTable& table : document.tables) count += table.entities.size();
    return count;
}

std::string newer_format(std::uint64_t version) {
    return join({"it is in save format ", std::to_string(version),
                 ", and this version of Weft reads up to format ", std::to_string(format_version),
                 ". Load it with a newer version of the game."});
}

std::string unknown_section(std::string_view name) {
    return join({"it requires the section ", in_quotes(name),
                 ", which this version of Weft does not know. Load it with a newer version of the game."});
}

const Codec& time_codec() {
    // Never destroyed: a static object's destructor may save or load.
    static const Codec& codec = *new Codec{*type_info<SavedTime>, description_of<SavedTime>()};
    return codec;
}

std::vector<std::byte> encode(const SavedTime& time) {
    std::vector<std::byte> bytes;
    ByteWriter out{bytes};
    time_codec().encode(&time, out);
    return bytes;
}

void append_cells(const SavedTable& table, const SavedValues& column, std::vector<Cell>& cells) {
    Cells walk{column};
    for (std::size_t row = 0; row < table.entities.size(); ++row)
        cells.push_back(walk.next(table.entities[row]));
}

void each_pair(const SavedLinks& links, const std::function<void(LinkPair, const Cell*)>& visit) {
    Cells values{links.values};
    for (std::size_t i = 0; i < links.pairs.size() / 2; ++i) {
        const LinkPair pair = pair_at(links.pairs, i);
        if (links.values.type != nullptr && stands_for_link(pair, links.symmetric)) {
            const Cell value = values.next(pair.source);
            visit(pair, &value);
        } else {
            visit(pair, nullptr);
        }
    }
}

}  // namespace weft::detail::saving
