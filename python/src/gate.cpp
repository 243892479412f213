// The states of a gate, and its place in garbage collection. It is the one class that can be cleared, since
// every object that Weft holds is in a gate's keeper.

#include "gate.hpp"

#include <algorithm>

#include "site.hpp"

namespace weft::python {
namespace {

int clear_gate(PyObject* self) {
    if (nb::inst_ready(self)) nb::inst_ptr<Gate>(self)->clear();
    return 0;
}

}  // namespace

Gate::~Gate() {
    // Without their functions, the hooks and systems that the end of a world would run do nothing.
    clear();
    for (const std::shared_ptr<Site>& site : sites) site->wind_up();
    native_.reset();
}

bool Gate::has_loops() const {
    return std::ranges::any_of(sites, &Site::has_loops);
}

void Gate::clear() noexcept {
    state_ = State::cleared;
    ++version;
    keeper->empty();
}

void Gate::refuse() const {
    if (state_ == State::cleared) fail(PyExc_ReferenceError, {"This ", what_, " has been collected."});
    if (!on_this_thread()) {
        fail(package.error,
             {"This ", what_, " is in use on another thread. One thread at a time may use it, ",
              "so guard it with a lock, or give each thread its own."});
    }
    fail(package.error, {"This ", what_, " is in the middle of another call. A method such as __deepcopy__ ",
                         "or __del__ that runs within a call cannot use it."});
}

Claim::Claim(Gate& gate) : gate_(gate) {
    gate.require_access();
    if (gate.depth_++ == 0) gate.thread_ = PyThread_get_thread_ident();
}

Claim::~Claim() {
    if (--gate_.depth_ != 0 || gate_.has_loops()) return;
    gate_.changes_wait = false;
    gate_.keeper->drain();
}

Entry::Entry(Gate& gate) : claim_(gate), gate_(gate) {
    gate.state_ = Gate::State::sealed;
    ++gate.version;
    for (std::size_t index = 0; index < gate.sites.size(); ++index)
        gate.sites[index]->close_abandoned_loops();
}

Interlude::Interlude(Gate& gate) : gate_(gate) {
    gate.state_ = Gate::State::open;
    ++gate.version;
}

Interlude::~Interlude() {
    // The function raised, and its traceback keeps its arrays through no fault of its own.
    if (!finished_) seal(false);
}

void Interlude::finish() {
    finished_ = true;
    seal(true);
}

void Interlude::seal(bool warn) {
    gate_.state_ = Gate::State::sealed;
    ++gate_.version;
    // Closing a loop may run commands, and those may add a scene.
    for (std::size_t index = 0; index < gate_.sites.size(); ++index) {
        gate_.sites[index]->close_loops_from(gate_.depth_);
        if (gate_.changes_wait) gate_.sites[index]->take_back_arrays();
    }
    for (const std::shared_ptr<Site>& site : gate_.sites) site->report_kept_array(warn);
}

void bind_gate(nb::module_& module) {
    static const PyType_Slot slots[] = {
        slot(Py_tp_traverse, traverse<Gate>), slot(Py_tp_clear, clear_gate), {}};
    const nb::class_<Gate> bound{module, "Gate", nb::type_slots(slots)};
}

}  // namespace weft::python
