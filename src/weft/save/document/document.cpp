// From a world to a document.

#include <weft/save/document/private/document.hpp>

#include <algorithm>

#include <weft/save/schema/private/catalog.hpp>
#include <weft/seams/detail/state.hpp>

namespace weft::detail::saving {
namespace {

SavedClock saved_clock(const Time& time) {
    return {time.delta, time.elapsed, time.tick};
}

template <class Element, class Key>
void sort_by(std::vector<Element>& items, Key key) {
    std::sort(items.begin(), items.end(),
              [&](const Element& a, const Element& b) { return key(a) < key(b); });
}

class Encoder {
public:
    Encoder(const FlatState& flat, const Catalog& catalog) : flat_(flat), inventory_(catalog) {}

    Document run(std::string_view call) {
        // Binding every member makes a new one a compile error, rather than state that saves lose.
        const auto& [frame, fixed, owed, stepped, started] = flat_.time;
        document_.time = {saved_clock(frame),   saved_clock(fixed), owed, stepped, started,
                          counter_of(flat_.now)};
        add_slots();
        add_tables();
        add_sets();
        add_links();
        add_resources_and_events();
        for (const FlatSystem& system : flat_.systems) add_system(system);
        inventory_.require_complete(call);
        put_in_order();
        return std::move(document_);
    }

private:
    const SavedType* type_of(const Listing& listing) {
        SavedType& type = document_.types[{listing.category, listing.name}];
        if (type.name.empty()) {
            type = {listing.category, listing.name, listing.version, nullptr};
            if (listing.codec) type.layout = {listing.codec, &listing.codec->layout()};
        }
        return &type;
    }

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

    void add_slots() {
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
    void add_tables() {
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

    void add_sets() {
        for (const FlatSet& set : flat_.sets) {
            const Listing* listing = inventory_.find(Category::component, *set.column.values.type());
            if (listing == nullptr) continue;
            SavedTable& to = document_.sets.emplace_back();
            to.entities.borrow_handles(set.entities.data(), set.entities.size());
            append(*listing, set.column, to.columns.emplace_back());
        }
    }

    // The pairs belong to the flat state, which the document outlives, so they are copied.
    void add_links() {
        for (const FlatLinks& links : flat_.links) {
            const Listing* listing = inventory_.find(Category::link, *links.kind);
            if (listing == nullptr) continue;
            document_.links.push_back({type_of(*listing)});
            Handles& ends = document_.links.back().handles;
            ends.borrow_handles(links.pairs.data(), 2 * links.pairs.size());
            ends.append();
        }
    }

    const Listing* listing_of(ChannelKey key) {
        return inventory_.find(key.removals ? Category::component : Category::event, *key.type);
    }

    void add_resources_and_events() {
        for (const Values& resource : flat_.resources) {
            const Listing* listing = inventory_.find(Category::resource, *resource.type());
            if (listing != nullptr) append(*listing, resource, document_.resources.emplace_back());
        }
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
        if (to.last_run != 0 || !to.locals.empty() || !to.readers.empty()) {
            document_.systems.push_back(std::move(to));
        }
    }

    void put_in_order() {
        std::size_t index = 0;
        for (auto& entry : document_.types) entry.second.index = index++;
        const auto by_type = [](const auto& item) { return item.type->index; };
        sort_by(document_.sets, [](const SavedTable& set) { return set.columns[0].type->index; });
        sort_by(document_.resources, by_type);
        sort_by(document_.events, by_type);
        sort_by(document_.removals, by_type);
        for (SavedSystem& system : document_.systems) {
            sort_by(system.locals,
                    [](const SavedLocal& it) { return std::pair{it.value.type->index, it.ordinal}; });
            sort_by(system.readers,
                    [](const SavedReader& it) { return std::pair{it.type->index, it.ordinal}; });
        }
    }

    const FlatState& flat_;
    Inventory inventory_;
    Document document_;
};

}  // namespace

std::string newer_format(std::uint64_t version) {
    return join({"it is in save format ", std::to_string(version),
                 ", and this version of Weft reads up to format ", std::to_string(format_version),
                 ". Load it with a newer version of the game."});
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

void append_cells(const SavedTable& table, const SavedValues& column, std::vector<Cell>& cells) {
    Cells walk{column};
    for (std::size_t row = 0; row < table.entities.size(); ++row)
        cells.push_back(walk.next(table.entities[row]));
}

}  // namespace weft::detail::saving
