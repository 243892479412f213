// The two ways in which Dear ImGui hands over its fonts' pixels. Each version uses one of the two calls.

#include <weft/media/private/ui_textures.hpp>

#include <span>
#include <vector>

#include <weft/media/image.hpp>

#include <imgui.h>

namespace weft::detail {

#if IMGUI_VERSION_NUM < 19200

void UiTextures::before_frame() {
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    const auto id = reinterpret_cast<ImTextureID>(&atlas);
    if (has(&atlas) && atlas.IsBuilt() && atlas.TexID == id) return;
    unsigned char* pixels = nullptr;
    int width = 0;
    int height = 0;
    atlas.GetTexDataAsRGBA32(&pixels, &width, &height);
    textures_[&atlas] = make_texture(renderer_, pixels, width, height, SDL_ScaleModeLinear);
    atlas.SetTexID(id);
}

void UiTextures::after_frame() {}

#else

namespace {

/// An atlas may be asked to keep only the opacity of each pixel.
std::vector<media::Color> white_with_opacity(const ImTextureData& data) {
    std::vector<media::Color> pixels;
    for (const unsigned char opacity :
         std::span(data.Pixels, static_cast<std::size_t>(data.GetSizeInBytes()))) {
        pixels.push_back({.a = opacity});
    }
    return pixels;
}

}  // namespace

void UiTextures::before_frame() {}

void UiTextures::after_frame() {
    for (ImTextureData* const data : ImGui::GetPlatformIO().Textures) {
        if (data->Status == ImTextureStatus_WantDestroy || data->Status == ImTextureStatus_Destroyed) {
            textures_.erase(data);
            data->SetTexID(ImTextureID_Invalid);
            data->SetStatus(ImTextureStatus_Destroyed);
            continue;
        }
        if (data->Status == ImTextureStatus_OK && has(data)) continue;

        SdlPointer<SDL_Texture>& texture = textures_[data];
        if (data->Format == ImTextureFormat_Alpha8) {
            texture = make_texture(renderer_, white_with_opacity(*data).data(), data->Width, data->Height,
                                   SDL_ScaleModeLinear);
        } else if (texture && data->Status == ImTextureStatus_WantUpdates) {
            const ImTextureRect part = data->UpdateRect;
            fill_texture(texture.get(), {part.x, part.y, part.w, part.h}, data->GetPixelsAt(part.x, part.y),
                         data->GetPitch());
        } else {
            texture = make_texture(renderer_, data->Pixels, data->Width, data->Height, SDL_ScaleModeLinear);
        }
        data->SetTexID(reinterpret_cast<ImTextureID>(data));
        data->SetStatus(ImTextureStatus_OK);
    }
}

#endif

}  // namespace weft::detail
