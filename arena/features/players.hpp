// In co-op each hero belongs to a seat, and is steered by a few bytes that stand for that player's keys.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "basics.hpp"

namespace arena {

/// One player's input for one step, as it travels.
struct Pad {
    std::int8_t move_x = 0;
    std::int8_t move_y = 0;
    std::int16_t aim_x = 0;  ///< From the hero.
    std::int16_t aim_y = 0;
    std::uint8_t held = 0;     ///< A bit for each of `ability_keys`.
    std::uint8_t pressed = 0;  ///< A bit for each of `action_keys`.
};
WEFT_FIELDS(Pad, move_x, move_y, aim_x, aim_y, held, pressed);

/// A hero without one is steered by this machine's keys.
struct Player {
    std::uint8_t seat = 0;
    Pad pad{};
};
WEFT_FIELDS(Player, seat, pad);

/// For the hero's abilities, in order. The first also fires by itself at the target.
inline constexpr std::array ability_keys{media::Key::mouse_left, media::Key::q, media::Key::space,
                                         media::Key::left_shift};
/// The keys that act once for each press.
inline constexpr std::array action_keys{media::Key::digit1, media::Key::digit2, media::Key::digit3,
                                        media::Key::digit4, media::Key::tab,    media::Key::f,
                                        media::Key::e};

/// For a hero that stands there.
inline Pad pad_of(const media::Input& input, Vec2 here) {
    const Vec2 move = input.direction() * 127;
    Pad pad{static_cast<std::int8_t>(std::lround(move.x)), static_cast<std::int8_t>(std::lround(move.y))};
    // Each change makes the other players roll back, so the mouse is left out while it decides nothing.
    if (input.held(media::Key::mouse_left) || move == Vec2{}) {
        const Vec2 aim = limited(input.mouse_world - here, 2000);
        pad.aim_x = static_cast<std::int16_t>(std::lround(aim.x));
        pad.aim_y = static_cast<std::int16_t>(std::lround(aim.y));
    }
    for (std::size_t bit = 0; bit < ability_keys.size(); ++bit) {
        if (input.held(ability_keys[bit])) pad.held |= static_cast<std::uint8_t>(1U << bit);
    }
    for (std::size_t bit = 0; bit < action_keys.size(); ++bit) {
        if (input.pressed(action_keys[bit])) pad.pressed |= static_cast<std::uint8_t>(1U << bit);
    }
    return pad;
}

/// The reverse of `pad_of`. Any pad gives an input that a player could have given.
inline media::Input input_of(const Pad& pad, Vec2 here) {
    media::Input input;
    input.left_stick = limited(Vec2{static_cast<float>(pad.move_x), static_cast<float>(pad.move_y)} / 127, 1);
    input.mouse_world = here + Vec2{static_cast<float>(pad.aim_x), static_cast<float>(pad.aim_y)};
    for (std::size_t bit = 0; bit < ability_keys.size(); ++bit) {
        if ((pad.held >> bit & 1) != 0) input.press(ability_keys[bit]);
    }
    for (std::size_t bit = 0; bit < action_keys.size(); ++bit) {
        if ((pad.pressed >> bit & 1) != 0) input.press(action_keys[bit]);
    }
    return input;
}

}  // namespace arena
