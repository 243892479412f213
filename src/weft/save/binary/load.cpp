// Loads a parsed binary save into a world. Each saved type is first matched with one of the schema's. Values
// whose layout has not changed are decoded a column at a time, and the others go through a tree, field by
// field, as JSON does.

#include <algorithm>
#include <cstring>

#include <weft/save/binary/private/binary.hpp>
#include <weft/save/load/private/state_builder.hpp>

namespace weft::detail::saving {
namespace {

void append_handles(const Handles& handles, Entity* to) {
    if (little_endian && handles.size() != 0) {
        std::memcpy(to, handles.bytes().data(), handles.bytes().size());
        return;
    }
    for (std::size_t i = 0; i < handles.size(); ++i) ::new (to + i) Entity(handles[i]);
}

/// Appends to an array of `Entity` or of `LinkPair`.
void append_handles(const Handles& handles, Values& to) {
    const std::size_t count = handles.bytes().size() / to.type()->size;
    append_handles(handles, static_cast<Entity*>(to.extend(count)));
    to.commit(count);
}

void append_handles(const Handles& handles, std::vector<Entity>& to) {
    to.resize(to.size() + handles.size());
    append_handles(handles, to.data() + to.size() - handles.size());
}

class BinaryLoader {
public:
    BinaryLoader(const Document& document, LoadContext& context)
        : document_(document), context_(context), builder_(context) {}

    bool run(World& world) {
        // A save with too many entities is refused for that, before its types are looked at.
        return note_skipped_sections() &&
               StateKinds::all<state::Slots>([this](auto kind) { return this->take(kind); }) &&
               builder_.load(world, false);
    }

    bool decode_tables(FlatState& to) {
        if (const auto stray = find_stray_switch(document_)) return context_.refuse(*stray);
        if (!note_skipped_sections() || !take(state::Types{}) || !take_tables() || !take(state::Switches{}))
            return false;
        to = std::move(builder_.flat);
        return true;
    }

private:
    struct Match : Destination {
        /// Whether the saved bytes are in the layout of today's type.
        bool direct = false;
    };

    bool note_skipped_sections() {
        return std::ranges::all_of(document_.skipped_sections,
                                   [&](std::string_view name) { return context_.skip_section(name); });
    }

    bool take(state::Types) { return match_types() && has_room(); }

    bool take(state::Clocks) {
        builder_.set_time(document_.time);
        return true;
    }

    bool take(state::Slots) {
        builder_.retired = document_.retired;
        append_handles(document_.free, builder_.free);
        return count_entities(document_) <= context_.limits.max_entities ||
               context_.refuse(too_many_entities(context_.limits));
    }

    bool match_types() {
        std::map<const Listing*, std::string_view> taken;
        for (const auto& [key, type] : document_.types) {
            Match& match = matches_.emplace_back();
            if (!builder_.find(type.category, type.name, type.layout ? type.version : 0, {}, match))
                return false;
            if (match.listing == nullptr) continue;
            if (const auto [earlier, is_new] = taken.emplace(match.listing, type.name); !is_new) {
                return context_.refuse(
                    join({"it has both ", in_quotes(earlier->second), " and ", in_quotes(type.name),
                          ", which the schema takes for one ", name_of(type.category), "."}));
            }
            match.direct = type.layout && match.takes_values() && match.migrations.empty() &&
                           *type.layout == match.listing->codec->layout();
        }
        return true;
    }

    /// Looks into the values only if the worst case, in which each byte is an element, would not fit.
    bool has_room() {
        Forecast least = context_.start_forecast();
        Forecast most = context_.start_forecast();
        each_values(document_, [&](const SavedValues& saved) {
            const Match& match = matches_[saved.type->index];
            if (!match.takes_values()) return;
            for (Forecast* forecast : {&least, &most}) forecast->add(saved.count, match.listing->type->size);
            if (has_elements(match)) most.add(saved.values.bytes().size(), match.listing->largest_part);
        });
        if (most.bytes() <= context_.budget.left()) return true;
        each_values(document_, [&](const SavedValues& saved) {
            const Match& match = matches_[saved.type->index];
            if (!match.takes_values() || !has_elements(match)) return;
            least.expect(match.saved_type());
            Cells cells{saved};
            for (std::size_t row = 0; row < saved.count && least.bytes() <= context_.budget.left(); ++row)
                saved.type->layout->emit(cells.next({}).value, least);
        });
        return context_.has_room(least);
    }

    static bool has_elements(const Match& match) {
        return !match.migrations.empty() || match.listing->codec->layout().largest_element() != 0;
    }

    [[nodiscard]] const Listing* listing_of(const SavedType* type) const {
        return matches_[type->index].listing;
    }

    [[nodiscard]] std::vector<const Listing*> listings_in(const SavedTable& table) const {
        std::vector<const Listing*> listings;
        for (const SavedValues& column : table.columns) {
            if (const Listing* listing = listing_of(column.type)) listings.push_back(listing);
        }
        return listings;
    }

    /// Whether the saved tables can be the world's. They cannot if a type has moved into or out of tables, or
    /// if leaving out a type makes two tables one.
    [[nodiscard]] bool keeps_its_tables() const {
        const auto is_sparse = [](const Listing* listing) { return listing->type->traits.sparse; };
        std::set<std::vector<const Listing*>> seen;
        for (const SavedTable& table : document_.tables) {
            std::vector<const Listing*> listings = listings_in(table);
            if (std::ranges::any_of(listings, is_sparse) || !seen.insert(std::move(listings)).second)
                return false;
        }
        return std::ranges::all_of(document_.sets, [&](const SavedTable& set) {
            return std::ranges::all_of(listings_in(set), is_sparse);
        });
    }

    bool decode(const SavedValues& saved, Values& values, const Handles* owners = nullptr) {
        const Match& match = matches_[saved.type->index];
        std::optional<std::size_t> row;
        context_.subject = [&] {
            const bool owned = owners != nullptr && row;
            return join({name_of(saved.type->category), " ", in_quotes(saved.type->name),
                         owned ? " of " + to_string((*owners)[*row]) : "", ": "});
        };
        const Finally forget{[&] { context_.subject = nullptr; }};
        if (match.direct) {
            Decoding from{ByteReader{saved.values.bytes()}, context_.budget};
            return match.listing->codec->decode(from, saved.count, values) || context_.refuse(from.error);
        }
        Cells cells{saved};
        for (row = 0; *row < saved.count; ++*row) {
            tree_.clear();
            saved.type->layout->emit(cells.next({}).value, tree_);
            if (tree_.overdrawn()) return context_.refuse(context_.budget.complaint());
            if (!builder_.append(match, tree_.root(), values)) return false;
        }
        return true;
    }

    bool decode(const SavedTable& table, const SavedValues& saved, FlatColumn& column) {
        if (!decode(saved, column.values, &table.entities)) return false;
        if (!column.values.type()->traits.tracked) return true;
        if (!context_.afford(saved.count, 2 * sizeof(Tick))) return false;
        ByteReader marks{saved.marks.bytes()};
        for (std::size_t row = 0; row < saved.count; ++row) {
            const std::uint64_t added = marks.count();
            builder_.append_marks(column, added, marks.count());
        }
        return true;
    }

    bool take_tables() {
        for (const SavedTable& saved : document_.tables) {
            if (!builder_.afford_table(saved.columns.size())) return false;
            FlatTable& table = builder_.flat.tables.add();
            table.entities.reset(*type_info<Entity>);
            append_handles(saved.entities, table.entities);
            for (const SavedValues& values : saved.columns) {
                const Listing* listing = listing_of(values.type);
                if (listing == nullptr) continue;
                FlatColumn& column = table.columns.add();
                init_column(column, *listing->type);
                if (!decode(saved, values, column)) return false;
            }
        }
        return true;
    }

    bool pool(const SavedTable& saved) {
        return std::ranges::all_of(saved.columns, [&](const SavedValues& values) {
            const Listing* listing = listing_of(values.type);
            if (listing == nullptr) return true;
            if (!context_.afford(values.count, sizeof(Entity))) return false;
            FlatSet& set = builder_.pool(*listing);
            append_handles(saved.entities, set.entities);
            return decode(saved, values, set.column);
        });
    }

    bool pool_tables() {
        return std::ranges::all_of(document_.tables, [&](const SavedTable& saved) {
            builder_.ranks.push_back(listings_in(saved));
            append_handles(saved.entities, builder_.entities);
            return pool(saved);
        });
    }

    bool take(state::Tables) { return keeps_its_tables() ? take_tables() : pool_tables(); }

    bool take(state::Sets) {
        return std::ranges::all_of(document_.sets, [&](const SavedTable& saved) { return pool(saved); });
    }

    bool take(state::Links) {
        return std::ranges::all_of(document_.links, [&](const SavedLinks& saved) {
            const Listing* kind = listing_of(saved.type);
            if (kind == nullptr) return true;
            FlatLinks& links = builder_.add_links(*kind);
            append_handles(saved.pairs, links.pairs);
            if (orders_targets(links.traits)) append_handles(saved.target_order, links.target_order);
            return take_values(saved, *kind, links);
        });
    }

    bool take_values(const SavedLinks& saved, const Listing& kind, FlatLinks& links) {
        if (saved.values.count != 0) {
            if (!kind.link.data) return context_.leave_out(carries_no_data(kind), {});
            if (saved.symmetric != kind.link.symmetric) return context_.refuse(changed_symmetry(kind));
            return decode(saved.values, links.values);
        }
        return !kind.link.data || std::ranges::all_of(links.pairs.as<const LinkPair>(), [&](LinkPair pair) {
            return !stands_for_link(pair, kind.link.symmetric) || builder_.append_default(kind, links.values);
        });
    }

    static bool take(OneOf<state::TargetOrders, state::LinkValues> auto) {
        return true;
    }  // With their links.

    bool take(state::Switches) {
        for (const auto& [type, off, digest] : document_.switches) {
            const Listing* listing = listing_of(type);
            if (listing == nullptr) continue;
            if (!listing->type->traits.switchable) return context_.refuse(not_switchable(*listing, off[0]));
            if (!context_.afford(off.size(), sizeof(Entity))) return false;
            append_handles(off, builder_.switches_of(*listing));
        }
        return true;
    }

    bool take(state::Removals) {
        for (const SavedHandles& removals : document_.removals) {
            const Listing* listing = listing_of(removals.type);
            if (StateBuilder::channel_of(listing))
                append_handles(removals.handles, builder_.add_channel(*listing));
        }
        return true;
    }

    bool take(state::Resources) {
        for (const SavedValues& resource : document_.resources) {
            const Listing* listing = listing_of(resource.type);
            if (listing != nullptr && !decode(resource, builder_.add_resource(*listing))) return false;
        }
        return true;
    }

    bool take(state::Events) {
        return std::ranges::all_of(document_.events, [&](const SavedValues& events) {
            const Listing* listing = listing_of(events.type);
            return listing == nullptr || decode(events, builder_.add_channel(*listing));
        });
    }

    bool take(state::Systems) {
        for (const SavedSystem& saved : document_.systems) {
            FlatSystem* system = builder_.add_system();
            if (system == nullptr) return false;
            system->name = saved.name;
            system->last_run = saved.last_run;
            for (const SavedLocal& local : saved.locals) {
                const Listing* listing = listing_of(local.value.type);
                if (listing == nullptr) continue;
                Values* value = builder_.add_local(*system, *listing, local.ordinal, {});
                if (value == nullptr || !decode(local.value, *value)) return false;
            }
            for (const SavedReader& reader : saved.readers) {
                const std::optional<ChannelKey> key = StateBuilder::channel_of(listing_of(reader.type));
                if (key && !builder_.add_reader(*system, {*key, reader.ordinal, reader.position}, {}))
                    return false;
            }
        }
        return true;
    }

    const Document& document_;
    LoadContext& context_;
    StateBuilder builder_;
    /// Indexed by `SavedType::index`.
    std::vector<Match> matches_;
    Tree tree_{context_.budget};
};

}  // namespace

bool load_binary(World& world, Bytes bytes, LoadContext& context) {
    const Result<Document> document = read_binary(bytes, context.limits, context.budget);
    if (!document) return context.refuse(document.error().message);
    return BinaryLoader{*document, context}.run(world);
}

bool decode_tables(const Document& document, LoadContext& context, FlatState& to) {
    return BinaryLoader{document, context}.decode_tables(to);
}

}  // namespace weft::detail::saving
