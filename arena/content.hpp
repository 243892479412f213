#pragma once

#include "game.hpp"

namespace arena {

/// Reads the JSON files in the folder into resources of the app, and checks their numbers and names, so that
/// a mistake shows at once and not in the ninth wave. It spawns each prefab in the world to try it.
void load_content(Game& game, const std::filesystem::path& folder);

}  // namespace arena
