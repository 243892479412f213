// Draws a described value as a table, with a row for each of its parts. The widgets only read the value
// through its view, and record what the user changes as edits for the caller to apply.

#include <weft/inspect/private/fields.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

namespace weft::inspect {
namespace {

/// Whether a value of the type fits in one box of text.
bool has_text(const ValueType& type) {
    return type.kind() != ValueKind::boolean && type.kind() < ValueKind::record;
}

/// Whether a record is a few numbers with short names, such as a vector, which fit on one row.
bool is_compact(const ValueType& type) {
    const std::vector<Field> fields = type.fields();
    return type.kind() == ValueKind::record && fields.size() >= 2 && fields.size() <= 4 &&
           std::ranges::all_of(
               fields, [](const Field& field) { return field.name.size() == 1 && is_number(field.type); });
}

/// Whether a compact record is r, g, b and perhaps a, each a byte or a float.
bool is_color(const ValueType& type) {
    std::string names;
    for (const auto& [name, channel] : type.fields()) {
        const bool fits =
            channel.kind() == ValueKind::real ? channel.size() == sizeof(float) : channel.highest() == 255;
        names += fits ? name : "-";
    }
    return names == "rgb" || names == "rgba";
}

std::string index_name(std::size_t index) {
    return detail::join({"[", std::to_string(index), "]"});
}

class FieldTable {
public:
    FieldTable(Session& session, Entity owner, bool editable)
        : session_(session), owner_(owner), editable_(editable) {}

    /// The rows for a whole component, resource or alternative.
    void whole(const ConstValue& value) {
        const ValueType type = value.type();
        if (type.kind() != ValueKind::record || (is_compact(type) && is_color(type)))
            return row("value", value);
        members(value);
    }

    std::vector<Edit> edits;

private:
    /// Makes a part of the current value the one that widgets and edits refer to.
    template <class Draw>
    void within(std::size_t index, Draw draw) {
        const IdScope id{index};
        path_.push_back(index);
        draw();
        path_.pop_back();
    }

    void change(Change how) { edits.push_back({path_, std::move(how)}); }

    /// For a change that cannot be refused.
    template <class Write>
    void write(Write how) {
        change([how](const Value& part) -> Result<> { return how(part), Result<>{}; });
    }

    /// Greys out the widgets of a value that is only for reading.
    template <class Draw>
    void control(Draw draw, bool possible = true) {
        ImGui::BeginDisabled(!editable_ || !possible);
        draw();
        ImGui::EndDisabled();
    }

    void members(const ConstValue& value) {
        for (std::size_t index = 0; const Field& field : value.type().fields())
            within(index++, [&] { row(field.name, value[field.name]); });
    }

    void row(std::string_view name, const ConstValue& value) {
        const ValueType type = value.type();
        switch (type.kind()) {
            case ValueKind::boolean:
                return leaf(name, type, [&] { checkbox(value); });
            case ValueKind::integer:
            case ValueKind::real:
            case ValueKind::string:
                return leaf(name, type, [&] { text_box(value); });
            case ValueKind::enumeration:
                return leaf(name, type, [&] { enumeration(value); });
            case ValueKind::entity:
                return leaf(name, type, [&] { entity(value); });
            case ValueKind::record:
                if (is_compact(type)) return leaf(name, type, [&] { compact(value); });
                if (!branch(name)) return;
                members(value);
                return ImGui::TreePop();
            case ValueKind::array:
            case ValueKind::list:
            case ValueKind::optional:
            case ValueKind::map:
            case ValueKind::set:
                return container(name, value);
            case ValueKind::variant:
                return variant(name, value);
            case ValueKind::opaque:
                return leaf(name, type, [] { note("its plain form has no default constructor"); });
        }
    }

    /// A row that cannot be opened, with the value's widgets in its second cell.
    template <class Draw>
    void leaf(std::string_view name, const ValueType& type, Draw draw) {
        start_row();
        name_handle(name, ImGui::GetTreeNodeToLabelSpacing(), ImGui::GetContentRegionAvail().x, type);
        ImGui::TableNextColumn();
        ImGui::SetNextItemWidth(-FLT_MIN);
        control(draw);
    }

    void container(std::string_view name, const ConstValue& value) {
        const bool open = branch(name, value.type().kind() == ValueKind::optional);
        size_controls(value);
        if (!open) return;
        const ValueKind kind = value.type().kind();
        kind == ValueKind::map || kind == ValueKind::set ? entries(value) : elements(value);
        ImGui::TreePop();
    }

    /// A menu of the alternatives, with the value of the chosen one below it.
    void variant(std::string_view name, const ConstValue& value) {
        const bool open = branch(name, true);
        ImGui::SetNextItemWidth(-FLT_MIN);
        control([&] { alternatives(value); });
        if (!open) return;
        // What is half typed must not carry over to another alternative.
        for (const ConstValue& held : value.parts()) {
            const IdScope id{value.alternative()};
            within(0, [&] { whole(held); });
        }
        ImGui::TreePop();
    }

    void alternatives(const ConstValue& value) {
        const std::string live{value.alternative()};
        if (!ImGui::BeginCombo("##alternative", live.c_str())) return;
        for (const Field& option : value.type().alternatives()) {
            const IdScope id{option.name};
            if (choice(option.name, option.name == live) && option.name != live)
                write([option](const Value& part) { part.choose(option.name); });
        }
        ImGui::EndCombo();
    }

    static void start_row() {
        ImGui::TableNextRow();
        ImGui::TableNextColumn();
    }

    /// Starts a row that can be opened, and goes on to its second cell.
    static bool branch(std::string_view name, bool open_at_first = false) {
        start_row();
        const ImGuiTreeNodeFlags flags = ImGuiTreeNodeFlags_FramePadding | ImGuiTreeNodeFlags_SpanAvailWidth |
                                         (open_at_first ? ImGuiTreeNodeFlags_DefaultOpen : 0);
        const bool open = ImGui::TreeNodeEx("##branch", flags);
        caption(ImGui::GetTreeNodeToLabelSpacing(), name);
        ImGui::TableNextColumn();
        return open;
    }

    /// A field's name. Dragging that of a number changes it.
    void name_handle(std::string_view name, float indent, float width, const ValueType& type,
                     ImGuiCol color = ImGuiCol_Text) {
        ImGui::InvisibleButton("##name", {std::max(width, 1.0F), ImGui::GetFrameHeight()});
        if (caption(indent, name, color) > width) tooltip(name);
        if (!editable_ || !is_number(type)) return;
        if (ImGui::IsItemHovered() || ImGui::IsItemActive()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
        const float pixels = ImGui::GetIO().MouseDelta.x;
        if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left) && pixels != 0)
            write([pixels](const Value& part) { nudge(part, pixels); });
    }

    void checkbox(const ConstValue& value) {
        bool on = value.as<bool>();
        if (ImGui::Checkbox("##on", &on)) write([on](const Value& part) { part.set(on); });
    }

    static void note(std::string_view text) {
        ImGui::AlignTextToFramePadding();
        label(text, ImGuiCol_TextDisabled);
    }

    std::optional<std::string> box(const std::string& live, const char* placeholder = "") {
        // What is open stays open from one entity to the next, but what is half typed must not carry over.
        const IdScope id{owner_.bits()};
        return session_.boxes.draw(live, placeholder);
    }

    void text_box(const ConstValue& value) {
        const std::string live = to_string(value);
        if (!fits_text_box(live)) {
            note(live);
            return tooltip("Read-only: a text box would lose part of this string.");
        }
        if (std::optional<std::string> typed = box(live))
            change([text = std::move(*typed)](const Value& part) { return part.parse(text); });
    }

    void enumeration(const ConstValue& value) {
        const std::string live = to_string(value);
        if (!ImGui::BeginCombo("##enum", live.c_str())) return;
        for (const Enumerator& option : value.type().enumerators()) {
            const IdScope id{option.name};
            if (choice(option.name, option.name == live))
                change([option](const Value& part) { return part.parse(option.name); });
        }
        ImGui::EndCombo();
    }

    void entity(const ConstValue& value) {
        ImGui::SetNextItemWidth(ImGui::GetFontSize() * 6);
        text_box(value);
        const auto target = value.as<Entity>();
        if (!target) return;
        ImGui::SameLine();
        if (!session_.world->alive(target)) return note("despawned");
        const Name* name = std::as_const(*session_.world).try_get<Name>(target);
        // Following a handle is only reading.
        ImGui::EndDisabled();
        if (text_button(name != nullptr ? std::string_view{name->value} : "Go to")) session_.chosen = target;
        ImGui::BeginDisabled(!editable_);
    }

    void compact(const ConstValue& value) {
        const ValueType type = value.type();
        const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
        if (is_color(type)) {
            swatch(value);
            ImGui::SameLine(0, gap);
        }
        const float name_width = ImGui::CalcTextSize("w").x + gap;
        const std::vector<Field> fields = type.fields();
        for (std::size_t index = 0; index < fields.size(); ++index) {
            const Field& field = fields[index];
            if (index != 0) ImGui::SameLine(0, gap);
            const auto left = static_cast<float>(fields.size() - index);
            const float share = std::floor((ImGui::GetContentRegionAvail().x + gap) / left) - gap;
            within(index, [&] {
                name_handle(field.name, 0, name_width, field.type, ImGuiCol_TextDisabled);
                ImGui::SameLine(0, 0);
                ImGui::SetNextItemWidth(std::max(share - name_width, 1.0F));
                text_box(value[index]);
            });
        }
    }

    void swatch(const ConstValue& value) {
        const auto is_byte = [](const ConstValue& channel) {
            return channel.type().kind() != ValueKind::real;
        };
        std::array<float, 4> color{1, 1, 1, 1};
        for (std::size_t index = 0; const ConstValue& channel : value.parts())
            color[index++] = channel.as<float>() / (is_byte(channel) ? 255.F : 1.F);
        const ImGuiColorEditFlags alpha =
            value.size() == 4 ? ImGuiColorEditFlags_AlphaBar : ImGuiColorEditFlags_NoAlpha;
        if (!ImGui::ColorEdit4("##color", color.data(), ImGuiColorEditFlags_NoInputs | alpha)) return;
        write([is_byte, color](const Value& part) {
            for (std::size_t index = 0; const Value& channel : part.parts()) {
                const float level = color[index++];
                is_byte(channel) ? channel.set(std::lround(std::clamp(level, 0.F, 1.F) * 255))
                                 : channel.set(level);
            }
        });
    }

    static bool square_button(const char* text) { return ImGui::Button(text, {ImGui::GetFrameHeight(), 0}); }

    void resize_button(const char* text, const ValueType& type, std::size_t count, bool possible) {
        control(
            [&] {
                if (square_button(text)) write([count](const Value& part) { part.resize(count); });
            },
            possible && type.can_grow());
        ImGui::SameLine();
    }

    void size_controls(const ConstValue& value) {
        const ValueType type = value.type();
        const std::size_t count = value.size();
        if (type.kind() == ValueKind::optional) {
            bool present = count != 0;
            return control(
                [&] {
                    if (ImGui::Checkbox("has a value", &present))
                        write([present](const Value& part) { part.resize(present ? 1 : 0); });
                },
                type.can_grow());
        }
        if (type.kind() == ValueKind::list) {
            resize_button("+", type, count + 1, count < type.capacity());
            resize_button("-", type, count - 1, count != 0);
        }
        note(type.kind() == ValueKind::map ? counted(count, "entry", "entries")
                                           : counted(count, "element", "elements"));
    }

    void elements(const ConstValue& sequence) {
        const bool is_optional = sequence.type().kind() == ValueKind::optional;
        ranges(0, sequence.size(),
               [&](std::size_t index) { row(is_optional ? "value" : index_name(index), sequence[index]); });
    }

    void entries(const ConstValue& map) {
        const std::vector<ConstValue> all_keys = map.keys();
        const std::vector<ConstValue> values = map.parts();
        ranges(0, values.size(), [&](std::size_t index) {
            const ConstValue& key = all_keys[index];
            const ConstValue& value = values[index];
            FieldTable keys{session_, owner_, false};
            if (map.type().kind() == ValueKind::set) return keys.row(index_name(index), key);
            if (has_text(key.type())) return row(to_string(key), value);
            {
                const IdScope id{"key"};
                keys.row("key " + index_name(index), key);
            }
            row("value " + index_name(index), value);
        });
        if (editable_ && has_text(map.type().key())) key_boxes();
    }

    /// Draws the elements, in nested groups of a hundred so that only the open ones cost anything.
    void ranges(std::size_t first, std::size_t end, const std::function<void(std::size_t)>& element) {
        constexpr std::size_t group = 100;
        std::size_t stride = 1;
        while (end - first > stride * group) stride *= group;
        for (std::size_t index = first; index < end; index += stride) {
            if (stride == 1) {
                within(index, [&] { element(index); });
                continue;
            }
            const IdScope id{index};
            const std::size_t stop = std::min(index + stride, end);
            if (!branch(detail::join({"[", std::to_string(index), "..", std::to_string(stop - 1), "]"})))
                continue;
            ranges(index, stop, element);
            ImGui::TreePop();
        }
    }

    void key_boxes() {
        start_row();
        ImGui::TableNextColumn();
        const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
        const float width = (ImGui::GetContentRegionAvail().x - gap) / 2;
        for (const bool adding : {true, false}) {
            const char* const placeholder = adding ? "add a key" : "remove a key";
            const IdScope id{placeholder};
            if (!adding) ImGui::SameLine(0, gap);
            ImGui::SetNextItemWidth(width);
            std::optional<std::string> typed = box("", placeholder);
            if (!typed || typed->empty()) continue;
            change([adding, text = std::move(*typed)](const Value& map) -> Result<> {
                const auto parse = [&](const Value& key) { return key.parse(text); };
                if (!adding) return map.erase(parse);
                const Result<Value> added = map.insert(parse);
                return added ? Result<>{} : added.error();
            });
        }
    }

    Session& session_;
    Entity owner_;
    bool editable_;
    std::vector<std::size_t> path_;
};

}  // namespace

std::vector<Edit> draw_fields(Session& session, Entity owner, const ConstValue& value, bool editable) {
    FieldTable table{session, owner, editable};
    ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {2, 1});
    ImGui::PushStyleVar(ImGuiStyleVar_IndentSpacing, ImGui::GetFontSize());
    if (ImGui::BeginTable("fields", 2, ImGuiTableFlags_NoSavedSettings)) {
        ImGui::TableSetupColumn("name", ImGuiTableColumnFlags_WidthStretch, 1);
        ImGui::TableSetupColumn("value", ImGuiTableColumnFlags_WidthStretch, 2);
        table.whole(value);
        ImGui::EndTable();
    }
    ImGui::PopStyleVar(2);
    return std::move(table.edits);
}

}  // namespace weft::inspect
