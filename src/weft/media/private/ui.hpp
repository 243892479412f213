#pragma once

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
    Ui(SDL_Window* window, bool software);
    Ui(const Ui&) = delete;
    Ui& operator=(const Ui&) = delete;
    ~Ui();

    void begin_frame(std::span<const SDL_Event> events, space::Vec2 size, double seconds);

private:
    void note(const SDL_Event& event);

    static inline const ImVec2 no_mouse{-FLT_MAX, -FLT_MAX};

    ImGuiContext* context_;
    bool has_backend_;
    ImVec2 mouse_ = no_mouse;
    std::array<bool, 3> buttons_{};
    unsigned modifiers_ = 0;
};

}  // namespace weft::detail
