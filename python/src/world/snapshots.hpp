#pragma once

// A snapshot as Python holds it. It has a gate of its own, whose keeper holds its copies of object
// components.

#include "world/world.hpp"

namespace weft::python {

using SnapshotObject = Gated<Snapshot>;

void bind_snapshots(nb::module_& module, WorldClass& world);

}  // namespace weft::python
