#pragma once

// A schema as Python holds it, and what the calls that read files have in common.

#include <string>
#include <vector>

#include <weft/save.hpp>

#include "gate.hpp"

namespace weft::python {

/// The gate's keeper holds the migrations. A call that runs Python code takes a copy of the schema, since
/// that code could change it.
using SchemaObject = Gated<Schema>;

/// One read of a save or of prefabs, with the options of a `_saves.LoadOptions`.
class Reading {
public:
    explicit Reading(nb::handle given);
    Reading(const Reading&) = delete;
    Reading& operator=(const Reading&) = delete;
    ~Reading() = default;

    /// Raises `ValueError` for a failure. Otherwise it reports what was left out.
    template <class T>
    void finish(const Result<T>& result) const {
        if (!result) fail(PyExc_ValueError, {result.error().message});
        report_unknown();
    }

    LoadOptions options;

private:
    void report_unknown() const;

    nb::object unknown_list_;
    std::vector<std::string> unknown_;
};

void bind_schema(nb::module_& module);

}  // namespace weft::python
