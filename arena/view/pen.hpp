// Text, boxes and icons on the screen, in pixels from its top left. They go behind the inspector's windows.
#pragma once

#include <cstdint>
#include <string>

#include <weft/media.hpp>

namespace arena {

namespace ink {
inline constexpr weft::media::Color white{240, 238, 228};
inline constexpr weft::media::Color grey{170, 176, 190};
inline constexpr weft::media::Color gold{255, 214, 102};
inline constexpr weft::media::Color red{255, 92, 104};
inline constexpr weft::media::Color green{130, 230, 110};
inline constexpr weft::media::Color blue{120, 210, 255};
inline constexpr weft::media::Color panel{16, 14, 24, 235};
inline constexpr weft::media::Color well{58, 56, 76};
}  // namespace ink

/// 13, 26 and 52 pixels high.
enum class Font { small, medium, large };

/// Call it once, between opening the window and its first frame.
void load_fonts();

void fill(weft::space::Vec2 corner, weft::space::Vec2 size, weft::media::Color color);
/// A box that is filled from the left, by a share from 0 to 1.
void gauge(weft::space::Vec2 corner, weft::space::Vec2 size, float share, weft::media::Color color);
void icon(weft::space::Vec2 corner, float side, weft::media::AssetName image, std::uint8_t alpha = 255);
void write(weft::space::Vec2 corner, const std::string& text, weft::media::Color color = ink::white,
           Font font = Font::small);
/// `top` is the middle of the text's top edge. Text wider than the window is wrapped.
void write_centred(weft::space::Vec2 top, const std::string& text, weft::media::Color color = ink::white,
                   Font font = Font::small);

/// Centred text on a dark ground, which can be read over a crowd.
void banner(weft::space::Vec2 top, const std::string& text, weft::media::Color color, Font font);

/// The nearest whole number.
std::string whole(float value);

}  // namespace arena
