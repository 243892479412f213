#pragma once

// Turns a frame into drawing: it loads the images that the frame names, culls and sorts the sprites, and
// then paints them and Dear ImGui's lists. A prepared frame can be painted again, which `capture` does.

#include <optional>
#include <span>
#include <vector>

#include <weft/base/detail/radix_sort.hpp>
#include <weft/media/camera.hpp>
#include <weft/media/private/quads.hpp>
#include <weft/media/private/sdl.hpp>
#include <weft/media/private/ui_textures.hpp>
#include <weft/media/sprite.hpp>

struct ImDrawCmd;
struct ImDrawData;
struct ImDrawList;

namespace weft::detail {

/// Draws sprites and Dear ImGui's lists with an SDL renderer, which must outlive it.
class Painter {
public:
    Painter(SDL_Renderer* renderer, bool pixelated);

    /// Call it before `ImGui::NewFrame`. If the device has been reset, every texture is made again.
    void begin_frame(bool device_was_reset);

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
    struct SpriteQuad {
        Quad quad;
        int layer;
        std::uint32_t texture;
    };

    std::uint32_t texture_number(const void* ui_texture, media::Assets& assets);
    void refresh(Texture& texture, const InternedName& name, media::Assets& assets);
    void add_quad(const PlacedSprite& placed, std::uint32_t number, const media::Camera& camera,
                  space::Vec2 view_turn);
    void sort_quads();
    bool paint_sprites();
    bool paint_ui(const ImDrawList& list, space::Vec2 screen);
    bool paint_ui_shapes(const ImDrawList& list, const ImDrawCmd& command, SDL_Texture* texture);
    bool paint_ui_images(const ImDrawList& list, const ImDrawCmd& command, const Texture& image,
                         const SDL_Rect& clip);

    SDL_Renderer* renderer_;
    SDL_ScaleMode scaling_;
    QuadBatch batch_;
    UiTextures ui_textures_;
    std::vector<Texture> textures_;  // By the number of the image's name. The first is no image.
    std::vector<const InternedName*> used_;
    std::uint64_t frame_ = 0;
    std::optional<Error> first_error_;

    media::Color background_;
    std::vector<SpriteQuad> quads_;
    std::vector<SortEntry> order_;
    std::vector<SortEntry> spare_;
    std::vector<SDL_FPoint> ui_coordinates_;  // Of the list that is being painted, kept within 0 to 1.
};

}  // namespace weft::detail
