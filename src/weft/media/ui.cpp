#include <weft/media/private/ui.hpp>

#include <algorithm>

#include <imgui_impl_sdl.h>

namespace weft::detail {

Ui::Ui(SDL_Window* window, bool software)
    : context_(ImGui::CreateContext()), has_backend_(window != nullptr) {
    ImGui::SetCurrentContext(context_);
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;  // Leave no file in the working directory.
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    // SDL's software triangles have whole-pixel corners, which garble a one-pixel fringe.
    ImGui::GetStyle().AntiAliasedFill = ImGui::GetStyle().AntiAliasedLines = !software;
    if (has_backend_) ImGui_ImplSDL2_InitForSDLRenderer(window);
}

Ui::~Ui() {
    if (has_backend_) ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext(context_);
}

void Ui::begin_frame(std::span<const SDL_Event> events, space::Vec2 size, double seconds) {
    for (const SDL_Event& event : events) note(event);
    if (has_backend_) ImGui_ImplSDL2_NewFrame();
    // The backend asks SDL how the mouse and the modifiers are now, which may be ahead of these events.
    ImGuiIO& io = ImGui::GetIO();
    io.MousePos = mouse_;
    std::ranges::copy(buttons_, io.MouseDown);
    io.KeyCtrl = (modifiers_ & KMOD_CTRL) != 0;
    io.KeyShift = (modifiers_ & KMOD_SHIFT) != 0;
    io.KeyAlt = (modifiers_ & KMOD_ALT) != 0;
    io.DisplaySize = {size.x, size.y};
    io.DeltaTime = std::max(static_cast<float>(seconds), 1e-6F);
    ImGui::NewFrame();
}

void Ui::note(const SDL_Event& event) {
    if (has_backend_) ImGui_ImplSDL2_ProcessEvent(&event);
    if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) {
        modifiers_ = event.key.keysym.mod;
    } else if (event.type == SDL_MOUSEMOTION) {
        mouse_ = {static_cast<float>(event.motion.x), static_cast<float>(event.motion.y)};
    } else if (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_LEAVE) {
        mouse_ = no_mouse;
    } else if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) {
        constexpr std::array in_imgui_order{SDL_BUTTON_LEFT, SDL_BUTTON_RIGHT, SDL_BUTTON_MIDDLE};
        for (std::size_t i = 0; i < buttons_.size(); ++i) {
            if (event.button.button == in_imgui_order[i]) buttons_[i] = event.type == SDL_MOUSEBUTTONDOWN;
        }
    }
}

}  // namespace weft::detail
