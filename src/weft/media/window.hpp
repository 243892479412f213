#pragma once

// A window feeds a scene's transient resources before each frame, and draws from them afterwards. With no
// display it draws in memory instead, so tests can run the same program. No SDL header is included here.

#include <cstdint>
#include <memory>
#include <string>

#include <weft/media/image.hpp>
#include <weft/media/input.hpp>
#include <weft/weft.hpp>

namespace weft::detail {

/// Prints the error, if there is one, and returns what `main` should.
int exit_status(const Result<>& result);

}  // namespace weft::detail

namespace weft::media {

/// Whether a `Window` is on a display.
enum class Display {
    /// On a display if there is one, else in memory.
    automatic,
    /// On a display, or not at all.
    required,
    /// In memory, drawn in software.
    none,
};

/// How to open a `Window`.
struct WindowOptions {
    /// In UTF-8.
    std::string title = "Weft";
    /// In pixels. The player can resize the window.
    int width = 1280;
    /// In pixels.
    int height = 720;
    /// The folder for the app's `Assets`, unless it has that resource already. Empty is the working
    /// directory.
    std::string assets{};
    /// Whether to use a display.
    Display display = Display::automatic;
    /// Whether frames wait for the display's refresh.
    bool vsync = true;
    /// Whether scaled images show square pixels rather than being smoothed.
    bool pixelated = false;
    /// Whether `run` ends at an error such as a missing image. If not, it prints the error and goes on.
    bool stop_on_error = true;
    /// If not zero, `run` ends after this many frames.
    std::uint64_t frames = 0;
    /// If not empty, `run` saves its last frame there as a PNG.
    std::string screenshot{};
};

/// Shows an app's active scene, feeds it input and hosts Dear ImGui. A scene needs `media::install` for the
/// first two. Use a window on the main thread only, and do not let it outlive or move away from its app.
class Window {
public:
    /// Opens the window, and gives the app an `Assets` resource if it has none. One may be open at a time.
    [[nodiscard]] static Result<Window> open(App& app, const WindowOptions& options = {});

    /// Takes over the other's window.
    Window(Window&& other) noexcept;
    /// Closes this window and takes over the other's.
    Window& operator=(Window&& other) noexcept;
    /// Closes the window.
    ~Window();

    /// Runs the app frame by frame until it quits, the player closes the window or `frames` have passed.
    /// It ends early with the first error of `end_frame`, unless `stop_on_error` is off.
    Result<> run();

    /// Like `run()`, but calls `advance(seconds)` in place of `app.run(seconds)`. It may step, restore or
    /// merely present a scene.
    template <class Advance>
    Result<> run(Advance advance) {
        Result<> result = start_run();
        for (std::uint64_t frame = 0; result && keeps_running(frame); ++frame) {
            advance(begin_frame());
            result = end_run_frame();
        }
        return result ? finish_run() : result;
    }

    /// Reads the devices, pushes their input to the active scene and starts a Dear ImGui frame. Closing the
    /// window quits the app. Returns the seconds since the last call; with no display, always a sixtieth.
    double begin_frame();

    /// Draws the active scene's `Canvas`, then Dear ImGui, and shows the result. An image that cannot be
    /// loaded is drawn in magenta, and is an error in the first frame that needs it.
    Result<> end_frame();

    /// The pixels of the last frame. Call it between frames.
    [[nodiscard]] Result<Image> capture();

    /// This frame's input, for the host's own keys. The next `begin_frame` overwrites it.
    [[nodiscard]] const Input& input() const;

    /// Whether the window is on a display.
    [[nodiscard]] bool on_display() const;

private:
    struct Parts;

    explicit Window(std::unique_ptr<Parts> parts);
    [[nodiscard]] Result<> start_run() const;
    [[nodiscard]] bool keeps_running(std::uint64_t frame) const;
    Result<> end_run_frame();
    Result<> finish_run();

    std::unique_ptr<Parts> parts_;
};

/// Opens a window and runs the app in it. Returns 0, or prints the error and returns 1, as `main` would.
[[nodiscard]] int run(App& app, const WindowOptions& options = {});

/// Opens a window and runs the app in it, but calls `advance(seconds)` in place of `app.run(seconds)`.
/// Returns the status for `main`.
template <class Advance>
[[nodiscard]] int run(App& app, const WindowOptions& options, Advance advance) {
    Result<Window> window = Window::open(app, options);
    return detail::exit_status(window ? window->run(std::move(advance)) : window.error());
}

}  // namespace weft::media
