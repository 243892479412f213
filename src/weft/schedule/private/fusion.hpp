#pragma once

// Runs neighbouring parallel systems together, a few thousand rows at a time, so that a large world passes
// through the cache once for all of them. That gives the serial result if each system touches only its own
// row, and its loop starts and ends where it would alone.

#include <cstddef>
#include <span>

#include <weft/schedule/private/bound_system.hpp>

namespace weft::detail {

/// The most systems that are fused at once.
inline constexpr std::size_t most_fused = 32;

/// How many of these systems, from the first on, may be fused and gain from it now. It is at least 1.
[[nodiscard]] std::size_t count_fusible(std::span<const BoundSystem> systems);

/// Runs one share of the rows through all the systems. If some throw, those before the first of them still
/// finish, and `thrower` is its position.
void run_fused(const ScheduleHost& host, std::span<const BoundSystem> systems, Share share,
               std::size_t& thrower);

}  // namespace weft::detail
