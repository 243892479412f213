#pragma once

// The front header of Weft's core: worlds, queries, commands, schedules and apps. It needs nothing but the
// standard library. Include this rather than its parts, since it also shields them from macros such as Qt's
// `emit`.

#include <weft/base/detail/hide_macros.inl>
// Nothing below sees those macros.
#include <weft/base/dispatch.hpp>
#include <weft/base/inline_vector.hpp>
#include <weft/base/result.hpp>
#include <weft/base/thread_pool.hpp>
#include <weft/base/version.hpp>
#include <weft/query/stowed.hpp>
#include <weft/reflect/fields.hpp>
#include <weft/schedule/app.hpp>
#include <weft/schedule/schedule.hpp>
#include <weft/world/entity_ref.hpp>
#include <weft/world/stock/random.hpp>
#include <weft/world/world.hpp>
// The program has its macros back from here on.
#include <weft/base/detail/restore_macros.inl>
