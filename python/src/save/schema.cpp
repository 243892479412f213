// Lists classes in a schema. A migration gets a copy of the old value and returns a new one, so it never
// touches the world that is being loaded.

#include "save/schema.hpp"

#include <algorithm>

#include "types/values.hpp"

namespace weft::python {
namespace {

struct EntryObject {
    void show(Visit& visit) const { visit(schema); }

    Schema::Entry& get() {
        schema->gate->require_access();
        return entry;
    }

    Owner<SchemaObject> schema;
    Schema::Entry entry;
};

const Kind& saved_kind(nb::handle cls) {
    const Kind& kind = kind_of(cls);
    if (kind.flavour == Flavour::object) {
        fail(PyExc_TypeError,
             {kind.name, " cannot be saved or hashed, since it is not a Struct. Make it one, make it ",
              "transient, or leave it out with schema.skip(", kind.name,
              "). A skipped component must be sparse, ",
              "or a loaded run may loop in another order and diverge."});
    }
    return kind;
}

// Binds a member of `Schema` that lists a type.
auto listing(Schema::Entry (Schema::*list)(TypeId, std::string_view), const Kind& (*check)(nb::handle)) {
    return [=](nb::pointer_and_handle<SchemaObject> self, nb::handle cls, std::string_view name) {
        check(cls);
        const TypeId type = saved_kind(cls).id;
        return make<EntryObject>(self, (self.p->get().*list)(type, name)).object();
    };
}

void migrate(EntryObject& self, std::uint32_t version, nb::handle old_class, nb::handle next_class,
             nb::handle given) {
    const Kind& old = saved_kind(old_class);
    const Kind& next = saved_kind(next_class);
    const HeldFunction upgrade{self.schema->gate->keeper, given};
    self.get().migrate(version, old.id, next.id, [upgrade, &old, &next](const void* from, void* to) {
        const nb::object result = call_python(upgrade.get(), {detached_value(old, from)});
        Record* record = as_record(result);
        if (record == nullptr || record->kind != &next) {
            fail(PyExc_TypeError, {"The migration of ", old.name, " must return a ", next.name, ", and not ",
                                   class_name(result), "."});
        }
        std::copy_n(record->read(), next.size, static_cast<std::byte*>(to));
    });
}

}  // namespace

Reading::Reading(nb::handle given) : unknown_list_(given.attr("unknown")) {
    const nb::object limits = given.attr("limits");
    const auto limit = [&](const char* name) { return nb::cast<std::size_t>(limits.attr(name)); };
    options.limits = {.max_bytes = limit("max_bytes"),
                      .max_memory = limit("max_memory"),
                      .max_depth = limit("max_depth"),
                      .max_entities = limit("max_entities"),
                      .max_prefab_entities = limit("max_prefab_entities"),
                      .max_unlisted_slots = limit("max_unlisted_slots")};
    if (!unknown_list_.is_none()) options.unknown = &unknown_;
}

void Reading::report_unknown() const {
    for (const std::string& message : unknown_) unknown_list_.attr("append")(message);
}

void bind_schema(nb::module_& module) {
    const LoadLimits usual;
    module.attr("default_limits") =
        nb::make_tuple(usual.max_bytes, usual.max_memory, usual.max_depth, usual.max_entities,
                       usual.max_prefab_entities, usual.max_unlisted_slots);
    bind_collected<EntryObject>(module, "SchemaEntry")
        .def("version", [](EntryObject& self, std::uint32_t number) { self.get().version(number); })
        .def("formerly", [](EntryObject& self, std::string_view name) { self.get().formerly(name); })
        .def("migrate", migrate);

    using Self = const SchemaObject&;
    bind_collected<SchemaObject>(module, "Schema")
        .def("__init__", [](SchemaObject* self) { new (self) SchemaObject{"schema"}; })
        .def("component", listing(&Schema::component, component_kind))
        .def("resource", listing(&Schema::resource, component_kind))
        .def("event", listing(&Schema::event, component_kind))
        .def("local", listing(&Schema::local, component_kind))
        .def("link", listing(&Schema::link, link_kind))
        .def("skip",
             [](Self self, nb::handle cls) {
                 const TypeId type = kind_of(cls).id;
                 self.get().skip(type);
             })
        .def("rename_field",
             [](Self self, nb::handle cls, std::string_view old_name, std::string_view name) {
                 const TypeId type = saved_kind(cls).id;
                 self.get().rename_field(type, old_name, name);
             })
        .def("drop", [](Self self, std::string_view name) { self.get().drop(name); });
}

}  // namespace weft::python
