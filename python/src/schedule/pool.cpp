// A forked child, as `multiprocessing` makes, has none of its parent's threads. There an inherited pool runs
// everything on the caller, and is never destroyed, since that would wait for those threads.

#include "schedule/pool.hpp"

namespace weft::python {
namespace {

std::uint64_t forks_so_far = 0;

}  // namespace

Pool::Pool(std::int64_t threads, double grain_seconds)
    : threads_(std::make_unique<ThreadPool>(threads, grain_seconds)), forks_(forks_so_far) {}

Pool::~Pool() {
    if (is_inherited()) static_cast<void>(threads_.release());
}

void Pool::run(Tasks& tasks) {
    // A frame that began with no kernels still has the global lock, and a kernel that raises needs it.
    const WithoutGil released{PyGILState_Check() != 0};
    threads_->run(tasks);
}

std::size_t Pool::thread_count() const {
    return is_inherited() ? 1 : threads_->thread_count();
}

bool Pool::is_inherited() const {
    return forks_ != forks_so_far;
}

void bind_pool(nb::module_& module) {
    module.def("note_fork", [] { ++forks_so_far; });
    bind_unchanging<Pool>(module, "ThreadPool",
                          "Threads on which a schedule runs its kernels. The count includes the caller, and\n"
                          "zero means one for each core. Results do not depend on it.\n\n"
                          ">>> schedule.run_on(weft.ThreadPool(4))")
        .def(nb::init<std::int64_t, double>(), nb::arg("threads") = 0,
             nb::arg("grain_seconds") = Executor::default_grain_seconds)
        .def_prop_ro("thread_count", &Pool::thread_count, "How many threads it has, with the caller.")
        .def("__repr__",
             [](const Pool& self) { return "ThreadPool(" + std::to_string(self.thread_count()) + ")"; });
}

}  // namespace weft::python
