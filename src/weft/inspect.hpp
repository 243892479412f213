#pragma once

// A window onto a running world, for any program that hosts Dear ImGui.

#include <weft/base/detail/hide_macros.inl>
// Nothing below sees those macros.
#include <weft/inspect/inspector.hpp>
// The program has its macros back from here on.
#include <weft/base/detail/restore_macros.inl>
