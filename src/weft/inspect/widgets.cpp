// Draws a user's text without letting Dear ImGui interpret it. Also keeps what is typed into a box as a
// draft, apart from the live value, until the user has finished.

#include <weft/inspect/private/widgets.hpp>

#include <algorithm>

#include <weft/base/detail/text.hpp>

namespace weft::inspect {
namespace {

constexpr std::size_t longest_paragraph = 600;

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
