// `weft._core`, the native half of the package. It is private: the Python half gives it its public classes,
// their documentation, and all that reads annotations.
//
// The four parts that keep Python from corrupting a world lie beside this file: the gate, the keeper, the
// site and the record. Each folder binds one concept on top of them.

#include "base/entity.hpp"
#include "bindings.hpp"
#include "query/query.hpp"
#include "save/schema.hpp"
#include "schedule/call.hpp"
#include "world/snapshots.hpp"

namespace weft::python {
namespace {

void set_package(nb::handle error, nb::handle warning, nb::handle array_view, nb::handle define_class,
                 nb::handle read_target, nb::handle copy_component) {
    package = {error.inc_ref(),        warning.inc_ref(),     array_view.inc_ref(),
               define_class.inc_ref(), read_target.inc_ref(), copy_component.inc_ref()};
}

void bind_all(nb::module_& module) {
    // Classes are never freed, and their methods keep whole modules alive.
    nb::set_leak_warnings(false);
    nb::register_exception_translator([](const std::exception_ptr& thrown, void*) {
        try {
            std::rethrow_exception(thrown);
        } catch (const Error&) {
            raise_current();
        }
    });
    module.attr("version") = nb::make_tuple(WEFT_VERSION_MAJOR, WEFT_VERSION_MINOR, WEFT_VERSION_PATCH);
    module.def("set_package", set_package);

    bind_entity(module);
    bind_kinds(module);
    bind_record(module);
    bind_random(module);
    bind_gate(module);
    bind_loan(module);
    bind_terms(module);
    bind_rows(module);
    bind_chunks(module);
    bind_call(module);
    WorldClass world = bind_world(module);
    bind_query(module, world);
    bind_commands(module, world);
    bind_hooks(module, world);
    bind_snapshots(module, world);
    bind_pool(module);
    ScheduleClass schedule = bind_schedule(module);
    bind_kernel(schedule);
    bind_app(module);
    bind_schema(module);
    bind_saves(module);
    bind_prefabs(module);
    bind_broadphase(module);
    bind_esper(module);
}

}  // namespace
}  // namespace weft::python

NB_MODULE(_core, module) {
    weft::python::bind_all(module);
}
