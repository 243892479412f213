#pragma once

// Colours, and images as plain pixels in memory. They need no window, so tools and tests can load, compare
// and save them.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <weft/reflect/fields.hpp>

namespace weft::media {

/// A colour, white by default. Each channel runs from 0 to 255.
struct Color {
    /// Red.
    std::uint8_t r = 255;
    /// Green.
    std::uint8_t g = 255;
    /// Blue.
    std::uint8_t b = 255;
    /// Opacity, not premultiplied.
    std::uint8_t a = 255;

    /// Compares every channel.
    friend constexpr bool operator==(Color, Color) = default;
};
WEFT_FIELDS(Color, r, g, b, a);

/// Pixels in memory.
class Image {
public:
    /// The most pixels that an image may have along one side.
    static constexpr int max_side = 16384;

    /// An image of no pixels.
    Image() = default;
    /// An image of one colour. A side below 0 or above `max_side` is misuse.
    Image(int width, int height, Color fill = {0, 0, 0, 0});

    /// In pixels.
    [[nodiscard]] int width() const { return width_; }
    /// In pixels.
    [[nodiscard]] int height() const { return height_; }

    /// The pixel counted from the top left. One outside the image is misuse.
    [[nodiscard]] Color& at(int x, int y) { return pixels_[offset(x, y)]; }
    /// The pixel counted from the top left, for reading.
    [[nodiscard]] const Color& at(int x, int y) const { return pixels_[offset(x, y)]; }

    /// All pixels, row by row with no gaps.
    [[nodiscard]] Color* data() { return pixels_.data(); }
    /// All pixels, for reading.
    [[nodiscard]] const Color* data() const { return pixels_.data(); }

    /// Compares the sizes and every pixel.
    friend bool operator==(const Image&, const Image&) = default;

private:
    [[nodiscard]] std::size_t offset(int x, int y) const;

    int width_ = 0;
    int height_ = 0;
    std::vector<Color> pixels_;
};

/// Reads the contents of a PNG or JPEG file, or of any other that SDL2_image recognises.
[[nodiscard]] Result<Image> decode_image(std::string_view bytes);

/// Writes a PNG file to a path in UTF-8. An error names it.
Result<> save_png(const Image& image, const std::string& path);

}  // namespace weft::media
