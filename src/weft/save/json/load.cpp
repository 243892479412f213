// From a JSON save to a world.

#include <algorithm>
#include <array>

#include <weft/save/load/private/state_builder.hpp>
#include <weft/save/load/private/link_check.hpp>

namespace weft::detail::saving {
namespace {

class JsonLoader {
public:
    explicit JsonLoader(Reading& reading) : reading_(reading), assembly_(reading) {}

    bool read(Item root) {
        SavedTime time;
        if (!read_format(root) ||
            !reading_.expect_keys(
                root, {"weft_save", "versions", "resources", "entities", "links", "events", "removals",
                       "systems", "time", "tables", "sparse", "slots", "free", "retired"}) ||
            !reading_.read_member(root, "time", time) || !reading_.read_member(root, "slots", slots_) ||
            !reading_.read_member(root, "free", assembly_.free) ||
            !reading_.read_member(root, "retired", assembly_.retired)) {
            return false;
        }
        assembly_.set_time(time);
        for (const Entity entity : assembly_.free) take(slot_of(entity));
        for (const std::uint32_t slot : assembly_.retired) take(slot);
        return read_versions(root) && has_room(root) &&
               each(root, "resources", Token::object, &JsonLoader::read_resource) &&
               each(root, "entities", Token::array, &JsonLoader::read_id) && number_the_rest() &&
               each(root, "entities", Token::array, &JsonLoader::read_entity) &&
               each(root, "links", Token::array, &JsonLoader::read_links) &&
               each(root, "events", Token::object, &JsonLoader::read_events) &&
               each(root, "removals", Token::object, &JsonLoader::read_removals) &&
               each(root, "systems", Token::array, &JsonLoader::read_system) &&
               each(root, "tables", Token::array, &JsonLoader::read_table) &&
               each(root, "sparse", Token::object, &JsonLoader::read_order);
    }

    bool load(World& world) { return assembly_.load(world, true); }

private:
    /// Reads each element of an object's member, which may be absent.
    bool each(Item object, std::string_view key, Token token, bool (JsonLoader::*read_one)(Item)) {
        const std::optional<Item> member = object.find(key);
        if (!member) return true;
        if (!reading_.expect(*member, token)) return false;
        for (const Item element : *member) {
            if (!(this->*read_one)(element)) return false;
        }
        return true;
    }

    bool read_format(Item root) {
        if (!root.find("weft_save")) {
            return reading_.refuse(root,
                                   {"it is not a Weft save, which has \"weft_save\": 1 at its top level."});
        }
        std::uint64_t version = 0;
        if (!reading_.read_member(root, "weft_save", version)) return false;
        if (version == 0) return reading_.refuse(*root.find("weft_save"), {"save formats start at 1."});
        return version <= format_version || reading_.refuse(newer_format(version));
    }

    bool read_versions(Item root) {
        const std::optional<Item> versions = root.find("versions");
        if (!versions) return true;
        if (!reading_.expect_keys(*versions, {"component", "resource", "event", "local"})) return false;
        for (const Role role : {Role::component, Role::resource, Role::event, Role::local}) {
            const std::optional<Item> types = versions->find(name_of(role));
            if (!types) continue;
            if (!reading_.expect(*types, Token::object)) return false;
            for (const Item type : *types) {
                std::uint32_t version = 0;
                if (!reading_.read(type, version)) return false;
                if (version == 0) return reading_.refuse(type, {"versions start at 1."});
                Destination& to = destinations_[static_cast<std::size_t>(role)][std::string(type.key())];
                if (!assembly_.find(role, type.key(), version, type, to)) return false;
            }
        }
        return true;
    }

    /// Null on failure. A type that has no version in the file is at the present one.
    const Destination* find(Role role, std::string_view name, Item at) {
        ByName<Destination>& known = destinations_[static_cast<std::size_t>(role)];
        if (const auto entry = known.find(name); entry != known.end()) return &entry->second;
        Destination& to = known[std::string(name)];
        return assembly_.find(role, name, 0, at, to) ? &to : nullptr;
    }

    /// The type that a string names.
    const Destination* find(Role role, std::optional<Item> name) {
        if (!name || !reading_.expect(*name, Token::string)) return nullptr;
        return find(role, name->scalar().text, *name);
    }

    /// Looks at the values only if the worst case, in which each is of the largest type, would not fit.
    /// Mistakes are left for the reading itself to report.
    bool has_room(Item root) {
        Forecast most{reading_.catalog};
        most.add(root.total_size(), reading_.catalog.largest_part());
        if (most.bytes() <= reading_.budget.left()) return true;

        Forecast forecast{reading_.catalog};
        const auto add = [&](Role role, std::string_view name, Item value) {
            const ByName<Destination>& versioned = destinations_[static_cast<std::size_t>(role)];
            const auto entry = versioned.find(name);
            const Destination present{reading_.catalog.find(role, name), {}};
            const Destination& to = entry != versioned.end() ? entry->second : present;
            if (to.listing == nullptr || !to.listing->is_state()) return;
            forecast.add(1, to.listing->type->size);
            forecast.expect(to.saved_type());
            value.emit(forecast);
        };
        const auto each_in = [](Item object, std::string_view key, const auto& visit) {
            if (const std::optional<Item> member = object.find(key)) {
                for (const Item element : *member) visit(element);
            }
        };
        each_in(root, "resources", [&](Item it) { add(Role::resource, it.key(), it); });
        each_in(root, "entities", [&](Item entity) {
            each_in(entity, "components", [&](Item it) { add(Role::component, it.key(), it); });
        });
        each_in(root, "events", [&](Item queue) {
            for (const Item event : queue) add(Role::event, queue.key(), event);
        });
        each_in(root, "systems", [&](Item system) {
            each_in(system, "locals", [&](Item local) {
                const std::optional<Item> type = local.find("type");
                const std::optional<Item> value = local.find("value");
                if (type && value) add(Role::local, type->scalar().text, *value);
            });
        });
        return reading_.has_room(forecast);
    }

    bool read_resource(Item item) {
        const Destination* to = find(Role::resource, item.key(), item);
        if (to == nullptr) return false;
        return to->listing == nullptr || assembly_.append(*to, item, assembly_.add_resource(*to->listing));
    }

    /// False if the slot was taken already. The assembly refuses that too, but knows no lines.
    bool take(std::uint32_t slot) {
        if (slot >= reading_.limits.max_entities) return true;
        if (slot >= taken_.size()) taken_.resize(std::size_t{slot} + 1);
        if (taken_[slot]) return false;
        taken_[slot] = true;
        return true;
    }

    bool read_id(Item item) {
        if (assembly_.entities.size() >= reading_.limits.max_entities) {
            return reading_.refuse(too_many_entities(reading_.limits));
        }
        Entity& entity = assembly_.entities.emplace_back();
        if (!reading_.expect_keys(item, {"id", "components", "marks"}) ||
            !reading_.read_member(item, "id", entity)) {
            return false;
        }
        if (!entity) return true;
        if (generation_of(entity) == 0) return reading_.refuse(item, {"generations start at 1."});
        return take(slot_of(entity)) ||
               reading_.refuse(item, {"slot ", std::to_string(slot_of(entity)),
                                      " is used twice, by living, free or retired entities. ",
                                      R"(Leave out the "id" to get a new one.)"});
    }

    /// Gives new slots to the entities that have no id.
    bool number_the_rest() {
        std::uint64_t next = 0;
        for (const auto* handles : {&assembly_.entities, &assembly_.free}) {
            for (const Entity entity : *handles) {
                if (entity) next = std::max(next, std::uint64_t{slot_of(entity)} + 1);
            }
        }
        for (const std::uint32_t slot : assembly_.retired) next = std::max(next, std::uint64_t{slot} + 1);
        if (next < slots_) {
            // Someone has deleted the last entities. Retiring the last slot retires the gap before it.
            assembly_.retired.push_back(slots_ - 1);
            next = slots_;
        }
        for (Entity& entity : assembly_.entities) {
            if (!entity) entity = make_entity(static_cast<std::uint32_t>(next++), 1);
        }
        return next <= Slots::limit || reading_.refuse(too_many_entities(reading_.limits));
    }

    bool read_entity(Item item) {
        entity_ = assembly_.entities[entities_read_++];
        marks_ = item.find("marks");
        return each(item, "marks", Token::object, &JsonLoader::find_marked) &&
               each(item, "components", Token::object, &JsonLoader::read_component);
    }

    bool find_marked(Item item) { return find(Role::component, item.key(), item) != nullptr; }

    bool check_marks(std::uint64_t added, std::uint64_t changed, std::string_view name) {
        const std::uint64_t now = counter_of(assembly_.image.now);
        if (added <= changed && changed <= now && (added != 0 || changed == 0)) return true;
        return reading_.refuse(*marks_->find(name),
                               {"change marks go in order, from 1 to the time's change_counter of ",
                                std::to_string(now), ". Leave them out to have the component count as new."});
    }

    bool read_component(Item item) {
        const Destination* to = find(Role::component, item.key(), item);
        if (to == nullptr || to->listing == nullptr) return to != nullptr;
        std::array<std::uint64_t, 2> marks{};
        if (marks_ && !reading_.read_member(*marks_, item.key(), marks)) return false;
        if (to->listing->type->traits.tracked && !check_marks(marks[0], marks[1], item.key())) return false;
        SetImage& pool = assembly_.pool(*to->listing);
        if (!pool.entities.empty() && pool.entities.as<Entity>().back() == entity_) {
            return reading_.refuse(item, {"entity ", to_string(entity_), " has ",
                                          in_quotes(to->listing->name), " twice, under two names."});
        }
        pool.entities.push(entity_);
        assembly_.append_marks(pool.column, marks[0], marks[1]);
        return assembly_.append(*to, item, pool.column.values);
    }

    bool read_links(Item item) {
        if (!reading_.expect_keys(item, {"kind", "pairs"})) return false;
        const Destination* kind = find(Role::link, reading_.require(item, "kind"));
        if (kind == nullptr || kind->listing == nullptr) return kind != nullptr;
        std::vector<std::array<Entity, 2>> pairs;
        if (!reading_.read_member(item, "pairs", pairs)) return false;
        Values& links = assembly_.add_links(*kind->listing);
        const auto refuse_pair = [&](std::size_t index, Words why) {
            Item pair = item.find("pairs")->begin();
            for (; index > 0; --index) ++pair;
            return reading_.refuse(pair, why);
        };
        // The world refuses these too, but knows no lines.
        for (const auto& [source, target] : pairs) {
            for (const Entity end : {source, target}) {
                if (!is_alive(end))
                    return refuse_pair(links.size(), {"entity ", to_string(end), " is not alive."});
            }
            links.push(LinkPair{source, target});
        }
        const std::optional<BadLink> bad = find_bad_link(*kind->listing, links.as<const LinkPair>());
        return !bad || refuse_pair(bad->index, {bad->why});
    }

    bool is_alive(Entity entity) {
        if (sorted_entities_.empty()) std::ranges::sort(sorted_entities_ = assembly_.entities);
        return std::ranges::binary_search(sorted_entities_, entity);
    }

    bool read_events(Item item) {
        const Destination* to = find(Role::event, item.key(), item);
        if (to == nullptr || !reading_.expect(item, Token::array)) return false;
        if (to->listing == nullptr || item.size() == 0) return true;
        Values& events = assembly_.add_channel(*to->listing);
        for (const Item event : item) {
            if (!assembly_.append(*to, event, events)) return false;
        }
        return true;
    }

    bool read_removals(Item item) {
        const Destination* to = find(Role::component, item.key(), item);
        std::vector<Entity> entities;
        if (to == nullptr || !reading_.read(item, entities)) return false;
        if (Assembly::channel_of(to->listing) && !entities.empty()) {
            assembly_.add_channel(*to->listing).assign(*type_info<Entity>, entities.data(), entities.size());
        }
        return true;
    }

    bool read_system(Item item) {
        system_ = assembly_.add_system();
        return system_ != nullptr && reading_.expect_keys(item, {"name", "last_run", "locals", "readers"}) &&
               reading_.require(item, "name") && reading_.read_member(item, "name", system_->name) &&
               reading_.read_member(item, "last_run", system_->last_run) &&
               each(item, "locals", Token::array, &JsonLoader::read_local) &&
               each(item, "readers", Token::array, &JsonLoader::read_reader);
    }

    bool read_local(Item item) {
        if (!reading_.expect_keys(item, {"type", "ordinal", "value"})) return false;
        const Destination* to = find(Role::local, reading_.require(item, "type"));
        if (to == nullptr || to->listing == nullptr) return to != nullptr;
        const std::optional<Item> value = reading_.require(item, "value");
        std::uint32_t ordinal = 0;
        if (!value || !reading_.read_member(item, "ordinal", ordinal)) return false;
        Values* local = assembly_.add_local(*system_, *to->listing, ordinal, item);
        return local != nullptr && assembly_.append(*to, *value, *local);
    }

    bool read_reader(Item item) {
        if (!reading_.expect_keys(item, {"event", "removed", "ordinal", "position"})) return false;
        const std::optional<Item> removed = item.find("removed");
        if (removed.has_value() == item.find("event").has_value()) {
            return reading_.refuse(item, {R"(a reader has either "event" or "removed".)"});
        }
        const Destination* to =
            removed ? find(Role::component, removed) : find(Role::event, item.find("event"));
        if (to == nullptr) return false;
        const std::optional<ChannelKey> key = Assembly::channel_of(to->listing);
        if (!key) return true;
        ReaderImage reader{*key};
        return reading_.read_member(item, "ordinal", reader.ordinal) &&
               reading_.read_member(item, "position", reader.position) &&
               assembly_.add_reader(*system_, reader, item);
    }

    bool read_table(Item item) {
        if (!reading_.expect(item, Token::array)) return false;
        std::vector<const Listing*>& listings = assembly_.ranks.emplace_back();
        for (const Item name : item) {
            const Destination* to = find(Role::component, name);
            if (to == nullptr) return false;
            if (to->listing != nullptr) listings.push_back(to->listing);
        }
        return true;
    }

    bool read_order(Item item) {
        const Destination* to = find(Role::component, item.key(), item);
        std::vector<Entity> order;
        if (to == nullptr || !reading_.read(item, order)) return false;
        if (to->listing != nullptr) Assembly::reorder(assembly_.pool(*to->listing), order);
        return true;
    }

    Reading& reading_;
    Assembly assembly_;
    std::array<ByName<Destination>, role_count> destinations_;
    std::uint32_t slots_ = 0;
    std::vector<bool> taken_;
    std::vector<Entity> sorted_entities_;
    // What is being read.
    std::size_t entities_read_ = 0;
    Entity entity_;
    std::optional<Item> marks_;
    SystemImage* system_ = nullptr;
};

}  // namespace

bool load_json(World& world, std::string_view text, Reading& reading) {
    JsonLoader loader{reading};
    {
        // The tree is the largest thing in a load, and is gone before the world grows.
        Tree tree{reading.budget};
        if (!reading.check(tree.parse(text, reading.limits)) || !loader.read(tree.root())) return false;
    }
    return loader.load(world);
}

}  // namespace weft::detail::saving
