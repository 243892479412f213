#pragma once

// Hosts Dear ImGui, from 1.86 to 1.92. It must see exactly the events that the game sees in a frame, so that
// the two agree on whom a click is for.

#include <array>
#include <span>

#include <weft/media/private/sdl.hpp>
#include <weft/space/vec2.hpp>

#include <imgui.h>

namespace weft::detail {

/// A Dear ImGui context, and what its SDL backend leaves to the host.
class Ui {
public:
    /// The window is null when drawing in memory.
    Ui(SDL_Window* window, SDL_Renderer* renderer);
    Ui(const Ui&) = delete;
    Ui& operator=(const Ui&) = delete;
    ~Ui();

    void begin_frame(std::span<const SDL_Event> events, space::Vec2 size, double seconds);

private:
    void note(const SDL_Event& event);
    void overrule_backend() const;

    static inline const ImVec2 no_mouse{-FLT_MAX, -FLT_MAX};

    ImGuiContext* context_;
    bool has_backend_;
    ImVec2 mouse_ = no_mouse;
    std::array<bool, 3> buttons_{};
    unsigned modifiers_ = 0;
    bool host_had_text_input_ = false;
    bool typing_ = false;
};

}  // namespace weft::detail
