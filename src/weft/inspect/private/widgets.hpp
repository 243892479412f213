#pragma once

// The widgets that the panels are built from. Dear ImGui gives a meaning to "%" in a format and to "##" in a
// label, so a user's text is only ever drawn through these.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include <weft/inspect/private/text.hpp>

#include <imgui.h>

namespace weft::inspect {

/// Whether a text box can hold the text without losing any of it.
[[nodiscard]] bool fits_text_box(std::string_view raw);

/// An item that shows the text. `ImGuiCol_TextDisabled` dims it.
void label(std::string_view raw, ImGuiCol color = ImGuiCol_Text);
/// The same, at the right edge of the cell or window.
void label_right(std::string_view raw, ImGuiCol color = ImGuiCol_Text);
/// A dim paragraph.
void hint(std::string_view text);
/// Writes over the last item, this far from its left edge, and returns how far the text reaches.
float caption(float offset, std::string_view raw, ImGuiCol color = ImGuiCol_Text);
/// Shows a paragraph while the mouse is over the last item.
void tooltip(std::string_view raw);
/// A button that shows the text.
bool text_button(std::string_view raw);
/// A row of a list that shows the text.
bool choice(std::string_view raw, bool selected = false);
/// `ImGui::InputText` for a string of any length.
bool input_text(std::string& text, const char* placeholder, ImGuiInputTextFlags flags = 0,
                bool lines = false);

/// Scopes the IDs of widgets.
class IdScope {
public:
    explicit IdScope(std::string_view bytes) {
        // Hashed first, because "###" would reset the ID.
        push(detail::hash_name(bytes));
    }
    explicit IdScope(std::uint64_t number) { push(number); }
    /// Types that share a name stay apart.
    explicit IdScope(TypeId type) { push(reinterpret_cast<std::uintptr_t>(&detail::info_of(type))); }
    IdScope(const IdScope&) = delete;
    IdScope& operator=(const IdScope&) = delete;
    ~IdScope() { ImGui::PopID(); }

private:
    static void push(std::uint64_t number) {
        ImGui::PushID(static_cast<int>(static_cast<std::uint32_t>(number + (number >> 32U) * 0x9E3779B1U)));
    }
};

/// Text boxes over values that may change in every frame. What is typed counts only once it is finished, so
/// that typing 250 does not set 2 and 25 on the way.
class TextBoxes {
public:
    /// Draws a box. Returns its text in the frame in which Enter is pressed, or an altered box is left.
    std::optional<std::string> draw(const std::string& live, const char* placeholder);
    /// Drops the drafts of boxes that were not drawn in this frame.
    void end_frame();

private:
    struct Draft {
        std::string original;
        std::string text;
        bool drawn = true;
    };

    std::map<ImGuiID, Draft> drafts_;
};

}  // namespace weft::inspect
