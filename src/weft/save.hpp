#pragma once

// Saves, prefabs, hashes, diffs and the replay check. Link with weft::save.

#include <weft/base/hide_macros.inl>
// Nothing below sees those macros.
#include <weft/save/compare.hpp>
#include <weft/save/definitions.hpp>
#include <weft/save/options.hpp>
#include <weft/save/prefab.hpp>
#include <weft/save/saves.hpp>
#include <weft/save/schema.hpp>
#include <weft/weft.hpp>
// The program has its macros back from here on.
#include <weft/base/restore_macros.inl>
