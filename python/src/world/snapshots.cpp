// Snapshots and histories. Each call enters the store before the world, so that the world is at rest again
// when the store's dropped copies are finalised.

#include "world/snapshots.hpp"

namespace weft::python {
namespace {

using HistoryObject = Gated<History>;

template <class Take>
void copy_out(WorldObject& world, Gate& store, Take take) {
    const Entry filling{store};
    const Entry entry{*world.gate};
    const Copying copying{*store.keeper};
    take(std::as_const(world.site->entered()));
}

template <class Restore>
auto copy_in(WorldObject& world, Gate& store, Restore restore) {
    const Entry reading{store};
    const Change change{*world};
    const Copying copying{*world.gate->keeper};
    return restore(*change);
}

void bind_history(nb::module_& module) {
    using Self = const HistoryObject&;
    module.attr("default_budget") = History::default_budget;
    bind_collected<HistoryObject>(module, "History")
        .def("__init__",
             [](HistoryObject* self, std::size_t budget) { new (self) HistoryObject{"history", budget}; })
        .def("record",
             [](Self self, WorldObject& world, std::uint64_t tick) {
                 copy_out(world, *self.gate, [&](const World& from) { self.value->record(from, tick); });
             })
        .def("restore",
             [](Self self, WorldObject& world, std::uint64_t tick) {
                 return copy_in(world, *self.gate, [&](World& to) { return self.value->restore(to, tick); });
             })
        .def("forget_before",
             [](Self self, std::uint64_t tick) {
                 const Entry entry{*self.gate};
                 self.value->forget_before(tick);
             })
        .def("clear",
             [](Self self) {
                 const Entry entry{*self.gate};
                 self.value->clear();
             })
        .def("latest_at", [](Self self, std::uint64_t tick) { return self.get().latest_at(tick); })
        .def("oldest", [](Self self) { return self.get().oldest(); })
        .def("newest", [](Self self) { return self.get().newest(); })
        .def("size", [](Self self) { return self.get().size(); })
        .def("bytes", [](Self self) { return self.get().bytes(); });
}

}  // namespace

void bind_snapshots(nb::module_& module, WorldClass& world) {
    bind_collected<SnapshotObject>(module, "Snapshot")
        .def("__init__", [](SnapshotObject* self) { new (self) SnapshotObject{"snapshot"}; })
        .def("_empty", [](const SnapshotObject& self) { return self.get().empty(); })
        .def("_bytes", [](const SnapshotObject& self) { return self.get().bytes(); });
    world.def("_snapshot", [](WorldObject& self, const SnapshotObject& into) {
        copy_out(self, *into.gate, [&](const World& from) { from.snapshot(*into.value); });
    });
    world.def("_restore", [](WorldObject& self, const SnapshotObject& from) {
        copy_in(self, *from.gate, [&](World& to) { to.restore(*from.value); });
    });
    bind_history(module);
}

}  // namespace weft::python
