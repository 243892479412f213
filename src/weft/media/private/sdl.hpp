#pragma once

#include <memory>
#include <string_view>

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

}  // namespace weft::detail
