#pragma once

// A snapshot as Python holds it. It has a gate of its own, whose keeper holds its copies of object
// components.

#include "world.hpp"

namespace weft::python {

struct SnapshotObject {
    void show(Visit& visit) const { visit(gate); }

    Owner<Gate> gate;
    Snapshot* snapshot;
};

void bind_snapshots(nb::module_& module, WorldClass& world);

}  // namespace weft::python
