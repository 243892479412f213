// Runs a loop that numba compiled as an untyped system. It needs no global lock, so the schedule overlaps and
// splits it as it would a C++ one. `_compiler.py` makes the other side of the two signatures here.

#include <array>
#include <optional>

#include "bindings.hpp"
#include "query/terms.hpp"
#include "schedule/schedule.hpp"

namespace weft::python {
namespace {

constexpr std::size_t max_kernel_arguments = 64;

using Raised = std::optional<nb::python_error>;

// The loop calls this with the global lock, when the kernel has raised.
void keep_exception(Raised* raised) noexcept {
    raised->emplace();
}

// `data` has the array of each output, and then each resource.
using CompiledLoop = void (*)(std::int64_t rows, void* const* data, decltype(&keep_exception), Raised*);

struct Kernel {
    void operator()(const UntypedChunk& chunk, const UntypedContext& context) const {
        if (!code) return;
        std::array<void*, max_kernel_arguments> data;
        void** next = data.data();
        for (const Output& output : outputs) {
            // The loop only reads the handles.
            *next++ = output.kind != nullptr ? chunk.data(output.term)
                                             : const_cast<Entity*>(chunk.entities().data());
        }
        for (const TypeTerm& resource : resources) *next++ = context.resource(resource.type);
        Raised raised;
        loop(static_cast<std::int64_t>(chunk.size()), data.data(), keep_exception, &raised);
        if (raised) throw std::move(*raised);
        Running::check_signals();
    }

    CompiledLoop loop;
    // What owns the loop's machine code.
    HeldFunction code;
    std::vector<Output> outputs;
    std::vector<TypeTerm> resources;
};

nb::object add_kernel(nb::pointer_and_handle<ScheduleObject> self, const Stage& stage, const Terms& terms,
                      const Terms& resources, nb::handle code) {
    if (terms.outputs.size() + resources.outputs.size() > max_kernel_arguments)
        fail(PyExc_TypeError,
             {"A kernel may have up to ", std::to_string(max_kernel_arguments), " parameters."});
    const Kernel kernel{reinterpret_cast<CompiledLoop>(nb::cast<std::uintptr_t>(code.attr("address"))),
                        {self.p->gate->keeper, code},
                        terms.outputs,
                        resources.query.terms};
    const AccessList access{
        .terms = terms.query.terms, .options = terms.query.options, .resources = kernel.resources};
    const System system = self.p->get().add(stage, access, kernel);
    self.p->gate->has_kernels = true;
    return make<SystemObject>(self, system).object();
}

}  // namespace

void bind_kernel(ScheduleClass& schedule) {
    schedule.def("add_kernel", add_kernel);
}

}  // namespace weft::python
