// Writes a document as JSON. What a person would read or edit comes first, with each entity's components
// together under "entities". The sections that only keep the order of tables, sets and slots come next,
// and last the list that marks the sections as required.

#include <weft/save/json/private/json.hpp>

#include <algorithm>

#include <weft/save/schema/private/catalog.hpp>

namespace weft::detail::saving {
namespace {

void emit_versions(const Document& document, Sink& sink) {
    sink.open(Token::object, true);
    const SavedType* last = nullptr;
    for (const auto& [key, type] : document.types) {
        if (!type.layout) continue;
        if (last == nullptr || last->category != type.category) {
            if (last != nullptr) sink.close();
            sink.key(name_of(type.category));
            sink.open(Token::object, false);
        }
        sink.key(type.name);
        sink.natural(type.version);
        last = &type;
    }
    if (last != nullptr) sink.close();
    sink.close();
}

void emit_switches(const Document& document, const std::vector<Cell>& cells, Sink& sink) {
    const auto off = [&](const Cell& cell) { return is_off(document, *cell.type, cell.entity); };
    if (document.switches.empty() || std::ranges::none_of(cells, off)) return;
    sink.key("off");
    sink.open(Token::array, false);
    for (const Cell& cell : cells) {
        if (off(cell)) sink.string(cell.type->name);
    }
    sink.close();
}

void emit_entity(const Document& document, Entity entity, const std::vector<Cell>& cells, Sink& sink) {
    sink.open(Token::object, false);
    sink.key("id");
    sink.handle(entity);
    sink.key("components");
    sink.open(Token::object, true);
    for (const Cell& cell : cells) {
        sink.key(cell.type->name);
        cell.type->layout->emit(cell.value, sink);
    }
    sink.close();
    emit_switches(document, cells, sink);
    if (std::any_of(cells.begin(), cells.end(), [](const Cell& cell) { return cell.added != 0; })) {
        sink.key("marks");
        sink.open(Token::object, false);
        for (const Cell& cell : cells) {
            if (cell.added == 0) continue;
            sink.key(cell.type->name);
            sink.open(Token::array, false);
            sink.natural(cell.added);
            sink.natural(cell.changed);
            sink.close();
        }
        sink.close();
    }
    sink.close();
}

void emit_entities(const Document& document, Sink& sink) {
    const auto by_entity = [](const Cell& a, const Cell& b) { return a.entity < b.entity; };
    std::vector<Cell> sparse;
    for (const SavedTable& set : document.sets) append_cells(set, set.columns[0], sparse);
    std::sort(sparse.begin(), sparse.end(), [](const Cell& a, const Cell& b) {
        return std::pair{a.entity, a.type->index} < std::pair{b.entity, b.type->index};
    });

    sink.open(Token::array, true);
    std::vector<Cell> cells;
    for (const SavedTable& table : document.tables) {
        std::vector<Cells> columns{table.columns.begin(), table.columns.end()};
        for (std::size_t row = 0; row < table.entities.size(); ++row) {
            const Entity entity = table.entities[row];
            cells.clear();
            for (Cells& column : columns) cells.push_back(column.next(entity));
            const auto [first, end] =
                std::equal_range(sparse.begin(), sparse.end(), Cell{entity, nullptr, {}}, by_entity);
            cells.insert(cells.end(), first, end);
            emit_entity(document, entity, cells, sink);
        }
    }
    sink.close();
}

void emit_target_order(const Handles& order, Sink& sink) {
    sink.open(Token::object, true);
    for (std::size_t at = 0; at < order.size();) {
        const Entity source = order[at];
        sink.key(to_string(source));
        sink.open(Token::array, false);
        for (; at < order.size() && order[at] == source; at += 2) sink.handle(order[at + 1]);
        sink.close();
    }
    sink.close();
}

void emit_links(const SavedLinks& links, Sink& sink) {
    sink.open(Token::object, false);
    sink.key("kind");
    sink.string(links.type->name);
    if (links.symmetric) {
        sink.key("symmetric");
        sink.scalar({Token::boolean, 1});
    }
    sink.key("pairs");
    sink.open(Token::array, true);
    each_pair(links, [&](LinkPair pair, const Cell* value) {
        sink.open(Token::array, false);
        sink.handle(pair.source);
        sink.handle(pair.target);
        if (value != nullptr) value->type->layout->emit(value->value, sink);
        sink.close();
    });
    sink.close();
    if (links.target_order.size() != 0) {
        sink.key("target_order");
        emit_target_order(links.target_order, sink);
    }
    sink.close();
}

/// Emits a list under a key, unless it is empty.
template <class T, class Emit>
void emit_list(Sink& sink, std::string_view name, Token token, const std::vector<T>& list, Emit emit_one) {
    if (list.empty()) return;
    sink.key(name);
    sink.open(token, true);
    for (const T& one : list) emit_one(one);
    sink.close();
}

/// Emits the section of each kind of state.
struct Sections {
    void start(std::string_view name) {
        sink.key(name);
        required.push_back(name);
    }

    void section(std::string_view name, Token token, const auto& list, auto emit_one) {
        if (!list.empty()) required.push_back(name);
        emit_list(sink, name, token, list, emit_one);
    }

    void named(const SavedType& type, const auto& content) {
        sink.key(type.name);
        emit(content, sink);
    }

    void operator()(state::Types) {
        start("versions");
        emit_versions(document, sink);
    }
    void operator()(state::Resources) {
        section("resources", Token::object, document.resources, [&](auto& it) { named(*it.type, it); });
    }
    void operator()(EntitySection) {
        start("entities");
        emit_entities(document, sink);
    }
    void operator()(state::Links) {
        section("links", Token::array, document.links, [&](auto& it) { emit_links(it, sink); });
    }
    void operator()(state::Events) {
        section("events", Token::object, document.events, [&](auto& it) { named(*it.type, it); });
    }
    void operator()(state::Removals) {
        section("removals", Token::object, document.removals, [&](auto& it) { named(*it.type, it.handles); });
    }
    void operator()(state::Systems) {
        section("systems", Token::array, document.systems, [&](auto& it) { emit(it, sink); });
    }
    void operator()(state::Clocks) {
        start("time");
        emit(document.time, sink);
    }
    void operator()(state::Tables) {
        section("tables", Token::array, document.tables, [&](const SavedTable& table) {
            sink.open(Token::array, false);
            for (const SavedValues& column : table.columns) sink.string(column.type->name);
            sink.close();
        });
    }
    void operator()(state::Sets) {
        section("sparse", Token::object, document.sets,
                [&](const SavedTable& set) { named(*set.columns[0].type, set.entities); });
    }
    void operator()(state::Slots) {
        start("slots");
        sink.natural(count_entities(document) + document.free.size() + document.retired.size());
        if (document.free.size() != 0) {
            start("free");
            emit(document.free, sink);
        }
        section("retired", Token::array, document.retired, [&](std::uint32_t it) { sink.natural(it); });
    }
    void operator()(state::TargetOrders) {
        const auto is_ordered = [](const SavedLinks& it) { return it.target_order.size() != 0; };
        if (std::ranges::any_of(document.links, is_ordered)) required.push_back(target_order_section);
    }
    void operator()(state::LinkValues) {
        const auto has_data = [](const SavedLinks& it) { return it.values.type != nullptr; };
        if (std::ranges::any_of(document.links, has_data)) required.push_back(link_data_section);
    }
    void operator()(state::Switches) {
        if (!document.switches.empty()) required.push_back(switches_section);
    }

    const Document& document;
    Sink& sink;
    /// The sections so far, none of which a reader may leave out.
    std::vector<std::string_view> required{};
};

}  // namespace

void emit(const SavedTime& time, Sink& sink) {
    time_codec().layout().emit(encode(time), sink);
}

void emit(const SavedValues& values, Sink& sink) {
    const bool many = values.type->category == Category::event;
    if (many) sink.open(Token::array, true);
    Cells cells{values};
    for (std::size_t i = 0; i < values.count; ++i) values.type->layout->emit(cells.next({}).value, sink);
    if (many) sink.close();
}

void emit(const Handles& handles, Sink& sink) {
    sink.open(Token::array, false);
    for (std::size_t i = 0; i < handles.size(); ++i) sink.handle(handles[i]);
    sink.close();
}

void emit(const SavedSystem& system, Sink& sink) {
    const auto start = [&](std::string_view key, const SavedType& type, std::uint32_t ordinal) {
        sink.open(Token::object, false);
        sink.key(key);
        sink.string(type.name);
        sink.key("ordinal");
        sink.natural(ordinal);
    };
    sink.open(Token::object, false);
    sink.key("name");
    sink.string(system.name);
    sink.key("last_run");
    sink.natural(system.last_run);
    emit_list(sink, "locals", Token::array, system.locals, [&](const SavedLocal& local) {
        start("type", *local.value.type, local.ordinal);
        sink.key("value");
        emit(local.value, sink);
        sink.close();
    });
    emit_list(sink, "readers", Token::array, system.readers, [&](const SavedReader& reader) {
        start(reader.type->category == Category::event ? "event" : "removed", *reader.type, reader.ordinal);
        sink.key("position");
        sink.scalar(signed_scalar(static_cast<std::uint64_t>(reader.position)));
        sink.close();
    });
    sink.close();
}

void emit(const Document& document, Sink& sink) {
    sink.open(Token::object, true);
    sink.key("weft_save");
    // An older save is printed in its own format, which the game that wrote it can load.
    sink.natural(document.format);
    Sections sections{document, sink};
    StateKinds::each<state::Types, state::Resources, EntitySection, state::Links, state::Events,
                     state::Removals, state::Systems, state::Clocks, state::Tables, state::Sets>(sections);
    if (document.format > 1) {
        sink.key("required");
        sink.open(Token::array, false);
        for (const std::string_view name : sections.required) sink.string(name);
        sink.close();
    }
    sink.close();
}

std::string write_json(const Document& document) {
    JsonPrinter json;
    emit(document, json);
    json.text += '\n';
    return std::move(json.text);
}

}  // namespace weft::detail::saving
