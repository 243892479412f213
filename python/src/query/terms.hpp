#pragma once

// The terms of a query, in the form that Weft takes, with what each hands to Python. The Python half reads
// them off annotations, once for each query or system.

#include <cstddef>
#include <vector>

#include "types/kinds.hpp"

namespace weft::python {

/// One of the values that a query gives for each match.
struct Output {
    /// Null for the entity's handle.
    const Kind* kind = nullptr;
    /// The index of its term.
    std::size_t term = 0;
    bool writes = false;
    /// The bytes from one row's value to the next. It is zero for a value that is read through a link.
    std::size_t stride = 0;
    bool is_far = false;
};

struct Terms {
    /// Takes lists of `_terms.Term`.
    Terms(const nb::list& handed_out, const nb::list& filters, bool include_disabled);

    QueryTerms query;
    std::vector<Output> outputs;
};

void bind_terms(nb::module_& module);

}  // namespace weft::python
