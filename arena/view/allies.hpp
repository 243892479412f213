// In co-op the camera and the HUD are about this machine's hero, and pass over the others.
#pragma once

#include <weft/weft.hpp>

namespace arena {

/// Another player's hero.
struct Ally {};

}  // namespace arena

/// Each machine marks different heroes, so it must not be state.
template <>
inline constexpr weft::Traits weft::traits<arena::Ally>{.transient = true};
