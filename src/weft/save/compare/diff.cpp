// Finds where two documents differ. Values are matched by entity or by name, and a pair that differs is
// spelled as JSON and compared field by field. Differences in values come before those in change marks and in
// order, which are usually their consequences.

#include <algorithm>
#include <iterator>
#include <optional>

#include <weft/save/compare/private/documents.hpp>
#include <weft/save/io/private/text.hpp>
#include <weft/save/json/private/json.hpp>

namespace weft {
namespace detail::saving {
namespace {

constexpr std::string_view nothing = "nothing";

/// Flattens a value to the paths of its scalars and empty containers, each with its JSON.
class Leaves final : public Sink {
public:
    /// Each path starts with `root`.
    explicit Leaves(std::string_view root) : root_(root) {}

    void open(Token token, bool /*spread*/) override { levels_.push_back({next_path(), token}); }
    void close() override {
        const Level& level = levels_.back();
        if (level.size == 0) all.emplace_back(level.path, level.token == Token::array ? "[]" : "{}");
        levels_.pop_back();
    }
    void key(std::string_view name) override { key_ = name; }
    void scalar(const Scalar& value) override { all.emplace_back(next_path(), to_json(value)); }

    std::vector<std::pair<std::string, std::string>> all;

private:
    struct Level {
        std::string path;
        Token token;
        std::size_t size = 0;
    };

    std::string next_path() {
        if (levels_.empty()) return root_;
        Level& level = levels_.back();
        std::string path = level.path;
        if (level.token == Token::array) {
            extend_path(path, level.size);
        } else {
            extend_path(path, key_);
        }
        ++level.size;
        return path;
    }

    std::string root_;
    std::vector<Level> levels_;
    std::string key_;
};

void emit(const Cell& cell, Sink& sink) {
    cell.type->layout->emit(cell.value, sink);
}

void emit(const std::vector<std::string_view>& names, Sink& sink) {
    sink.open(Token::array, false);
    for (const std::string_view name : names) sink.string(name);
    sink.close();
}

/// Calls `visit(key, left, right)` for each key of two lists, in order of keys. One of the two may be null.
template <class Key, class T, class Visit>
void pair_up(std::vector<std::pair<Key, T>> left, std::vector<std::pair<Key, T>> right, Visit visit) {
    for (auto* side : {&left, &right}) {
        std::sort(side->begin(), side->end(), [](const auto& a, const auto& b) { return a.first < b.first; });
    }
    for (auto a = left.begin(), b = right.begin(); a != left.end() || b != right.end();) {
        const bool has_a = b == right.end() || (a != left.end() && a->first <= b->first);
        const bool has_b = a == left.end() || (b != right.end() && b->first <= a->first);
        visit(has_a ? a->first : b->first, has_a ? &a->second : nullptr, has_b ? &b->second : nullptr);
        a += has_a ? 1 : 0;
        b += has_b ? 1 : 0;
    }
}

std::string_view name_in(const SavedSystem& system) {
    return system.name;
}
std::string_view name_in(const SavedTable& set) {
    return set.columns[0].type->name;
}
template <class T>
std::string_view name_in(const T& one) {
    return one.type->name;
}

template <class T>
std::vector<std::string_view> names_in(const std::vector<T>& list) {
    std::vector<std::string_view> names;
    names.reserve(list.size());
    for (const T& one : list) names.push_back(name_in(one));
    return names;
}

/// Calls `visit(name, left, right)` for each name of two lists.
template <class T, class Visit>
void pair_by_name(const std::vector<T>& left, const std::vector<T>& right, Visit visit) {
    std::map<std::string_view, std::pair<const T*, const T*>> pairs;
    for (const T& one : left) pairs[name_in(one)].first = &one;
    for (const T& one : right) pairs[name_in(one)].second = &one;
    for (const auto& [name, pair] : pairs) visit(name, pair.first, pair.second);
}

using HandleMap = std::vector<std::pair<Entity, Entity>>;

HandleMap living_in(const Document& document) {
    HandleMap all;
    for (const SavedTable& table : document.tables) {
        for (std::size_t row = 0; row < table.entities.size(); ++row)
            all.emplace_back(table.entities[row], Entity{});
    }
    return all;
}

/// A source's targets by slot, each with the value that the pair has of its own.
using TargetList = std::vector<std::pair<Entity, std::optional<Cell>>>;

std::vector<std::pair<Entity, TargetList>> targets_in(const SavedLinks* links) {
    if (links == nullptr) return {};
    std::map<Entity, TargetList> all;
    each_pair(*links, [&](LinkPair pair, const Cell* value) {
        all[pair.source].emplace_back(pair.target, value != nullptr ? std::optional{*value} : std::nullopt);
    });
    return {std::make_move_iterator(all.begin()), std::make_move_iterator(all.end())};
}

/// The targets of one source in a list of pairs, in the order of the list.
Handles targets_of(Entity source, const Handles& pairs) {
    Handles targets;
    for (std::size_t at = 0; at < pairs.size(); at += 2) {
        if (pairs[at] == source) targets.add(pairs[at + 1]);
    }
    return targets;
}

/// The targets of each source that has an order of its own.
std::vector<std::pair<Entity, Handles>> target_orders_in(const SavedLinks& links) {
    std::vector<std::pair<Entity, Handles>> all;
    for (std::size_t i = 0; i < links.target_order.size() / 2; ++i) {
        const auto [source, target] = pair_at(links.target_order, i);
        if (all.empty() || all.back().first != source) all.emplace_back(source, Handles{});
        all.back().second.add(target);
    }
    return all;
}

bool same_pairs_and_values(const SavedLinks& a, const SavedLinks& b) {
    const bool same_layout = a.type->layout && b.type->layout && *a.type->layout == *b.type->layout;
    return same_bytes(a.pairs.bytes(), b.pairs.bytes()) && a.symmetric == b.symmetric &&
           same_bytes(a.values.values.bytes(), b.values.values.bytes()) &&
           (same_layout || a.values.count == 0);
}

std::vector<std::pair<Entity, Cell>> cells_in(const Document& document, std::string_view name) {
    std::vector<Cell> cells;
    for (const auto* tables : {&document.tables, &document.sets}) {
        for (const SavedTable& table : *tables) {
            for (const SavedValues& column : table.columns) {
                if (column.type->name == name) append_cells(table, column, cells);
            }
        }
    }
    std::vector<std::pair<Entity, Cell>> keyed;
    keyed.reserve(cells.size());
    for (const Cell& cell : cells) keyed.emplace_back(cell.entity, cell);
    return keyed;
}

std::string handle_text(const Entity* entity) {
    return entity != nullptr ? join({"\"", to_string(*entity), "\""}) : std::string(nothing);
}

class Comparison {
public:
    Comparison(const Document& left, const Document& right, std::size_t most)
        : left_(left), right_(right), most_(most) {}

    std::vector<Difference> run() {
        StateKinds::each<state::Slots, state::Tables, state::Links, state::Resources, state::Events,
                         state::Removals, state::Systems>([this](auto kind) { values(kind); });
        for (Difference& mark : marks_) add(std::move(mark));
        order();
        return std::move(found_);
    }

private:
    [[nodiscard]] bool full() const { return found_.size() >= most_; }

    void add(Difference difference) {
        if (!full()) found_.push_back(std::move(difference));
    }

    template <class Content>
    static std::string text_of(const Content* content) {
        if (content == nullptr) return std::string(nothing);
        // A difference is one line, so this undoes the printer's line breaks. Those in strings are escaped.
        JsonPrinter json;
        emit(*content, json);
        std::string line;
        for (std::size_t i = 0; i < json.text.size(); ++i) {
            if (json.text[i] != '\n') {
                line += json.text[i];
                continue;
            }
            if (line.back() == ',') line += ' ';
            i = json.text.find_first_not_of(' ', i + 1) - 1;
        }
        return line;
    }

    template <class Content>
    void contents(Entity entity, std::string_view type, const Content* a, const Content* b,
                  std::string_view path = {}) {
        if (full()) return;
        if (a == nullptr || b == nullptr)
            return add({entity, std::string(type), std::string(path), text_of(a), text_of(b)});
        Leaves left{path};
        Leaves right{path};
        emit(*a, left);
        emit(*b, right);
        if (left.all != right.all) leaves(entity, std::string(type), left, right);
    }

    template <class T>
    void contents_by_name(std::string_view prefix, const std::vector<T>& left, const std::vector<T>& right) {
        pair_by_name(left, right, [&](std::string_view name, const T* a, const T* b) {
            contents({}, join({prefix, name}), a, b);
        });
    }

    void leaves(Entity entity, const std::string& type, const Leaves& left, const Leaves& right) {
        std::map<std::string_view, std::string_view> unmatched{right.all.begin(), right.all.end()};
        for (const auto& [path, json] : left.all) {
            const auto other = unmatched.extract(path);
            const std::string_view other_json = other ? other.mapped() : nothing;
            if (json != other_json) add({entity, type, path, json, std::string(other_json)});
        }
        for (const auto& [path, json] : right.all) {
            if (unmatched.contains(path)) add({entity, type, path, std::string(nothing), json});
        }
    }

    // Each of these reports the values in which one kind of state differs.

    void values(state::Types) {}  // A type shows only through its values.
    void values(state::Clocks) { contents({}, "time", &left_.time, &right_.time); }
    void values(state::Tables) { components(); }
    void values(state::Sets) {}  // `components` covers both storages.
    void values(state::Links) {
        pair_by_name(left_.links, right_.links,
                     [&](std::string_view name, auto* a, auto* b) { links(name, a, b); });
    }
    void values(OneOf<state::TargetOrders, state::LinkValues> auto) {}  // `links` covers them.
    void values(state::Switches) {}                                     // `components` covers them.
    void values(state::Removals) {
        pair_by_name(left_.removals, right_.removals, [&](std::string_view name, auto* a, auto* b) {
            contents({}, join({"removed ", name}), a ? &a->handles : nullptr, b ? &b->handles : nullptr);
        });
    }
    void values(state::Resources) { contents_by_name("", left_.resources, right_.resources); }
    void values(state::Events) { contents_by_name("", left_.events, right_.events); }
    void values(state::Systems) { contents_by_name("system ", left_.systems, right_.systems); }

    void values(state::Slots) {
        pair_up(living_in(left_), living_in(right_), [&](Entity entity, const Entity* a, const Entity* b) {
            if (a != nullptr && b != nullptr) return;
            lone_.push_back(entity);
            add({entity, "entity", "", handle_text(a ? &entity : nullptr),
                 handle_text(b ? &entity : nullptr)});
        });
    }

    [[nodiscard]] bool is_lone(Entity entity) const {
        return std::binary_search(lone_.begin(), lone_.end(), entity);
    }

    void components() {
        std::map<std::string_view, std::vector<const Layout*>> layouts;
        for (const Document* document : {&left_, &right_}) {
            for (const auto& [key, type] : document->types) {
                if (type.category == Category::component) layouts[type.name].push_back(type.layout.get());
            }
        }
        for (const auto& entry : layouts) {
            if (!full()) component(entry.first, *entry.second.front() == *entry.second.back());
        }
    }

    void component(std::string_view name, bool same_layout) {
        pair_up(
            cells_in(left_, name), cells_in(right_, name), [&](Entity entity, const Cell* a, const Cell* b) {
                if (a == nullptr || b == nullptr) {
                    if (!is_lone(entity)) contents(entity, name, a, b);
                    return;
                }
                if (!same_layout || !same_bytes(a->value, b->value)) contents(entity, name, a, b);
                const auto position = [&](const Document& document, const Cell& cell) {
                    return is_off(document, *cell.type, entity) ? R"("off")" : R"("on")";
                };
                if (const std::string_view first = position(left_, *a); first != position(right_, *b))
                    add({entity, std::string(name), "(switch)", std::string(first), position(right_, *b)});
                const auto mark = [&](const char* field, std::uint64_t first, std::uint64_t second) {
                    if (first == second || marks_.size() >= most_) return;
                    marks_.push_back(
                        {entity, std::string(name), field, std::to_string(first), std::to_string(second)});
                };
                mark("(added)", a->added, b->added);
                mark("(changed)", a->changed, b->changed);
            });
    }

    void links(std::string_view name, const SavedLinks* left, const SavedLinks* right) {
        const bool in_both = left != nullptr && right != nullptr;
        const std::size_t before = found_.size();
        if (!in_both || !same_pairs_and_values(*left, *right)) {
            pair_up(targets_in(left), targets_in(right),
                    [&](Entity source, const TargetList* a, const TargetList* b) {
                        if (!full()) targets(name, source, a ? *a : TargetList{}, b ? *b : TargetList{});
                    });
        }
        if (found_.size() != before || !in_both) return;
        sequence(name, "(order)", left->pairs, right->pairs);
        target_orders(name, *left, *right);
    }

    void targets(std::string_view name, Entity source, const TargetList& left, const TargetList& right) {
        // One target in place of another is one difference.
        if (left.size() == 1 && right.size() == 1 && left[0].first != right[0].first) {
            return add(
                {source, std::string(name), "", handle_text(&left[0].first), handle_text(&right[0].first)});
        }
        pair_up(left, right, [&](Entity target, const std::optional<Cell>* a, const std::optional<Cell>* b) {
            if (a == nullptr || b == nullptr) {
                add({source, std::string(name), "", handle_text(a ? &target : nullptr),
                     handle_text(b ? &target : nullptr)});
            } else if (*a || *b) {
                contents(source, name, *a ? &**a : nullptr, *b ? &**b : nullptr,
                         join({"[", to_string(target), "]"}));
            }
        });
    }

    /// A source that has no order of its own has its targets in the order of the pairs.
    void target_orders(std::string_view name, const SavedLinks& left, const SavedLinks& right) {
        const std::string path = "(order of targets)";
        const std::size_t before = found_.size();
        pair_up(target_orders_in(left), target_orders_in(right),
                [&](Entity source, const Handles* a, const Handles* b) {
                    if (found_.size() != before || full()) return;
                    sequence(name, path, a ? *a : targets_of(source, left.pairs),
                             b ? *b : targets_of(source, right.pairs), source);
                    // A file that Weft did not write may spell out an order that needs none.
                    if (found_.size() == before && (a == nullptr || b == nullptr))
                        add({source, std::string(name), path, text_of(a), text_of(b)});
                });
    }

    /// Reports only the first place where they differ, since all the rest may have shifted.
    void sequence(std::string_view type, std::string path, const Handles& left, const Handles& right,
                  Entity owner = {}) {
        if (same_bytes(left.bytes(), right.bytes())) return;
        std::size_t at = 0;
        while (at < left.size() && at < right.size() && left[at] == right[at]) ++at;
        const auto text = [&](const Handles& handles) {
            if (at == handles.size()) return std::string(nothing);
            const Entity entity = handles[at];
            return handle_text(&entity);
        };
        extend_path(path, at);
        add({owner, std::string(type), std::move(path), text(left), text(right)});
    }

    /// Reports differences in the order of tables, rows, kinds of link and free slots.
    void order() {
        for (std::size_t rank = 0; rank < std::max(left_.tables.size(), right_.tables.size()); ++rank) {
            const auto names = [&](const Document& document) {
                if (rank >= document.tables.size()) return std::string(nothing);
                const std::vector<std::string_view> columns = names_in(document.tables[rank].columns);
                return text_of(&columns);
            };
            std::string path;
            extend_path(path, rank);
            if (names(left_) != names(right_)) {
                add({{}, "tables", path, names(left_), names(right_)});
                break;
            }
            sequence("tables", path + ".entities", left_.tables[rank].entities, right_.tables[rank].entities);
        }
        pair_by_name(left_.sets, right_.sets, [&](std::string_view name, auto* a, auto* b) {
            if (a != nullptr && b != nullptr) sequence(name, "(order)", a->entities, b->entities);
        });
        const auto left_kinds = names_in(left_.links);
        const auto right_kinds = names_in(right_.links);
        if (left_kinds != right_kinds) add({{}, "links", "", text_of(&left_kinds), text_of(&right_kinds)});
        sequence("free", "", left_.free, right_.free);
        // Every other slot has been compared, so the same number of these means the same ones.
        if (left_.retired.size() != right_.retired.size()) {
            add({{},
                 "retired",
                 "",
                 std::to_string(left_.retired.size()),
                 std::to_string(right_.retired.size())});
        }
    }

    const Document& left_;
    const Document& right_;
    std::size_t most_;
    /// The entities that are alive on one side only, sorted.
    std::vector<Entity> lone_;
    std::vector<Difference> marks_;
    std::vector<Difference> found_;
};

/// Each side is a world or a snapshot.
std::vector<Difference> compare_states(const auto& left, const auto& right, const Schema& schema,
                                       std::size_t most) {
    return compare(document_of(left, schema, "diff()"), document_of(right, schema, "diff()"), most);
}

}  // namespace

std::vector<Difference> compare(const Document& left, const Document& right, std::size_t most) {
    return Comparison{left, right, most}.run();
}

}  // namespace detail::saving

std::string to_string(const Difference& difference) {
    const auto& [entity, type, field, left, right] = difference;
    const std::string_view dot = field.empty() || field[0] == '[' ? "" : field[0] == '(' ? " " : ".";
    using detail::saving::excerpt;
    return detail::join({entity ? to_string(entity) + " " : "", type, dot, field, ": ", excerpt(left, 200),
                         " vs ", excerpt(right, 200)});
}

std::vector<Difference> diff(const World& left, const World& right, const Schema& schema, std::size_t most) {
    return detail::saving::compare_states(left, right, schema, most);
}

std::vector<Difference> diff(const Snapshot& left, const Snapshot& right, const Schema& schema,
                             std::size_t most) {
    return detail::saving::compare_states(left, right, schema, most);
}

std::vector<Difference> diff(const Snapshot& left, const World& right, const Schema& schema,
                             std::size_t most) {
    return detail::saving::compare_states(left, right, schema, most);
}

std::vector<Difference> diff(const World& left, const Snapshot& right, const Schema& schema,
                             std::size_t most) {
    return detail::saving::compare_states(left, right, schema, most);
}

}  // namespace weft
