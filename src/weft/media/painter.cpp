#include <weft/media/private/painter.hpp>

#include <algorithm>
#include <cmath>

#include <imgui.h>

namespace weft::detail {
namespace {

using media::Color;
using space::Vec2;

constexpr int quads_per_call = 2048;

Vec2 as_vec2(int x, int y) {
    return {static_cast<float>(x), static_cast<float>(y)};
}

/// SDL draws a rectangle as a copy, which is far quicker in software, only if its corners agree exactly.
/// On a grid of 1/256 pixel, their sums are exact.
Vec2 on_subpixel_grid(Vec2 v) {
    constexpr float rounder = 3 << 14;
    return {v.x + rounder - rounder, v.y + rounder - rounder};
}

/// In software, SDL works through all of a sprite's pixels, in sight or not, and overflows on large ones.
constexpr float longest_side = 4096;

/// A sprite along one of its own axes, in pixels from its origin. A flipped one has a negative size.
struct Side {
    float start, size, uv_start, uv_end;

    /// Keeps only what is within `range` of `middle`, and returns whether there is any.
    bool crop(float middle, float range) {
        const auto kept = [&](float at) { return std::clamp(at, middle - range, middle + range); };
        const auto uv = [&](float at) {
            return uv_start + (uv_end - uv_start) * std::clamp((at - start) / size, 0.0F, 1.0F);
        };
        const float first = kept(start);
        const float last = kept(start + size);
        if (first == last) return false;
        *this = {first, last - first, uv(first), uv(last)};
        return true;
    }
};

}  // namespace

Painter::Painter(SDL_Renderer* renderer, bool pixelated)
    : renderer_(renderer), scaling_(pixelated ? SDL_ScaleModeNearest : SDL_ScaleModeLinear), textures_(1) {
    SDL_SetRenderDrawBlendMode(renderer_, SDL_BLENDMODE_BLEND);
    for (int quad = 0; quad < quads_per_call; ++quad) {
        for (const int corner : {0, 1, 2, 0, 2, 3}) indices_.push_back(4 * quad + corner);
    }
    vertices_.resize(4 * quads_per_call);
}

SdlPointer<SDL_Texture> Painter::upload(const void* pixels, int width, int height, SDL_ScaleMode scaling) {
    // Every renderer has this format, and the software one has its quickest blits for it.
    SdlPointer<SDL_Texture> texture(
        SDL_CreateTexture(renderer_, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_STATIC, width, height));
    if (!texture) return nullptr;
    std::vector<std::uint32_t> argb(static_cast<std::size_t>(width) * static_cast<std::size_t>(height));
    SDL_ConvertPixels(width, height, SDL_PIXELFORMAT_RGBA32, pixels, 4 * width, SDL_PIXELFORMAT_ARGB8888,
                      argb.data(), 4 * width);
    if (SDL_UpdateTexture(texture.get(), nullptr, argb.data(), 4 * width) != 0) return nullptr;
    SDL_SetTextureBlendMode(texture.get(), SDL_BLENDMODE_BLEND);
    SDL_SetTextureScaleMode(texture.get(), scaling);
    return texture;
}

void Painter::upload_font(ImFontAtlas& atlas) {
    if (font_ && atlas.IsBuilt() && atlas.TexID == &font_) return;
    unsigned char* pixels = nullptr;
    int width = 0;
    int height = 0;
    atlas.GetTexDataAsRGBA32(&pixels, &width, &height);
    font_ = upload(pixels, width, height, SDL_ScaleModeLinear);
    atlas.SetTexID(&font_);
}

void Painter::refresh(Texture& texture, const InternedName& name, media::Assets& assets) {
    const auto image = assets.load<media::Image>(name.text);
    if (image && *image == texture.image.lock()) return;

    std::optional<Error> error;
    if (image) {
        const media::Image& pixels = **image;
        texture.texture = upload(pixels.data(), pixels.width(), pixels.height(), scaling_);
        texture.image = *image;
        texture.size = as_vec2(pixels.width(), pixels.height());
        if (!texture.texture) error = sdl_error("Cannot draw '" + name.text + "'");
    } else {
        texture.texture.reset();
        error = image.error();
    }
    if (error) texture.size = {32, 32};
    // If another error came first, this one waits for a later frame.
    if (error && !texture.reported && !first_error_) {
        first_error_ = error;
        texture.reported = true;
    }
    if (error && !texture.reported) texture.image.reset();
    if (!error) texture.reported = false;
}

std::uint32_t Painter::texture_number(void* ui_texture, media::Assets& assets) {
    if (ui_texture == nullptr) return 0;
    const auto& name = *static_cast<const InternedName*>(ui_texture);
    if (name.number >= textures_.size()) textures_.resize(std::size_t{name.number} + 1);
    if (Texture& texture = textures_[name.number]; texture.checked_in_frame != frame_) {
        texture.checked_in_frame = frame_;
        refresh(texture, name, assets);
        used_.push_back(&name);
    }
    return name.number;
}

void Painter::add_quad(const PlacedSprite& placed, std::uint32_t number, const media::Camera& camera,
                       Vec2 view_turn) {
    const auto& [sprite, at] = placed;
    const Texture& texture = textures_[number];
    const auto within_image = [&](Vec2 pixel) {
        return Vec2{std::clamp(pixel.x, 0.0F, texture.size.x), std::clamp(pixel.y, 0.0F, texture.size.y)};
    };
    Vec2 from{};
    Vec2 to = texture.size;
    if (texture.texture && sprite.source.width > 0 && sprite.source.height > 0) {
        const Vec2 corner = as_vec2(sprite.source.x, sprite.source.y);
        from = within_image(corner);
        to = within_image(corner + as_vec2(sprite.source.width, sprite.source.height));
    }

    const Vec2 size = (sprite.size == Vec2{} ? to - from : sprite.size) * at.scale * camera.zoom;
    const Vec2 centre = turned(at.position - camera.position, view_turn) * camera.zoom;
    // A cheap and generous bound first: most sprites of a large world end here, and so does NaN.
    const float reach = std::abs(size.x) * (std::abs(sprite.origin.x - 0.5F) + 0.5F) +
                        std::abs(size.y) * (std::abs(sprite.origin.y - 0.5F) + 0.5F);
    if (!(std::abs(centre.x) - reach < camera.viewport.x / 2 &&
          std::abs(centre.y) - reach < camera.viewport.y / 2) ||
        !std::isfinite(reach + at.rotation) || sprite.tint.a == 0 || from.x == to.x || from.y == to.y) {
        return;
    }

    const float rotation = at.rotation - camera.rotation;
    const Vec2 turn = rotation == 0 ? Vec2{1, 0} : space::direction(rotation);
    const Vec2 aside{-turn.y, turn.x};
    Side x{-size.x * sprite.origin.x, size.x, from.x / texture.size.x, to.x / texture.size.x};
    Side y{-size.y * sprite.origin.y, size.y, from.y / texture.size.y, to.y / texture.size.y};
    if (reach > longest_side) {
        const float in_sight = length(camera.viewport) / 2 + 1;
        if (!x.crop(-dot(centre, turn), in_sight) || !y.crop(-dot(centre, aside), in_sight)) return;
    }
    quads_.push_back({on_subpixel_grid(centre + turn * x.start + aside * y.start + camera.viewport / 2),
                      on_subpixel_grid(turn * x.size),
                      on_subpixel_grid(aside * y.size),
                      {x.uv_start, y.uv_start},
                      {x.uv_end, y.uv_end},
                      number != 0 && !texture.texture ? Color{255, 0, 255} : sprite.tint,
                      sprite.layer,
                      number});
}

void Painter::sort_quads() {
    std::ranges::sort(used_, {}, &InternedName::text);
    std::uint32_t rank = 0;
    for (const InternedName* name : used_) textures_[name->number].rank = ++rank;

    order_.resize(quads_.size());
    for (std::uint32_t i = 0; i < order_.size(); ++i) order_[i] = {textures_[quads_[i].texture].rank, i};
    sort_by_key(order_, spare_);
    for (Keyed& item : order_) item.key = static_cast<std::uint32_t>(quads_[item.index].layer) ^ 0x80000000U;
    sort_by_key(order_, spare_);
}

Result<> Painter::prepare(std::span<const PlacedSprite> sprites, const media::Camera& camera,
                          const ImDrawData& ui, media::Assets& assets) {
    ++frame_;
    used_.clear();
    quads_.clear();
    first_error_.reset();
    background_ = camera.background;
    for (Texture& texture : textures_) {
        if (texture.image.expired()) texture.texture.reset();  // The image was unloaded.
    }

    const Vec2 view_turn = space::direction(-camera.rotation);
    for (const PlacedSprite& placed : sprites) {
        add_quad(placed, texture_number(placed.sprite.image.ui_texture(), assets), camera, view_turn);
    }
    for (const ImDrawList* list : std::span(ui.CmdLists, static_cast<std::size_t>(ui.CmdListsCount))) {
        for (const ImDrawCmd& command : list->CmdBuffer) {
            if (command.TextureId != &font_) texture_number(command.TextureId, assets);
        }
    }
    sort_quads();
    return first_error_ ? Result<>(*first_error_) : Result<>();
}

bool Painter::paint_sprites() {
    for (std::size_t next = 0; next < order_.size();) {
        const std::uint32_t texture = quads_[order_[next].index].texture;
        SDL_Vertex* vertex = vertices_.data();
        int count = 0;
        for (; count < quads_per_call && next < order_.size(); ++count, ++next) {
            const Quad& quad = quads_[order_[next].index];
            if (quad.texture != texture) break;
            const auto add = [&](Vec2 at, float u, float v) {
                *vertex++ = {{at.x, at.y}, {quad.tint.r, quad.tint.g, quad.tint.b, quad.tint.a}, {u, v}};
            };
            add(quad.corner, quad.uv_min.x, quad.uv_min.y);
            add(quad.corner + quad.across, quad.uv_max.x, quad.uv_min.y);
            add(quad.corner + quad.across + quad.down, quad.uv_max.x, quad.uv_max.y);
            add(quad.corner + quad.down, quad.uv_min.x, quad.uv_max.y);
        }
        if (SDL_RenderGeometry(renderer_, textures_[texture].texture.get(), vertices_.data(), 4 * count,
                               indices_.data(), 6 * count) != 0) {
            return false;
        }
    }
    return true;
}

bool Painter::paint_ui(const ImDrawData& ui) {
    for (const ImDrawList* list : std::span(ui.CmdLists, static_cast<std::size_t>(ui.CmdListsCount))) {
        for (const ImDrawCmd& command : list->CmdBuffer) {
            if (command.UserCallback != nullptr) {
                if (command.UserCallback != ImDrawCallback_ResetRenderState)
                    command.UserCallback(list, &command);
                continue;
            }
            const auto pixel = [](float at, float most) {
                return static_cast<int>(std::clamp(at, 0.0F, most));
            };
            SDL_Rect clip{pixel(command.ClipRect.x, ui.DisplaySize.x),
                          pixel(command.ClipRect.y, ui.DisplaySize.y), 0, 0};
            clip.w = pixel(command.ClipRect.z, ui.DisplaySize.x) - clip.x;
            clip.h = pixel(command.ClipRect.w, ui.DisplaySize.y) - clip.y;
            if (clip.w <= 0 || clip.h <= 0 || command.ElemCount == 0) continue;
            SDL_RenderSetClipRect(renderer_, &clip);

            SDL_Texture* texture = font_.get();
            if (command.TextureId != &font_) {
                const auto* const name = static_cast<const InternedName*>(command.TextureId);
                texture = textures_[name != nullptr ? name->number : 0].texture.get();
            }
            const ImDrawVert& first = list->VtxBuffer.Data[command.VtxOffset];
            constexpr int stride = sizeof(ImDrawVert);
            // ImGui packs a colour's bytes in the order of SDL_Color.
            if (SDL_RenderGeometryRaw(renderer_, texture, &first.pos.x, stride,
                                      reinterpret_cast<const SDL_Color*>(&first.col), stride, &first.uv.x,
                                      stride, list->VtxBuffer.Size - static_cast<int>(command.VtxOffset),
                                      list->IdxBuffer.Data + command.IdxOffset,
                                      static_cast<int>(command.ElemCount), sizeof(ImDrawIdx)) != 0) {
                return false;
            }
        }
    }
    return true;
}

Result<> Painter::paint(const ImDrawData& ui) {
    SDL_RenderSetClipRect(renderer_, nullptr);
    SDL_SetRenderDrawColor(renderer_, background_.r, background_.g, background_.b, 255);
    if (SDL_RenderClear(renderer_) != 0 || !paint_sprites() || !paint_ui(ui)) return sdl_error("Cannot draw");
    return {};
}

}  // namespace weft::detail
