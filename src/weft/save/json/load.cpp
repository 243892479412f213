// Loads a JSON save into a world. The file may have been edited by hand, so nearly every section is optional,
// and mistakes are caught here wherever a line number would help. What is read goes into a `StateBuilder`,
// and the world is touched only at the end.

#include <weft/save/json/private/json.hpp>

#include <algorithm>
#include <array>

#include <weft/save/json/private/links.hpp>
#include <weft/save/load/private/state_builder.hpp>

namespace weft::detail::saving {
namespace {

class JsonLoader {
public:
    explicit JsonLoader(LoadContext& context) : context_(context), builder_(context) {}

    bool read(Element root) {
        return read_format(root) &&
               check_sections(root, {"weft_save", "versions", "resources", "entities", "links", "events",
                                     "removals", "systems", "time", "tables", "sparse", "slots", "free",
                                     "retired", "required", "optional"}) &&
               StateKinds::all<state::Clocks, state::Slots, state::Types, state::Resources, EntitySection,
                               state::Links, state::Events, state::Removals, state::Systems>(
                   [&](auto kind) { return read(kind, root); });
    }

    bool load(World& world) { return builder_.load(world, true); }

private:
    // Each of these reads the sections of one kind of state. Their keys must also be in the list above, and
    // `has_room` must count any values of the game's types in them.

    bool read(state::Clocks, Element root) {
        SavedTime time;
        if (!context_.read_member(root, "time", time)) return false;
        builder_.set_time(time);
        return true;
    }
    bool read(state::Slots, Element root) {
        if (!context_.read_member(root, "slots", slots_) ||
            !context_.read_member(root, "free", builder_.free) ||
            !context_.read_member(root, "retired", builder_.retired)) {
            return false;
        }
        for (const Entity entity : builder_.free) take(slot_of(entity));
        for (const std::uint32_t slot : builder_.retired) take(slot);
        return true;
    }
    bool read(state::Types, Element root) { return read_versions(root) && has_room(root); }
    bool read(state::Resources, Element root) {
        return each(root, "resources", Token::object, &JsonLoader::read_resource);
    }
    bool read(EntitySection, Element root) {
        return each(root, "entities", Token::array, &JsonLoader::read_id) && number_the_rest() &&
               each(root, "entities", Token::array, &JsonLoader::read_entity);
    }
    bool read(state::Links, Element root) {
        return each(root, "links", Token::array, &JsonLoader::read_links);
    }
    static bool read(OneOf<state::TargetOrders, state::LinkValues, state::Switches> auto, Element /*root*/) {
        return true;  // They are within "links" and "entities".
    }
    bool read(state::Events, Element root) {
        return each(root, "events", Token::object, &JsonLoader::read_events);
    }
    bool read(state::Removals, Element root) {
        return each(root, "removals", Token::object, &JsonLoader::read_removals);
    }
    bool read(state::Systems, Element root) {
        return each(root, "systems", Token::array, &JsonLoader::read_system);
    }
    bool read(state::Tables, Element root) {
        return each(root, "tables", Token::array, &JsonLoader::read_table);
    }
    bool read(state::Sets, Element root) {
        return each(root, "sparse", Token::object, &JsonLoader::read_order);
    }

    /// Reads each element of an object's member, which may be absent.
    bool each(Element object, std::string_view key, Token token, bool (JsonLoader::*read_one)(Element)) {
        const std::optional<Element> member = object.find(key);
        if (!member) return true;
        if (!context_.expect(*member, token)) return false;
        for (const Element element : *member) {
            if (!(this->*read_one)(element)) return false;
        }
        return true;
    }

    bool read_format(Element root) {
        if (!root.find("weft_save")) {
            return context_.refuse(root,
                                   {"it is not a Weft save, which has \"weft_save\": 2 at its top level."});
        }
        std::uint64_t version = 0;
        if (!context_.read_member(root, "weft_save", version)) return false;
        if (version == 0) return context_.refuse(*root.find("weft_save"), {"save formats start at 1."});
        return version <= format_version || context_.refuse(newer_format(version));
    }

    /// Refuses an unknown section that is marked as required, whatever the options allow, and passes over one
    /// that is marked as optional. One without a mark is taken for a slip, like any other unknown key.
    bool check_sections(Element root, Words known) {
        std::vector<std::string> required;
        std::vector<std::string> optional;
        if (!context_.read_member(root, "required", required) ||
            !context_.read_member(root, "optional", optional)) {
            return false;
        }
        const auto is_known = [&](std::string_view name) { return std::ranges::count(known, name) != 0; };
        for (const std::string& name : required) {
            if (!is_known(name) && name != target_order_section && name != link_data_section &&
                name != switches_section) {
                return context_.refuse(unknown_section(name));
            }
        }
        std::ranges::sort(optional);
        for (const Element section : root) {
            const std::string_view name = section.key();
            const bool skipped =
                !is_known(name) && std::binary_search(optional.begin(), optional.end(), name);
            if (!(skipped ? context_.skip_section(name) : context_.expect_key(section, known))) return false;
        }
        return true;
    }

    bool read_versions(Element root) {
        const std::optional<Element> versions = root.find("versions");
        if (!versions) return true;
        if (!context_.expect_keys(*versions, {"component", "resource", "event", "local", "link"}))
            return false;
        for (const Category category :
             {Category::component, Category::resource, Category::event, Category::local, Category::link}) {
            const std::optional<Element> types = versions->find(name_of(category));
            if (!types) continue;
            if (!context_.expect(*types, Token::object)) return false;
            for (const Element type : *types) {
                std::uint32_t version = 0;
                if (!context_.read(type, version)) return false;
                if (version == 0) return context_.refuse(type, {"versions start at 1."});
                Destination& to = destinations_[static_cast<std::size_t>(category)][std::string(type.key())];
                if (!builder_.find(category, type.key(), version, type, to)) return false;
            }
        }
        return true;
    }

    /// Finds where the values of a type go, or gives null on failure. A type that has no version in the file
    /// is taken to be at its present version.
    const Destination* find(Category category, std::string_view name, Element at) {
        ByName<Destination>& known = destinations_[static_cast<std::size_t>(category)];
        if (const auto entry = known.find(name); entry != known.end()) return &entry->second;
        Destination& to = known[std::string(name)];
        return builder_.find(category, name, 0, at, to) ? &to : nullptr;
    }

    /// As above, for the type that a string in the file names.
    const Destination* find(Category category, std::optional<Element> name) {
        if (!name || !context_.expect(*name, Token::string)) return nullptr;
        return find(category, name->scalar().text, *name);
    }

    /// Looks at the values only if the worst case, in which each is of the largest type, would not fit.
    /// Mistakes in the file are ignored here, and reported when their section is read.
    bool has_room(Element root) {
        Forecast most = context_.start_forecast();
        most.add(root.total_size(), context_.catalog.largest_part());
        if (most.bytes() <= context_.budget.left()) return true;

        Forecast forecast = context_.start_forecast();
        const auto add = [&](Category category, std::string_view name, Element value) {
            const ByName<Destination>& versioned = destinations_[static_cast<std::size_t>(category)];
            const auto entry = versioned.find(name);
            const Destination present{context_.catalog.find(category, name), {}};
            const Destination& to = entry != versioned.end() ? entry->second : present;
            if (!to.takes_values() || !to.listing->is_state()) return;
            forecast.add(1, to.listing->type->size);
            forecast.expect(to.saved_type());
            value.emit(forecast);
        };
        const auto each_in = [](Element object, std::string_view key, const auto& visit) {
            if (const std::optional<Element> member = object.find(key)) {
                for (const Element element : *member) visit(element);
            }
        };
        each_in(root, "resources", [&](Element it) { add(Category::resource, it.key(), it); });
        each_in(root, "entities", [&](Element entity) {
            each_in(entity, "components", [&](Element it) { add(Category::component, it.key(), it); });
        });
        each_in(root, "links", [&](Element links) {
            const std::optional<Element> kind = links.find("kind");
            each_in(links, "pairs", [&](Element pair) {
                if (kind && pair.token() == Token::array && pair.size() == 3)
                    add(Category::link, kind->scalar().text, ++ ++pair.begin());
            });
        });
        each_in(root, "events", [&](Element queue) {
            for (const Element event : queue) add(Category::event, queue.key(), event);
        });
        each_in(root, "systems", [&](Element system) {
            each_in(system, "locals", [&](Element local) {
                const std::optional<Element> type = local.find("type");
                const std::optional<Element> value = local.find("value");
                if (type && value) add(Category::local, type->scalar().text, *value);
            });
        });
        return context_.has_room(forecast);
    }

    bool read_resource(Element element) {
        const Destination* to = find(Category::resource, element.key(), element);
        if (to == nullptr) return false;
        return to->listing == nullptr || builder_.append(*to, element, builder_.add_resource(*to->listing));
    }

    /// Marks a slot as used, and returns false if it was already. The builder would refuse that too, but
    /// could not name the line.
    bool take(std::uint32_t slot) {
        if (slot >= context_.limits.max_entities) return true;
        if (slot >= taken_.size()) taken_.resize(std::size_t{slot} + 1);
        if (taken_[slot]) return false;
        taken_[slot] = true;
        return true;
    }

    bool read_id(Element element) {
        if (builder_.entities.size() >= context_.limits.max_entities) {
            return context_.refuse(too_many_entities(context_.limits));
        }
        Entity& entity = builder_.entities.emplace_back();
        if (!context_.expect_keys(element, {"id", "components", "off", "marks"}) ||
            !context_.read_member(element, "id", entity)) {
            return false;
        }
        if (!entity) return true;
        if (generation_of(entity) == 0) return context_.refuse(element, {"generations start at 1."});
        return take(slot_of(entity)) ||
               context_.refuse(element, {"slot ", std::to_string(slot_of(entity)),
                                         " is used twice, by living, free or retired entities. ",
                                         R"(Leave out the "id" to get a new one.)"});
    }

    /// Gives new slots to the entities that have no id.
    bool number_the_rest() {
        std::uint64_t next = 0;
        for (const auto* handles : {&builder_.entities, &builder_.free}) {
            for (const Entity entity : *handles) {
                if (entity) next = std::max(next, std::uint64_t{slot_of(entity)} + 1);
            }
        }
        for (const std::uint32_t slot : builder_.retired) next = std::max(next, std::uint64_t{slot} + 1);
        if (next < slots_) {
            // Someone has deleted the last entities. Retiring the last slot retires the gap before it.
            builder_.retired.push_back(slots_ - 1);
            next = slots_;
        }
        for (Entity& entity : builder_.entities) {
            if (!entity) entity = make_entity(static_cast<std::uint32_t>(next++), 1);
        }
        return next <= Slots::limit || context_.refuse(too_many_entities(context_.limits));
    }

    bool read_entity(Element element) {
        entity_ = builder_.entities[entities_read_++];
        marks_ = element.find("marks");
        return each(element, "marks", Token::object, &JsonLoader::find_marked) &&
               each(element, "components", Token::object, &JsonLoader::read_component) &&
               each(element, "off", Token::array, &JsonLoader::read_switch);
    }

    bool read_switch(Element name) {
        const Destination* to = find(Category::component, name);
        if (to == nullptr || to->listing == nullptr) return to != nullptr;
        const Listing& listing = *to->listing;
        if (!listing.type->traits.switchable)
            return context_.refuse(name, {not_switchable(listing, entity_)});
        if (!ends_with_entity(builder_.pool(listing).entities)) {
            return context_.refuse(name, {"entity ", to_string(entity_), " has ", in_quotes(listing.name),
                                          " switched off, but does not have it."});
        }
        Values& off = builder_.switches_of(listing);
        if (!ends_with_entity(off)) off.push(entity_);
        return context_.afford(1, sizeof(Entity));
    }

    /// Whether the entity that is being read is the last of these.
    [[nodiscard]] bool ends_with_entity(const Values& entities) const {
        return !entities.empty() && entities.as<Entity>().back() == entity_;
    }

    bool find_marked(Element element) { return find(Category::component, element.key(), element) != nullptr; }

    bool check_marks(std::uint64_t added, std::uint64_t changed, std::string_view name) {
        const std::uint64_t now = counter_of(builder_.flat.now);
        if (added <= changed && changed <= now && (added != 0 || changed == 0)) return true;
        return context_.refuse(*marks_->find(name),
                               {"change marks go in order, from 1 to the time's change_counter of ",
                                std::to_string(now), ". Leave them out to have the component count as new."});
    }

    bool read_component(Element element) {
        const Destination* to = find(Category::component, element.key(), element);
        if (to == nullptr || to->listing == nullptr) return to != nullptr;
        std::array<std::uint64_t, 2> marks{};
        if (marks_ && !context_.read_member(*marks_, element.key(), marks)) return false;
        if (to->listing->type->traits.tracked && !check_marks(marks[0], marks[1], element.key()))
            return false;
        FlatSet& pool = builder_.pool(*to->listing);
        if (ends_with_entity(pool.entities)) {
            return context_.refuse(element, {"entity ", to_string(entity_), " has ",
                                             in_quotes(to->listing->name), " twice, under two names."});
        }
        pool.entities.push(entity_);
        builder_.append_marks(pool.column, marks[0], marks[1]);
        return builder_.append(*to, element, pool.column.values);
    }

    bool read_links(Element element) {
        if (!context_.expect_keys(element, {"kind", "symmetric", "pairs", "target_order"})) return false;
        const Destination* kind = find(Category::link, context_.require(element, "kind"));
        if (kind == nullptr || kind->listing == nullptr) return kind != nullptr;
        if (sorted_entities_.empty()) std::ranges::sort(sorted_entities_ = builder_.entities);
        return read_links_of_kind(builder_, *kind, element, sorted_entities_);
    }

    bool read_events(Element element) {
        const Destination* to = find(Category::event, element.key(), element);
        if (to == nullptr || !context_.expect(element, Token::array)) return false;
        if (to->listing == nullptr || element.size() == 0) return true;
        Values& events = builder_.add_channel(*to->listing);
        for (const Element event : element) {
            if (!builder_.append(*to, event, events)) return false;
        }
        return true;
    }

    bool read_removals(Element element) {
        const Destination* to = find(Category::component, element.key(), element);
        std::vector<Entity> entities;
        if (to == nullptr || !context_.read(element, entities)) return false;
        if (StateBuilder::channel_of(to->listing) && !entities.empty()) {
            builder_.add_channel(*to->listing).assign(*type_info<Entity>, entities.data(), entities.size());
        }
        return true;
    }

    bool read_system(Element element) {
        system_ = builder_.add_system();
        return system_ != nullptr &&
               context_.expect_keys(element, {"name", "last_run", "locals", "readers"}) &&
               context_.require(element, "name") && context_.read_member(element, "name", system_->name) &&
               context_.read_member(element, "last_run", system_->last_run) &&
               each(element, "locals", Token::array, &JsonLoader::read_local) &&
               each(element, "readers", Token::array, &JsonLoader::read_reader);
    }

    bool read_local(Element element) {
        if (!context_.expect_keys(element, {"type", "ordinal", "value"})) return false;
        const Destination* to = find(Category::local, context_.require(element, "type"));
        if (to == nullptr || to->listing == nullptr) return to != nullptr;
        const std::optional<Element> value = context_.require(element, "value");
        std::uint32_t ordinal = 0;
        if (!value || !context_.read_member(element, "ordinal", ordinal)) return false;
        Values* local = builder_.add_local(*system_, *to->listing, ordinal, element);
        return local != nullptr && builder_.append(*to, *value, *local);
    }

    bool read_reader(Element element) {
        if (!context_.expect_keys(element, {"event", "removed", "ordinal", "position"})) return false;
        const std::optional<Element> removed = element.find("removed");
        if (removed.has_value() == element.find("event").has_value()) {
            return context_.refuse(element, {R"(a reader has either "event" or "removed".)"});
        }
        const Destination* to =
            removed ? find(Category::component, removed) : find(Category::event, element.find("event"));
        if (to == nullptr) return false;
        const std::optional<ChannelKey> key = StateBuilder::channel_of(to->listing);
        if (!key) return true;
        FlatReader reader{*key};
        return context_.read_member(element, "ordinal", reader.ordinal) &&
               context_.read_member(element, "position", reader.position) &&
               builder_.add_reader(*system_, reader, element);
    }

    bool read_table(Element element) {
        if (!context_.expect(element, Token::array)) return false;
        std::vector<const Listing*>& listings = builder_.ranks.emplace_back();
        for (const Element name : element) {
            const Destination* to = find(Category::component, name);
            if (to == nullptr) return false;
            if (to->listing != nullptr) listings.push_back(to->listing);
        }
        return true;
    }

    bool read_order(Element element) {
        const Destination* to = find(Category::component, element.key(), element);
        std::vector<Entity> order;
        if (to == nullptr || !context_.read(element, order)) return false;
        if (to->listing != nullptr) StateBuilder::reorder(builder_.pool(*to->listing), order);
        return true;
    }

    LoadContext& context_;
    StateBuilder builder_;
    std::array<ByName<Destination>, category_count> destinations_;
    std::uint32_t slots_ = 0;
    std::vector<bool> taken_;
    std::vector<Entity> sorted_entities_;
    // The entity and the system that are being read.
    std::size_t entities_read_ = 0;
    Entity entity_;
    std::optional<Element> marks_;
    FlatSystem* system_ = nullptr;
};

}  // namespace

bool load_json(World& world, std::string_view text, LoadContext& context) {
    JsonLoader loader{context};
    {
        // The tree is the largest thing in a load, and is gone before the world grows.
        Tree tree{context.budget};
        if (!context.check(tree.parse(text, context.limits)) || !loader.read(tree.root())) return false;
    }
    return loader.load(world);
}

}  // namespace weft::detail::saving
