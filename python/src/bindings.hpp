#pragma once

// The parts of the module that no other part uses, and so have no header of their own.

#include "schedule/schedule.hpp"
#include "world/world.hpp"

namespace weft::python {

void bind_app(nb::module_& module);
void bind_broadphase(nb::module_& module);
void bind_commands(nb::module_& module, WorldClass& world);
void bind_esper(nb::module_& module);
void bind_hooks(nb::module_& module, WorldClass& world);
void bind_kernel(ScheduleClass& schedule);
void bind_prefabs(nb::module_& module);
void bind_random(nb::module_& module);
void bind_saves(nb::module_& module);

}  // namespace weft::python
