#pragma once

// The front header of `weft::media`: a window, input, assets and sprites. It includes the core and
// `weft::space`. Link with `weft::media`, and see docs/media.md.

#include <weft/base/detail/hide_macros.inl>
// Nothing below sees those macros.
#include <weft/media/assets.hpp>
#include <weft/media/camera.hpp>
#include <weft/media/canvas.hpp>
#include <weft/media/image.hpp>
#include <weft/media/input.hpp>
#include <weft/media/install.hpp>
#include <weft/media/sprite.hpp>
#include <weft/media/window.hpp>
#include <weft/space.hpp>
// The program has its macros back from here on.
#include <weft/base/detail/restore_macros.inl>
