// Turns one definition in a file into a blueprint, with its bases and children merged in. A few lines can
// expand to any size, so everything that is built is charged to the load's budget.

#include <algorithm>

#include <weft/save/load/private/link_check.hpp>
#include <weft/save/prefab/private/draft_links.hpp>
#include <weft/save/prefab/private/prefab_file.hpp>
#include <weft/seams/detail/state.hpp>

namespace weft::detail::saving {
namespace {

/// Settles a prefab's tree first, so that values can refer to any entity of it. Then it copies the values
/// of each base, and lays the prefab's own over them.
class Builder {
public:
    explicit Builder(PrefabFile& file) : file_(file), context_(file.context) {}

    std::shared_ptr<Blueprint> run(Element definition, std::size_t depth) {
        nodes_.emplace_back();
        if (!context_.expect_keys(definition, {"extends", "components", "switches", "links", "children"}) ||
            !file_.count_entity(definition) || !afford_node({}) || !shape(0, definition, depth)) {
            return nullptr;
        }
        number(0, 0);
        blueprint_->sort_paths();
        for (const Graft& graft : grafts_) {
            if (!inherit(graft)) return nullptr;
        }
        const Finally forget{[&] { context_.resolve = nullptr; }};
        for (const auto& [node, object] : own_) {
            const std::uint32_t index = nodes_[node].index;
            context_.resolve = [this, index](std::string_view name) { return resolve(index, name); };
            if (!read_components(index, object) || !read_switches(index, object) ||
                !read_links(index, object))
                return nullptr;
        }
        return assemble(definition) ? blueprint_ : nullptr;
    }

private:
    struct Node {
        std::string name;
        std::size_t depth = 0;
        std::vector<std::size_t> children{};
        ByName<std::size_t> named_children{};
        bool removed = false;
        /// Its number in the blueprint, or `none` if it or a node above it was removed.
        std::uint32_t index = none;
    };

    struct DraftComponent {
        DraftValue value;
        bool off = false;
    };

    /// A base prefab, laid over a part of the tree.
    struct Graft {
        const Blueprint* base;
        /// The node that each of its entities became.
        std::vector<std::size_t> nodes;
    };

    /// The child of that name, which is added if need be.
    std::optional<std::size_t> child(std::size_t parent, std::string_view name, Element at) {
        const ByName<std::size_t>& named = nodes_[parent].named_children;
        if (const auto known = named.find(name); known != named.end()) return known->second;
        const std::size_t depth = nodes_[parent].depth + 1;
        if (!within_depth(depth, at) || !file_.count_entity(at) || !afford_node(name)) return std::nullopt;
        nodes_[parent].children.push_back(nodes_.size());
        if (!name.empty()) nodes_[parent].named_children.emplace(name, nodes_.size());
        nodes_.push_back({std::string(name), depth});
        return nodes_.size() - 1;
    }

    /// A name is kept by its node, by the node's parent and by the blueprint.
    bool afford_node(std::string_view name) {
        constexpr std::size_t parts = sizeof(Node) + map_node_size + sizeof(std::string) +
                                      sizeof(Blueprint::TreeEntry) + sizeof(Blueprint::Link);
        return context_.afford(1, parts + 3 * name.size());
    }

    bool within_depth(std::size_t depth, Element at) {
        return depth <= context_.limits.max_depth || context_.refuse(at, {too_deep(context_.limits)});
    }

    bool graft(std::size_t node, Element name, std::size_t depth) {
        const Blueprint* base = file_.base(name, depth + 1);
        if (base == nullptr) return false;
        std::vector<std::size_t> nodes{node};
        for (const Blueprint::TreeEntry& entry : std::span{base->tree}.subspan(1)) {
            const std::size_t before = nodes_.size();
            const std::optional<std::size_t> added = child(nodes[entry.parent], entry.name, name);
            // Merging into a child that is there is work too.
            if (!added || (nodes_.size() == before && !file_.count_entity(name))) return false;
            nodes.push_back(*added);
        }
        grafts_.push_back({base, std::move(nodes)});
        return true;
    }

    bool shape(std::size_t node, Element object, std::size_t depth) {
        if (!within_depth(depth, object)) return false;
        own_.emplace_back(node, object);
        if (const std::optional<Element> bases = object.find("extends")) {
            const bool many = bases->token() == Token::array;
            for (Element name = many ? bases->begin() : *bases; name != bases->end(); ++name) {
                if (!graft(node, name, depth)) return false;
            }
        }
        const std::optional<Element> children = object.find("children");
        if (!children) return true;
        if (!context_.expect(*children, Token::array)) return false;
        if (!check_spelling(nodes_[node].named_children, *children)) return false;
        std::set<std::string> seen;
        for (const Element entry : *children) {
            if (!shape_child(node, entry, depth, seen)) return false;
        }
        return true;
    }

    /// A near miss of an inherited child's name would add a second child, rather than change the first.
    bool check_spelling(const ByName<std::size_t>& inherited, Element children) {
        ByName<std::string_view> by_letters;
        for (const auto& entry : inherited) by_letters.emplace(folded(entry.first), entry.first);
        for (const Element entry : children) {
            const std::optional<Element> name = entry.find("name");
            if (!name || name->token() != Token::string || inherited.contains(name->scalar().text)) continue;
            const auto meant = by_letters.find(folded(name->scalar().text));
            if (meant == by_letters.end()) continue;
            return context_.refuse(
                *name,
                {in_quotes(name->scalar().text), " is nearly the inherited child ", in_quotes(meant->second),
                 ". Spell it the same to change that child, or choose another name."});
        }
        return true;
    }

    bool shape_child(std::size_t parent, Element object, std::size_t depth, std::set<std::string>& seen) {
        std::string name;
        bool remove = false;
        if (!context_.expect_keys(
                object, {"name", "extends", "components", "switches", "links", "children", "remove"}) ||
            !context_.read_member(object, "name", name) || !context_.read_member(object, "remove", remove)) {
            return false;
        }
        if (const std::optional<Element> given = object.find("name")) {
            if (!is_name(name) || name.find('/') != std::string::npos || name == "self" || name == "parent" ||
                name == "root") {
                return context_.refuse(
                    *given, {in_quotes(name), " cannot be the name of a child. Use 1 to 255 bytes ",
                             R"(without a /, other than "self", "parent" and "root".)"});
            }
            if (!seen.insert(name).second)
                return context_.refuse(*given, {"two children are called ", in_quotes(name), "."});
        }
        if (!remove) {
            const std::optional<std::size_t> node = child(parent, name, object);
            return node && shape(*node, object, depth + 1);
        }
        if (name.empty() || object.size() != 2) {
            return context_.refuse(object, {R"(a child to remove has a "name", and nothing else.)"});
        }
        const ByName<std::size_t>& named = nodes_[parent].named_children;
        if (const auto known = named.find(name); known != named.end()) {
            nodes_[known->second].removed = true;
            return true;
        }
        return context_.refuse(object, {"there is no inherited child ", in_quotes(name), " to remove. ",
                                        suggest(name, keys_of(named))});
    }

    void number(std::size_t at, std::uint32_t parent) {
        Node& node = nodes_[at];
        if (node.removed) return;
        node.index = static_cast<std::uint32_t>(blueprint_->size++);
        blueprint_->tree.push_back({node.name, parent});
        for (const std::size_t below : node.children) number(below, node.index);
    }

    bool decode(const Codec& codec, Bytes bytes, const std::function<Entity(Entity)>* remap, void* value) {
        Decoding from{ByteReader{bytes}, context_.budget, remap};
        return codec.decode(from, value) || context_.refuse(from.error);
    }

    /// Stores the value that `fill(address)` makes of a default one.
    template <class Fill>
    bool store(const Listing& listing, DraftValue& stored, std::size_t forecast, Fill fill) {
        stored = {{}, forecast};
        if (!context_.afford(1, listing.type->size + 2 * map_node_size)) return false;
        if (file_.rehearsing)
            return context_.afford(1, forecast) && context_.afford(1, listing.codec->layout().fixed_size());
        const Temporary value{listing.codec->description()};
        if (!fill(value.get())) return false;
        ByteWriter out{stored.bytes};
        listing.codec->encode(value.get(), out);
        return context_.afford(1, stored.bytes.size());
    }

    /// Lays what the file says over the stored value if that is inherited, and else over a default one.
    bool lay_over(const Listing& listing, DraftValue& stored, bool inherited, Element given) {
        const Codec& codec = *listing.codec;
        const std::vector<std::byte> before = std::move(stored.bytes);
        Forecast forecast = context_.start_forecast();
        forecast.expect(codec.description());
        given.emit(forecast);
        return store(listing, stored, forecast.bytes(), [&](void* value) {
            return (!inherited || decode(codec, before, nullptr, value)) &&
                   context_.read(codec.description(), given, value);
        });
    }

    [[nodiscard]] std::uint32_t index_of(const Graft& graft, std::uint32_t inherited) const {
        return nodes_[graft.nodes[inherited]].index;
    }

    /// Takes the next of a base's values. `stored` is null if what held the value has been removed.
    bool inherit_value(const Graft& graft, const Listing& listing, ByteReader& in, std::size_t forecast,
                       DraftValue* stored) {
        const Bytes bytes = file_.rehearsing ? Bytes{} : listing.codec->layout().take(in);
        // Stepping over a value is work, which a file could repeat without end.
        if (stored == nullptr) return context_.afford(1, map_node_size + bytes.size());
        const std::function<Entity(Entity)> remap = [&](Entity handle) {
            const std::optional<std::uint32_t> inherited = graft.base->index_of(handle);
            const std::uint32_t index = inherited ? index_of(graft, *inherited) : none;
            return index != none ? Blueprint::handle_of(index) : Entity{};
        };
        return store(listing, *stored, forecast,
                     [&](void* value) { return decode(*listing.codec, bytes, &remap, value); });
    }

    bool inherit(const Graft& graft) {
        for (const auto& [name, column] : graft.base->columns) {
            const Listing& listing = *context_.catalog.find(Category::component, name);
            ByteReader in{column.values};
            for (std::size_t row = 0; row < column.owners.size(); ++row) {
                const std::uint32_t owner = index_of(graft, column.owners[row]);
                DraftValue* stored = nullptr;
                if (owner != none) {
                    DraftComponent& component = values_[&listing][owner];
                    component.off = column.off[row];
                    stored = &component.value;
                }
                if (!inherit_value(graft, listing, in, column.forecasts[row], stored)) return false;
            }
        }
        return std::ranges::all_of(graft.base->kinds,
                                   [&](const Blueprint::Kind& kind) { return inherit_links(graft, kind); });
    }

    bool inherit_links(const Graft& graft, const Blueprint::Kind& kind) {
        if (is_child_of(*kind.type)) return context_.afford(kind.links.size(), 2 * map_node_size);
        if (!afford_links(kind.links.size())) return false;
        const Listing& listing = *context_.catalog.find(Category::link, kind.name);
        DraftLinks& links = links_of(listing);
        ByteReader in{kind.data.values};
        for (std::size_t row = 0; row < kind.links.size(); ++row) {
            const std::uint32_t source = index_of(graft, kind.links[row].source);
            const std::uint32_t target = index_of(graft, kind.links[row].target);
            DraftLinks::Link* link = nullptr;
            if (source != none && target != none) {
                link = links.find(source, target);
                if (link == nullptr) link = &links.add(source, target);
                link->inherited = true;
            }
            if (kind.traits.data && !inherit_value(graft, listing, in, kind.data.forecasts[row],
                                                   link != nullptr ? &link->data : nullptr))
                return false;
        }
        return true;
    }

    /// A link is kept in a list that may have room for as many again, under one or two keys, and by the
    /// blueprint.
    bool afford_links(std::size_t count) {
        return context_.afford(count,
                               2 * (sizeof(DraftLinks::Link) + map_node_size + sizeof(Blueprint::Link)));
    }

    DraftLinks& links_of(const Listing& kind) { return links_.try_emplace(&kind, kind.link).first->second; }

    static bool is_child_of(const TypeInfo& kind) { return same_type(kind, *type_info<ChildOf>); }

    [[nodiscard]] Result<Entity> resolve(std::uint32_t from, std::string_view name) const {
        if (name == "self" || name == "root") return Blueprint::handle_of(name == "self" ? from : 0);
        if (name == "parent" && from == 0) return Error{"the root of a prefab has no parent."};
        if (name == "parent") return Blueprint::handle_of(blueprint_->tree[from].parent);
        const std::span<const std::uint32_t> found = blueprint_->find(name);
        if (found.size() == 1) return Blueprint::handle_of(found[0]);
        if (found.empty())
            return Error{join({in_quotes(name), " is not a child of this prefab. ", advise(name)})};
        return Error{join({std::to_string(found.size()), " children are called ", in_quotes(name),
                           ". Give the path of one, with / between the names."})};
    }

    [[nodiscard]] std::string advise(std::string_view path) const {
        const std::string_view last = path.substr(path.rfind('/') + 1);
        if (!blueprint_->find(last).empty()) return "Check the names before the last /.";
        std::vector<std::string_view> names{"parent", "root", "self"};
        for (const std::uint32_t index : blueprint_->by_path) {
            const std::string& name = blueprint_->tree[index].name;
            if (name != names.back()) names.emplace_back(name);
        }
        return suggest(last, names);
    }

    /// Calls `visit(listing, member)` for each known type of an object, which may be absent.
    template <class Visit>
    bool each_type(std::optional<Element> object, Category category, Visit visit) {
        if (!object) return true;
        if (!context_.expect(*object, Token::object)) return false;
        std::set<const Listing*> seen;
        for (const Element member : *object) {
            const Listing* listing = nullptr;
            if (!context_.look_up(category, member.key(), member, listing)) return false;
            if (listing == nullptr) continue;
            if (!seen.insert(listing).second) {
                return context_.refuse(member,
                                       {in_quotes(listing->name), " is given twice, under two names."});
            }
            if (!visit(*listing, member)) return false;
        }
        return true;
    }

    bool read_components(std::uint32_t index, Element object) {
        return each_type(
            object.find("components"), Category::component, [&](const Listing& listing, Element member) {
                if (member.token() == Token::null) {
                    return values_[&listing].erase(index) != 0 ||
                           context_.refuse(member, {"null removes an inherited component, and there is ",
                                                    "none. Write {} for a tag or a default value."});
                }
                const auto [entry, is_new] = values_[&listing].try_emplace(index);
                return lay_over(listing, entry->second.value, !is_new, member);
            });
    }

    bool read_switches(std::uint32_t index, Element object) {
        return each_type(
            object.find("switches"), Category::component, [&](const Listing& listing, Element member) {
                if (!listing.type->traits.switchable) {
                    return context_.refuse(member, {in_quotes(listing.name), " has no switch. Give ",
                                                    listing.type->name, " the trait switchable."});
                }
                const auto entry = values_[&listing].find(index);
                if (entry == values_[&listing].end()) {
                    return context_.refuse(member, {"the entity has no ", in_quotes(listing.name),
                                                    R"( to switch. Add it to "components".)"});
                }
                bool on = true;
                if (!context_.read(member, on)) return false;
                entry->second.off = !on;
                return true;
            });
    }

    bool read_links(std::uint32_t index, Element object) {
        return each_type(object.find("links"), Category::link, [&](const Listing& kind, Element member) {
            if (is_child_of(*kind.type))
                return context_.refuse(member, {R"(nest it under "children" instead.)"});
            if (member.token() == Token::object) return change_links(kind, index, member);
            links_of(kind).remove_inherited(index);
            if (member.token() != Token::array) return read_target(kind, index, member, true);
            for (const Element reference : member) {
                if (!read_target(kind, index, reference, false)) return false;
            }
            return true;
        });
    }

    /// Reads one reference, and makes a link with default data.
    bool read_target(const Listing& kind, std::uint32_t source, Element reference, bool may_be_null) {
        Entity target;
        if (!context_.read(reference, target)) return false;
        if (!target)
            return may_be_null || context_.refuse(reference, {"a list of targets cannot hold null."});
        DraftLinks::Link* link = claim_link(kind, source, slot_of(target), reference);
        if (link == nullptr) return false;
        link->inherited = false;
        return !kind.link.data || store(kind, link->data, 0, [](void*) { return true; });
    }

    /// Reads an object that has a member for each link that it adds, changes or removes.
    bool change_links(const Listing& kind, std::uint32_t source, Element object) {
        for (const Element member : object) {
            const Result<Entity> target = resolve(source, member.key());
            if (!target) return context_.refuse(member, {target.error().message});
            const bool done = member.token() == Token::null
                                  ? remove_link(kind, source, slot_of(*target), member)
                                  : change_link(kind, source, slot_of(*target), member);
            if (!done) return false;
        }
        return true;
    }

    bool remove_link(const Listing& kind, std::uint32_t source, std::uint32_t target, Element at) {
        DraftLinks::Link* link = links_of(kind).find(source, target);
        if (link == nullptr || !link->inherited) {
            return context_.refuse(at, {"null removes an inherited link, and there is none to this target. ",
                                        "Write {} for a link with no data, or with default data."});
        }
        links_of(kind).remove(*link);
        return true;
    }

    bool change_link(const Listing& kind, std::uint32_t source, std::uint32_t target, Element data) {
        DraftLinks::Link* link = claim_link(kind, source, target, data);
        if (link == nullptr) return false;
        const bool inherited = std::exchange(link->inherited, false);
        if (kind.link.data) return lay_over(kind, link->data, inherited, data);
        return (data.token() == Token::object && data.size() == 0) ||
               context_.refuse(data, {"links of kind ", in_quotes(kind.name), " carry no data. Write {}."});
    }

    /// The inherited or new link between the two, or null if the definition may not speak of it.
    DraftLinks::Link* claim_link(const Listing& kind, std::uint32_t source, std::uint32_t target,
                                 Element at) {
        DraftLinks& links = links_of(kind);
        DraftLinks::Link* link = links.find(source, target);
        if (link != nullptr && !link->inherited) {
            context_.refuse(at, {"this link of kind ", in_quotes(kind.name), " is given twice. ",
                                 kind.link.symmetric ? "It is symmetric, so write it once, at either end."
                                                     : "Name each target once."});
            return nullptr;
        }
        if (!kind.link.many && links.has_own_target(source)) {
            context_.refuse(at, {"an entity has one target of kind ", in_quotes(kind.name),
                                 ". Name only one, or give ", kind.type->name, " the link trait many."});
            return nullptr;
        }
        if (link != nullptr) return link;
        return afford_links(1) ? &links.add(source, target) : nullptr;
    }

    static void append(Blueprint::Encoded& to, const DraftValue& value) {
        to.values.insert(to.values.end(), value.bytes.begin(), value.bytes.end());
        to.forecasts.push_back(value.forecast);
    }

    bool assemble(Element definition) {
        for (const auto& [listing, by_owner] : values_) {
            for (const auto& [owner, component] : by_owner) {
                Blueprint::Column& column = blueprint_->columns[listing->name];
                column.codec = listing->codec;
                column.owners.push_back(owner);
                column.off.push_back(component.off);
                append(column, component.value);
            }
        }
        if (blueprint_->size > 1) {
            Blueprint::Kind& tree = blueprint_->kinds.emplace_back(
                Blueprint::Kind{share(*type_info<ChildOf>), link_traits<ChildOf>, {}});
            for (std::uint32_t index = 1; index < blueprint_->size; ++index)
                tree.links.push_back({index, blueprint_->tree[index].parent});
        }
        // By name, so that the order of a schema's lines does not decide the ranks of link kinds.
        ByName<const Listing*> kinds;
        for (const auto& entry : links_) kinds.emplace(entry.first->name, entry.first);
        return std::ranges::all_of(
            kinds, [&](const auto& entry) { return assemble_links(*entry.second, definition); });
    }

    bool assemble_links(const Listing& listing, Element definition) {
        const std::vector<DraftLinks::Link> links = links_of(listing).finish();
        if (links.empty()) return true;
        Blueprint::Kind& kind = blueprint_->add_kind(listing);
        std::vector<LinkPair> pairs;
        for (const DraftLinks::Link& link : links) {
            pairs.push_back({Blueprint::handle_of(link.source), Blueprint::handle_of(link.target)});
            kind.links.push_back({link.source, link.target});
            if (kind.traits.data) append(kind.data, link.data);
        }
        const std::optional<BadLink> bad = kind.traits.acyclic ? find_bad_link(listing, pairs) : std::nullopt;
        if (!bad) return true;
        return context_.refuse(
            definition,
            {"its links of kind ", in_quotes(listing.name), " form a cycle. The link from ",
             title_of(links[bad->index].source), " to ", title_of(links[bad->index].target), " closes it."});
    }

    [[nodiscard]] std::string title_of(std::uint32_t index) const {
        if (index == 0) return "the root";
        const std::string& name = blueprint_->tree[index].name;
        return name.empty() ? "a child with no name" : in_quotes(name);
    }

    PrefabFile& file_;
    LoadContext& context_;
    std::vector<Node> nodes_;
    std::vector<Graft> grafts_;
    /// The nodes that the definition itself speaks of.
    std::vector<std::pair<std::size_t, Element>> own_;
    std::map<const Listing*, std::map<std::uint32_t, DraftComponent>> values_;
    std::map<const Listing*, DraftLinks> links_;
    std::shared_ptr<Blueprint> blueprint_ = std::make_shared<Blueprint>();
};

}  // namespace

std::shared_ptr<Blueprint> build_prefab(PrefabFile& file, Element definition, std::size_t depth) {
    return Builder{file}.run(definition, depth);
}

}  // namespace weft::detail::saving
