#pragma once

// `weft.Entity`, and its conversion to and from a handle. Arrays hold handles as 64-bit numbers, so any
// integer is taken where an entity is. So is None, as which a field may read the null handle.

#include "base/interpreter.hpp"

namespace weft::python {

struct EntityObject {
    PyObject head;
    Entity entity;
};

[[nodiscard]] PyObject* new_entity(Entity entity) noexcept;
/// False, with no exception set, if the object is not an entity, the number of one or None.
[[nodiscard]] bool try_entity(nb::handle object, Entity& entity) noexcept;
[[nodiscard]] Entity require_entity(nb::handle object);
/// The handles as the bytes of a NumPy array.
[[nodiscard]] nb::bytearray bytes_of(std::span<const Entity> entities);

void bind_entity(nb::module_& module);

}  // namespace weft::python

// It takes any argument and then raises, since nanobind's own error would name a private method.
template <>
struct nanobind::detail::type_caster<weft::Entity> {
    using Value = weft::Entity;
    template <class>
    using Cast = Value;
    static constexpr auto Name = const_name("weft.Entity");  // NOLINT(readability-identifier-naming)

    explicit operator Value() const { return weft::python::require_entity(given); }
    bool from_python(handle object, std::uint8_t, cleanup_list*) noexcept {
        given = object;
        return true;
    }
    static handle from_cpp(weft::Entity entity, rv_policy, cleanup_list*) noexcept {
        return weft::python::new_entity(entity);
    }

    handle given;
};
