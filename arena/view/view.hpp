// Everything that draws. It only reads the game's state, so a run is the same with or without it.
#pragma once

#include <string>

#include <weft/media.hpp>

#include "game.hpp"

namespace arena {

/// A resource of the app: what the host wants the player to see.
struct Overlay {
    std::string notice{};
    float notice_seconds = 0;
    bool rewinding = false;
    float reserve = 1;     ///< How much of the rewind is left, from 0 to 1.
    bool coop = false;     ///< There is no rewinding, saving or pausing then.
    bool waiting = false;  ///< A co-op game has yet to begin.

    void announce(std::string text) {
        notice = std::move(text);
        notice_seconds = 2 + static_cast<float>(notice.size()) / 20;
    }
};

/// Opens a window with Arena's title and fonts. Throws if it cannot.
weft::media::Window open_window(weft::App& app, weft::media::WindowOptions options);

/// Adds the presentation systems to the scene "game".
void add_view(Game& game);

/// Adds the scenes "menu" and "pause". It needs the view.
void add_menus(Game& game);

}  // namespace arena
