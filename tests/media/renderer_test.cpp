// What SDL's renderer and Dear ImGui's textures need of the window, checked pixel by pixel.

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <imgui.h>

#include "media/screen.hpp"

namespace weft::media {
namespace {

using space::Transform;
using space::Vec2;

constexpr Color red{255, 0, 0};
constexpr Color green{0, 255, 0};

/// Tells each pixel of a sheet from its neighbours.
Color mark(int x, int y) {
    return {static_cast<std::uint8_t>(x % 256), static_cast<std::uint8_t>(y % 256), 255};
}

Image painted(int width, int height, const std::function<Color(int, int)>& color_at) {
    Image image(width, height);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) image.at(x, y) = color_at(x, y);
    }
    return image;
}

class Rendering : public Screen {
protected:
    static constexpr int sheet_side = 352;

    Rendering() {
        assets.put("sheet", painted(sheet_side, sheet_side, mark));
        assets.put("tile", painted(6, 4, mark));
        scene.schedule.add(stage::render_ui, [this] { ui(*ImGui::GetForegroundDrawList()); });
    }

    static ImTextureID id(AssetName name) { return name.ui_texture<ImTextureID>(); }

    Image picture() {
        frame().value();
        return *window.capture();
    }

    /// Whether the next frame has `expected(x, y)` at each pixel of the area, counted from its corner, and is
    /// black elsewhere.
    testing::AssertionResult shows(Rect area, const std::function<Color(int, int)>& expected) {
        const Image image = picture();
        for (int pixel = 0; pixel < 100 * 100; ++pixel) {
            const int x = pixel % 100 - area.x;
            const int y = pixel / 100 - area.y;
            const bool inside = x >= 0 && y >= 0 && x < area.width && y < area.height;
            const Color wanted = inside ? expected(x, y) : black;
            if (image.data()[pixel] == wanted) continue;
            return testing::AssertionFailure()
                   << "At " << x << ", " << y << " is " << testing::PrintToString(image.data()[pixel])
                   << " in place of " << testing::PrintToString(wanted);
        }
        return testing::AssertionSuccess();
    }

    Assets& assets = app.resource<Assets>();
    std::function<void(ImDrawList&)> ui = [](ImDrawList&) {};
};

TEST_F(Rendering, EveryCellOfASheetKeepsAllItsRowsAndColumns) {
    const Entity cell = world.spawn(Transform{}, Sprite{"sheet"});
    for (int start = 0; start < sheet_side; start += 16) {
        world.get<Sprite>(cell).source = {start, start, 16, 16};
        EXPECT_TRUE(shows({42, 42, 16, 16}, [&](int x, int y) { return mark(start + x, start + y); }))
            << start;
    }
}

TEST_F(Rendering, AFlippedOrQuarterTurnedCellKeepsEveryPixel) {
    const Entity cell = world.spawn(Transform{}, Sprite{.image = "sheet", .source = {192, 96, 16, 10}});
    for (int quarters = 0; quarters < 4; ++quarters) {
        for (const Vec2 scale : {Vec2{1, 1}, Vec2{-1, 1}, Vec2{1, -1}, Vec2{-1, -1}}) {
            const float angle = static_cast<float>(quarters) * space::pi / 2;
            world.set(cell, Transform{{}, angle, scale});
            const Rect area = quarters % 2 == 0 ? Rect{42, 45, 16, 10} : Rect{45, 42, 10, 16};
            const auto expected = [&](int x, int y) {
                const Vec2 pixel{static_cast<float>(area.x + x) - 49.5F,
                                 static_cast<float>(area.y + y) - 49.5F};
                const Vec2 source = detail::turned(pixel, space::direction(-angle)) * scale + Vec2{200, 101};
                return mark(static_cast<int>(source.x), static_cast<int>(source.y));
            };
            EXPECT_TRUE(shows(area, expected)) << quarters << " quarters, " << scale.x << ", " << scale.y;
        }
    }
}

TEST_F(Rendering, ATiltedCellShowsNothingOfItsNeighbours) {
    const Entity cell = world.spawn(Transform{{}, 0.3F, {3, 3}}, Sprite{"stripe"});
    for (int start = 0; start < sheet_side; start += 16) {
        assets.put("stripe",
                   painted(sheet_side, 16, [&](int x, int) { return x / 16 == start / 16 ? green : red; }));
        world.get<Sprite>(cell).source = {start, 0, 16, 16};
        const Image image = picture();
        EXPECT_EQ(image.at(50, 50), green);
        EXPECT_EQ(std::count(image.data(), image.data() + 100 * 100, red), 0) << start;
    }
}

TEST_F(Rendering, NeighbouringTilesLeaveNoGapAtAnyZoom) {
    assets.put("grass", Image(8, 8, green));
    for (int y = -8; y < 8; ++y) {
        for (int x = -8; x < 8; ++x)
            world.spawn(Transform{Vec2{static_cast<float>(x), static_cast<float>(y)} * 8}, Sprite{"grass"});
    }
    for (const float zoom : {1.0F, 1.1F, 1.37F, 2.45F}) {
        camera().zoom = zoom;
        camera().position = {zoom / 3, -zoom / 5};
        EXPECT_TRUE(shows({0, 0, 100, 100}, [](int, int) { return green; })) << zoom;
    }
}

TEST_F(Rendering, APixelMagnifiedBeyondTheWindowKeepsItsColour) {
    world.spawn(Transform{}, Sprite{.image = "tile", .size = {6e4F, 4e4F}, .origin = {0.25F, 0.625F}});
    EXPECT_TRUE(shows({0, 0, 100, 100}, [](int, int) { return mark(1, 2); }));
}

TEST_F(Rendering, DearImGuiShowsEveryCellOfASheetWholeEvenMirrored) {
    for (int start = 0; start < sheet_side; start += 16) {
        const float low = static_cast<float>(start) / sheet_side;
        const float high = static_cast<float>(start + 16) / sheet_side;
        ui = [&](ImDrawList& list) {
            list.AddImage(id("sheet"), {5, 5}, {21, 21}, {high, low}, {low, high});
        };
        EXPECT_TRUE(shows({5, 5, 16, 16}, [&](int x, int y) { return mark(start + 15 - x, start + y); }))
            << start;
    }
}

TEST_F(Rendering, AnImageRepeatsWhereItsCoordinatesGoPastItsEdges) {
    ui = [](ImDrawList& list) { list.AddImage(id("tile"), {10, 20}, {31, 30}, {-0.5F, 2.5F}, {3, 0}); };
    EXPECT_TRUE(shows({10, 20, 21, 10}, [](int x, int y) { return mark((x + 3) % 6, (9 - y) % 4); }));

    // Of these 6 million tiles, few are in sight.
    ui = [](ImDrawList& list) {
        list.AddImage(id("tile"), {-6144, -4096}, {6144, 8192}, {0, 0}, {2048, 3072});
    };
    EXPECT_TRUE(shows({0, 0, 100, 100}, [](int x, int y) { return mark(x % 6, y % 4); }));
}

TEST_F(Rendering, NoCoordinatesOfAnImageSpoilTheRestOfTheFrame) {
    assets.put("grass", Image(8, 8, green));
    constexpr float infinity = std::numeric_limits<float>::infinity();
    for (const float far : {2.0F, -3.0F, 1e9F, infinity, std::nanf("")}) {
        ui = [far](ImDrawList& list) {
            list.AddRectFilled({0, 0}, {10, 10}, IM_COL32(255, 0, 0, 255));
            list.AddImage(id("grass"), {20, 0}, {40, 20}, {0, 0}, {far, far});
            list.AddImageRounded(id("grass"), {50, 0}, {70, 20}, {1, 1}, {far, far}, IM_COL32_WHITE, 5);
            list.AddImage(id("grass"), {80, 0}, {90, 10}, {far, far}, {far, far});
        };
        const Image image = picture();
        EXPECT_EQ(image.at(5, 5), red) << far;
        for (const int x : {30, 60, 85}) EXPECT_EQ(image.at(x, 8), green) << far << " at " << x;
    }
}

TEST_F(Rendering, GlyphsThatComeLaterAreDrawnLikeTheFirst) {
    const auto write = [&](const char* text, float size) {
        ui = [=](ImDrawList& list) { list.AddText(ImGui::GetFont(), size, {0, 0}, IM_COL32_WHITE, text); };
        const Image image = picture();
        EXPECT_FALSE(image == Image(100, 100, black)) << text << " at " << size;
        return image;
    };
    const Image first = write("Weft", 13);
    write("QZ", 13);
    // Since Dear ImGui 1.92, these outgrow the atlas several times.
    for (int size = 20; size < 140; size += 10) write("MWABCDEFGH", static_cast<float>(size));
    EXPECT_TRUE(write("Weft", 13) == first);
}

#if IMGUI_VERSION_NUM >= 19200
TEST_F(Rendering, AnAtlasThatKeepsOnlyOpacityIsDrawn) {
    ImGui::GetIO().Fonts->TexDesiredFormat = ImTextureFormat_Alpha8;
    ui = [](ImDrawList& list) { list.AddText({0, 0}, IM_COL32(0, 255, 0, 255), "W"); };
    const Image image = picture();
    ASSERT_EQ(ImGui::GetIO().Fonts->TexData->Format, ImTextureFormat_Alpha8);
    const auto lit = std::count(image.data(), image.data() + 100 * 100, green);
    EXPECT_GT(lit, 10);
    EXPECT_LT(lit, 40);  // Its box has more.
}
#endif

// The software renderer loses nothing, so the test changes the pixels behind the textures' backs.
TEST_F(Rendering, EveryTextureIsMadeAgainInTheFrameAfterTheDeviceIsReset) {
    world.spawn(Transform{}, Sprite{"tile"});
    ui = [](ImDrawList& list) { list.AddText({0, 0}, IM_COL32_WHITE, "Weft"); };
    const Image before = picture();

    const_cast<Image&>(**assets.load<Image>("tile")).at(3, 2) = red;
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
#if IMGUI_VERSION_NUM < 19200
    std::fill_n(atlas.TexPixelsRGBA32, atlas.TexWidth * atlas.TexHeight, IM_COL32(0, 255, 0, 255));
#else
    std::fill_n(static_cast<ImU32*>(atlas.TexData->GetPixels()), atlas.TexData->Width * atlas.TexData->Height,
                IM_COL32(0, 255, 0, 255));
#endif
    ASSERT_TRUE(picture() == before);

    // The clicks take several frames, and the reset must not wait behind them.
    for (const SDL_EventType type : {SDL_MOUSEBUTTONDOWN, SDL_MOUSEBUTTONUP, SDL_MOUSEBUTTONDOWN}) {
        SDL_Event click{type};
        click.button.button = SDL_BUTTON_LEFT;
        SDL_PushEvent(&click);
    }
    SDL_Event reset{SDL_RENDER_DEVICE_RESET};
    SDL_PushEvent(&reset);
    const Image after = picture();
    EXPECT_EQ(after.at(50, 50), red);
    EXPECT_EQ(after.at(3, 6), green);
}

}  // namespace
}  // namespace weft::media
