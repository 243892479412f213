#pragma once

#include <deque>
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
    void read_pads();

    std::deque<SDL_Event> waiting_;
    std::vector<SDL_Event> polled_;
    std::vector<SdlPointer<SDL_GameController>> pads_;
};

}  // namespace weft::detail
