// Prefabs and their instances. A prefab holds only described values, so it refers to no Python object.

#include <nanobind/stl/filesystem.h>

#include "base/entity.hpp"
#include "bindings.hpp"
#include "save/schema.hpp"
#include "types/values.hpp"

namespace weft::python {
namespace {

struct PrefabsObject {
    void show(Visit& visit) const {
        visit(schema);
        visit(gate);
    }

    [[nodiscard]] const Prefabs& get() const {
        gate->require_access();
        return *prefabs;
    }

    template <class Read>
    void read(nb::handle options, Read read) const {
        const Reading reading{options};
        const Result<> result = [&] {
            const Entry entry{*gate};
            return read(reading.options);
        }();
        reading.finish(result);
    }

    // It keeps the migrations that the prefabs' copy of the schema calls.
    Owner<SchemaObject> schema;
    Owner<Gate> gate;
    Prefabs* prefabs;
};

void bind_library(nb::module_& module) {
    using Self = const PrefabsObject&;
    bind_collected<PrefabsObject>(module, "Prefabs")
        .def("__init__",
             [](PrefabsObject* self, nb::pointer_and_handle<SchemaObject> schema) {
                 const Owner<Gate> gate = make<Gate>("set of prefabs");
                 new (self) PrefabsObject{schema, gate, &gate->emplace<Prefabs>(schema.p->get())};
             })
        .def("parse",
             [](Self self, const nb::bytes& text, nb::handle options) {
                 self.read(options, [&](const LoadOptions& chosen) {
                     return self.prefabs->parse({text.c_str(), text.size()}, chosen);
                 });
             })
        .def("load",
             [](Self self, const std::filesystem::path& path, nb::handle options) {
                 self.read(options,
                           [&](const LoadOptions& chosen) { return self.prefabs->load(path, chosen); });
             })
        .def("try_get",
             [](Self self, std::string_view name) {
                 const Prefab* found = self.get().try_get(name);
                 return found != nullptr ? std::optional{*found} : std::nullopt;
             })
        .def("names", [](Self self) { return self.get().names(); });
}

void bind_instances(nb::module_& module) {
    bind_unchanging<Prefab>(
        module, "Prefab",
        "Entities with their components and links, ready to be added to any world, any number\n"
        "of times. It comes from ``Prefabs``, ``make_prefab`` or ``load_as_prefab``.")
        .def("__len__", &Prefab::size)
        .def("__repr__",
             [](const Prefab& self) { return "<Prefab of " + std::to_string(self.size()) + " entities>"; });
    bind_unchanging<Instance>(module, "Instance", "The entities that one call of ``instantiate`` spawned.")
        .def_prop_ro("root", &Instance::root, "The first entity, or the null handle if there is none.")
        .def(
            "entities", [](const Instance& self) { return self.entities(); },
            "All of them, in order of spawning.")
        .def("find", &Instance::find, nb::arg("name"),
             "The child with this name or path in the prefab's file, or the null handle.")
        .def("copy_of", &Instance::copy_of, nb::arg("original").none(),
             "The new entity that stands for one of the world or save that the prefab came from.")
        .def("__repr__", [](const Instance& self) { return "<Instance at " + to_string(self.root()) + ">"; });
}

}  // namespace

void bind_prefabs(nb::module_& module) {
    bind_instances(module);
    bind_library(module);
    module.def("instantiate", [](WorldObject& world, const Prefab& prefab, const nb::tuple& overrides) {
        const Values values{*world.gate->keeper, overrides};
        return instantiate_values(*Change{*world}, prefab, values.list()).value();
    });
    module.def("make_prefab", [](WorldObject& world, const SchemaObject& schema) {
        return make_prefab(world.site->world(), schema.get());
    });
    module.def("make_prefab", [](WorldObject& world, const SchemaObject& schema, const nb::list& given) {
        std::vector<Entity> entities;
        for (const nb::handle entity : given) entities.push_back(require_entity(entity));
        return make_prefab(world.site->world(), schema.get(), entities);
    });
    module.def("load_as_prefab",
               [](const SchemaObject& schema, const std::filesystem::path& path, nb::handle options) {
                   const Reading reading{options};
                   const Result<Prefab> loaded = load_as_prefab(Schema{schema.get()}, path, reading.options);
                   reading.finish(loaded);
                   return *loaded;
               });
}

}  // namespace weft::python
