#pragma once

// The front header of `weft::inspect`: panels that show and edit a running world, for any program that hosts
// Dear ImGui. Link with `weft::inspect`.

#include <weft/base/detail/hide_macros.inl>
// Nothing below sees those macros.
#include <weft/inspect/inspector.hpp>
// The program has its macros back from here on.
#include <weft/base/detail/restore_macros.inl>
