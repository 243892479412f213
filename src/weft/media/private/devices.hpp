#pragma once

// Reads the keyboard, the mouse and the gamepads. SDL's events wait in a queue here, which hands them out a
// frame at a time, and in which all gamepads have already become one.

#include <deque>
#include <set>
#include <utility>
#include <vector>

#include <weft/media/input.hpp>
#include <weft/media/private/sdl.hpp>

namespace weft::detail {

/// Turns SDL's events into `Input`.
class Devices {
public:
    /// The events for one frame. A key changes at most once in them, and the mouse stays where it clicked;
    /// the rest wait for the next frame. So a slow frame loses no tap, in the game or in Dear ImGui.
    const std::vector<SDL_Event>& poll();

    /// Applies the polled events. Presses meant for the user interface are left out; releases never are.
    void apply(bool ui_has_keyboard, bool ui_has_mouse);

    media::Input input;

private:
    void enqueue(const SDL_Event& event);
    bool changes_combined_pad(const SDL_ControllerButtonEvent& event);
    void release_mouse_buttons(std::uint32_t window);
    void open_pads();
    void read_pads();

    std::deque<SDL_Event> waiting_;
    std::vector<SDL_Event> polled_;
    std::vector<SdlPointer<SDL_GameController>> pads_;
    bool pads_are_known_ = false;
    // What is held once every waiting event has been applied.
    std::set<std::pair<std::uint8_t, SDL_JoystickID>> pad_buttons_;
    std::set<std::uint8_t> mouse_buttons_;
};

}  // namespace weft::detail
