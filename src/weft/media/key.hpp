#pragma once

// Keyboard keys, mouse buttons and gamepad buttons share one enum, so that one set of bits holds them all.
// The list is a macro, because both the enum and its description need it.

#include <cstdint>

#include <weft/reflect/fields.hpp>

// Recordings hold the keys' numbers, so new ones go at the end.
// clang-format off
#define WEFT_DETAIL_KEYS \
    a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, \
    digit1, digit2, digit3, digit4, digit5, digit6, digit7, digit8, digit9, digit0, \
    enter, escape, backspace, tab, space, minus, equals, left_bracket, right_bracket, backslash, \
    semicolon, apostrophe, grave, comma, period, slash, caps_lock, \
    f1, f2, f3, f4, f5, f6, f7, f8, f9, f10, f11, f12, \
    print_screen, scroll_lock, pause, insert, home, page_up, del, end, page_down, right, left, down, up, \
    num_lock, keypad_divide, keypad_multiply, keypad_minus, keypad_plus, keypad_enter, \
    keypad1, keypad2, keypad3, keypad4, keypad5, keypad6, keypad7, keypad8, keypad9, keypad0, keypad_period, \
    left_ctrl, left_shift, left_alt, left_super, right_ctrl, right_shift, right_alt, right_super, \
    mouse_left, mouse_middle, mouse_right, mouse_back, mouse_forward, \
    pad_a, pad_b, pad_x, pad_y, pad_back, pad_guide, pad_start, pad_left_stick, pad_right_stick, \
    pad_left_shoulder, pad_right_shoulder, pad_up, pad_down, pad_left, pad_right
// clang-format on

namespace weft::media {

/// A key, a mouse button or a gamepad button. In files it is its name.
///
/// Keys are named by their place on a US keyboard, so `w`, `a`, `s` and `d` are the same four under any
/// layout. `del` is Delete, `grave` is left of `digit1`, and `left_super` and `right_super` are the Windows
/// or Command keys. Those that start with `pad_` are named as on an Xbox controller: `pad_a` is the lowest of
/// the four buttons, `pad_up` is on the cross, and `pad_left_stick` is a click of that stick.
enum class Key : std::uint8_t { WEFT_DETAIL_KEYS };
WEFT_ENUM(Key, WEFT_DETAIL_KEYS);

}  // namespace weft::media

#undef WEFT_DETAIL_KEYS
