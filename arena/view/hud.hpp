#pragma once

#include <weft/weft.hpp>

namespace arena {

/// Health, waves, abilities, the bag and the controls, drawn over the game.
void add_hud(weft::Scene& scene);

/// Shows the `Overlay`'s notice for a while.
void add_notice(weft::Scene& scene);

}  // namespace arena
