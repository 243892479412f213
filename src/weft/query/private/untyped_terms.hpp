#pragma once

// Turns terms that are chosen at run time into those of a `QuerySpec`, as detail/terms.hpp does at compile
// time. Stand-alone queries and access lists both use it.

#include <span>
#include <string_view>
#include <vector>

#include <weft/query/untyped_query.hpp>

namespace weft::detail {

/// One `Term` for each that is given, in the same order, with the filters of a link term right after it. An
/// error names the call.
[[nodiscard]] std::vector<Term> terms_for(std::string_view call, std::span<const TypeTerm> terms);
/// Whether any of them is a change filter.
[[nodiscard]] bool observes(std::span<const Term> terms);
/// Fails unless the type is tracked.
void require_tracked(std::string_view call, const TypeInfo& type);

}  // namespace weft::detail
