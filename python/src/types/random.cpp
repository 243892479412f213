// `Random` for Python and for kernels. Both call the C++ generator, so all three give the same numbers.

#include "bindings.hpp"
#include "record.hpp"

namespace weft::python {
namespace {

// A kernel calls these with the address of a record, and has checked the bounds.
std::uint64_t draw_bits(Random* random) noexcept {
    return random->next();
}

std::int64_t draw_integer(Random* random, std::int64_t low, std::int64_t high) noexcept {
    return random->between(low, high);
}

double draw_real(Random* random, double low, double high) noexcept {
    return random->between(static_cast<float>(low), static_cast<float>(high));
}

double draw_uniform(Random* random) noexcept {
    return random->uniform();
}

std::int64_t draw_chance(Random* random, double probability) noexcept {
    return random->chance(probability) ? 1 : 0;
}

std::uint64_t stream_state(std::uint64_t seed, std::uint64_t tick, std::uint64_t key) noexcept {
    return Random::stream(seed, tick, key).state;
}

// A subclass may have more fields.
bool starts_with_state(const Kind& kind) {
    return !kind.members.empty() && kind.members[0].scalar == Scalar::u64 &&
           kind.members[0].label.ends_with(".state");
}

Random* generator_in(nb::handle self) {
    Record* record = as_record(self);
    if (record == nullptr || !starts_with_state(*record->kind))
        fail(PyExc_TypeError, {"Expected a Random, but got ", class_name(self), "."});
    return reinterpret_cast<Random*>(record->write());
}

template <class Result, class... Arguments>
void bind_draw(nb::module_& module, const char* name, Result (*draw)(Random*, Arguments...) noexcept) {
    module.def(name, [draw](nb::handle self, Arguments... arguments) {
        return draw(generator_in(self), arguments...);
    });
    module.attr("draw_addresses")[name] = reinterpret_cast<std::uintptr_t>(draw);
}

}  // namespace

void bind_random(nb::module_& module) {
    module.attr("draw_addresses") = nb::dict{};
    bind_draw(module, "draw_bits", draw_bits);
    bind_draw(module, "draw_integer", draw_integer);
    bind_draw(module, "draw_real", draw_real);
    bind_draw(module, "draw_uniform", draw_uniform);
    bind_draw(module, "draw_chance", draw_chance);
    module.def("stream_state", stream_state);
    module.attr("draw_addresses")["stream_state"] = reinterpret_cast<std::uintptr_t>(&stream_state);
}

}  // namespace weft::python
