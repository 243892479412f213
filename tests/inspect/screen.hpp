#pragma once

// Reads the text back out of what Dear ImGui drew, so that tests find things as a user does.

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <imgui.h>

/// Readies the fonts of a context that nothing paints. Since Dear ImGui 1.92, glyphs are made as they are
/// needed.
inline void prepare_fonts() {
#if IMGUI_VERSION_NUM < 19200
    ImGui::GetIO().Fonts->Build();
#else
    ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
#endif
}

/// The visible text of the last frame, line by line. Each gap in a line reads as one space.
class Screen {
public:
    Screen() {
#if IMGUI_VERSION_NUM < 19200
        const ImFont& font = *ImGui::GetIO().Fonts->Fonts[0];
#else
        const ImFontBaked& font = *ImGui::GetIO().Fonts->Fonts[0]->GetFontBaked(13);
#endif
        std::map<std::pair<float, float>, const ImFontGlyph*> by_corner;
        for (const ImFontGlyph& glyph : font.Glyphs) {
            if (glyph.Visible != 0) by_corner[{glyph.U0, glyph.V0}] = &glyph;
        }
        const ImDrawData& data = *ImGui::GetDrawData();
        for (int index = 0; index < data.CmdListsCount; ++index) {
            const ImDrawList& list = *data.CmdLists[index];
            const std::size_t first_line = lines_.size();
            for (const ImDrawCmd& command : list.CmdBuffer) {
                for (unsigned at = 0; at < command.ElemCount; at += 3) {
                    const ImDrawVert& corner =
                        list.VtxBuffer.Data[command.VtxOffset + list.IdxBuffer.Data[command.IdxOffset + at]];
                    const auto found = by_corner.find({corner.uv.x, corner.uv.y});
                    if (found != by_corner.end())
                        add(*found->second, corner.pos, command.ClipRect, first_line);
                }
            }
        }
    }

    /// The middle of the last character of the text. Of several, the last drawn, which is the one on top.
    [[nodiscard]] std::optional<ImVec2> find(std::string_view text) const {
        for (auto line = lines_.rbegin(); line != lines_.rend(); ++line) {
            std::vector<float> places;
            const std::size_t start = line->text(places).find(text);
            if (start != std::string::npos) return ImVec2{places[start + text.size() - 1] + 3, line->y + 6};
        }
        return std::nullopt;
    }

    [[nodiscard]] std::string text() const {
        std::string whole;
        std::vector<float> places;
        for (const Line& line : lines_) whole += line.text(places) + '\n';
        return whole;
    }

private:
    struct Line {
        float y = 0;
        std::map<float, char> letters;

        std::string text(std::vector<float>& places) const {
            constexpr float advance = 7;
            std::string read;
            for (const auto& [x, letter] : letters) {
                if (!read.empty() && x > places.back() + advance + 2) {
                    read += ' ';
                    places.push_back(x - advance);
                }
                read += letter;
                places.push_back(x);
            }
            return read;
        }
    };

    void add(const ImFontGlyph& glyph, ImVec2 corner, ImVec4 clip, std::size_t first_line) {
        if (corner.x < clip.x || corner.y < clip.y || corner.x >= clip.z || corner.y >= clip.w) return;
        const float y = corner.y - glyph.Y0;
        auto line = std::find_if(lines_.begin() + static_cast<std::ptrdiff_t>(first_line), lines_.end(),
                                 [&](const Line& known) { return std::abs(known.y - y) < 5; });
        if (line == lines_.end()) line = lines_.insert(line, {y, {}});
        line->letters[corner.x - glyph.X0] = static_cast<char>(glyph.Codepoint);
    }

    std::vector<Line> lines_;
};
