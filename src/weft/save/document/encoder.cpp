// Makes a document from a world's flat state. Types that the schema skips are left out, and each list is
// sorted by the names in the schema, so that equal states give equal documents whatever their history.

#include <algorithm>

#include <weft/save/document/private/digests.hpp>
#include <weft/save/document/private/document.hpp>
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

class Encoder {
public:
    /// What it makes of columns, and of all that is in blocks.
    enum Form : std::uint8_t { bytes, digests };

    Encoder(const FlatState& flat, const Catalog& catalog, Form form = bytes)
        : flat_(flat), inventory_(catalog), form_(form) {}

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

    void append_rows(const Listing& listing, const ColumnArrays& rows, SavedValues& to) {
        append(listing, rows.values, to);
        encode_marks(rows, to.marks);
    }

    // A digest can stand only for a whole column, so tables that are joined are encoded.
    void append(const Listing& listing, const FlatColumn& column, SavedValues& to, bool is_whole) {
        const Blocks* blocks = column.blocks.get();
        const std::size_t rows = blocks != nullptr ? blocks->rows : column.values.size();
        to.type = type_of(listing);
        if (rows == 0) return;
        if (blocks != nullptr && blocks->switched_off != 0) switched_columns_[&listing].push_back(blocks);
        if (form_ == digests && is_whole) {
            to.count = rows;
            to.digest = digest_of_column(column, *listing.codec);
        } else if (blocks != nullptr) {
            for (const std::shared_ptr<Block>& block : blocks->list) append_rows(listing, *block, to);
        } else {
            append_rows(listing, column, to);
        }
    }

    // `flat` is a `FlatTable` or a `FlatSet`.
    void append_entities(const auto& flat, SavedTable& to, bool is_whole) const {
        to.entities.borrow_handles(flat.entities.data(), flat.entities.size());
        if (flat.entity_blocks == nullptr || flat.entity_blocks->rows == 0) return;
        if (form_ == digests && is_whole) {
            to.entities_digest = digest_of_entities(*flat.entity_blocks);
        } else {
            for (const std::shared_ptr<Block>& block : flat.entity_blocks->list)
                to.entities.borrow_handles(block->values.data(), block->values.size());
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
        if (flat_.slot_blocks == nullptr) return add_vacancies(flat_.slots.as<const Slot>());
        if (form_ == digests) {
            document_.vacancies_digest = digest_of_vacancies(*flat_.slot_blocks, flat_.first_free);
            return;
        }
        std::vector<Slot> joined;
        for (const std::shared_ptr<Block>& block : flat_.slot_blocks->list) {
            const std::span<const Slot> its = block->values.as<const Slot>();
            joined.insert(joined.end(), its.begin(), its.end());
        }
        add_vacancies(joined);
    }

    void add_vacancies(std::span<const Slot> slots) {
        for (std::uint32_t at = flat_.first_free; at != none; at = slots[at].row) {
            document_.free.add(make_entity(at, slots[at].generation));
        }
        std::size_t listed = document_.free.size();
        for (const FlatTable& table : flat_.tables) listed += count_rows(table);
        for (std::uint32_t at = 0; listed + document_.retired.size() < slots.size(); ++at) {
            if (slots[at].generation == 0) document_.retired.push_back(at);
        }
    }

    // Tables that differ only in skipped types become one, as they will be once loaded.
    void add(state::Tables) {
        struct Listed {
            const FlatTable* table;
            std::vector<std::pair<const Listing*, const FlatColumn*>> columns{};
            std::size_t position = 0;
        };
        std::vector<Listed> all;
        all.reserve(flat_.tables.size());
        std::map<std::vector<const Listing*>, std::size_t> positions;
        // For each of the document's tables, how many of the state's give it rows.
        std::vector<std::size_t> donors;
        for (const FlatTable& table : flat_.tables) {
            auto& columns = all.emplace_back(Listed{&table}).columns;
            columns.reserve(table.columns.size());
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
            donors.resize(document_.tables.size());
            all.back().position = position->second;
            if (count_rows(table) != 0) ++donors[position->second];
        }
        for (const auto& [table, columns, position] : all) {
            SavedTable& to = document_.tables[position];
            append_entities(*table, to, donors[position] == 1);
            for (std::size_t i = 0; i < columns.size(); ++i)
                append(*columns[i].first, *columns[i].second, to.columns[i], donors[position] == 1);
        }
    }

    void add(state::Sets) {
        for (const FlatSet& set : flat_.sets) {
            const Listing* listing = inventory_.find(Category::component, *set.column.values.type());
            if (listing == nullptr) continue;
            SavedTable& to = document_.sets.emplace_back();
            append_entities(set, to, true);
            append(*listing, set.column, to.columns.emplace_back(), true);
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
            if (links.traits.data) {
                to.symmetric = links.traits.symmetric;
                to.values = {to.type, arrays_of(links).count_values()};
            }
            if (form_ == digests && links.block != nullptr) {
                add_digests(*listing, *links.block, to);
                continue;
            }
            copy_pairs(arrays_of(links).pairs, to.pairs);
            copy_pairs(arrays_of(links).target_order, to.target_order);
            encode_link_values(*listing, arrays_of(links), to.values.values);
        }
    }

    static void encode_link_values(const Listing& listing, const FlatLinks& links, Blob& to) {
        ByteWriter out = to.append();
        for (std::size_t i = 0; i < links.count_values(); ++i) listing.codec->encode(links.value(i), out);
    }

    static void add_digests(const Listing& listing, const LinkBlock& block, SavedLinks& to) {
        const auto digest_of_pairs = [](const Memo& memo, const Values& pairs) {
            return memo.get([&] {
                Handles handles;
                handles.borrow_handles(pairs.data(), 2 * pairs.size());
                return checksum(handles.bytes());
            });
        };
        to.pairs_digest = digest_of_pairs(block.pairs_digest, block.links.pairs);
        if (!block.links.target_order.empty())
            to.order_digest = digest_of_pairs(block.order_digest, block.links.target_order);
        if (block.links.count_values() == 0) return;
        to.values.digest = block.values_digest.get([&] {
            Blob values;
            encode_link_values(listing, block.links, values);
            return checksum(values.bytes());
        });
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
        for (const auto& [listing, columns] : switched_columns_) {
            std::vector<Entity> off;
            std::uint64_t digest = 0;
            for (const Blocks* column : columns) {
                if (form_ == digests) digest += digest_of_switches(*column);
                for (std::size_t index = 0; form_ == bytes && index < column->list.size(); ++index) {
                    const std::span<const Entity> its = column->list[index]->off.as<const Entity>();
                    off.insert(off.end(), its.begin(), its.end());
                }
            }
            add_switches(document_, *type_of(*listing), off).further_digest = digest;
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
    Form form_;
    /// The columns in blocks that have values which are switched off.
    std::map<const Listing*, std::vector<const Blocks*>> switched_columns_;
    Document document_;
};

}  // namespace

Document document_of(const World& world, const Schema& schema, std::string_view call) {
    FlatState flat;
    borrow(world, flat);
    return Encoder{flat, catalog_of(schema)}.run(call);
}

Document document_of(const Snapshot& snapshot, const Schema& schema, const char* call) {
    return Encoder{state_of(snapshot, call), catalog_of(schema)}.run(call);
}

Document outline_of(const World& world, const Schema& schema, std::string_view call) {
    FlatState flat;
    borrow_blocks(world, flat);
    return Encoder{flat, catalog_of(schema), Encoder::digests}.run(call);
}

Document outline_of(const Snapshot& snapshot, const Schema& schema, const char* call) {
    return Encoder{state_of(snapshot, call), catalog_of(schema), Encoder::digests}.run(call);
}

}  // namespace weft::detail::saving
