// Sets of keys are bits, and the queue counts each key's presses and releases until a step takes them. A tape
// stores only the steps at which the input changed. None of this touches SDL.

#include <weft/media/input.hpp>

#include <algorithm>
#include <limits>

namespace weft::media {
namespace {

bool contains(const Keys& keys, Key key) {
    const auto number = static_cast<unsigned>(key);
    return (keys[number / 32] >> number % 32 & 1U) != 0;
}

void assign(Keys& keys, Key key, bool present) {
    const auto number = static_cast<unsigned>(key);
    if (contains(keys, key) != present) keys[number / 32] ^= 1U << number % 32;
}

void count_one(std::uint8_t& count, bool happened) {
    if (happened && count < std::numeric_limits<std::uint8_t>::max()) ++count;
}

bool take_one(std::uint8_t& count) {
    if (count == 0) return false;
    --count;
    return true;
}

}  // namespace

bool Input::held(Key key) const {
    return contains(held_keys, key) || pressed(key);
}

bool Input::pressed(Key key) const {
    return contains(pressed_keys, key);
}

bool Input::released(Key key) const {
    return contains(released_keys, key);
}

space::Vec2 Input::direction() const {
    const auto any = [&](Key letter, Key arrow, Key pad) {
        return held(letter) || held(arrow) || held(pad) ? 1.0F : 0.0F;
    };
    const space::Vec2 keys{any(Key::d, Key::right, Key::pad_right) - any(Key::a, Key::left, Key::pad_left),
                           any(Key::s, Key::down, Key::pad_down) - any(Key::w, Key::up, Key::pad_up)};
    return limited(keys + left_stick, 1);
}

void Input::press(Key key) {
    if (!contains(held_keys, key)) assign(pressed_keys, key, true);
    assign(held_keys, key, true);
}

void Input::release(Key key) {
    if (contains(held_keys, key)) assign(released_keys, key, true);
    assign(held_keys, key, false);
}

void Input::settle() {
    pressed_keys = released_keys = {};
    wheel = {};
}

void InputQueue::push(const Input& frame) {
    frame_ = frame;
    wheel_ += frame.wheel;
    for (std::size_t key = 0; key < presses_.size(); ++key) {
        count_one(presses_[key], frame.pressed(static_cast<Key>(key)));
        count_one(releases_[key], frame.released(static_cast<Key>(key)));
    }
}

Input InputQueue::take_step() {
    paused_seconds_ = 0;
    Input step = frame_;
    step.wheel = std::exchange(wheel_, {});
    for (std::size_t key = 0; key < presses_.size(); ++key) {
        assign(step.pressed_keys, static_cast<Key>(key), take_one(presses_[key]));
        assign(step.released_keys, static_cast<Key>(key), take_one(releases_[key]));
    }
    return step;
}

void InputQueue::discard() {
    presses_ = releases_ = {};
    wheel_ = {};
}

}  // namespace weft::media

namespace weft::detail {

media::Input run_tape(media::InputTape& tape, std::uint64_t tick, const media::Input& live) {
    auto& changes = tape.changes;
    if (tape.playing && tick <= tape.last_tick) {
        const auto later = std::ranges::upper_bound(changes, tick, {}, &media::InputChange::tick);
        return later == changes.begin() ? media::Input{} : (later - 1)->input;
    }
    changes.erase(std::ranges::lower_bound(changes, tick, {}, &media::InputChange::tick), changes.end());
    if (changes.empty() || changes.back().input != live) changes.push_back({tick, live});
    tape.last_tick = tick;
    return live;
}

}  // namespace weft::detail
