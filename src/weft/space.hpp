#pragma once

// The front header of `weft::space`: 2D transforms, motion, a broadphase and collisions. It includes the
// core. Link with `weft::space`, and see docs/space.md.

#include <weft/base/detail/hide_macros.inl>
// Nothing below sees those macros.
#include <weft/space/broadphase.hpp>
#include <weft/space/collider.hpp>
#include <weft/space/contacts.hpp>
#include <weft/space/install.hpp>
#include <weft/space/motion.hpp>
#include <weft/space/transform.hpp>
#include <weft/space/vec2.hpp>
#include <weft/weft.hpp>
// The program has its macros back from here on.
#include <weft/base/detail/restore_macros.inl>
