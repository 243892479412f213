// Stages, systems and frames. A frame claims its schedule for one thread and leaves it open, so that a system
// may switch others on and off.

#include "schedule/schedule.hpp"

#include <chrono>

#include <nanobind/stl/shared_ptr.h>

#include "schedule/call.hpp"

namespace weft::python {
namespace {

using Clock = std::chrono::steady_clock;

// Asking takes the global lock, which a busy thread gives up only after several milliseconds.
constexpr std::chrono::milliseconds time_between_signal_checks{100};
thread_local bool began_a_run = false;
thread_local Clock::time_point next_signal_check;

template <class Run>
void run_on_world(const ScheduleObject& self, WorldObject& world, Run run) {
    Schedule& schedule = self.get();
    const Claim claim{*self.gate};
    const Entry entry{*world.gate};
    World& native = world.site->entered();
    const Running running{*self.gate};
    run(schedule, native);
}

// The Python function of a system or condition. It returns whether the function's result was True.
auto routine_of(const ScheduleObject& schedule, nb::handle given) {
    return [function = HeldFunction{schedule.gate->keeper, given}](const UntypedContext& context) {
        if (!function) return false;
        const WithGil gil;
        Site& site = Site::of(context.const_world());
        return run_function(site, context, false, function.get(), nb::tuple{}).is(Py_True);
    };
}

nb::object add_system(nb::pointer_and_handle<ScheduleObject> self, const Stage& stage, nb::handle needs,
                      nb::handle function) {
    const AccessList access = access_for(needs);
    const auto run = [routine = routine_of(*self.p, function)](const UntypedContext& context) {
        routine(context);
    };
    return make<SystemObject>(self, self.p->get().add(stage, access, run).main_thread()).object();
}

const System& usable(const SystemObject& self) {
    static_cast<void>(self.schedule->get());
    return self.system;
}

// Binds a member of `System` that returns the handle again.
template <class... Arguments>
auto setting(System (System::*member)(Arguments...) const) {
    return
        [member](const SystemObject& self, Arguments... arguments) { (usable(self).*member)(arguments...); };
}

void bind_stages(nb::module_& module) {
    bind_unchanging<Stage>(
        module, "Stage",
        "A step of a frame, to which systems are added. The stock ones are in ``weft.stage``.\n\n"
        ">>> physics = weft.Stage.after(weft.stage.fixed_update, 'physics')")
        .def_static("before", &Stage::before, nb::arg("anchor"), nb::arg("name"),
                    "A stage of the same kind as the anchor that runs just before it.")
        .def_static("after", &Stage::after, nb::arg("anchor"), nb::arg("name"),
                    "A stage of the same kind as the anchor that runs just after it.")
        .def_prop_ro("name", &Stage::name, "Its name.")
        .def(
            "__eq__", [](const Stage& self, const Stage& other) { return self == other; }, nb::is_operator())
        .def("__hash__", [](const Stage& self) { return nb::hash(nb::cast(self.name())); })
        .def("__repr__", [](const Stage& self) { return "<Stage " + std::string{self.name()} + ">"; });
    nb::dict stock;
    for (const Stage& each : {stage::startup, stage::input, stage::fixed_update, stage::update, stage::render,
                              stage::render_ui, stage::enter, stage::exit, stage::shutdown})
        stock[nb::cast(each.name())] = nb::cast(each, nb::rv_policy::copy);
    module.attr("stock_stages") = stock;
}

void bind_system(nb::module_& module) {
    bind_collected<SystemObject>(module, "System")
        .def("name", [](const SystemObject& self) { return usable(self).name(); })
        .def("rename", setting<std::string_view>(&System::name))
        .def("formerly", setting(&System::formerly))
        .def("group", setting(&System::group))
        .def("priority", setting(&System::priority))
        .def("before", setting<std::string_view>(&System::before))
        .def("before",
             [](const SystemObject& self, const SystemObject& other) { usable(self).before(other.system); })
        .def("after", setting<std::string_view>(&System::after))
        .def("after",
             [](const SystemObject& self, const SystemObject& other) { usable(self).after(other.system); })
        .def("sync_before", setting(&System::sync_before))
        .def("every", setting(&System::every))
        .def("parallel", setting(&System::parallel))
        .def("enable", setting(&System::enable))
        .def("disable", setting(&System::disable))
        .def("enabled", [](const SystemObject& self) { return usable(self).enabled(); })
        .def("remove",
             [](const SystemObject& self) {
                 const Claim finalises_it{*self.schedule->gate};
                 usable(self).remove();
             })
        .def("run_if", [](const SystemObject& self, nb::handle needs, nb::handle function) {
            const AccessList access = access_for(needs);
            usable(self).run_if(access, routine_of(*self.schedule, function));
        });
}

void bind_frames(ScheduleClass& bound) {
    bound.def("run", [](const ScheduleObject& self, WorldObject& world, double seconds) {
        run_on_world(self, world, [&](Schedule& schedule, World& on) { schedule.run(on, seconds); });
    });
    bound.def("step", [](const ScheduleObject& self, WorldObject& world, bool replay) {
        run_on_world(self, world, [&](Schedule& schedule, World& on) {
            schedule.step(on, replay ? Replay::yes : Replay::no);
        });
    });
    bound.def(
        "present",
        [](const ScheduleObject& self, WorldObject& world, double seconds, std::optional<float> fraction) {
            run_on_world(self, world, [&](Schedule& schedule, World& on) {
                fraction ? schedule.present(on, seconds, *fraction) : schedule.present(on, seconds);
            });
        },
        nb::arg(), nb::arg(), nb::arg().none());
    bound.def("run_stage", [](const ScheduleObject& self, WorldObject& world, const Stage& stage) {
        run_on_world(self, world, [&](Schedule& schedule, World& on) { schedule.run_stage(on, stage); });
    });
}

void bind_settings(ScheduleClass& bound) {
    using Self = const ScheduleObject&;
    bound.def("enable", [](Self self, std::string_view name) { self.get().enable(name); });
    bound.def("disable", [](Self self, std::string_view name) { self.get().disable(name); });
    bound.def("fixed_step", [](Self self) { return self.get().fixed_step(); });
    bound.def("set_fixed_step", [](Self self, double seconds) { self.get().set_fixed_step(seconds); });
    bound.def("set_max_steps", [](Self self, std::size_t steps) { self.get().set_max_steps(steps); });
    bound.def("measure", [](Self self, bool on) { self.get().measure(on); });
    bound.def("to_graphviz", [](Self self) { return self.get().to_graphviz(); });
    bound.def("systems", [](Self self) {
        nb::list systems;
        for (const SystemInfo& info : self.get().systems()) {
            systems.append(nb::make_tuple<nb::rv_policy::copy>(info.name, info.stage, info.enabled,
                                                               info.seconds, info.total_seconds, info.runs));
        }
        return systems;
    });
    bound.def("run_on", [](ScheduleObject& self, std::shared_ptr<Pool> pool) {
        Schedule& schedule = self.get();
        if (self.pool && self.gate->depth() != 0)
            fail(package.error, {"run_on() cannot replace a pool during a frame. Call it between frames."});
        schedule.run_on(*pool);
        self.pool = std::move(pool);
    });
}

}  // namespace

// A scene's schedule outlasts this object, and so its pool.
ScheduleObject::~ScheduleObject() {
    if (pool && !(scene && scene->gone())) schedule->run_on(serial_executor());
}

Schedule& ScheduleObject::get() const {
    gate->require_access();
    if (scene) static_cast<void>(scene->entered());
    return *schedule;
}

Running::Running(const Gate& gate) : began_(began_a_run), without_gil_(gate.has_kernels) {}

void Running::check_signals() {
    if (!began_a_run || Clock::now() < next_signal_check) return;
    next_signal_check = Clock::now() + time_between_signal_checks;
    const WithGil gil;
    if (PyErr_CheckSignals() != 0) throw nb::python_error{};
}

ScheduleClass bind_schedule(nb::module_& module) {
    bind_stages(module);
    bind_system(module);
    ScheduleClass bound = bind_collected<ScheduleObject>(module, "Schedule");
    bound.def("__init__", [](ScheduleObject* self) {
        const Owner<Gate> gate = make<Gate>("schedule");
        new (self) ScheduleObject{gate, &gate->emplace<Schedule>()};
    });
    bound.def("add", add_system);
    bind_frames(bound);
    bind_settings(bound);
    return bound;
}

}  // namespace weft::python
