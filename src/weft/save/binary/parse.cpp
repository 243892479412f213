// Parses a binary save into a document, which points into the save's bytes. The bytes may be a stranger's, so
// every length is checked against what is left and charged to the budget. Only the canonical order and
// spelling are accepted, so each state has exactly one save in each format, optional sections aside.

#include <limits>

#include <weft/save/binary/private/binary.hpp>
#include <weft/save/binary/private/sections.hpp>
#include <weft/save/io/private/text.hpp>

namespace weft::detail::saving {
namespace {

constexpr std::uint64_t most32 = std::numeric_limits<std::uint32_t>::max();

/// Format 1 has no sections. It holds exactly these kinds, one after another.
using KindsOfFormat1 =
    KindList<state::Types, state::Clocks, state::Slots, state::Tables, state::Sets, state::Links,
             state::Removals, state::Resources, state::Events, state::Systems>;

class Parser {
public:
    Parser(Bytes body, const LoadLimits& limits, Budget& budget, FileKind file)
        : in_(body), limits_(limits), budget_(budget), file_(file) {}

    Result<Document> run(std::uint32_t format) {
        document_.format = format;
        if (format == 1) {
            KindsOfFormat1::each([this](auto kind) { parse(kind); });
        } else {
            parse_sections();
        }
        if (in_.finished()) return std::move(document_);
        const std::string_view noun = file_ == FileKind::save ? "save" : "parcel";
        return Error{refusal_.empty() ? join({"it is not a valid ", noun, ": its ", part_, " are malformed."})
                                      : refusal_};
    }

private:
    static std::size_t by_type(const SavedValues& it) { return it.type->index; }

    /// Names what is being read, for the message if it turns out to be malformed.
    void part(std::string_view name) {
        if (in_.ok()) part_ = name;
    }

    void refuse(std::string message) {
        if (in_.ok()) refusal_ = std::move(message);
        in_.require(false);
    }

    bool afford(std::size_t count, std::size_t size) {
        if (!budget_.spend(count, size)) refuse(budget_.complaint());
        return in_.ok();
    }

    std::uint32_t count32() { return static_cast<std::uint32_t>(in_.count_up_to(most32)); }

    std::size_t length(std::size_t size_of_one) {
        const std::size_t count = in_.length();
        return afford(count, size_of_one) ? count : 0;
    }

    template <class T, class Read>
    void list(std::vector<T>& all, Read read) {
        for (std::size_t left = length(sizeof(T)); left > 0 && in_.ok(); --left) read(all.emplace_back());
    }

    template <class T, class Key>
    void require_ascending(const std::vector<T>& all, Key key) {
        for (std::size_t i = 1; i < all.size() && in_.ok(); ++i) in_.require(key(all[i - 1]) < key(all[i]));
    }

    std::shared_ptr<const Layout> layout() {
        return std::make_shared<Layout>(in_, [&](std::size_t size) { return afford(1, size); });
    }

    void type() {
        SavedType it;
        it.category = static_cast<Category>(in_.count_up_to(static_cast<std::uint64_t>(Category::link)));
        it.name = in_.text();
        it.version = count32();
        it.index = types_.size();
        if (it.category != Category::link) {
            it.layout = layout();
            in_.require(document_.format != 1 || it.layout->fits_format_1());
        }
        std::pair key{it.category, it.name};
        const bool in_order = types_.empty() || document_.types.rbegin()->first < key;
        if (!in_.require(is_name(it.name) && it.version != 0 && in_order) || !afford(2, it.name.size()))
            return;
        types_.push_back(&document_.types.emplace(std::move(key), std::move(it)).first->second);
    }

    /// Reads to the end, and returns the sections that hold a kind of state. It comes before any content is
    /// parsed, since an unknown required section may change what the others can hold.
    std::vector<Section> find_known_sections() {
        std::vector<Section> known;
        while (!in_.rest().empty()) {
            const Section section = read_section(in_);
            if (!afford(1, sizeof section)) break;
            const auto is_other = [&](auto kind) {
                return section.name != section_name(kind) || !may_hold(file_, kind);
            };
            if (!StateKinds::all(is_other)) {
                in_.require(section.required && !holds_nothing(section.content));
                known.push_back(section);
            } else if (section.required) {
                refuse(unknown_section(section.name));
            } else {
                document_.skipped_sections.push_back(section.name);
            }
        }
        return known;
    }

    void parse_sections() {
        part("sections");
        const std::vector<Section> known = find_known_sections();
        auto next = known.begin();
        bool has_clocks = false;
        StateKinds::each([&](auto kind) {
            if (!in_.ok() || next == known.end() || next->name != section_name(kind)) return;
            in_ = ByteReader{(next++)->content};
            parse(kind);
            in_.require(in_.finished());
            has_clocks = has_clocks || OneOf<decltype(kind), state::Clocks>;
        });
        // Any that is left is out of order, or there twice.
        part("sections");
        in_.require(next == known.end() && has_clocks == may_hold(file_, state::Clocks{}));
    }

    void parse(state::Types) {
        part("types");
        for (std::size_t left = length(sizeof(SavedType)); left > 0 && in_.ok(); --left) type();
    }

    void parse(state::Clocks) {
        part("clocks");
        Decoding from{in_, budget_};
        in_.require(time_codec().layout().skip(in_, 1, LoadLimits{}.max_depth) &&
                    time_codec().decode(from, &document_.time));
    }

    /// Reads the index of a type, which must be of one of these categories. Gives null only if the input has
    /// failed.
    const SavedType* reference(Category category, Category other_category) {
        const std::uint64_t index = in_.count();
        if (!in_.require(index < types_.size())) return nullptr;
        const SavedType* found = types_[static_cast<std::size_t>(index)];
        return in_.require(found->category == category || found->category == other_category) ? found
                                                                                             : nullptr;
    }
    const SavedType* reference(Category category) { return reference(category, category); }

    void handles(Handles& to) {
        to.borrow(in_.block());
        in_.require(to.bytes().size() % handle_size == 0);
    }

    void values(SavedValues& to, Category category, std::size_t count) {
        to.type = reference(category);
        block_of_values(to, count);
    }

    void block_of_values(SavedValues& to, std::size_t count) {
        to.count = count;
        to.values.borrow(in_.block());
        if (!in_.ok()) return;
        ByteReader check{to.values.bytes()};
        if (!to.type->layout->skip(check, count, limits_.max_depth) && check.ok()) refuse(too_deep(limits_));
        if (check.bad_choice() != nullptr) refuse(unknown_alternative(check));
        in_.require(check.finished());
    }

    void table(SavedTable& to) {
        handles(to.entities);
        list(to.columns, [&](SavedValues& column) {
            values(column, Category::component, to.entities.size());
            column.marks.borrow(in_.block());
            if (column.marks.bytes().empty()) return;
            ByteReader check{column.marks.bytes()};
            for (std::size_t left = 2 * column.count; left > 0 && check.ok(); --left) check.count();
            in_.require(check.finished());
        });
        require_ascending(to.columns, by_type);
    }

    void parse(state::Slots) {
        part("free slots");
        handles(document_.free);
        list(document_.retired, [&](std::uint32_t& slot) { slot = count32(); });
    }

    void parse(state::Tables) {
        part("tables");
        list(document_.tables, [&](SavedTable& it) { table(it); });
    }

    void parse(state::Sets) {
        part("sparse sets");
        list(document_.sets, [&](SavedTable& it) {
            table(it);
            in_.require(it.columns.size() == 1);
        });
        require_ascending(document_.sets, [](const SavedTable& it) { return it.columns[0].type->index; });
    }

    void parse(state::Links) {
        part("links");
        list(document_.links, [&](SavedLinks& it) {
            it.type = reference(Category::link);
            handles(it.pairs);
            in_.require(it.pairs.size() % 2 == 0);
        });
    }

    /// Reads a list of additions to kinds of link, each of which starts with its kind's position, ascending.
    template <class Read>
    void some_links(Read read) {
        std::uint64_t lowest = 0;
        for (std::size_t left = in_.length(); left > 0 && in_.ok(); --left) {
            const std::uint64_t position = in_.count();
            if (!in_.require(position >= lowest && position < document_.links.size())) return;
            lowest = position + 1;
            read(document_.links[static_cast<std::size_t>(position)]);
        }
    }

    void parse(state::TargetOrders) {
        part("orders of targets");
        some_links([&](SavedLinks& it) {
            const Handles& order = it.target_order;
            handles(it.target_order);
            in_.require(order.size() != 0 && order.size() % 2 == 0);
            for (std::size_t at = 2; at < order.size() && in_.ok(); at += 2)
                in_.require(order[at - 2] == order[at] || slot_of(order[at - 2]) < slot_of(order[at]));
        });
    }

    void parse(state::LinkValues) {
        part("values of links");
        some_links([&](SavedLinks& it) {
            SavedType& kind = *types_[it.type->index];
            it.symmetric = in_.count_up_to(1) == 1;
            if (!in_.require(kind.layout == nullptr)) return;
            kind.layout = layout();
            std::size_t count = 0;
            for (std::size_t i = 0; i < it.pairs.size() / 2; ++i)
                count += stands_for_link(pair_at(it.pairs, i), it.symmetric) ? 1U : 0U;
            it.values.type = &kind;
            block_of_values(it.values, count);
        });
    }

    void parse(state::Switches) {
        part("switches");
        list(document_.switches, [&](SavedHandles& it) {
            it.type = reference(Category::component);
            handles(it.handles);
            in_.require(it.handles.size() != 0);
            for (std::size_t at = 1; at < it.handles.size() && in_.ok(); ++at)
                in_.require(slot_of(it.handles[at - 1]) < slot_of(it.handles[at]));
        });
        require_ascending(document_.switches, [](const SavedHandles& it) { return it.type->index; });
    }

    void parse(state::Removals) {
        part("removals");
        list(document_.removals, [&](SavedHandles& it) {
            it.type = reference(Category::component);
            handles(it.handles);
        });
        require_ascending(document_.removals, [](const SavedHandles& it) { return it.type->index; });
    }

    void parse(state::Resources) {
        part("resources");
        list(document_.resources, [&](SavedValues& it) { values(it, Category::resource, 1); });
        require_ascending(document_.resources, by_type);
    }

    void parse(state::Events) {
        part("events");
        list(document_.events, [&](SavedValues& it) { values(it, Category::event, in_.length()); });
        require_ascending(document_.events, by_type);
    }

    void parse(state::Systems) {
        part("systems");
        list(document_.systems, [&](SavedSystem& it) { system(it); });
        require_ascending(document_.systems, [](const SavedSystem& it) { return std::string_view{it.name}; });
    }

    void system(SavedSystem& to) {
        to.name = in_.text();
        to.last_run = in_.count();
        list(to.locals, [&](SavedLocal& local) {
            local.ordinal = count32();
            values(local.value, Category::local, 1);
        });
        require_ascending(to.locals,
                          [](const SavedLocal& it) { return std::pair{it.value.type->index, it.ordinal}; });
        list(to.readers, [&](SavedReader& reader) {
            reader = {reference(Category::event, Category::component), count32(),
                      static_cast<std::int64_t>(in_.number(8))};
        });
        require_ascending(to.readers,
                          [](const SavedReader& it) { return std::pair{it.type->index, it.ordinal}; });
    }

    ByteReader in_;
    const LoadLimits& limits_;
    Budget& budget_;
    FileKind file_;
    Document document_;
    std::vector<SavedType*> types_;
    std::string_view part_;
    std::string refusal_;
};

}  // namespace

bool looks_binary(Bytes bytes) {
    return !bytes.empty() && text_of(bytes).front() == magic.front();
}

Result<Document> read_binary(Bytes bytes, const LoadLimits& limits, Budget& budget, FileKind file) {
    if (bytes.size() > limits.max_bytes) return Error{too_large(limits)};
    if (bytes.empty()) return Error{"it is empty."};
    if (!magic_of(file).starts_with(text_of(bytes).substr(0, magic.size())))
        return Error{file == FileKind::save ? "it is not a binary Weft save." : "it is not a Weft parcel."};
    if (bytes.size() < header_size + checksum_size) return Error{"it is cut short, within its header."};

    ByteReader in{bytes.subspan(magic.size())};
    const std::uint64_t version = in.number(4);
    const std::uint64_t size = in.number(8);
    if (version > format_version) return Error{newer_format(version)};
    if (size != bytes.size()) {
        return Error{
            join({size > bytes.size() ? "it is cut short" : "it is damaged", ": it has ",
                  std::to_string(bytes.size()), " bytes, and its header says ", std::to_string(size), "."})};
    }
    const Bytes body = in.raw(bytes.size() - header_size - checksum_size);
    if (version == 0 || in.number(checksum_size) != checksum(bytes.first(bytes.size() - checksum_size))) {
        return Error{"it is damaged: its checksum does not match."};
    }
    if (version == 1 && file == FileKind::parcel) return Error{"it is damaged: no parcel is in format 1."};
    return Parser{body, limits, budget, file}.run(static_cast<std::uint32_t>(version));
}

}  // namespace weft::detail::saving
