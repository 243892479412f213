// Dear ImGui's SDL backend handles keys, text, the clipboard and the cursor. The mouse is tracked here, so
// that it works in memory too, and SDL's text input is on only while a text box is being edited.

#include <weft/media/private/ui.hpp>

#include <algorithm>
#include <utility>

#if IMGUI_VERSION_NUM < 18930
#include <imgui_impl_sdl.h>
#else
#include <imgui_impl_sdl2.h>
#endif

namespace weft::detail {
namespace {

/// While text input is on, an input method takes letter keys for itself. SDL starts with it on.
void set_text_input(bool on) {
    if (on) {
        SDL_StartTextInput();
    } else {
        SDL_StopTextInput();
    }
}

}  // namespace

Ui::Ui(SDL_Window* window, SDL_Renderer* renderer)
    : context_(ImGui::CreateContext()), has_backend_(window != nullptr) {
    ImGui::SetCurrentContext(context_);
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;  // Leave no file in the working directory.
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
#if IMGUI_VERSION_NUM >= 18700
    io.ConfigInputTrickleEventQueue = false;  // `Devices` has spread the events over frames already.
#endif
#if IMGUI_VERSION_NUM >= 19200
    io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
#endif
#if IMGUI_VERSION_NUM >= 19280
    ImGui::GetPlatformIO().DrawCallback_ResetRenderState = [](const ImDrawList*, const ImDrawCmd*) {};
#endif
    // SDL's software triangles have whole-pixel corners, which garble a one-pixel fringe.
    ImGui::GetStyle().AntiAliasedFill = ImGui::GetStyle().AntiAliasedLines = !is_software(renderer);
    if (!has_backend_) return;
#if IMGUI_VERSION_NUM < 18700
    ImGui_ImplSDL2_InitForSDLRenderer(window);
#else
    ImGui_ImplSDL2_InitForSDLRenderer(window, renderer);
#endif
    host_had_text_input_ = SDL_IsTextInputActive() == SDL_TRUE;
    set_text_input(false);
}

Ui::~Ui() {
    if (has_backend_) {
        set_text_input(host_had_text_input_);
        ImGui_ImplSDL2_Shutdown();
    }
    ImGui::DestroyContext(context_);
}

void Ui::begin_frame(std::span<const SDL_Event> events, space::Vec2 size, double seconds) {
    for (const SDL_Event& event : events) note(event);
    if (has_backend_) ImGui_ImplSDL2_NewFrame();
    overrule_backend();
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = {size.x, size.y};
    io.DeltaTime = std::max(static_cast<float>(seconds), 1e-6F);
    ImGui::NewFrame();
    // Only a change is passed on, so a host with a text box of its own can turn text input on itself.
    if (has_backend_ && std::exchange(typing_, io.WantTextInput) != io.WantTextInput) set_text_input(typing_);
}

// The backend asks SDL how the mouse is now, which may be ahead of this frame's events. Before 1.87 it does
// the same for the modifiers.
void Ui::overrule_backend() const {
    ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM < 18700
    io.MousePos = mouse_;
    std::ranges::copy(buttons_, io.MouseDown);
    io.KeyCtrl = (modifiers_ & KMOD_CTRL) != 0;
    io.KeyShift = (modifiers_ & KMOD_SHIFT) != 0;
    io.KeyAlt = (modifiers_ & KMOD_ALT) != 0;
#else
    io.AddMousePosEvent(mouse_.x, mouse_.y);
    for (int button = 0; const bool down : buttons_) io.AddMouseButtonEvent(button++, down);
#endif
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
