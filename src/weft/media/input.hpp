#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <weft/space/vec2.hpp>

namespace weft::media {

// clang-format off
/// A key, a mouse button or a gamepad button. Keys are named by their place on a US keyboard, so `w`, `a`,
/// `s` and `d` are the same four under any layout. Recordings hold these numbers: new ones go at the end.
enum class Key : std::uint8_t {
    a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z,
    digit1, digit2, digit3, digit4, digit5, digit6, digit7, digit8, digit9, digit0,
    enter, escape, backspace, tab, space, minus, equals, left_bracket, right_bracket, backslash,
    semicolon, apostrophe, grave, comma, period, slash, caps_lock,
    f1, f2, f3, f4, f5, f6, f7, f8, f9, f10, f11, f12,
    print_screen, scroll_lock, pause, insert, home, page_up, del, end, page_down, right, left, down, up,
    num_lock, keypad_divide, keypad_multiply, keypad_minus, keypad_plus, keypad_enter,
    keypad1, keypad2, keypad3, keypad4, keypad5, keypad6, keypad7, keypad8, keypad9, keypad0, keypad_period,
    left_ctrl, left_shift, left_alt, left_super, right_ctrl, right_shift, right_alt, right_super,
    mouse_left, mouse_middle, mouse_right, mouse_back, mouse_forward,
    pad_a, pad_b, pad_x, pad_y, pad_back, pad_guide, pad_start, pad_left_stick, pad_right_stick,
    pad_left_shoulder, pad_right_shoulder, pad_up, pad_down, pad_left, pad_right,
};
// clang-format on
WEFT_ENUM(Key, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, digit1, digit2, digit3, digit4, digit5, digit6, digit7, digit8, digit9, digit0, enter, escape, backspace, tab, space, minus, equals, left_bracket, right_bracket, backslash, semicolon, apostrophe, grave, comma, period, slash, caps_lock, f1, f2, f3, f4, f5, f6, f7, f8, f9, f10, f11, f12, print_screen, scroll_lock, pause, insert, home, page_up, del, end, page_down, right, left, down, up, num_lock, keypad_divide, keypad_multiply, keypad_minus, keypad_plus, keypad_enter, keypad1, keypad2, keypad3, keypad4, keypad5, keypad6, keypad7, keypad8, keypad9, keypad0, keypad_period, left_ctrl, left_shift, left_alt, left_super, right_ctrl, right_shift, right_alt, right_super, mouse_left, mouse_middle, mouse_right, mouse_back, mouse_forward, pad_a, pad_b, pad_x, pad_y, pad_back, pad_guide, pad_start, pad_left_stick, pad_right_stick, pad_left_shoulder, pad_right_shoulder, pad_up, pad_down, pad_left, pad_right);

/// A set of keys: bit `n % 32` of word `n / 32` stands for the key numbered `n`.
using Keys = std::array<std::uint32_t, 8>;

/// A transient resource: what the player is doing. In fixed stages it covers the time since the last step,
/// and in all others the time since the last frame, so each press shows once in both. A plain value.
struct Input {
    /// The keys that are down.
    Keys held_keys{};
    /// The keys that went down.
    Keys pressed_keys{};
    /// The keys that came up.
    Keys released_keys{};
    /// The mouse, in pixels from the window's top left.
    space::Vec2 mouse{};
    /// The point of the world that the player saw under the mouse.
    space::Vec2 mouse_world{};
    /// Notches that the wheel turned: x to the right, y away from the player.
    space::Vec2 wheel{};
    /// Of length 0 to 1, with y down. All gamepads act as one.
    space::Vec2 left_stick{};
    /// Like `left_stick`.
    space::Vec2 right_stick{};
    /// From 0 to 1.
    float left_trigger = 0;
    /// From 0 to 1.
    float right_trigger = 0;

    /// Whether the key is down. A tap too short to span a step or a frame counts for one.
    [[nodiscard]] bool held(Key key) const;
    /// Whether the key went down. The keyboard's auto-repeat does not count.
    [[nodiscard]] bool pressed(Key key) const;
    /// Whether the key came up.
    [[nodiscard]] bool released(Key key) const;

    /// Where WASD, the arrow keys, the gamepad's cross and its left stick point. Its length is at most 1.
    [[nodiscard]] space::Vec2 direction() const;

    /// Puts a key down, unless it is down. For bots, tests and hosts with a window of their own.
    void press(Key key);
    /// Lets a key up, unless it is up.
    void release(Key key);
    /// Forgets presses, releases and the wheel, as at the start of a new frame.
    void settle();

    /// Compares everything.
    friend bool operator==(const Input&, const Input&) = default;
};
WEFT_FIELDS(Input, held_keys, pressed_keys, released_keys, mouse, mouse_world, wheel, left_stick, right_stick,
            left_trigger, right_trigger);

/// A transient resource that turns the input of frames into the input of fixed steps.
class InputQueue {
public:
    /// Takes one frame's input. A `Window` does this for the active scene, before each frame.
    void push(const Input& frame);

    /// What was pushed last.
    [[nodiscard]] const Input& frame() const { return frame_; }

    /// Gives up one step's input. A key that was pressed twice since the last step is pressed in the next too.
    [[nodiscard]] Input take_step();

    /// Drops the presses that no step has seen, such as those made while the host had paused the scene.
    void discard();

private:
    using Counts = std::array<std::uint8_t, 32 * std::tuple_size_v<Keys>>;

    Input frame_;
    Counts presses_{};
    Counts releases_{};
    space::Vec2 wheel_;
};

/// The input of a step and of those after it, up to the next change.
struct InputChange {
    /// The step's `Time::tick`.
    std::uint64_t tick = 0;
    /// What it read.
    Input input{};
};
WEFT_FIELDS(InputChange, tick, input);

/// A transient resource. While a world has one, it records each step's input or plays it back.
struct InputTape {
    /// Steps up to `last_tick` read from the tape, and later ones add to it. If false, every step reads live
    /// input and erases what the tape held from there on, so a recording follows a rewind.
    bool playing = false;
    /// The last step on the tape.
    std::uint64_t last_tick = 0;
    /// In order of tick.
    std::vector<InputChange> changes{};
};
WEFT_FIELDS(InputTape, playing, last_tick, changes);

}  // namespace weft::media

template <>
inline constexpr weft::Traits weft::traits<weft::media::Input>{.transient = true};
template <>
inline constexpr weft::Traits weft::traits<weft::media::InputQueue>{.transient = true};
template <>
inline constexpr weft::Traits weft::traits<weft::media::InputTape>{.transient = true};

namespace weft::detail {

/// Returns what step `tick` reads: the tape's input, or `live`, which is then recorded.
media::Input run_tape(media::InputTape& tape, std::uint64_t tick, const media::Input& live);

}  // namespace weft::detail
