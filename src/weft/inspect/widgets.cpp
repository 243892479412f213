#include <weft/inspect/private/widgets.hpp>

#include <algorithm>
#include <array>

#include <weft/base/private/utf8.hpp>
#include <weft/world/name.hpp>

namespace weft::inspect {
namespace {

constexpr std::size_t longest_paragraph = 600;

char lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

void colored(const std::string& text, ImGuiCol color) {
    ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(color));
    ImGui::TextUnformatted(text.c_str());
    ImGui::PopStyleColor();
}

int resize_string(ImGuiInputTextCallbackData* data) {
    auto& text = *static_cast<std::string*>(data->UserData);
    text.resize(static_cast<std::size_t>(data->BufTextLen));
    data->Buf = text.data();
    return 0;
}

}  // namespace

std::string printable(std::string_view raw, std::size_t longest) {
    std::string text;
    while (!raw.empty() && text.size() < longest) {
        const auto byte = static_cast<unsigned char>(raw.front());
        const std::size_t size = weft::detail::character_size(raw);
        if (size != 0 && byte >= ' ' && byte != 0x7F) {
            text += raw.substr(0, size);
        } else if (byte == '\n') {
            text += "\\n";
        } else {
            constexpr std::string_view digits = "0123456789abcdef";
            text += {'\\', 'x', digits[byte / 16], digits[byte % 16]};
        }
        raw.remove_prefix(std::max<std::size_t>(size, 1));
    }
    return raw.empty() ? text : text + "...";
}

bool fits_text_box(std::string_view raw) {
    constexpr std::size_t longest = 16384;
    constexpr std::size_t widest = sizeof(ImWchar) == 2 ? 3 : 4;
    if (raw.size() > longest) return false;
    while (!raw.empty()) {
        const std::size_t size = weft::detail::character_size(raw);
        if (size == 0 || size > widest || raw.front() == '\0') return false;
        raw.remove_prefix(size);
    }
    return true;
}

bool contains(std::string_view whole, std::string_view part) {
    return part.empty() || std::search(whole.begin(), whole.end(), part.begin(), part.end(),
                                       [](char a, char b) { return lower(a) == lower(b); }) != whole.end();
}

std::string short_name(TypeId type) {
    std::string_view rest = type.name();
    if (detail::info_of(type).binary == nullptr) return std::string{rest};
    std::string name;
    // Where the name being read starts, at each level of brackets.
    std::vector<std::size_t> starts{0};
    for (; !rest.empty(); rest.remove_prefix(1)) {
        if (rest.starts_with("::")) {
            name.resize(starts.back());
            rest.remove_prefix(1);
            continue;
        }
        const char letter = rest.front();
        name += letter;
        if (letter == '<' || letter == '(') starts.push_back(name.size());
        if ((letter == '>' || letter == ')') && starts.size() > 1) starts.pop_back();
        if (letter == ' ' && starts.size() > 1) starts.back() = name.size();
    }
    return name;
}

std::vector<TypeId> in_reading_order(std::vector<TypeId> types) {
    std::ranges::sort(types, {}, [](TypeId type) {
        return std::pair{type == type_id<Name>() ? "" : short_name(type), type.name()};
    });
    return types;
}

std::string short_names(std::vector<TypeId> types) {
    std::string names;
    for (const TypeId type : in_reading_order(std::move(types)))
        names += (names.empty() ? "" : ", ") + short_name(type);
    return names;
}

std::string grouped(std::uint64_t number) {
    std::string text = std::to_string(number);
    for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, 1, ',');
    return text;
}

std::string counted(std::uint64_t number, std::string_view one, std::string_view several) {
    return detail::join({grouped(number), " ", number == 1 ? one : several});
}

std::string byte_size(std::size_t bytes) {
    if (bytes < 1024) return std::to_string(bytes) + " B";
    constexpr std::array units{" KiB", " MiB", " GiB"};
    std::size_t unit = 0;
    std::uint64_t tenths = std::uint64_t{bytes} * 10 / 1024;
    for (; tenths >= 10240 && unit + 1 < units.size(); ++unit) tenths /= 1024;
    return detail::join({std::to_string(tenths / 10), ".", std::to_string(tenths % 10), units[unit]});
}

void label(std::string_view raw, ImGuiCol color) {
    colored(printable(raw), color);
}

void label_right(std::string_view raw, ImGuiCol color) {
    const std::string text = printable(raw);
    const float spare = ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(text.c_str()).x;
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(spare, 0.0F));
    colored(text, color);
}

void hint(std::string_view text) {
    ImGui::PushTextWrapPos();
    colored(printable(text, longest_paragraph), ImGuiCol_TextDisabled);
    ImGui::PopTextWrapPos();
}

float caption(float offset, std::string_view raw, ImGuiCol color) {
    const std::string text = printable(raw);
    const ImVec2 low = ImGui::GetItemRectMin();
    const ImVec2 high = ImGui::GetItemRectMax();
    const ImVec4 clip{low.x, low.y, high.x, high.y};
    const ImVec2 place{low.x + offset, (low.y + high.y - ImGui::GetFontSize()) / 2};
    ImGui::GetWindowDrawList()->AddText(ImGui::GetFont(), ImGui::GetFontSize(), place,
                                        ImGui::GetColorU32(color), text.c_str(), nullptr, 0, &clip);
    return offset + ImGui::CalcTextSize(text.c_str()).x;
}

void tooltip(std::string_view raw) {
    if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled)) return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(ImGui::GetFontSize() * 30);
    ImGui::TextUnformatted(printable(raw, longest_paragraph).c_str());
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

bool text_button(std::string_view raw) {
    const float padding = ImGui::GetStyle().FramePadding.x;
    const float width = ImGui::CalcTextSize(printable(raw).c_str()).x + 2 * padding;
    const bool pressed = ImGui::Button("##button", {width, 0});
    caption(padding, raw);
    return pressed;
}

bool choice(std::string_view raw, bool selected) {
    const bool pressed = ImGui::Selectable("##choice", selected);
    caption(ImGui::GetStyle().FramePadding.x, raw);
    return pressed;
}

bool input_text(std::string& text, const char* placeholder, ImGuiInputTextFlags flags, bool lines) {
    flags |= ImGuiInputTextFlags_CallbackResize;
    const std::size_t room = text.capacity() + 1;
    if (!lines)
        return ImGui::InputTextWithHint("##text", placeholder, text.data(), room, flags, resize_string,
                                        &text);
    const ImVec2 size{0, ImGui::GetTextLineHeight() * 4};
    return ImGui::InputTextMultiline("##text", text.data(), room, size, flags, resize_string, &text);
}

std::optional<std::string> TextBoxes::draw(const std::string& live, const char* placeholder) {
    const ImGuiID id = ImGui::GetID("##text");
    const auto known = drafts_.find(id);
    Draft draft = known != drafts_.end() ? known->second : Draft{live, live};
    const bool lines = draft.original.find('\n') != std::string::npos;
    const ImGuiInputTextFlags flags =
        ImGuiInputTextFlags_EnterReturnsTrue | (lines ? 0 : ImGuiInputTextFlags_AutoSelectAll);
    const bool entered = input_text(draft.text, placeholder, flags, lines);
    if (!entered && ImGui::IsItemActive()) {
        draft.drawn = true;
        drafts_[id] = std::move(draft);
        return std::nullopt;
    }
    drafts_.erase(id);
    if (entered || draft.text != draft.original) return std::move(draft.text);
    return std::nullopt;
}

void TextBoxes::end_frame() {
    std::erase_if(drafts_, [](const auto& entry) { return !entry.second.drawn; });
    for (auto& [id, draft] : drafts_) draft.drawn = false;
}

}  // namespace weft::inspect
