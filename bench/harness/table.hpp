// The table of results, for a reader and for a script.
#pragma once

#include <iosfwd>

#include "harness/summary.hpp"

namespace bench {

/// Prints a Markdown table of the core rows and one of the rest, each with its mean and the targets met.
void print_table(const Summary& summary);

/// Writes the same cells as JSON, with the numbers that a chart needs, for scripts/lib/bench_results.py.
void write_results(std::ostream& out, const Summary& summary, const char* build, const char* peers);

}  // namespace bench
