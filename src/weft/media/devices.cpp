// Buttons come from SDL's events, so that no tap is lost. Sticks and triggers are read once a frame.

#include <weft/media/private/devices.hpp>

#include <algorithm>
#include <bitset>
#include <optional>

namespace weft::detail {
namespace {

using media::Key;

/// A stretch of SDL's codes whose keys are listed in the same order.
struct KeyRange {
    int first_code;
    int last_code;
    Key first_key;
    Key last_key;

    consteval KeyRange(int from_code, int to_code, Key from_key, Key to_key)
        : first_code(from_code), last_code(to_code), first_key(from_key), last_key(to_key) {
        if (last_code - first_code != static_cast<int>(last_key) - static_cast<int>(first_key)) {
            fail("The two ranges differ in length.");
        }
    }
};

constexpr std::array keyboard_keys{
    KeyRange{SDL_SCANCODE_A, SDL_SCANCODE_BACKSLASH, Key::a, Key::backslash},
    KeyRange{SDL_SCANCODE_SEMICOLON, SDL_SCANCODE_KP_PERIOD, Key::semicolon, Key::keypad_period},
    KeyRange{SDL_SCANCODE_LCTRL, SDL_SCANCODE_RGUI, Key::left_ctrl, Key::right_super}};
constexpr std::array mouse_keys{
    KeyRange{SDL_BUTTON_LEFT, SDL_BUTTON_X2, Key::mouse_left, Key::mouse_forward}};
constexpr std::array pad_keys{
    KeyRange{SDL_CONTROLLER_BUTTON_A, SDL_CONTROLLER_BUTTON_DPAD_RIGHT, Key::pad_a, Key::pad_right}};

struct KeyChange {
    Key key;
    bool down;
};

std::optional<KeyChange> look_up(std::span<const KeyRange> ranges, int code, bool down) {
    for (const KeyRange& range : ranges) {
        if (code < range.first_code || code > range.last_code) continue;
        return KeyChange{static_cast<Key>(static_cast<int>(range.first_key) + code - range.first_code), down};
    }
    return std::nullopt;
}

std::optional<KeyChange> key_change(const SDL_Event& event) {
    switch (event.type) {
        case SDL_KEYDOWN:
        case SDL_KEYUP:
            if (event.key.repeat != 0) return std::nullopt;
            return look_up(keyboard_keys, event.key.keysym.scancode, event.type == SDL_KEYDOWN);
        case SDL_MOUSEBUTTONDOWN:
        case SDL_MOUSEBUTTONUP:
            return look_up(mouse_keys, event.button.button, event.type == SDL_MOUSEBUTTONDOWN);
        case SDL_CONTROLLERBUTTONDOWN:
        case SDL_CONTROLLERBUTTONUP:
            return look_up(pad_keys, event.cbutton.button, event.type == SDL_CONTROLLERBUTTONDOWN);
        default:
            return std::nullopt;
    }
}

bool is_mouse_key(Key key) {
    return key >= Key::mouse_left && key <= Key::mouse_forward;
}

float axis_of(SDL_GameController* pad, SDL_GameControllerAxis axis) {
    return static_cast<float>(SDL_GameControllerGetAxis(pad, axis)) / SDL_JOYSTICK_AXIS_MAX;
}

/// A stick at rest is never quite in the middle.
space::Vec2 past_dead_zone(space::Vec2 stick) {
    constexpr float dead_zone = 0.2F;
    const float tilt = (length(stick) - dead_zone) / (1 - dead_zone);
    return tilt > 0 ? normalized(stick) * std::min(tilt, 1.0F) : space::Vec2{};
}

}  // namespace

void Devices::enqueue(const SDL_Event& event) {
    switch (event.type) {
        case SDL_RENDER_DEVICE_RESET:
            waiting_.push_front(event);  // No frame can be drawn until it has been answered.
            return;
        case SDL_CONTROLLERDEVICEADDED:
            pads_are_known_ = false;
            break;
        case SDL_CONTROLLERBUTTONDOWN:
        case SDL_CONTROLLERBUTTONUP:
            if (!changes_combined_pad(event.cbutton)) return;
            break;
        case SDL_MOUSEBUTTONDOWN:
            mouse_buttons_.insert(event.button.button);
            break;
        case SDL_MOUSEBUTTONUP:
            mouse_buttons_.erase(event.button.button);
            break;
        case SDL_WINDOWEVENT:
            if (event.window.event == SDL_WINDOWEVENT_FOCUS_LOST)
                release_mouse_buttons(event.window.windowID);
            break;
        default:
            break;
    }
    waiting_.push_back(event);
}

// A button is down while any pad holds it. SDL itself releases the buttons of a pad that is unplugged.
bool Devices::changes_combined_pad(const SDL_ControllerButtonEvent& event) {
    const auto is_held = [&] {
        return std::ranges::any_of(pad_buttons_,
                                   [&](const auto& held) { return held.first == event.button; });
    };
    const bool was_held = is_held();
    if (event.type == SDL_CONTROLLERBUTTONDOWN) {
        pad_buttons_.emplace(event.button, event.which);
    } else {
        pad_buttons_.erase({event.button, event.which});
    }
    return is_held() != was_held;
}

// When a window loses the focus, SDL releases its keys but not its mouse buttons, whose real release then
// goes to another window. So the releases are made up here.
void Devices::release_mouse_buttons(std::uint32_t window) {
    for (const std::uint8_t button : std::exchange(mouse_buttons_, {})) {
        SDL_Event& release = waiting_.emplace_back();
        release.button = {};
        release.button.type = SDL_MOUSEBUTTONUP;
        release.button.windowID = window;
        release.button.button = button;
    }
}

const std::vector<SDL_Event>& Devices::poll() {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) enqueue(event);
    if (!std::exchange(pads_are_known_, true)) open_pads();
    polled_.clear();
    std::bitset<256> changed;
    bool clicked = false;
    for (; !waiting_.empty(); waiting_.pop_front()) {
        const SDL_Event& event = waiting_.front();
        if (const auto change = key_change(event)) {
            if (changed[static_cast<std::size_t>(change->key)]) break;
            changed.set(static_cast<std::size_t>(change->key));
        }
        if (clicked && (event.type == SDL_MOUSEMOTION || event.type == SDL_KEYDOWN)) break;
        clicked = clicked || event.type == SDL_MOUSEBUTTONDOWN;
        polled_.push_back(event);
    }
    return polled_;
}

void Devices::apply(bool ui_has_keyboard, bool ui_has_mouse) {
    input.settle();
    for (const SDL_Event& event : polled_) {
        if (const auto change = key_change(event)) {
            const bool for_ui =
                is_mouse_key(change->key) ? ui_has_mouse : change->key < Key::pad_a && ui_has_keyboard;
            if (!change->down) input.release(change->key);
            if (change->down && !for_ui) input.press(change->key);
        } else if (event.type == SDL_MOUSEMOTION) {
            input.mouse = {static_cast<float>(event.motion.x), static_cast<float>(event.motion.y)};
        } else if (event.type == SDL_MOUSEWHEEL && !ui_has_mouse) {
            const float sign = event.wheel.direction == SDL_MOUSEWHEEL_FLIPPED ? -1.0F : 1.0F;
            input.wheel +=
                space::Vec2{static_cast<float>(event.wheel.x), static_cast<float>(event.wheel.y)} * sign;
        }
    }
    read_pads();
}

// SDL announces a pad once, perhaps to the host or to an earlier window, so the whole list is read.
void Devices::open_pads() {
    if (SDL_WasInit(SDL_INIT_GAMECONTROLLER) == 0) return;
    for (int index = 0; index < SDL_NumJoysticks(); ++index) {
        if (SDL_IsGameController(index) == SDL_FALSE) continue;
        SdlPointer<SDL_GameController> pad(SDL_GameControllerOpen(index));
        if (pad && std::ranges::find(pads_, pad) == pads_.end()) pads_.push_back(std::move(pad));
    }
}

void Devices::read_pads() {
    std::erase_if(pads_,
                  [](const auto& pad) { return SDL_GameControllerGetAttached(pad.get()) == SDL_FALSE; });
    input.left_stick = input.right_stick = {};
    input.left_trigger = input.right_trigger = 0;
    for (const auto& pad : pads_) {
        const auto add_stick = [&](space::Vec2& sum, SDL_GameControllerAxis x, SDL_GameControllerAxis y) {
            sum = limited(sum + past_dead_zone({axis_of(pad.get(), x), axis_of(pad.get(), y)}), 1);
        };
        add_stick(input.left_stick, SDL_CONTROLLER_AXIS_LEFTX, SDL_CONTROLLER_AXIS_LEFTY);
        add_stick(input.right_stick, SDL_CONTROLLER_AXIS_RIGHTX, SDL_CONTROLLER_AXIS_RIGHTY);
        input.left_trigger =
            std::max(input.left_trigger, axis_of(pad.get(), SDL_CONTROLLER_AXIS_TRIGGERLEFT));
        input.right_trigger =
            std::max(input.right_trigger, axis_of(pad.get(), SDL_CONTROLLER_AXIS_TRIGGERRIGHT));
    }
}

}  // namespace weft::detail
