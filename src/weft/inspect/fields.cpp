// Draws a described value as a table, with a row for each of its parts. The widgets only read the value
// through its view, and record what the user changes as edits for the caller to apply.

#include <weft/inspect/private/fields.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace weft::inspect {
namespace {

using detail::Field;

/// Whether a record is a few numbers with short names, such as a vector, which fit on one row.
bool is_compact(const Description& type) {
    return type.shape == Shape::record && type.fields.size() >= 2 && type.fields.size() <= 4 &&
           std::ranges::all_of(type.fields, [](const Field& field) {
               return field.name.size() == 1 && is_number(field.type());
           });
}

/// Whether a compact record is r, g, b and perhaps a, each a byte or a float.
bool is_color(const Description& type) {
    std::string names;
    for (const Field& field : type.fields) {
        const Description& channel = field.type();
        const bool byte = channel.shape == Shape::unsigned_integer && channel.size == 1;
        if (byte || (channel.shape == Shape::real && channel.size == sizeof(float))) names += field.name;
    }
    return names.size() == type.fields.size() && (names == "rgb" || names == "rgba");
}

std::string index_name(std::size_t index) {
    return detail::join({"[", std::to_string(index), "]"});
}

class FieldTable {
public:
    FieldTable(Session& session, Entity owner, bool editable)
        : session_(session), owner_(owner), editable_(editable) {}

    /// The rows for a whole component or resource.
    void whole(const ConstValueView& value) {
        const Description& type = value.type();
        if (type.shape != Shape::record || (is_compact(type) && is_color(type))) return row("value", value);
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
        change([how](const ValueView& part) -> Result<> { return how(part), Result<>{}; });
    }

    /// Greys out the widgets of a value that is only for reading.
    template <class Draw>
    void control(Draw draw, bool possible = true) {
        ImGui::BeginDisabled(!editable_ || !possible);
        draw();
        ImGui::EndDisabled();
    }

    void members(const ConstValueView& value) {
        for (std::size_t index = 0; const Field& field : value.type().fields)
            within(index++, [&] { row(field.name, value.field(field)); });
    }

    void row(std::string_view name, const ConstValueView& value) {
        const Description& type = value.type();
        switch (type.shape) {
            case Shape::boolean:
                return leaf(name, type,
                            [&] { type.enumerators.empty() ? checkbox(value) : enumeration(value); });
            case Shape::signed_integer:
            case Shape::unsigned_integer:
            case Shape::real:
            case Shape::string:
                return leaf(name, type,
                            [&] { type.enumerators.empty() ? text_box(value) : enumeration(value); });
            case Shape::entity:
                return leaf(name, type, [&] { entity(value); });
            case Shape::record:
                if (is_compact(type)) return leaf(name, type, [&] { compact(value); });
                if (!branch(name)) return;
                members(value);
                return ImGui::TreePop();
            case Shape::array:
            case Shape::vector:
            case Shape::optional:
            case Shape::map:
                return container(name, value);
            case Shape::converted:
                if (type.element().construct != nullptr)
                    return row(name, detail::Temporary::plain_of(value).view());
                return leaf(name, type, [] { note("its plain form has no default constructor"); });
        }
    }

    /// A row that cannot be opened, with the value's widgets in its second cell.
    template <class Draw>
    void leaf(std::string_view name, const Description& type, Draw draw) {
        start_row();
        name_handle(name, ImGui::GetTreeNodeToLabelSpacing(), ImGui::GetContentRegionAvail().x, type);
        ImGui::TableNextColumn();
        ImGui::SetNextItemWidth(-FLT_MIN);
        control(draw);
    }

    void container(std::string_view name, const ConstValueView& value) {
        const bool open = branch(name, value.type().shape == Shape::optional);
        size_controls(value);
        if (!open) return;
        value.type().shape == Shape::map ? entries(value) : elements(value);
        ImGui::TreePop();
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
    void name_handle(std::string_view name, float indent, float width, const Description& type,
                     ImGuiCol color = ImGuiCol_Text) {
        ImGui::InvisibleButton("##name", {std::max(width, 1.0F), ImGui::GetFrameHeight()});
        if (caption(indent, name, color) > width) tooltip(name);
        if (!editable_ || !is_number(type)) return;
        if (ImGui::IsItemHovered() || ImGui::IsItemActive()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
        const float pixels = ImGui::GetIO().MouseDelta.x;
        if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left) && pixels != 0)
            write([pixels](const ValueView& part) { nudge(part, pixels); });
    }

    void checkbox(const ConstValueView& value) {
        bool on = value.bits() != 0;
        if (ImGui::Checkbox("##on", &on)) write([on](const ValueView& part) { part.set_bits(on ? 1 : 0); });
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

    void text_box(const ConstValueView& value) {
        if (value.type().shape == Shape::string && !fits_text_box(value.text())) {
            note(value.text());
            return tooltip("Read-only: a text box would lose part of this string.");
        }
        if (std::optional<std::string> typed = box(to_text(value)))
            change([text = std::move(*typed)](const ValueView& part) { return from_text(text, part); });
    }

    void enumeration(const ConstValueView& value) {
        if (!ImGui::BeginCombo("##enum", to_text(value).c_str())) return;
        for (const detail::Enumerator& option : value.type().enumerators) {
            const IdScope id{option.name};
            if (choice(option.name, option.value == value.bits()))
                write([&option](const ValueView& part) { part.set_bits(option.value); });
        }
        ImGui::EndCombo();
    }

    void entity(const ConstValueView& value) {
        ImGui::SetNextItemWidth(ImGui::GetFontSize() * 6);
        text_box(value);
        const Entity target = value.entity();
        if (!target) return;
        ImGui::SameLine();
        if (!session_.world->alive(target)) return note("despawned");
        const Name* name = std::as_const(*session_.world).try_get<Name>(target);
        // Following a handle is only reading.
        ImGui::EndDisabled();
        if (text_button(name != nullptr ? std::string_view{name->value} : "Go to")) session_.chosen = target;
        ImGui::BeginDisabled(!editable_);
    }

    void compact(const ConstValueView& value) {
        const Description& type = value.type();
        const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
        if (is_color(type)) {
            swatch(value);
            ImGui::SameLine(0, gap);
        }
        const float name_width = ImGui::CalcTextSize("w").x + gap;
        for (std::size_t index = 0; index < type.fields.size(); ++index) {
            const Field& field = type.fields[index];
            if (index != 0) ImGui::SameLine(0, gap);
            const auto left = static_cast<float>(type.fields.size() - index);
            const float share = std::floor((ImGui::GetContentRegionAvail().x + gap) / left) - gap;
            within(index, [&] {
                name_handle(field.name, 0, name_width, field.type(), ImGuiCol_TextDisabled);
                ImGui::SameLine(0, 0);
                ImGui::SetNextItemWidth(std::max(share - name_width, 1.0F));
                text_box(value.field(field));
            });
        }
    }

    void swatch(const ConstValueView& value) {
        const Description& type = value.type();
        std::array<float, 4> color{1, 1, 1, 1};
        for (std::size_t index = 0; const Field& field : type.fields) {
            const ConstValueView channel = value.field(field);
            color[index++] = field.type().size == 1 ? static_cast<float>(channel.bits()) / 255
                                                    : static_cast<float>(channel.real());
        }
        const ImGuiColorEditFlags alpha =
            type.fields.size() == 4 ? ImGuiColorEditFlags_AlphaBar : ImGuiColorEditFlags_NoAlpha;
        if (!ImGui::ColorEdit4("##color", color.data(), ImGuiColorEditFlags_NoInputs | alpha)) return;
        write([&type, color](const ValueView& part) {
            for (std::size_t index = 0; const Field& field : type.fields) {
                const float level = color[index++];
                if (field.type().size != 1) {
                    part.field(field).set_real(double{level});
                } else {
                    part.field(field).set_bits(
                        static_cast<std::uint8_t>(std::lround(std::clamp(level, 0.F, 1.F) * 255)));
                }
            }
        });
    }

    static bool square_button(const char* text) { return ImGui::Button(text, {ImGui::GetFrameHeight(), 0}); }

    void resize_button(const char* text, const Description& type, std::size_t count, bool possible) {
        control(
            [&] {
                if (square_button(text)) write([count](const ValueView& part) { part.resize(count); });
            },
            possible && type.resize != nullptr);
        ImGui::SameLine();
    }

    void size_controls(const ConstValueView& value) {
        const Description& type = value.type();
        const std::size_t count = value.count();
        if (type.shape == Shape::optional) {
            bool present = count != 0;
            return control(
                [&] {
                    if (ImGui::Checkbox("has a value", &present))
                        write([present](const ValueView& part) { part.resize(present ? 1 : 0); });
                },
                type.resize != nullptr);
        }
        if (type.shape == Shape::vector) {
            resize_button("+", type, count + 1, true);
            resize_button("-", type, count - 1, count != 0);
        }
        note(type.shape == Shape::map ? counted(count, "entry", "entries")
                                      : counted(count, "element", "elements"));
    }

    void elements(const ConstValueView& sequence) {
        const bool is_optional = sequence.type().shape == Shape::optional;
        ranges(0, sequence.count(), [&](std::size_t index) {
            if (const auto element = sequence.part(index))
                row(is_optional ? "value" : index_name(index), *element);
        });
    }

    void entries(const ConstValueView& map) {
        std::vector<std::pair<ConstValueView, ConstValueView>> all;
        map.each_entry(
            [&](const ConstValueView& key, const ConstValueView& value) { all.emplace_back(key, value); });
        ranges(0, all.size(), [&](std::size_t index) {
            const auto& [key, value] = all[index];
            if (has_text(key.type())) return row(to_text(key), value);
            FieldTable keys{session_, owner_, false};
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
            change([adding, text = std::move(*typed)](const ValueView& map) -> Result<> {
                const detail::Temporary key{map.type().key()};
                if (Result<> read = from_text(text, key.view()); !read) return read;
                if (adding && map.type().insert == nullptr)
                    return Error("the map's values have no default constructor.");
                const std::size_t before = map.count();
                adding ? static_cast<void>(map.insert(key.view())) : map.erase(key.view());
                if (map.count() != before) return {};
                return Error(detail::join(
                    {"the map ", adding ? "already has the" : "has no", " key \"", text, "\"."}));
            });
        }
    }

    Session& session_;
    Entity owner_;
    bool editable_;
    std::vector<std::size_t> path_;
};

}  // namespace

std::vector<Edit> draw_fields(Session& session, Entity owner, const ConstValueView& value, bool editable) {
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
