// Decoding and encoding, through SDL2_image. Whatever a file's format, it becomes rows of RGBA bytes with no
// gaps, and no side may exceed `Image::max_side`.

#include <weft/media/image.hpp>

#include <algorithm>
#include <climits>

#include <weft/media/private/sdl.hpp>

#include <SDL_image.h>

namespace weft::media {
namespace {

static_assert(sizeof(Color) == 4, "Pixels go to SDL as SDL_PIXELFORMAT_RGBA32.");

std::string size_text(std::int64_t width, std::int64_t height) {
    return std::to_string(width) + " x " + std::to_string(height);
}

Result<> check_image_size(std::int64_t width, std::int64_t height) {
    if (std::min(width, height) >= 0 && std::max(width, height) <= Image::max_side) return {};
    return Error("an image of " + size_text(width, height) + " pixels is outside the limit of " +
                 size_text(Image::max_side, Image::max_side) + ".");
}

/// A small PNG file can unpack to gigabytes, so its header is checked first.
Result<> check_png_header(std::string_view bytes) {
    if (bytes.size() < 24 || !bytes.starts_with("\x89PNG")) return {};
    const auto big_endian = [&](std::size_t offset) {
        std::int64_t number = 0;
        for (const char byte : bytes.substr(offset, 4))
            number = number * 256 + static_cast<unsigned char>(byte);
        return number;
    };
    return check_image_size(big_endian(16), big_endian(20));
}

}  // namespace

Image::Image(int width, int height, Color fill) : width_(width), height_(height) {
    check_image_size(width, height).value();
    pixels_.assign(static_cast<std::size_t>(width) * static_cast<std::size_t>(height), fill);
}

std::size_t Image::offset(int x, int y) const {
    if (x < 0 || y < 0 || x >= width_ || y >= height_) {
        detail::fail({"at(", std::to_string(x), ", ", std::to_string(y), ") is outside an image of ",
                      size_text(width_, height_), " pixels."});
    }
    return static_cast<std::size_t>(y) * static_cast<std::size_t>(width_) + static_cast<std::size_t>(x);
}

Result<Image> decode_image(std::string_view bytes) {
    if (bytes.empty()) return Error("it is empty.");
    if (bytes.size() > INT_MAX) return Error("it is larger than 2 GiB.");
    if (const Result<> header = check_png_header(bytes); !header) return header.error();

    SDL_RWops* const source = SDL_RWFromConstMem(bytes.data(), static_cast<int>(bytes.size()));
    const detail::SdlPointer<SDL_Surface> decoded(IMG_Load_RW(source, 1));
    if (!decoded) return detail::sdl_error("it is damaged, or not an image");
    if (const Result<> size = check_image_size(decoded->w, decoded->h); !size) return size.error();
    const detail::SdlPointer<SDL_Surface> rgba(
        SDL_ConvertSurfaceFormat(decoded.get(), SDL_PIXELFORMAT_RGBA32, 0));
    if (!rgba) return detail::sdl_error("its pixels cannot be converted");

    Image image(rgba->w, rgba->h);
    SDL_ConvertPixels(rgba->w, rgba->h, SDL_PIXELFORMAT_RGBA32, rgba->pixels, rgba->pitch,
                      SDL_PIXELFORMAT_RGBA32, image.data(), 4 * rgba->w);
    return image;
}

Result<> save_png(const Image& image, const std::string& path) {
    const std::string failure = "Cannot write '" + path + "'";
    if (image.width() == 0 || image.height() == 0) return Error(failure + ": the image has no pixels.");
    // SDL has no const surface, and only reads this one.
    const detail::SdlPointer<SDL_Surface> surface(
        SDL_CreateRGBSurfaceWithFormatFrom(const_cast<Color*>(image.data()), image.width(), image.height(),
                                           32, 4 * image.width(), SDL_PIXELFORMAT_RGBA32));

    // SDL2_image does not look at what its writes return, so it writes to memory, where they cannot fail.
    std::string png;
    SDL_RWops to_memory{};
    to_memory.hidden.unknown.data1 = &png;
    to_memory.write = [](SDL_RWops* to, const void* data, std::size_t size, std::size_t count) {
        static_cast<std::string*>(to->hidden.unknown.data1)
            ->append(static_cast<const char*>(data), size * count);
        return count;
    };
    if (!surface || IMG_SavePNG_RW(surface.get(), &to_memory, 0) != 0) return detail::sdl_error(failure);

    SDL_RWops* const file = SDL_RWFromFile(path.c_str(), "wb");
    if (file == nullptr) return detail::sdl_error(failure);
    const bool written = SDL_RWwrite(file, png.data(), png.size(), 1) == 1;
    if (SDL_RWclose(file) != 0 || !written) return detail::sdl_error(failure);
    return {};
}

}  // namespace weft::media
