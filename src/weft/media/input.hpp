#pragma once

// The player's input as a plain value, which can be compared, recorded and replayed. Frames and fixed steps
// run at different rates, so a queue between them sees to it that each press reaches exactly one step.

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <weft/media/key.hpp>
#include <weft/space/vec2.hpp>

namespace weft::detail {

struct InputAccess;

}  // namespace weft::detail

namespace weft::media {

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

    /// What was pushed last. Its presses, releases and wheel are gone once the scene has been presented.
    [[nodiscard]] const Input& frame() const { return frame_; }

    /// Gives up one step's input. A key that was pressed twice since the last step is pressed in the next
    /// too.
    [[nodiscard]] Input take_step();

    /// Drops the presses that no step has seen. A scene does this itself while it is paused: once it has been
    /// presented for half a second without being simulated.
    void discard();

private:
    friend struct detail::InputAccess;
    using Counts = std::array<std::uint8_t, 32 * std::tuple_size_v<Keys>>;

    Input frame_;
    Counts presses_{};
    Counts releases_{};
    space::Vec2 wheel_;
    float paused_seconds_ = 0;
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

struct InputAccess {
    static float& paused_seconds(media::InputQueue& queue) { return queue.paused_seconds_; }
};

/// Returns what step `tick` reads: the tape's input, or `live`, which is then recorded.
media::Input run_tape(media::InputTape& tape, std::uint64_t tick, const media::Input& live);

}  // namespace weft::detail
