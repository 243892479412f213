#pragma once

// One call of a Python system, condition, hook or rule. The Python half makes the function's arguments from a
// `Call`. That and all it gave stop working when the function returns, so keeping one does no harm.

#include <utility>
#include <vector>

#include "site.hpp"

namespace weft::python {

struct Call {
    void show(Visit& visit) const;
    /// Raises unless the function is still running, and this code may use its world.
    [[nodiscard]] const UntypedContext& context(std::string_view what) const;

    Owner<Site> site;
    /// Null once the function has returned.
    const UntypedContext* running;
    bool is_hook;
    /// The copies of the `Local` records that the function got, which go back when it ends.
    std::vector<std::pair<const Kind*, nb::object>> locals{};
};

/// What a `_parameters.Needs` asks for. A Python function can reach the whole world through a global, so the
/// list always has the world, and the function overlaps with no other.
[[nodiscard]] AccessList access_for(nb::handle needs);

/// Runs `function(call, *givens)` in an `Interlude`. It needs the global lock.
nb::object run_function(Site& site, const UntypedContext& context, bool is_hook, nb::handle function,
                        nb::handle givens);

void bind_call(nb::module_& module);

}  // namespace weft::python
