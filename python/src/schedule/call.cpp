// The arguments that come from an `UntypedContext`: queries, time, events and a system's own values.

#include "schedule/call.hpp"

#include <algorithm>

#include "base/entity.hpp"
#include "query/query.hpp"

namespace weft::python {
namespace {

struct Events {
    void show(Visit& visit) const { visit(call); }

    UntypedEventReader& usable() {
        static_cast<void>(call->context("EventReader"));
        return reader;
    }

    // None after the last.
    nb::object next() {
        const void* event = usable().next();
        if (event == nullptr) return nb::none();
        return kind != nullptr ? detached_value(*kind, event) : nb::cast(*static_cast<const Entity*>(event));
    }

    Owner<Call> call;
    // Null for the entities of `Removed`.
    const Kind* kind;
    UntypedEventReader reader;
};

std::vector<TypeId> types_in(nb::handle classes) {
    std::vector<TypeId> types;
    for (const nb::handle cls : classes) types.push_back(component_kind(cls).id);
    return types;
}

// An object starts as nothing, and is made on first use.
nb::object local_value(Call& call, nb::handle cls) {
    const Kind& kind = component_kind(cls);
    const auto place = [&] { return call.context("Local").local(kind.id); };
    if (kind.flavour == Flavour::record)
        return call.locals.emplace_back(&kind, copy_record(kind, place(), true)).second;
    if (*static_cast<Cell**>(place()) == nullptr) {
        const nb::object made = call_python(cls, {});
        *static_cast<Cell**>(place()) = call.site->gate.keeper->hold(made);
    }
    return nb::borrow(object_at(place()));
}

// Ends a call, however its function ended.
class Ending {
public:
    explicit Ending(Call& call) : call_(call) { call.site->running_hooks += call.is_hook ? 1 : 0; }
    Ending(const Ending&) = delete;
    Ending& operator=(const Ending&) = delete;
    ~Ending() {
        call_.site->running_hooks -= call_.is_hook ? 1 : 0;
        const UntypedContext& context = *std::exchange(call_.running, nullptr);
        for (const auto& [kind, copy] : call_.locals)
            std::copy_n(as_record(copy)->data, kind->size, static_cast<std::byte*>(context.local(kind->id)));
    }

private:
    Call& call_;
};

}  // namespace

void Call::show(Visit& visit) const {
    visit(site);
    for (const auto& [kind, copy] : locals) visit(copy);
}

const UntypedContext& Call::context(std::string_view what) const {
    if (running == nullptr) {
        fail(PyExc_ReferenceError, {"This ", what, " was given to a system or hook that has returned, and ",
                                    "lasted only for that call."});
    }
    site->gate.require_access();
    return *running;
}

AccessList access_for(nb::handle needs) {
    AccessList access{.reads_events = types_in(needs.attr("reads_events")),
                      .sends_events = types_in(needs.attr("sends_events")),
                      .removed = types_in(needs.attr("removed")),
                      .locals = types_in(needs.attr("locals")),
                      .commands = nb::cast<bool>(needs.attr("commands")),
                      .writes_world = nb::cast<bool>(needs.attr("writes_world"))};
    access.reads_world = !access.writes_world;
    for (const nb::handle terms : needs.attr("queries"))
        access.queries.push_back(nb::cast<Terms&>(terms).query);
    if (nb::cast<bool>(needs.attr("time"))) access.resources.emplace_back(type_id<Time>(), TypeTerm::read);
    return access;
}

nb::object run_function(Site& site, const UntypedContext& context, bool is_hook, nb::handle function,
                        nb::handle givens) {
    const Owner<Call> call = make<Call>(site.owner(), &context, is_hook);
    Interlude interlude{site.gate};
    nb::object result;
    {
        const Ending ending{*call};
        result = call_python(function, {call.object(), givens});
    }
    interlude.finish();
    return result;
}

void bind_call(nb::module_& module) {
    using Self = nb::pointer_and_handle<Call>;
    bind_collected<Events>(module, "Events")
        .def("next", &Events::next)
        .def("size", [](Events& self) { return self.usable().size(); })
        .def("clear", [](Events& self) { self.usable().clear(); })
        .def("missed", [](Events& self) { return self.usable().missed(); });

    bind_collected<Call>(module, "Call")
        .def("world", [](const Call& self) { return self.site.object(); })
        .def("local", local_value)
        .def("query",
             [](const Call& self, std::size_t index, nb::pointer_and_handle<Terms> terms) {
                 return make<QueryObject>(self.site, terms, self.context("Query").query(index)).object();
             })
        .def("time",
             [](const Call& self) {
                 const TypeId type = type_id<Time>();
                 return detached_value(*find_kind(type), self.context("Time").resource(type));
             })
        .def("events",
             [](Self self, nb::handle cls) {
                 const Kind& kind = component_kind(cls);
                 return make<Events>(self, &kind, self.p->context("EventReader").events(kind.id)).object();
             })
        .def("removed",
             [](Self self, nb::handle cls) {
                 const TypeId type = component_kind(cls).id;
                 return make<Events>(self, nullptr, self.p->context("Removed").removed(type)).object();
             })
        .def("send", [](const Call& self, nb::handle value) {
            Values values{*self.site->gate.keeper};
            const UntypedValue& event = values.add(value);
            self.context("EventWriter").send(event);
        });
}

}  // namespace weft::python
