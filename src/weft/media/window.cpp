// A window owns SDL's objects and takes each frame through its parts: `Devices` reads the events, `Ui` starts
// Dear ImGui's frame, and `Painter` draws. With no display, the same code draws on a surface in memory.

#include <weft/media/window.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include <weft/media/canvas.hpp>
#include <weft/media/private/devices.hpp>
#include <weft/media/private/painter.hpp>
#include <weft/media/private/ui.hpp>

#include <imgui.h>

namespace weft::detail {

/// Keeps some of SDL's subsystems started. SDL counts their users, so a host's own use is undisturbed.
class Subsystems {
public:
    Subsystems() = default;
    Subsystems(const Subsystems&) = delete;
    Subsystems& operator=(const Subsystems&) = delete;
    ~Subsystems() {
        for (; !started_.empty(); started_.pop_back()) SDL_QuitSubSystem(started_.back());
    }

    bool start(std::uint32_t subsystem) {
        if (SDL_InitSubSystem(subsystem) != 0) return false;
        started_.push_back(subsystem);
        return true;
    }

private:
    std::vector<std::uint32_t> started_;
};

}  // namespace weft::detail

namespace weft::media {
namespace {

using detail::sdl_error;
using detail::SdlPointer;
using detail::Subsystems;

bool a_window_is_open = false;

/// With no display, SDL falls back on a driver that shows nothing.
bool video_is_visible() {
    const std::string_view driver = SDL_GetCurrentVideoDriver();
    return driver != "offscreen" && driver != "dummy" && driver != "evdev";
}

Image make_disc() {
    constexpr int side = 64;
    constexpr float radius = side / 2.0F;
    Image image(side, side);
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            const space::Vec2 pixel{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F};
            const float cover = std::clamp((radius - distance(pixel, {radius, radius})) / 1.5F, 0.0F, 1.0F);
            image.at(x, y) = {255, 255, 255, static_cast<std::uint8_t>(255 * cover)};
        }
    }
    return image;
}

std::uint32_t frames_presented(const World& world) {
    const auto* const poses = world.try_resource<Poses>();
    return poses != nullptr ? detail::CanvasAccess::frames(*poses) : 0;
}

}  // namespace

// Members are destroyed last to first, so each outlives those that use it.
struct Window::Parts {
    Parts(App& shown, WindowOptions chosen) : app(shown), options(std::move(chosen)) {}

    Result<> open_on_display() {
        if (!subsystems.start(SDL_INIT_VIDEO)) return sdl_error("Cannot open a window");
        if (!video_is_visible()) return Error("Cannot open a window: there is no display.");
        window.reset(SDL_CreateWindow(options.title.c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                      options.width, options.height, SDL_WINDOW_RESIZABLE));
        if (window)
            renderer.reset(
                SDL_CreateRenderer(window.get(), -1, options.vsync ? SDL_RENDERER_PRESENTVSYNC : 0));
        if (!renderer) return sdl_error("Cannot open a window");
        return {};
    }

    Result<> open_in_memory() {
        window.reset();
        surface.reset(
            SDL_CreateRGBSurfaceWithFormat(0, options.width, options.height, 32, SDL_PIXELFORMAT_RGB888));
        if (surface) renderer.reset(SDL_CreateSoftwareRenderer(surface.get()));
        if (!renderer || !subsystems.start(SDL_INIT_EVENTS)) return sdl_error("Cannot draw in memory");
        return {};
    }

    [[nodiscard]] SDL_Point size() const {
        SDL_Point pixels{options.width, options.height};
        if (window) SDL_GetWindowSize(window.get(), &pixels.x, &pixels.y);
        return pixels;
    }

    double seconds_since_last_frame() {
        const std::uint64_t now = SDL_GetPerformanceCounter();
        const std::uint64_t then = std::exchange(last_counter, now);
        if (!window || then == 0) return 1.0 / 60;
        return static_cast<double>(now - then) / static_cast<double>(SDL_GetPerformanceFrequency());
    }

    /// The world that this frame presented. That is the scene in which the frame began, unless a switch came
    /// before it was presented.
    [[nodiscard]] World& presented_world() const {
        if (Scene* const first = app.try_scene(first_scene)) {
            if (frames_presented(first->world) != first_scene_frames) return first->world;
        }
        return app.active().world;
    }

    /// A scene that is left misses the releases that follow, and may not come back for minutes.
    void drop_input_of_scene_left() const {
        Scene* const first = app.try_scene(first_scene);
        if (first == nullptr || first == &app.active()) return;
        if (auto* const queue = first->world.try_resource<InputQueue>()) {
            queue->discard();
            queue->push({.mouse = queue->frame().mouse, .mouse_world = queue->frame().mouse_world});
        }
    }

    App& app;
    WindowOptions options;
    detail::Override<bool> claim{a_window_is_open, true};
    Subsystems subsystems;
    SdlPointer<SDL_Window> window;
    SdlPointer<SDL_Surface> surface;
    SdlPointer<SDL_Renderer> renderer;
    std::optional<detail::Painter> painter;
    std::optional<detail::Ui> ui;
    detail::Devices devices;
    std::string first_scene;  // The one in which the frame began.
    std::uint32_t first_scene_frames = 0;
    space::Vec2 viewport;
    std::uint64_t last_counter = 0;
    bool in_frame = false;
    bool drawn = false;
};

Result<Window> Window::open(App& app, const WindowOptions& options) {
    if (a_window_is_open)
        return Error("Cannot open a window: another is open, and SDL has one queue of events.");
    if (std::min(options.width, options.height) < 1 ||
        std::max(options.width, options.height) > Image::max_side) {
        return Error("Cannot open a window: its width and height must be from 1 to " +
                     std::to_string(Image::max_side) + ".");
    }
    SDL_SetMainReady();
    auto parts = std::make_unique<Parts>(app, options);
    Result<> opened;
    if (options.display != Display::none) opened = parts->open_on_display();
    if (options.display == Display::none || (!opened && options.display == Display::automatic)) {
        opened = parts->open_in_memory();
    }
    if (!opened) return opened.error();
    if (parts->window) parts->subsystems.start(SDL_INIT_GAMECONTROLLER);  // A game runs without it.

    parts->painter.emplace(parts->renderer.get(), options.pixelated);
    parts->ui.emplace(parts->window.get(), parts->renderer.get());
    if (app.try_resource<Assets>() == nullptr) app.set_resource(Assets(options.assets));
    app.resource<Assets>().put(disc, make_disc());
    return Window(std::move(parts));
}

Window::Window(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Window::Window(Window&& other) noexcept = default;
Window& Window::operator=(Window&& other) noexcept = default;
Window::~Window() = default;

double Window::begin_frame() {
    Parts& parts = *parts_;
    if (std::exchange(parts.in_frame, true)) ImGui::EndFrame();  // An exception cut the last frame short.
    const double seconds = parts.seconds_since_last_frame();
    const std::vector<SDL_Event>& events = parts.devices.poll();
    const auto happened = [&](SDL_EventType type) {
        return std::ranges::any_of(events, [&](const SDL_Event& event) { return event.type == type; });
    };
    if (happened(SDL_QUIT)) parts.app.quit();

    parts.viewport = {static_cast<float>(parts.size().x), static_cast<float>(parts.size().y)};
    // SDL_RENDER_TARGETS_RESET needs no answer, since no texture here is a render target.
    parts.painter->begin_frame(happened(SDL_RENDER_DEVICE_RESET));
    parts.ui->begin_frame(events, parts.viewport, seconds);
    parts.devices.apply(ImGui::GetIO().WantTextInput, ImGui::GetIO().WantCaptureMouse);

    World& world = parts.app.active().world;
    parts.first_scene = parts.app.active().name;
    parts.first_scene_frames = frames_presented(world);
    Input& input = parts.devices.input;
    if (auto* const camera = world.try_resource<Camera>()) {
        camera->viewport = parts.viewport;
        input.mouse_world = camera->to_world(input.mouse);
    }
    if (auto* const queue = world.try_resource<InputQueue>()) queue->push(input);
    return seconds;
}

Result<> Window::end_frame() {
    Parts& parts = *parts_;
    if (!std::exchange(parts.in_frame, false))
        detail::fail("end_frame() was called with no begin_frame() before it.");
    ImGui::Render();
    const ImDrawData& ui = *ImGui::GetDrawData();

    parts.drop_input_of_scene_left();
    World& world = parts.presented_world();
    const auto* const scene_camera = world.try_resource<Camera>();
    Camera camera = scene_camera != nullptr ? *scene_camera : Camera{};
    camera.viewport = parts.viewport;
    std::span<const detail::PlacedSprite> sprites;
    if (auto* const canvas = world.try_resource<Canvas>()) sprites = detail::CanvasAccess::sprites(*canvas);
    parts.drawn = true;

    const Result<> prepared = parts.painter->prepare(sprites, camera, ui, parts.app.resource<Assets>());
    const Result<> painted = parts.painter->paint(ui);
    SDL_RenderPresent(parts.renderer.get());
    return prepared ? painted : prepared;
}

Result<Image> Window::capture() {
    Parts& parts = *parts_;
    if (parts.in_frame || !parts.drawn) {
        detail::fail("capture() needs a finished frame. Call it after end_frame() and before begin_frame().");
    }
    // Presenting leaves a graphics card's buffer undefined, so the frame is drawn once more.
    if (parts.window) {
        if (const Result<> painted = parts.painter->paint(*ImGui::GetDrawData()); !painted)
            return painted.error();
    }
    Image image(parts.size().x, parts.size().y);
    const SDL_Rect whole{0, 0, image.width(), image.height()};
    if (SDL_RenderReadPixels(parts.renderer.get(), &whole, SDL_PIXELFORMAT_RGBA32, image.data(),
                             4 * whole.w) != 0) {
        return sdl_error("Cannot read the window's pixels");
    }
    return image;
}

const Input& Window::input() const {
    return parts_->devices.input;
}

bool Window::on_display() const {
    return parts_->window != nullptr;
}

Result<> Window::run() {
    return run([this](double seconds) { parts_->app.run(seconds); });
}

Result<> Window::start_run() const {
    if (on_display() || parts_->options.frames != 0 || parts_->options.display == Display::none) return {};
    return Error(
        "There is no display, so nobody could see or close the window. To run in memory, set `frames` or "
        "`Display::none` in the WindowOptions.");
}

bool Window::keeps_running(std::uint64_t frame) const {
    return parts_->app.running() && (parts_->options.frames == 0 || frame < parts_->options.frames);
}

Result<> Window::end_run_frame() {
    Result<> result = end_frame();
    if (parts_->options.stop_on_error) return result;
    detail::exit_status(result);
    return {};
}

Result<> Window::finish_run() {
    if (parts_->options.screenshot.empty() || !parts_->drawn) return {};
    const Result<Image> image = capture();
    return image ? save_png(*image, parts_->options.screenshot) : image.error();
}

int run(App& app, const WindowOptions& options) {
    return run(app, options, [&app](double seconds) { app.run(seconds); });
}

}  // namespace weft::media

int weft::detail::exit_status(const Result<>& result) {
    if (result) return EXIT_SUCCESS;
    std::fprintf(stderr, "%s\n", result.error().what());
    return EXIT_FAILURE;
}
