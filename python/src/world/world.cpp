// Entities, components, resources and links. Each call converts its arguments first, which may run Python
// code, and then passes the gate. A call that only looks something up runs none after that, and needs no
// `Entry`.

#include "world/world.hpp"

#include <algorithm>

#include <nanobind/ndarray.h>

#include "base/entity.hpp"
#include "types/values.hpp"

namespace weft::python {
namespace {

using Bytes = nb::ndarray<const std::uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

// A class, or `Read` of one.
struct Wanted {
    explicit Wanted(nb::handle given)
        : writable(PyType_Check(given.ptr())),
          kind(writable ? component_kind(given) : component_kind(call_python(package.read_target, {given}))) {
    }

    bool writable;
    const Kind& kind;
};

nb::list classes_of(const std::vector<TypeId>& types) {
    nb::list classes;
    for (const TypeId type : types) {
        if (const Kind* kind = find_kind(type)) classes.append(kind->cls);
    }
    return classes;
}

template <class Range>
std::vector<Entity> listed(const Range& entities) {
    std::vector<Entity> list;
    for (const Entity entity : entities) list.push_back(entity);
    return list;
}

nb::object try_get(WorldObject& self, Entity entity, nb::handle given) {
    const Wanted wanted{given};
    const Kind& kind = wanted.kind;
    const void* value = self.site->world().try_get(entity, kind.id);
    // Writes to an object cannot be seen, so handing it out counts as one.
    if (value != nullptr && kind.flavour == Flavour::object && kind.traits.tracked && wanted.writable)
        self.site->mark(entity, kind);
    return live_value(*self, kind, {Origin::component, entity}, value, wanted.writable);
}

nb::object get(WorldObject& self, Entity entity, nb::handle given) {
    nb::object value = try_get(self, entity, given);
    if (!value.is_none()) return value;
    const std::string& name = Wanted{given}.kind.name;
    const std::string cause = self.site->world().alive(entity) ? " has no " + name : " is not alive";
    fail(PyExc_KeyError,
         {"get(", name, "): ", to_string(entity), cause, ". Use try_get() where that may be."});
}

// `parts` has a class and its values for each component: a tuple of them, or the bytes of records.
nb::bytearray spawn_many(WorldObject& self, std::size_t count, const nb::list& parts) {
    Values values{*self.gate->keeper};
    std::vector<Bytes> buffers;
    for (const nb::handle part : parts) {
        const Kind& kind = component_kind(part[0]);
        const nb::object given = part[1];
        if (nb::isinstance<nb::tuple>(given) && nb::len(given) == count) {
            values.add_array(kind, nb::borrow<nb::tuple>(given));
        } else if (buffers.emplace_back(nb::cast<Bytes>(given)).size() == count * kind.size) {
            values.add_bytes(kind, buffers.back().data());
        } else {
            fail(PyExc_ValueError, {"spawn_many() got the wrong number of values for ", kind.name, "."});
        }
    }
    return bytes_of(Change(*self)->spawn_arrays(count, values.list()));
}

void bind_entities(WorldClass& bound) {
    bound.def("_spawn", [](WorldObject& self, const nb::tuple& components) {
        const Values values{*self.gate->keeper, components};
        return Change(*self)->spawn_values(values.list());
    });
    bound.def("_spawn_many", spawn_many);
    def_taking_none(bound, "_clone", [](WorldObject& self, Entity entity) {
        const Change world{*self};
        const Copying copying{*self.gate->keeper};
        return world->clone(entity);
    });
    def_taking_none(bound, "_despawn",
                    [](WorldObject& self, Entity entity) { return Change(*self)->despawn(entity); });
    bound.def("_clear", [](WorldObject& self) { Change(*self)->clear(); });
    def_taking_none(bound, "_alive",
                    [](WorldObject& self, Entity entity) { return self.site->world().alive(entity); });
    bound.def("_size", [](WorldObject& self) { return self.site->world().size(); });
    def_taking_none(bound, "_find_all", [](WorldObject& self, nb::handle value) {
        Values values{*self.gate->keeper};
        const UntypedValue& key = values.add(value);
        return self.site->world().find_all(key.type, key.value);
    });
    def_taking_none(bound, "_find", [](WorldObject& self, nb::handle value) {
        Values values{*self.gate->keeper};
        const UntypedValue& key = values.add(value);
        return self.site->world().find(key.type, key.value);
    });
}

void bind_components(WorldClass& bound) {
    def_taking_none(bound, "_get", get);
    def_taking_none(bound, "_try_get", try_get);
    def_taking_none(bound, "_has", [](WorldObject& self, Entity entity, nb::handle cls) {
        const TypeId type = component_kind(cls).id;
        return self.site->world().has(entity, type);
    });
    def_taking_none(bound, "_is_on", [](WorldObject& self, Entity entity, nb::handle cls) {
        const TypeId type = component_kind(cls).id;
        return self.site->world().is_on(entity, type);
    });
    def_taking_none(bound, "_set", [](WorldObject& self, Entity entity, const nb::tuple& components) {
        const Values values{*self.gate->keeper, components};
        const Entry entry{*self.gate};
        World& world = self.site->entered();
        // Replacing a value is no structural change, unless a hook answers it with one.
        const auto has = [&](const UntypedValue& value) { return world.has(entity, value.type); };
        if (self.site->has_hooks || !std::ranges::all_of(values.list(), has)) self.site->prepare_change();
        world.set_values(entity, values.list());
    });
    def_taking_none(bound, "_remove", [](WorldObject& self, Entity entity, nb::handle cls) {
        const TypeId type = component_kind(cls).id;
        return Change(*self)->remove(entity, type);
    });
    def_taking_none(bound, "_switch", [](WorldObject& self, Entity entity, nb::handle cls, bool on) {
        const TypeId type = component_kind(cls).id;
        const Change world{*self};
        on ? world->switch_on(entity, type) : world->switch_off(entity, type);
    });
    bound.def("_ever_components", [](WorldObject& self) {
        std::vector<TypeId> types;
        for (const TableInfo& table : self.site->world().tables()) {
            if (table.capacity != 0) types.insert(types.end(), table.types.begin(), table.types.end());
        }
        return classes_of(types);
    });
    def_taking_none(bound, "_components", [](WorldObject& self, Entity entity) {
        return classes_of(self.site->world().components(entity));
    });
}

void bind_resources(WorldClass& bound) {
    def_taking_none(bound, "_set_resource", [](WorldObject& self, nb::handle value) {
        Values values{*self.gate->keeper};
        const UntypedValue& resource = values.add(value);
        const Entry entry{*self.gate};
        self.site->entered().set_resource(resource);
    });
    def_taking_none(bound, "_try_resource", [](WorldObject& self, nb::handle cls, bool writable) {
        const Kind& kind = component_kind(cls);
        return live_value(*self, kind, {Origin::resource}, self.site->world().try_resource(kind.id),
                          writable);
    });
    def_taking_none(bound, "_remove_resource", [](WorldObject& self, nb::handle cls) {
        const TypeId type = component_kind(cls).id;
        const Entry entry{*self.gate};
        return self.site->entered().remove_resource(type);
    });
    def_taking_none(bound, "_send", [](WorldObject& self, nb::handle value) {
        Values values{*self.gate->keeper};
        const UntypedValue event = values.add(value);
        const Entry entry{*self.gate};
        self.site->entered().send(event);
    });
    bound.def("_set_event_capacity", [](WorldObject& self, nb::handle cls, std::size_t capacity) {
        const TypeId type = component_kind(cls).id;
        const Entry entry{*self.gate};
        self.site->entered().set_event_capacity(type, capacity);
    });
}

void bind_links(WorldClass& bound) {
    def_taking_none(bound, "_link", [](WorldObject& self, Entity source, Entity target, nb::handle kind) {
        Values values{*self.gate->keeper};
        const UntypedValue& data = values.add_link(kind);
        const Change world{*self};
        data.type.size() != 0 ? world->link(source, target, data) : world->link(source, target, data.type);
    });
    def_taking_none(bound, "_unlink", [](WorldObject& self, Entity source, Entity target, nb::handle kind) {
        return Change(*self)->unlink(source, target, link_kind(kind).id);
    });
    def_taking_none(bound, "_unlink_all", [](WorldObject& self, Entity source, nb::handle kind) {
        return Change(*self)->unlink(source, link_kind(kind).id);
    });
    def_taking_none(bound, "_linked", [](WorldObject& self, Entity source, Entity target, nb::handle kind) {
        return self.site->world().linked(source, target, link_kind(kind).id);
    });
    def_taking_none(bound, "_link_data", [](WorldObject& self, Entity source, Entity target, nb::handle cls) {
        const Kind& kind = link_kind(cls);
        const void* value = self.site->world().link_data(source, target, kind.id);
        return live_value(*self, kind, {Origin::link, source, target}, value, true);
    });
    def_taking_none(bound, "_target", [](WorldObject& self, Entity source, nb::handle kind) {
        return self.site->world().target(source, link_kind(kind).id);
    });
    def_taking_none(bound, "_targets", [](WorldObject& self, Entity source, nb::handle kind) {
        return listed(self.site->world().targets(source, link_kind(kind).id));
    });
    def_taking_none(bound, "_sources", [](WorldObject& self, Entity target, nb::handle kind) {
        return listed(self.site->world().sources(target, link_kind(kind).id));
    });
}

}  // namespace

WorldObject::WorldObject(nb::handle self, Owner<Gate> its_gate, World& world)
    : gate(std::move(its_gate)), site(Site::attach(*gate, world)), object(self) {
    site->wrapper = self;
}

WorldClass bind_world(nb::module_& module) {
    WorldClass bound = bind_collected<WorldObject>(module, "World");
    bound.def("__init__", [](nb::pointer_and_handle<WorldObject> self) {
        const Owner<Gate> gate = make<Gate>("world");
        new (self.p) WorldObject{self.h, gate, gate->emplace<World>()};
    });
    bound.def("_is_gone", [](WorldObject& self) { return self.site->gone(); });
    bind_entities(bound);
    bind_components(bound);
    bind_resources(bound);
    bind_links(bound);
    return bound;
}

}  // namespace weft::python
