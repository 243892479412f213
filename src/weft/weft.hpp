#pragma once

// The core of Weft. It needs nothing but the standard library.

#include <weft/base/hide_macros.inl>
// Nothing below sees those macros.
#include <weft/base/dispatch.hpp>
#include <weft/base/fields.hpp>
#include <weft/base/random.hpp>
#include <weft/base/result.hpp>
#include <weft/base/thread_pool.hpp>
#include <weft/base/version.hpp>
#include <weft/schedule/app.hpp>
#include <weft/schedule/schedule.hpp>
#include <weft/world/entity_ref.hpp>
#include <weft/world/world.hpp>
// The program has its macros back from here on.
#include <weft/base/restore_macros.inl>
