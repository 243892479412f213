// An app and its scenes, which share one gate. Weft aborts if a world is destroyed while it is in use, so the
// calls that can destroy one are refused unless Weft itself would wait for the frame's end.

#include "bindings.hpp"
#include "schedule/schedule.hpp"
#include "types/values.hpp"

namespace weft::python {
namespace {

struct AppObject {
    void show(Visit& visit) const { visit(gate); }

    [[nodiscard]] App& get() const {
        gate->require_access();
        return *gate->app;
    }

    Owner<Gate> gate;
    bool in_frame = false;
    bool removal_waits = false;
};

void require_rest(const AppObject& self, std::string_view call) {
    self.gate->require_access();
    if (self.gate->depth() != 0 || self.gate->has_loops()) {
        fail(package.error,
             {"App.", call, "() was called while a system, hook or loop was running on one of ",
              "its scenes. Call it between frames."});
    }
}

// Call it within an `Entry`, before scenes may be destroyed.
void expect_removals(Gate& gate) {
    gate.changes_wait = true;
    for (const std::shared_ptr<Site>& site : gate.sites) site->prepare_change();
}

// Runs systems of the app's scenes. Scenes are destroyed there if `removes`, or if a system asks for that.
template <class Run>
void run_scenes(AppObject& self, std::string_view call, bool removes, Run run) {
    require_rest(self, call);
    const Entry entry{*self.gate};
    std::erase_if(self.gate->sites, [](const auto& site) { return site->gone(); });
    if (removes || self.removal_waits) expect_removals(*self.gate);
    const Flag in_frame{self.in_frame};
    const Running running{*self.gate};
    run(*self.gate->app);
    self.removal_waits = false;
}

bool remove_scene(AppObject& self, std::string_view name) {
    bool found = false;
    if (self.in_frame) {
        const Entry entry{*self.gate};
        expect_removals(*self.gate);
        found = self.gate->app->remove_scene(name);
    } else {
        run_scenes(self, "remove_scene", true, [&](App& app) { found = app.remove_scene(name); });
    }
    // A frame that raises, or a switch that has yet to happen, leaves the removal to a later frame.
    self.removal_waits = true;
    return found;
}

// Makes the native halves of a scene's `World`, which is not yet initialised, and of its schedule.
nb::object open_scene(const AppObject& self, std::string_view name, nb::handle world) {
    const Entry entry{*self.gate};
    Scene& scene = self.gate->app->scene(name);
    const auto* made = new (nb::inst_ptr<WorldObject>(world)) WorldObject{world, self.gate, scene.world};
    nb::inst_mark_ready(world);
    return make<ScheduleObject>(self.gate, &scene.schedule, made->site).object();
}

void bind_shared_resources(nb::class_<AppObject>& bound) {
    bound.def("set_resource", [](const AppObject& self, nb::handle value) {
        Values values{*self.gate->keeper};
        const UntypedValue& resource = values.add(value);
        const Entry entry{*self.gate};
        self.gate->app->set_resource(resource);
    });
    bound.def("try_resource", [](const AppObject& self, nb::handle cls) {
        const Kind& kind = component_kind(cls);
        const void* value = self.get().try_resource(kind.id);
        if (value == nullptr) return nb::object{nb::none()};
        if (kind.flavour != Flavour::record) return detached_value(kind, value);
        return make_shared_proxy(self.gate, kind);
    });
    bound.def("remove_resource", [](const AppObject& self, nb::handle cls) {
        const TypeId type = component_kind(cls).id;
        const Entry entry{*self.gate};
        return self.gate->app->remove_resource(type);
    });
}

}  // namespace

void bind_app(nb::module_& module) {
    using Self = const AppObject&;
    nb::class_<AppObject> bound = bind_collected<AppObject>(module, "App");
    bound.def("__init__", [](AppObject* self) {
        const Owner<Gate> gate = make<Gate>("app");
        gate->app = &gate->emplace<App>();
        new (self) AppObject{gate};
    });
    bound.def("open_scene", open_scene);
    bound.def("remove_scene", remove_scene);
    bound.def("active", [](Self self) { return self.get().active().name; });
    bound.def("switch_scene", [](Self self, std::string_view name) { self.get().switch_scene(name); });
    bound.def("quit", [](Self self) { self.get().quit(); });
    bound.def("running", [](Self self) { return self.get().running(); });
    bound.def("run", [](AppObject& self, double seconds) {
        run_scenes(self, "run", false, [&](App& app) { app.run(seconds); });
    });
    bound.def(
        "present",
        [](AppObject& self, double seconds, std::optional<float> fraction) {
            run_scenes(self, "present", false,
                       [&](App& app) { fraction ? app.present(seconds, *fraction) : app.present(seconds); });
        },
        nb::arg(), nb::arg().none());
    bound.def("shutdown",
              [](AppObject& self) { run_scenes(self, "shutdown", true, [](App& app) { app.shutdown(); }); });
    bind_shared_resources(bound);
}

}  // namespace weft::python
