#pragma once

// A window onto a running world, for any program that hosts Dear ImGui.

#include <weft/inspect/inspector.hpp>
