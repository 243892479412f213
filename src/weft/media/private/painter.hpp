#pragma once

#include <optional>
#include <span>
#include <vector>

#include <weft/media/camera.hpp>
#include <weft/media/private/sdl.hpp>
#include <weft/media/sprite.hpp>
#include <weft/space/private/key_sort.hpp>

struct ImDrawData;
struct ImFontAtlas;

namespace weft::detail {

/// Draws sprites and Dear ImGui's lists with an SDL renderer, which must outlive it.
class Painter {
public:
    Painter(SDL_Renderer* renderer, bool pixelated);

    /// Makes the font's texture if the atlas is new or has changed.
    void upload_font(ImFontAtlas& atlas);

    /// Loads the images that a frame needs, and culls and sorts its sprites.
    Result<> prepare(std::span<const PlacedSprite> sprites, const media::Camera& camera, const ImDrawData& ui,
                     media::Assets& assets);

    /// Draws the prepared frame, as often as asked. `ui` is what `prepare` was given.
    Result<> paint(const ImDrawData& ui);

private:
    struct Texture {
        SdlPointer<SDL_Texture> texture;
        std::weak_ptr<const media::Image> image;
        space::Vec2 size{1, 1};
        std::uint64_t checked_in_frame = 0;
        std::uint32_t rank = 0;
        bool reported = false;
    };

    /// A sprite on the screen.
    struct Quad {
        space::Vec2 corner, across, down;
        space::Vec2 uv_min, uv_max;
        media::Color tint;
        int layer;
        std::uint32_t texture;
    };

    std::uint32_t texture_number(void* ui_texture, media::Assets& assets);
    void refresh(Texture& texture, const InternedName& name, media::Assets& assets);
    SdlPointer<SDL_Texture> upload(const void* pixels, int width, int height, SDL_ScaleMode scaling);
    void add_quad(const PlacedSprite& placed, std::uint32_t number, const media::Camera& camera,
                  space::Vec2 view_turn);
    void sort_quads();
    bool paint_sprites();
    bool paint_ui(const ImDrawData& ui);

    SDL_Renderer* renderer_;
    SDL_ScaleMode scaling_;
    SdlPointer<SDL_Texture> font_;
    std::vector<Texture> textures_;  // By the number of the image's name. The first is no image.
    std::vector<const InternedName*> used_;
    std::uint64_t frame_ = 0;
    std::optional<Error> first_error_;

    media::Color background_;
    std::vector<Quad> quads_;
    std::vector<Keyed> order_;
    std::vector<Keyed> spare_;
    std::vector<SDL_Vertex> vertices_;
    std::vector<int> indices_;
};

}  // namespace weft::detail
