#pragma once

// A query as Python holds it, and the two iterators over it: one of rows, and one of chunks.

#include "query/terms.hpp"
#include "types/values.hpp"
#include "world/world.hpp"

namespace weft::python {

struct QueryObject {
    void show(Visit& visit) const { visit(site); }
    /// What the output gives Python for one entity, whose value Weft has marked if the output writes.
    [[nodiscard]] nb::object hand_out(const Output& output, Entity entity, void* value) const;

    Owner<Site> site;
    Owner<Terms> terms;
    UntypedQuery query;
};

[[nodiscard]] nb::object iterate_rows(Owner<QueryObject> query);
[[nodiscard]] nb::object iterate_chunks(Owner<QueryObject> query);

void bind_rows(nb::module_& module);
void bind_chunks(nb::module_& module);
void bind_query(nb::module_& module, WorldClass& world);

}  // namespace weft::python
