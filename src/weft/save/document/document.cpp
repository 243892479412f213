// Makes a document from a world's flat state. Types that the schema skips are left out, and each list is
// sorted by the names in the schema, so that equal states give equal documents whatever their history.

#include <weft/save/document/private/document.hpp>

#include <algorithm>
#include <tuple>

#include <weft/base/detail/radix_sort.hpp>
#include <weft/save/io/private/text.hpp>
#include <weft/save/schema/private/catalog.hpp>

namespace weft::detail::saving {
namespace {

SavedClock saved_clock(const Time& time) {
    return {time.delta, time.elapsed, time.tick};
}

template <class T, class Key>
void sort_by(std::vector<T>& list, Key key) {
    std::sort(list.begin(), list.end(), [&](const T& a, const T& b) { return key(a) < key(b); });
}

/// Orders types as `Document::types` does.
auto order_of(const SavedType* type) {
    return std::tie(type->category, type->name);
}

class Encoder {
public:
    Encoder(const FlatState& flat, const Catalog& catalog) : flat_(flat), inventory_(catalog) {}

    Document run(std::string_view call) {
        StateKinds::each([this](auto kind) { add(kind); });
        inventory_.require_complete(call);
        number_types(document_);
        return std::move(document_);
    }

private:
    const SavedType* type_of(const Listing& listing) { return &add_type(document_, listing); }

    void append(const Listing& listing, const Values& values, SavedValues& to) {
        to.type = type_of(listing);
        to.count += values.size();
        listing.codec->encode(values, to.values);
    }

    void append(const Listing& listing, const FlatColumn& column, SavedValues& to) {
        append(listing, column.values, to);
        ByteWriter marks = to.marks.append();
        for (std::size_t row = 0; row < column.added.size(); ++row) {
            marks.count(counter_of(column.added.as<const Tick>()[row]));
            marks.count(counter_of(column.changed.as<const Tick>()[row]));
        }
    }

    void add(state::Types) {}  // `type_of` adds each type when another kind first needs it.

    void add(state::Clocks) {
        // Binding every member makes a new one a compile error, rather than state that saves lose.
        const auto& [frame, fixed, owed, stepped, started] = flat_.time;
        document_.time = {saved_clock(frame),   saved_clock(fixed), owed, stepped, started,
                          counter_of(flat_.now)};
    }

    void add(state::Slots) {
        const std::span<const Slot> slots = flat_.slots.as<const Slot>();
        for (std::uint32_t at = flat_.first_free; at != none; at = slots[at].row) {
            document_.free.add(make_entity(at, slots[at].generation));
        }
        std::size_t listed = document_.free.size();
        for (const FlatTable& table : flat_.tables) listed += table.entities.size();
        for (std::uint32_t at = 0; listed + document_.retired.size() < slots.size(); ++at) {
            if (slots[at].generation == 0) document_.retired.push_back(at);
        }
    }

    // Tables that differ only in skipped types become one, as they will be once loaded.
    void add(state::Tables) {
        std::map<std::vector<const Listing*>, std::size_t> positions;
        for (const FlatTable& table : flat_.tables) {
            std::vector<std::pair<const Listing*, const FlatColumn*>> columns;
            for (const FlatColumn& column : table.columns) {
                const Listing* listing = inventory_.find(Category::component, *column.values.type());
                if (listing != nullptr) columns.emplace_back(listing, &column);
            }
            sort_by(columns, [](const auto& column) { return std::string_view{column.first->name}; });
            std::vector<const Listing*> listings;
            listings.reserve(columns.size());
            for (const auto& column : columns) listings.push_back(column.first);

            const auto [position, is_new] = positions.emplace(std::move(listings), document_.tables.size());
            if (is_new) document_.tables.emplace_back().columns.resize(columns.size());
            SavedTable& to = document_.tables[position->second];
            to.entities.borrow_handles(table.entities.data(), table.entities.size());
            for (std::size_t i = 0; i < columns.size(); ++i) {
                append(*columns[i].first, *columns[i].second, to.columns[i]);
            }
        }
    }

    void add(state::Sets) {
        for (const FlatSet& set : flat_.sets) {
            const Listing* listing = inventory_.find(Category::component, *set.column.values.type());
            if (listing == nullptr) continue;
            SavedTable& to = document_.sets.emplace_back();
            to.entities.borrow_handles(set.entities.data(), set.entities.size());
            append(*listing, set.column, to.columns.emplace_back());
        }
        sort_by(document_.sets, [](const SavedTable& set) { return order_of(set.columns[0].type); });
    }

    // The pairs belong to the flat state, which the document outlives, so they are copied.
    void add(state::Links) {
        for (const FlatLinks& links : flat_.links) {
            const Listing* listing = inventory_.find(Category::link, *links.kind);
            if (listing == nullptr) continue;
            SavedLinks& to = document_.links.emplace_back();
            to.type = type_of(*listing);
            copy_pairs(links.pairs, to.pairs);
            copy_pairs(links.target_order, to.target_order);
            if (!links.traits.data) continue;
            to.symmetric = links.traits.symmetric;
            to.values = {to.type, links.count_values()};
            ByteWriter out = to.values.values.append();
            for (std::size_t i = 0; i < to.values.count; ++i) listing->codec->encode(links.value(i), out);
        }
    }

    static void copy_pairs(const Values& pairs, Handles& to) {
        to.borrow_handles(pairs.data(), 2 * pairs.size());
        to.append();
    }

    void add(OneOf<state::TargetOrders, state::LinkValues> auto) {}  // They are with their links.

    void add(state::Switches) {
        for (const auto& [type, entities] : flat_.switches) {
            if (const Listing* listing = inventory_.find(Category::component, *type))
                add_switches(document_, *type_of(*listing), entities.as<const Entity>());
        }
    }

    const Listing* listing_of(ChannelKey key) {
        return inventory_.find(key.removals ? Category::component : Category::event, *key.type);
    }

    void add(state::Resources) {
        for (const Values& resource : flat_.resources) {
            const Listing* listing = inventory_.find(Category::resource, *resource.type());
            if (listing != nullptr) append(*listing, resource, document_.resources.emplace_back());
        }
        sort_by(document_.resources, [](const SavedValues& it) { return order_of(it.type); });
    }

    void add(state::Removals) {}  // The flat state has them among the events.

    void add(state::Events) {
        for (const FlatChannel& channel : flat_.channels) {
            const Listing* listing = listing_of(channel.key);
            if (listing != nullptr && channel.key.removals) {
                document_.removals.push_back({type_of(*listing)});
                document_.removals.back().handles.borrow_handles(channel.events.data(),
                                                                 channel.events.size());
            } else if (listing != nullptr) {
                append(*listing, channel.events, document_.events.emplace_back());
            }
        }
        sort_by(document_.removals, [](const SavedHandles& it) { return order_of(it.type); });
        sort_by(document_.events, [](const SavedValues& it) { return order_of(it.type); });
    }

    void add(state::Systems) {
        for (const FlatSystem& system : flat_.systems) add_system(system);
    }

    void add_system(const FlatSystem& system) {
        SavedSystem to{system.name, system.last_run};
        for (const FlatLocal& local : system.locals) {
            const Listing* listing = inventory_.find(Category::local, *local.value.type());
            if (listing == nullptr) continue;
            to.locals.push_back({local.ordinal, {}});
            append(*listing, local.value, to.locals.back().value);
        }
        for (const FlatReader& reader : system.readers) {
            const Listing* listing = listing_of(reader.key);
            if (listing != nullptr)
                to.readers.push_back({type_of(*listing), reader.ordinal, reader.position});
        }
        sort_by(to.locals,
                [](const SavedLocal& it) { return std::pair{order_of(it.value.type), it.ordinal}; });
        sort_by(to.readers, [](const SavedReader& it) { return std::pair{order_of(it.type), it.ordinal}; });
        if (to.last_run != 0 || !to.locals.empty() || !to.readers.empty()) {
            document_.systems.push_back(std::move(to));
        }
    }

    const FlatState& flat_;
    Inventory inventory_;
    Document document_;
};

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

void add_switches(Document& document, const SavedType& type, std::span<const Entity> entities) {
    std::vector<SortEntry> slots;
    slots.reserve(entities.size());
    for (const Entity entity : entities)
        slots.push_back({slot_of(entity), static_cast<std::uint32_t>(slots.size())});
    std::vector<SortEntry> spare;
    sort_by_key(slots, spare);
    Handles& handles = document.switches.insert(place_of_switches(document, type), {&type})->handles;
    ByteWriter out = handles.append();
    for (const SortEntry entry : slots) out.number(entities[entry.index].bits(), handle_size);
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
    for (const auto& [type, off] : document.switches) {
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

Document document_of(const World& world, const Schema& schema, std::string_view call) {
    FlatState flat;
    borrow(world, flat);
    return Encoder{flat, catalog_of(schema)}.run(call);
}

Document document_of(const Snapshot& snapshot, const Schema& schema, const char* call) {
    return Encoder{state_of(snapshot, call), catalog_of(schema)}.run(call);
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
