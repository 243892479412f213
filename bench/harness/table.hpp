#pragma once

#include <vector>

#include "harness/heat.hpp"

namespace bench {

/// Prints the heats that have samples as one Markdown table, then the geometric mean and the targets met.
void print_table(const std::vector<Heat>& heats);

}  // namespace bench
