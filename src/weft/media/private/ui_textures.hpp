#pragma once

// The textures that Dear ImGui itself asks for. Before 1.92 that is one font atlas, built before a frame.
// Since then, glyphs are added while a frame runs, and the frame's draw data lists what to make and drop.

#include <map>

#include <weft/media/private/sdl.hpp>

namespace weft::detail {

/// Keeps the current Dear ImGui context's textures on a renderer, which must outlive it. The id of each is
/// the address of Dear ImGui's own record of it, and so differs from the id of every asset.
class UiTextures {
public:
    explicit UiTextures(SDL_Renderer* renderer) : renderer_(renderer) {}

    /// Call it before `ImGui::NewFrame`.
    void before_frame();
    /// Call it after `ImGui::Render`.
    void after_frame();
    /// Drops the textures, which the next frame makes again.
    void forget() { textures_.clear(); }

    /// Whether the id is one of Dear ImGui's own.
    [[nodiscard]] bool has(const void* id) const { return textures_.contains(id); }
    /// The texture of such an id, which is null if the renderer refused it.
    [[nodiscard]] SDL_Texture* get(const void* id) const { return textures_.at(id).get(); }

private:
    SDL_Renderer* renderer_;
    std::map<const void*, SdlPointer<SDL_Texture>> textures_;
};

}  // namespace weft::detail
