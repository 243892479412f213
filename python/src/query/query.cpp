// A query's look-ups, and the calls of a world that change all its matches.

#include "query/query.hpp"

#include "base/entity.hpp"

namespace weft::python {
namespace {

// The query, if this code may use it now.
const UntypedQuery& usable(const QueryObject& self) {
    static_cast<void>(self.site->world());
    return self.query;
}

const UntypedQuery& query_of(const WorldObject& world, const QueryObject& query) {
    if (&*query.site != &*world) fail(PyExc_ValueError, {"The query is of another world."});
    return query.query;
}

nb::object try_get_row(const QueryObject& self, Entity entity) {
    const NoCollection pause;
    if (!usable(self).contains(entity)) return nb::none();
    nb::list row;
    for (const Output& output : self.terms->outputs) {
        void* value = output.kind != nullptr ? self.query.try_get(entity, output.term) : nullptr;
        row.append(self.hand_out(output, entity, value));
    }
    return row;
}

}  // namespace

nb::object QueryObject::hand_out(const Output& output, Entity entity, void* value) const {
    if (output.kind == nullptr) return nb::cast(entity);
    if (value == nullptr) return nb::none();
    if (output.is_far || output.kind->flavour != Flavour::record) return detached_value(*output.kind, value);
    nb::object proxy = make_proxy(*site, *output.kind, {Origin::component}, output.writes);
    reinterpret_cast<Record*>(proxy.ptr())->point_at(entity, value);
    return proxy;
}

void bind_query(nb::module_& module, WorldClass& world) {
    using Self = nb::pointer_and_handle<QueryObject>;
    nb::class_<QueryObject> bound = bind_collected<QueryObject>(module, "Query");
    bound.def("rows", [](Self self) { return iterate_rows(self); });
    bound.def("chunks", [](Self self) { return iterate_chunks(self); });
    bound.def("count", [](const QueryObject& self) { return usable(self).count(); });
    bound.def("empty", [](const QueryObject& self) { return usable(self).empty(); });
    def_taking_none(bound, "try_get", try_get_row);
    def_taking_none(bound, "contains",
                    [](const QueryObject& self, Entity entity) { return usable(self).contains(entity); });
    def_taking_none(bound, "linked_to", [](const QueryObject& self, Entity target, nb::handle kind) {
        const UntypedQuery narrowed = usable(self).linked_to(target, link_kind(kind).id);
        return make<QueryObject>(self.site, self.terms, narrowed).object();
    });

    world.def("_query", [](WorldObject& self, nb::pointer_and_handle<Terms> terms) {
        const UntypedQuery query = self.site->world().query(terms.p->query.terms, terms.p->query.options);
        return make<QueryObject>(self.site->owner(), terms, query).object();
    });
    world.def("_despawn_all", [](WorldObject& self, const QueryObject& query) {
        return Change(*self)->despawn_all(query_of(self, query));
    });
    world.def("_set_all", [](WorldObject& self, const QueryObject& query, nb::handle component) {
        const Values values{*self.gate->keeper, nb::make_tuple(component)};
        const UntypedValue& value = values.list()[0];
        return Change(*self)->set_all(query_of(self, query), {value.type, value.value});
    });
    world.def("_remove_all", [](WorldObject& self, const QueryObject& query, nb::handle cls) {
        const TypeId type = component_kind(cls).id;
        return Change(*self)->remove_all(query_of(self, query), type);
    });
}

}  // namespace weft::python
