#pragma once

// Carries out a plan. The world must be locked, and is only read.

#include <cstdint>
#include <span>

#include <weft/query/pattern/matcher.hpp>
#include <weft/query/pattern/private/planner.hpp>

namespace weft::detail::patterns {

/// Hands every match to the visitor, in the order of nested loops over the plan's steps.
void run_join(const Plan& plan, std::span<const std::uint32_t> bound, const Legend& legend, Visitor visitor,
              Workspace& workspace);

}  // namespace weft::detail::patterns
