// Sprites and the images of Dear ImGui both become quads, and share one texture for each asset. Dear ImGui's
// text and shapes go to SDL as the triangles that they are.

#include <weft/media/private/painter.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

#include <imgui.h>

namespace weft::detail {
namespace {

using media::Color;
using space::Vec2;

Vec2 as_vec2(int x, int y) {
    return {static_cast<float>(x), static_cast<float>(y)};
}

/// A quad is drawn as a copy, which in software is exact and far quicker, only if it is exactly upright.
/// On a grid of 1/256 pixel, one that has made whole quarter turns is.
Vec2 on_subpixel_grid(Vec2 v) {
    constexpr float rounder = 3 << 14;
    return {v.x + rounder - rounder, v.y + rounder - rounder};
}

/// In software, SDL works through all of a sprite's pixels, in sight or not, and overflows on large ones.
constexpr float longest_side = 4096;

/// A sprite along one of its own axes, in pixels from its origin. A flipped one has a negative size.
struct Side {
    float start, size;
    float from, to;  // In the image's pixels.

    /// Keeps only what is within `range` of `middle`, and returns whether there is any.
    bool crop(float middle, float range) {
        const auto kept = [&](float at) { return std::clamp(at, middle - range, middle + range); };
        const auto source = [&](float at) {
            return from + (to - from) * std::clamp((at - start) / size, 0.0F, 1.0F);
        };
        const float first = kept(start);
        const float last = kept(start + size);
        if (first == last) return false;
        *this = {first, last - first, source(first), source(last)};
        return true;
    }
};

std::span<ImDrawList* const> lists_of(const ImDrawData& ui) {
#if IMGUI_VERSION_NUM < 18980
    return {ui.CmdLists, static_cast<std::size_t>(ui.CmdListsCount)};
#else
    return {ui.CmdLists.begin(), ui.CmdLists.end()};
#endif
}

/// Every id is an address, although since Dear ImGui 1.91.4 it is kept in an integer.
const void* texture_of(const ImDrawCmd& command) {
    return reinterpret_cast<const void*>(command.GetTexID());
}

bool draws(const ImDrawCmd& command) {
    return command.UserCallback == nullptr && command.ElemCount != 0;
}

void run_callback(const ImDrawList& list, const ImDrawCmd& command) {
#ifdef ImDrawCallback_ResetRenderState
    if (command.UserCallback == ImDrawCallback_ResetRenderState) return;  // It is a marker, not a function.
#endif
    command.UserCallback(&list, &command);
}

/// The quad that two triangles make, if they are a parallelogram of one tint that shows a rectangle.
std::optional<Quad> as_quad(const Corner& a, const Corner& b, const Corner& c, const Corner& d) {
    const bool fits = distance(b.place - a.place, c.place - d.place) < 0.01F &&
                      b.source == Vec2{c.source.x, a.source.y} && d.source == Vec2{a.source.x, c.source.y} &&
                      a.tint == b.tint && a.tint == c.tint && a.tint == d.tint;
    if (!fits) return std::nullopt;
    return Quad{a.place, b.place - a.place, d.place - a.place, a.source, c.source, a.tint};
}

}  // namespace

Painter::Painter(SDL_Renderer* renderer, bool pixelated)
    : renderer_(renderer),
      scaling_(pixelated ? SDL_ScaleModeNearest : SDL_ScaleModeLinear),
      batch_(renderer),
      ui_textures_(renderer),
      textures_(1) {
    SDL_SetRenderDrawBlendMode(renderer_, SDL_BLENDMODE_BLEND);
}

void Painter::begin_frame(bool device_was_reset) {
    if (device_was_reset) {
        ui_textures_.forget();
        for (Texture& texture : textures_) {
            texture.texture.reset();
            texture.image.reset();
        }
    }
    ui_textures_.before_frame();
}

void Painter::refresh(Texture& texture, const InternedName& name, media::Assets& assets) {
    const auto image = assets.load<media::Image>(name.text);
    if (image && *image == texture.image.lock()) return;

    std::optional<Error> error;
    if (image) {
        const media::Image& pixels = **image;
        texture.texture = make_texture(renderer_, pixels.data(), pixels.width(), pixels.height(), scaling_);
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

std::uint32_t Painter::texture_number(const void* ui_texture, media::Assets& assets) {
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
    Side x{-size.x * sprite.origin.x, size.x, from.x, to.x};
    Side y{-size.y * sprite.origin.y, size.y, from.y, to.y};
    if (reach > longest_side) {
        const float in_sight = length(camera.viewport) / 2 + 1;
        if (!x.crop(-dot(centre, turn), in_sight) || !y.crop(-dot(centre, aside), in_sight)) return;
    }
    const Quad quad{on_subpixel_grid(centre + turn * x.start + aside * y.start + camera.viewport / 2),
                    on_subpixel_grid(turn * x.size),
                    on_subpixel_grid(aside * y.size),
                    {x.from, y.from},
                    {x.to, y.to},
                    number != 0 && !texture.texture ? Color{255, 0, 255} : sprite.tint};
    quads_.push_back({quad, sprite.layer, number});
}

void Painter::sort_quads() {
    std::ranges::sort(used_, {}, &InternedName::text);
    std::uint32_t rank = 0;
    for (const InternedName* name : used_) textures_[name->number].rank = ++rank;

    order_.resize(quads_.size());
    for (std::uint32_t i = 0; i < order_.size(); ++i) order_[i] = {textures_[quads_[i].texture].rank, i};
    sort_by_key(order_, spare_);
    for (SortEntry& entry : order_)
        entry.key = static_cast<std::uint32_t>(quads_[entry.index].layer) ^ 0x80000000U;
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
    ui_textures_.after_frame();
    for (const ImDrawList* list : lists_of(ui)) {
        for (const ImDrawCmd& command : list->CmdBuffer) {
            if (draws(command) && !ui_textures_.has(texture_of(command)))
                texture_number(texture_of(command), assets);
        }
    }
    sort_quads();
    return first_error_ ? Result<>(*first_error_) : Result<>();
}

bool Painter::paint_sprites() {
    for (const SortEntry& entry : order_) {
        const SpriteQuad& sprite = quads_[entry.index];
        const Texture& image = textures_[sprite.texture];
        batch_.use(image.texture.get(), image.size);
        batch_.add(sprite.quad);
    }
    return batch_.finish();
}

bool Painter::paint_ui_shapes(const ImDrawList& list, const ImDrawCmd& command, SDL_Texture* texture) {
    const ImDrawVert& first = list.VtxBuffer.Data[command.VtxOffset];
    constexpr int stride = sizeof(ImDrawVert);
    // ImGui packs a colour's bytes in the order of SDL_Color.
    return SDL_RenderGeometryRaw(renderer_, texture, &first.pos.x, stride,
                                 reinterpret_cast<const SDL_Color*>(&first.col), stride,
                                 &ui_coordinates_[command.VtxOffset].x, sizeof(SDL_FPoint),
                                 list.VtxBuffer.Size - static_cast<int>(command.VtxOffset),
                                 list.IdxBuffer.Data + command.IdxOffset, static_cast<int>(command.ElemCount),
                                 sizeof(ImDrawIdx)) == 0;
}

bool Painter::paint_ui_images(const ImDrawList& list, const ImDrawCmd& command, const Texture& image,
                              const SDL_Rect& clip) {
    const std::span indices(list.IdxBuffer.Data + command.IdxOffset, command.ElemCount);
    const auto corner = [&](std::size_t index) {
        const ImDrawVert& vertex = list.VtxBuffer.Data[command.VtxOffset + indices[index]];
        return Corner{{vertex.pos.x, vertex.pos.y},
                      Vec2{vertex.uv.x, vertex.uv.y} * image.size,
                      std::bit_cast<Color>(vertex.col)};
    };
    batch_.use(image.texture.get(), image.size);
    for (std::size_t at = 0; at + 3 <= indices.size(); at += 3) {
        // Dear ImGui writes a quad as the triangles a, b, c and a, c, d.
        const bool paired =
            at + 6 <= indices.size() && indices[at + 3] == indices[at] && indices[at + 4] == indices[at + 2];
        const auto quad =
            paired ? as_quad(corner(at), corner(at + 1), corner(at + 2), corner(at + 5)) : std::nullopt;
        if (quad) {
            batch_.add_tiled(*quad, clip);
            at += 3;
        } else {
            batch_.add(std::array{corner(at), corner(at + 1), corner(at + 2)});
        }
    }
    return batch_.finish();
}

bool Painter::paint_ui(const ImDrawList& list, Vec2 screen) {
    // SDL refuses text if any vertex that comes with it, even one of a tiled image, is outside the texture.
    ui_coordinates_.clear();
    for (const ImDrawVert& vertex : list.VtxBuffer) {
        ui_coordinates_.push_back({std::clamp(vertex.uv.x, 0.0F, 1.0F), std::clamp(vertex.uv.y, 0.0F, 1.0F)});
    }
    for (const ImDrawCmd& command : list.CmdBuffer) {
        if (command.UserCallback != nullptr) run_callback(list, command);
        const auto pixel = [](float at, float most) { return static_cast<int>(std::clamp(at, 0.0F, most)); };
        SDL_Rect clip{pixel(command.ClipRect.x, screen.x), pixel(command.ClipRect.y, screen.y), 0, 0};
        clip.w = pixel(command.ClipRect.z, screen.x) - clip.x;
        clip.h = pixel(command.ClipRect.w, screen.y) - clip.y;
        if (!draws(command) || clip.w <= 0 || clip.h <= 0) continue;
        SDL_RenderSetClipRect(renderer_, &clip);

        const void* const id = texture_of(command);
        if (ui_textures_.has(id)) {
            if (!paint_ui_shapes(list, command, ui_textures_.get(id))) return false;
        } else {
            const auto* const name = static_cast<const InternedName*>(id);
            if (!paint_ui_images(list, command, textures_[name != nullptr ? name->number : 0], clip))
                return false;
        }
    }
    return true;
}

Result<> Painter::paint(const ImDrawData& ui) {
    SDL_RenderSetClipRect(renderer_, nullptr);
    SDL_SetRenderDrawColor(renderer_, background_.r, background_.g, background_.b, 255);
    const auto paint_list = [&](const ImDrawList* list) {
        return paint_ui(*list, {ui.DisplaySize.x, ui.DisplaySize.y});
    };
    if (SDL_RenderClear(renderer_) != 0 || !paint_sprites() ||
        !std::ranges::all_of(lists_of(ui), paint_list)) {
        return sdl_error("Cannot draw");
    }
    return {};
}

}  // namespace weft::detail
