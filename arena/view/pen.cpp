#include "pen.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <imgui.h>

namespace arena {

using weft::media::Color;
using weft::space::Vec2;

namespace {

constexpr std::array font_heights{13.0F, 26.0F, 52.0F};

ImVec2 pixel(Vec2 point) {
    return {std::floor(point.x), std::floor(point.y)};
}

ImU32 packed(Color color) {
    return IM_COL32(color.r, color.g, color.b, color.a);
}

ImFont* face_of(Font font) {
    return ImGui::GetIO().Fonts->Fonts[static_cast<int>(font)];
}

float height_of(Font font) {
    return font_heights[static_cast<std::size_t>(font)];
}

float widest_line() {
    return std::max(200.0F, ImGui::GetIO().DisplaySize.x - 80);
}

Vec2 size_of(const std::string& text, Font font) {
    const ImVec2 size = face_of(font)->CalcTextSizeA(height_of(font), FLT_MAX, widest_line(), text.c_str());
    return {size.x, size.y};
}

}  // namespace

void load_fonts() {
    for (const float height : font_heights) {
        ImFontConfig config;
        config.SizePixels = height;
        config.OversampleH = config.OversampleV = 1;
        config.PixelSnapH = true;
        ImGui::GetIO().Fonts->AddFontDefault(&config);
    }
}

void fill(Vec2 corner, Vec2 size, Color color) {
    ImGui::GetBackgroundDrawList()->AddRectFilled(pixel(corner), pixel(corner + size), packed(color));
}

void gauge(Vec2 corner, Vec2 size, float share, Color color) {
    fill(corner, size, ink::well);
    if (share > 0) fill(corner, {size.x * std::min(share, 1.0F), size.y}, color);
}

void icon(Vec2 corner, float side, weft::media::AssetName image, std::uint8_t alpha) {
    ImGui::GetBackgroundDrawList()->AddImage(image.ui_texture<ImTextureID>(), pixel(corner),
                                             pixel(corner + Vec2{side, side}), {0, 0}, {0.5F, 1},
                                             packed({255, 255, 255, alpha}));
}

void write(Vec2 corner, const std::string& text, Color color, Font font) {
    const auto stamp = [&](Vec2 at, Color with) {
        ImGui::GetBackgroundDrawList()->AddText(face_of(font), height_of(font), pixel(at), packed(with),
                                                text.c_str(), nullptr, widest_line());
    };
    stamp(corner + Vec2{1, 1} * (height_of(font) / 13), {8, 6, 14});
    stamp(corner, color);
}

void write_centred(Vec2 top, const std::string& text, Color color, Font font) {
    write(top - Vec2{size_of(text, font).x / 2, 0}, text, color, font);
}

void banner(Vec2 top, const std::string& text, Color color, Font font) {
    const Vec2 size = size_of(text, font) + Vec2{24, 8};
    fill(top - Vec2{size.x / 2, 2}, size, ink::panel);
    write_centred(top, text, color, font);
}

std::string whole(float value) {
    return std::to_string(std::llround(value));
}

}  // namespace arena
