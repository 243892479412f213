#pragma once

#include <ostream>

#include <gtest/gtest.h>

#include <weft/media.hpp>

namespace weft::media {

inline void PrintTo(Color color, std::ostream* stream) {
    *stream << '{' << +color.r << ", " << +color.g << ", " << +color.b << ", " << +color.a << '}';
}

/// A scene in a window of 100 x 100 pixels in memory. The world's origin is at pixel (50, 50).
class Screen : public testing::Test {
protected:
    static constexpr double step = 1.0 / 60;
    static constexpr Color black{0, 0, 0};

    Screen() {
        install(scene);
        camera().background = black;
    }

    Camera& camera() { return world.resource<Camera>(); }

    Result<> frame(double seconds = step) {
        window.begin_frame();
        app.run(seconds);
        return window.end_frame();
    }

    App app;
    Scene& scene = app.scene("test");
    World& world = scene.world;
    Window window = *Window::open(app, {.width = 100, .height = 100, .display = Display::none});
};

}  // namespace weft::media
