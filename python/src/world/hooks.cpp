// Hooks and rules that call Python. Unlike a C++ subscription, a Python one leaves its hook connected when it
// is dropped, since the moment of that is the collector's to choose.

#include "base/entity.hpp"
#include "bindings.hpp"
#include "query/terms.hpp"
#include "schedule/call.hpp"
#include "types/values.hpp"

namespace weft::python {
namespace {

struct Connection {
    ~Connection() { subscription.detach(); }
    void show(Visit& visit) const { visit(site); }

    Owner<Site> site;
    Subscription subscription;
};

// A Python function, and what it was connected with.
struct Hook {
    Hook(WorldObject& world, nb::handle needs, nb::handle given)
        : site(&*world), function(world.gate->keeper, given), access(access_for(needs)) {}

    // `make_givens` returns the tuple of the function's first arguments.
    template <class MakeGivens>
    void run(const UntypedContext& context, MakeGivens make_givens) const {
        if (!function) return;
        const WithGil gil;
        run_function(*site, context, true, function.get(), make_givens());
    }

    [[nodiscard]] nb::object live(const Kind& kind, Entity entity, const void* value) const {
        return live_value(*site, kind, {Origin::component, entity}, value, true);
    }

    // `subscribe(World&)` returns the subscription.
    template <class Subscribe>
    nb::object connect(Subscribe subscribe) const {
        const Entry entry{site->gate};
        site->has_hooks = true;
        return make<Connection>(site->owner(), subscribe(site->entered())).object();
    }

    Site* site;
    HeldFunction function;
    AccessList access;
};

nb::object on_presence(WorldObject& self, bool gained, nb::handle cls, nb::handle needs,
                       nb::handle function) {
    const Kind& kind = component_kind(cls);
    const Hook hook{self, needs, function};
    const auto react = [hook, &kind](Entity entity, void* value, const UntypedContext& context) {
        hook.run(context, [&] { return nb::make_tuple(entity, hook.live(kind, entity, value)); });
    };
    return hook.connect([&](World& world) {
        return gained ? world.on_add(kind.id, hook.access, react)
                      : world.on_remove(kind.id, hook.access, react);
    });
}

nb::object on_set(WorldObject& self, nb::handle cls, nb::handle needs, nb::handle function) {
    const Kind& kind = component_kind(cls);
    const Hook hook{self, needs, function};
    const auto react = [hook, &kind](Entity entity, const void* old, void* now,
                                     const UntypedContext& context) {
        hook.run(context, [&] {
            return nb::make_tuple(entity, detached_value(kind, old), hook.live(kind, entity, now));
        });
    };
    return hook.connect([&](World& world) { return world.on_set(kind.id, hook.access, react); });
}

nb::object on_link(WorldObject& self, bool gained, nb::handle cls, nb::handle needs, nb::handle function) {
    const TypeId kind = link_kind(cls).id;
    const Hook hook{self, needs, function};
    const auto react = [hook](Entity source, Entity target, const UntypedContext& context) {
        hook.run(context, [&] { return nb::make_tuple(source, target); });
    };
    return hook.connect([&](World& world) {
        return gained ? world.on_link(kind, hook.access, react) : world.on_unlink(kind, hook.access, react);
    });
}

nb::object on_match(WorldObject& self, bool gained, const Terms& terms, nb::handle needs,
                    nb::handle function) {
    const Hook hook{self, needs, function};
    const auto react = [hook](Entity entity, const UntypedContext& context) {
        hook.run(context, [&] { return nb::make_tuple(entity); });
    };
    return hook.connect([&](World& world) {
        return gained ? world.on_match(terms.query, hook.access, react)
                      : world.on_unmatch(terms.query, hook.access, react);
    });
}

// The function returns None, or why it refuses the value.
nb::object validate(WorldObject& self, nb::handle cls, nb::handle needs, nb::handle function) {
    const Kind& kind = component_kind(cls);
    const Hook hook{self, needs, function};
    const auto judge = [hook, &kind](Entity entity, const void* value, const UntypedContext& context) {
        if (!hook.function) return Result<>{};
        const WithGil gil;
        const nb::tuple givens = nb::make_tuple(entity, detached_value(kind, value));
        const nb::object refusal = run_function(*hook.site, context, true, hook.function.get(), givens);
        return refusal.is_none() ? Result<>{} : Result<>{Error{nb::cast<std::string>(refusal)}};
    };
    return hook.connect([&](World& world) { return world.validate(kind.id, hook.access, judge); });
}

}  // namespace

void bind_hooks(nb::module_& module, WorldClass& world) {
    bind_collected<Connection>(module, "Connection")
        .def("connected", [](const Connection& self) { return self.subscription.connected(); })
        .def("disconnect", [](Connection& self) {
            const Entry entry{self.site->gate};
            self.subscription.disconnect();
        });
    world.def("_on_presence", on_presence);
    world.def("_on_set", on_set);
    world.def("_on_link", on_link);
    world.def("_on_match", on_match);
    world.def("_validate", validate);
    world.def("_set_cascade_limit", [](WorldObject& self, std::size_t commands) {
        self.site->world().set_cascade_limit(commands);
    });
}

}  // namespace weft::python
