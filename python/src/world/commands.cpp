// A buffer of commands as Python holds it: that of a running system or hook, or one of the program's own. The
// values in it are cells of one world's keeper, so it belongs to that world.

#include <memory>

#include "base/entity.hpp"
#include "bindings.hpp"
#include "schedule/call.hpp"
#include "types/values.hpp"

namespace weft::python {
namespace {

struct Queue {
    void show(Visit& visit) const {
        visit(site);
        visit(call);
    }

    [[nodiscard]] Commands& buffer() const {
        if (call) return call->context("Commands").commands();
        static_cast<void>(site->world());
        if (applying)
            fail(package.error, {"These commands are being applied, and cannot take more meanwhile."});
        return *own;
    }

    // The buffer, for a command to be added.
    [[nodiscard]] Commands& growing() const {
        Commands& commands = buffer();
        if (own && own->empty()) timeline = site->timeline;
        if (call) site->gate.changes_wait = true;
        if (call && call->is_hook) site->note_hook_command();
        return commands;
    }

    [[nodiscard]] Keeper& keeper() const { return *site->gate.keeper; }

    Owner<Site> site;
    // One of these two is null.
    Owner<Call> call;
    std::unique_ptr<Commands> own{};
    bool applying = false;
    // The site's, when the first of its own commands was queued.
    mutable std::uint64_t timeline = 0;
};

struct PendingObject {
    void show(Visit& visit) const { visit(queue); }

    Owner<Queue> queue;
    Pending pending;
};

Commands::Target target_in(const Queue& queue, nb::handle given) {
    if (Entity entity; try_entity(given, entity)) return entity;
    const PendingObject* pending = nullptr;
    if (!nb::try_cast(given, pending))
        fail(PyExc_TypeError, {"A command takes an Entity or a Pending, but got ", class_name(given), "."});
    if (&*pending->queue != &queue)
        fail(PyExc_ValueError,
             {"A Pending is good only for the Commands that spawned it, in the same call."});
    return pending->pending;
}

// Calls a function from a command, when the world may be changed directly.
template <class... Arguments>
void run_command(const HeldFunction& function, const World& world, Arguments... arguments) {
    if (!function) return;
    const WithGil gil;
    Site& site = Site::of(world);
    Interlude interlude{site.gate};
    call_python(function.get(), {site.owner().object(), nb::cast(arguments)...});
    interlude.finish();
}

std::size_t apply(Queue& self) {
    if (self.call) fail(package.error, {"Weft applies the Commands of a system or hook itself."});
    Commands& commands = self.buffer();
    if (!commands.empty() && self.timeline != self.site->timeline) {
        fail(PyExc_ReferenceError,
             {"These commands are from before a restore or load, so their handles may name ",
              "other entities. Apply them before that, or clear() them."});
    }
    const Change world{*self.site};
    self.site->gate.changes_wait = true;
    const Flag applying{self.applying};
    return commands.apply(*world);
}

void bind_changes(nb::class_<Queue>& bound) {
    bound.def("spawn", [](nb::pointer_and_handle<Queue> self, const nb::tuple& components) {
        const Values values{self.p->keeper(), components};
        return make<PendingObject>(self, self.p->growing().spawn_values(values.list())).object();
    });
    def_taking_none(bound, "set", [](const Queue& self, nb::handle given, const nb::tuple& components) {
        const Commands::Target target = target_in(self, given);
        const Values values{self.keeper(), components};
        self.growing().set_values(target, values.list());
    });
    def_taking_none(bound, "despawn", [](const Queue& self, nb::handle given) {
        const Commands::Target target = target_in(self, given);
        self.growing().despawn(target);
    });
    def_taking_none(bound, "remove", [](const Queue& self, nb::handle given, nb::handle cls) {
        const Commands::Target target = target_in(self, given);
        const TypeId type = component_kind(cls).id;
        self.growing().remove(target, type);
    });
    def_taking_none(bound, "switch", [](const Queue& self, nb::handle given, nb::handle cls, bool on) {
        const Commands::Target target = target_in(self, given);
        const TypeId type = component_kind(cls).id;
        on ? self.growing().switch_on(target, type) : self.growing().switch_off(target, type);
    });
    def_taking_none(bound, "link", [](const Queue& self, nb::handle from, nb::handle to, nb::handle kind) {
        const Commands::Target source = target_in(self, from);
        const Commands::Target target = target_in(self, to);
        Values values{self.keeper()};
        const UntypedValue& data = values.add_link(kind);
        Commands& commands = self.growing();
        data.type.size() != 0 ? commands.link(source, target, data)
                              : commands.link(source, target, data.type);
    });
    def_taking_none(bound, "unlink", [](const Queue& self, nb::handle from, nb::handle to, nb::handle kind) {
        const Commands::Target source = target_in(self, from);
        const Commands::Target target = target_in(self, to);
        self.growing().unlink(source, target, link_kind(kind).id);
    });
    def_taking_none(bound, "unlink_all", [](const Queue& self, nb::handle from, nb::handle kind) {
        const Commands::Target source = target_in(self, from);
        self.growing().unlink(source, link_kind(kind).id);
    });
    def_taking_none(bound, "send", [](const Queue& self, nb::handle value) {
        Values values{self.keeper()};
        const UntypedValue event = values.add(value);
        self.growing().send(event);
    });
}

}  // namespace

void bind_commands(nb::module_& module, WorldClass& world) {
    bind_collected<PendingObject>(module, "Pending")
        .def("then", [](const PendingObject& self, nb::handle given) {
            const HeldFunction function{self.queue->site->gate.keeper, given};
            static_cast<void>(self.queue->growing());
            self.pending.then([function](World& at, Entity entity) { run_command(function, at, entity); });
        });

    nb::class_<Queue> bound = bind_collected<Queue>(module, "Queue");
    bind_changes(bound);
    bound.def("call", [](const Queue& self, nb::handle given) {
        const HeldFunction function{self.site->gate.keeper, given};
        self.growing().call([function](World& at) { run_command(function, at); });
    });
    bound.def("switch_scene",
              [](const Queue& self, std::string_view name) { self.growing().switch_scene(name); });
    bound.def("quit", [](const Queue& self) { self.growing().quit(); });
    bound.def("size", [](const Queue& self) { return self.buffer().size(); });
    bound.def("clear", [](const Queue& self) { self.buffer().clear(); });
    bound.def("apply", apply);

    module.def("commands_of",
               [](nb::pointer_and_handle<Call> call) { return make<Queue>(call.p->site, call).object(); });
    world.def("_commands", [](WorldObject& self) {
        return make<Queue>(self.site->owner(), Owner<Call>{}, std::make_unique<Commands>()).object();
    });
    world.def("_skipped_commands", [](WorldObject& self) { return self.site->world().skipped_commands(); });
}

}  // namespace weft::python
