// The class is written against the C API, since loops make one of its instances for each row. An entity
// compares and hashes as its number does, so it can be looked for in an array of handles.

#include "base/entity.hpp"

#include <array>

namespace weft::python {
namespace {

PyTypeObject* entity_type = nullptr;

Entity entity_in(PyObject* self) {
    return reinterpret_cast<EntityObject*>(self)->entity;
}

PyObject* number_of(PyObject* self) {
    return PyLong_FromUnsignedLongLong(entity_in(self).bits());
}

PyObject* construct_entity(PyTypeObject*, PyObject* arguments, PyObject* keywords) {
    Entity entity;
    const Py_ssize_t count = PyTuple_GET_SIZE(arguments);
    const bool has_keywords = keywords != nullptr && PyDict_Size(keywords) != 0;
    if (!has_keywords && (count == 0 || (count == 1 && try_entity(PyTuple_GET_ITEM(arguments, 0), entity))))
        return new_entity(entity);
    PyErr_SetString(PyExc_TypeError, "Entity() takes nothing, or a whole number from 0 to 2**64 - 1.");
    return nullptr;
}

void free_entity(PyObject* self) {
    PyObject_Free(self);
    Py_DECREF(entity_type);
}

Py_hash_t hash_entity(PyObject* self) {
    return static_cast<Py_hash_t>(entity_in(self).bits() % _PyHASH_MODULUS);
}

PyObject* compare_entity(PyObject* self, PyObject* other, int operation) {
    if (Py_TYPE(other) == entity_type) Py_RETURN_RICHCOMPARE(entity_in(self), entity_in(other), operation);
    const nb::object number = nb::steal(number_of(self));
    if (!number.is_valid()) return nullptr;
    if (PyLong_Check(other) == 0) Py_RETURN_NOTIMPLEMENTED;
    return PyObject_RichCompare(number.ptr(), other, operation);
}

PyObject* entity_text(PyObject* self) {
    return guarded([&] { return nb::cast(to_string(entity_in(self))); });
}

PyObject* entity_repr(PyObject* self) {
    return guarded([&] { return nb::cast("<Entity " + to_string(entity_in(self)) + ">"); });
}

int is_not_null(PyObject* self) {
    return entity_in(self) ? 1 : 0;
}

PyObject* reduce_entity(PyObject* self, PyObject*) {
    return Py_BuildValue("O(N)", entity_type, number_of(self));
}

constexpr const char* entity_doc =
    "A handle to an entity: a slot and a generation, shown as in ``12v3``.\n\n"
    "It stays dead once its entity is despawned. ``Entity()`` is the null handle, which tests false. Arrays\n"
    "hold handles as ``uint64``: ``int(entity)`` gives that number, ``Entity(number)`` the handle, and\n"
    "every call takes either. It also takes None for the null handle.";

}  // namespace

PyObject* new_entity(Entity entity) noexcept {
    EntityObject* made = PyObject_New(EntityObject, entity_type);
    if (made != nullptr) made->entity = entity;
    return reinterpret_cast<PyObject*>(made);
}

bool try_entity(nb::handle object, Entity& entity) noexcept {
    if (Py_TYPE(object.ptr()) == entity_type) {
        entity = entity_in(object.ptr());
        return true;
    }
    if (object.is_none()) {
        entity = {};
        return true;
    }
    if (PyBool_Check(object.ptr())) return false;
    const nb::object number = nb::steal(PyNumber_Index(object.ptr()));
    if (number.is_valid()) entity = Entity::from_bits(PyLong_AsUnsignedLongLong(number.ptr()));
    if (PyErr_Occurred() == nullptr) return true;
    PyErr_Clear();
    return false;
}

Entity require_entity(nb::handle object) {
    Entity entity;
    if (!try_entity(object, entity))
        fail(PyExc_TypeError,
             {"Expected an Entity or the number of one, but got ", nb::repr(object).c_str(), "."});
    return entity;
}

nb::bytearray bytes_of(std::span<const Entity> entities) {
    return nb::bytearray{entities.data(), entities.size_bytes()};
}

void bind_entity(nb::module_& module) {
    static std::array<PyMethodDef, 2> methods{{{"__reduce__", reduce_entity, METH_NOARGS, nullptr}}};
    std::array slots{slot(Py_tp_new, construct_entity),
                     slot(Py_tp_dealloc, free_entity),
                     slot(Py_tp_hash, hash_entity),
                     slot(Py_tp_richcompare, compare_entity),
                     slot(Py_tp_str, entity_text),
                     slot(Py_tp_repr, entity_repr),
                     slot(Py_nb_bool, is_not_null),
                     slot(Py_nb_index, number_of),
                     slot(Py_tp_methods, methods.data()),
                     slot(Py_tp_doc, const_cast<char*>(entity_doc)),
                     PyType_Slot{}};
    PyType_Spec spec{"weft.Entity", sizeof(EntityObject), 0, Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE,
                     slots.data()};
    const nb::handle type = checked(PyType_FromSpec(&spec)).release();
    entity_type = reinterpret_cast<PyTypeObject*>(type.ptr());
    module.attr("Entity") = type;
}

}  // namespace weft::python
