#pragma once

// SDL as the module uses it: owning pointers to its objects, its errors, and textures from plain pixels.

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#define SDL_MAIN_HANDLED
#include <SDL.h>

#include <weft/base/error.hpp>

namespace weft::detail {

struct SdlDeleter {
    void operator()(SDL_Window* window) const { SDL_DestroyWindow(window); }
    void operator()(SDL_Renderer* renderer) const { SDL_DestroyRenderer(renderer); }
    void operator()(SDL_Surface* surface) const { SDL_FreeSurface(surface); }
    void operator()(SDL_Texture* texture) const { SDL_DestroyTexture(texture); }
    void operator()(SDL_GameController* pad) const { SDL_GameControllerClose(pad); }
};

template <class T>
using SdlPointer = std::unique_ptr<T, SdlDeleter>;

/// What failed, followed by SDL's reason.
inline Error sdl_error(std::string_view what) {
    return Error(join({what, ": ", SDL_GetError()}));
}

inline bool is_software(SDL_Renderer* renderer) {
    SDL_RendererInfo info{};
    SDL_GetRendererInfo(renderer, &info);
    return (info.flags & SDL_RENDERER_SOFTWARE) != 0;
}

/// Fills a part of a texture that `make_texture` made, from rows of RGBA bytes that are `pitch` bytes apart.
inline bool fill_texture(SDL_Texture* texture, const SDL_Rect& part, const void* pixels, int pitch) {
    std::vector<std::uint32_t> argb(static_cast<std::size_t>(part.w) * static_cast<std::size_t>(part.h));
    SDL_ConvertPixels(part.w, part.h, SDL_PIXELFORMAT_RGBA32, pixels, pitch, SDL_PIXELFORMAT_ARGB8888,
                      argb.data(), 4 * part.w);
    return SDL_UpdateTexture(texture, &part, argb.data(), 4 * part.w) == 0;
}

/// A texture of RGBA bytes, or null if SDL refuses it.
inline SdlPointer<SDL_Texture> make_texture(SDL_Renderer* renderer, const void* pixels, int width, int height,
                                            SDL_ScaleMode scaling) {
    // Every renderer has this format, and the software one has its quickest blits for it.
    SdlPointer<SDL_Texture> texture(
        SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_STATIC, width, height));
    if (!texture || !fill_texture(texture.get(), {0, 0, width, height}, pixels, 4 * width)) return nullptr;
    SDL_SetTextureBlendMode(texture.get(), SDL_BLENDMODE_BLEND);
    SDL_SetTextureScaleMode(texture.get(), scaling);
    return texture;
}

}  // namespace weft::detail
