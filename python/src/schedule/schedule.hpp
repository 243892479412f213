#pragma once

// A schedule as Python holds it. One of its own has a gate of its own, and a scene's has its app's.

#include <memory>

#include "schedule/pool.hpp"
#include "world/world.hpp"

namespace weft::python {

struct ScheduleObject {
    ~ScheduleObject();

    void show(Visit& visit) const { visit(gate); }
    /// The schedule, if this code may use it now. It raises if that was a scene's, and has gone.
    [[nodiscard]] Schedule& get() const;

    Owner<Gate> gate;
    Schedule* schedule;
    /// The site of its scene's world, if it has a scene.
    std::shared_ptr<Site> scene{};
    std::shared_ptr<Pool> pool{};
};

/// A handle to a system, with the schedule that it is in.
struct SystemObject {
    void show(Visit& visit) const { visit(schedule); }

    Owner<ScheduleObject> schedule;
    System system;
};

using ScheduleClass = nb::class_<ScheduleObject>;

/// Lets other Python threads run while systems do, if some of those are kernels. Python systems take the lock
/// back for their turns.
class Running {
public:
    explicit Running(const Gate& gate);

    /// Raises for Ctrl-C now and then, on the thread that began the run. It does not need the global lock.
    static void check_signals();

private:
    Flag began_;
    WithoutGil without_gil_;
};

ScheduleClass bind_schedule(nb::module_& module);

}  // namespace weft::python
