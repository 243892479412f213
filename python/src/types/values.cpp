// A record is copied at once, since it may be a proxy into the very table that the call will change. An
// object gets a cell, which Weft takes over if the call succeeds.

#include "types/values.hpp"

#include <algorithm>

#include "base/entity.hpp"

namespace weft::python {
namespace {

nb::handle value_attribute() {
    static const nb::handle name = checked(PyUnicode_InternFromString("value")).release();
    return name;
}

std::span<PyObject* const> items_of(const nb::tuple& tuple) {
    return {PySequence_Fast_ITEMS(tuple.ptr()), tuple.size()};
}

std::string text_of(nb::handle name) {
    const nb::object text = nb::getattr(name, value_attribute());
    Py_ssize_t size = 0;
    const char* letters = PyUnicode_AsUTF8AndSize(text.ptr(), &size);
    if (letters == nullptr) throw nb::python_error{};
    return {letters, static_cast<std::size_t>(size)};
}

// An entity has one component of each class, so the class must say what its value means.
void refuse_plain_value(nb::handle value) {
    const PyTypeObject* type = Py_TYPE(value.ptr());
    if ((type->tp_flags & Py_TPFLAGS_HEAPTYPE) != 0) return;
    for (const PyTypeObject* plain :
         {&PyBool_Type, &PyLong_Type, &PyFloat_Type, &PyComplex_Type, &PyUnicode_Type, &PyBytes_Type,
          &PyList_Type, &PyTuple_Type, &PyDict_Type, &PySet_Type, &PyFrozenSet_Type}) {
        if (type != plain) continue;
        const bool is_sequence = type == &PyList_Type || type == &PyTuple_Type;
        const std::string_view for_text = type == &PyUnicode_Type ? ", or write Name(...)." : ".";
        fail(PyExc_TypeError,
             {"Got a plain ", type->tp_name, " in place of a component. Keep it in a class of your own",
              is_sequence ? ", or unpack it with *." : for_text});
    }
}

}  // namespace

Values::Values(Keeper& keeper, const nb::tuple& components) : Values(keeper) {
    list_.reserve(components.size());
    blocks_.reserve(components.size());
    for (const nb::handle component : components) {
        refuse_plain_value(component);
        add(component);
    }
}

Values::~Values() {
    for (const Block& block : blocks_) std::ranges::for_each(block.cells, Keeper::release);
}

const UntypedValue& Values::add(nb::handle value) {
    if (PyType_Check(value.ptr())) {
        const auto name = nb::cast<std::string>(value.attr("__name__"));
        fail(PyExc_TypeError, {"Got the class ", name, " in place of a value. Write ", name, "(...)."});
    }
    PyObject* const only = value.ptr();
    return add(component_kind(value.type()), {&only, 1});
}

const UntypedValue& Values::add_link(nb::handle kind_or_value) {
    PyObject* const only = kind_or_value.ptr();
    if (PyType_Check(only)) return list_.emplace_back(link_kind(only).id);
    return add(link_kind(kind_or_value.type()), {&only, 1});
}

void Values::add_array(const Kind& kind, const nb::tuple& values) {
    for (const nb::handle value : values) {
        refuse_plain_value(value);
        if (!value.type().is(kind.cls))
            fail(PyExc_TypeError, {"A list of ", kind.name, " values has a ", class_name(value), " in it."});
    }
    add(kind, items_of(values));
}

const UntypedValue& Values::add(const Kind& kind, std::span<PyObject* const> values) {
    Block& block = blocks_.emplace_back();
    if (kind.flavour == Flavour::object) {
        block.cells.reserve(values.size());
        for (PyObject* value : values) block.cells.push_back(keeper_.hold(value));
        return list_.emplace_back(UntypedValue::moved(kind.id, static_cast<void*>(block.cells.data())));
    }
    if (kind.flavour == Flavour::name) {
        for (PyObject* value : values) block.names.push_back({text_of(value)});
        return list_.emplace_back(kind.id, block.names.data());
    }
    block.words.resize((kind.size * values.size() + 7) / 8);
    auto* bytes = reinterpret_cast<std::byte*>(block.words.data());
    for (PyObject* value : values) {
        Record& record = *as_record(value);
        if (record.kind != &kind) fail(PyExc_TypeError, {"The __class__ of a Struct cannot be changed."});
        bytes = std::copy_n(record.read(), kind.size, bytes);
    }
    return list_.emplace_back(kind.id, block.words.data());
}

nb::object detached_value(const Kind& kind, const void* value) {
    if (kind.flavour == Flavour::record) return copy_record(kind, value, false);
    if (kind.flavour == Flavour::object) return nb::borrow(object_at(value));
    const NoCollection pause;
    auto* type = reinterpret_cast<PyTypeObject*>(kind.cls.ptr());
    nb::object name = checked(type->tp_alloc(type, 0));
    const nb::object text = nb::cast(static_cast<const Name*>(value)->value);
    if (PyObject_GenericSetAttr(name.ptr(), value_attribute().ptr(), text.ptr()) != 0)
        throw nb::python_error{};
    return name;
}

nb::object live_value(Site& site, const Kind& kind, Place place, const void* value, bool writable) {
    if (value == nullptr) return nb::none();
    if (kind.flavour != Flavour::record) return detached_value(kind, value);
    nb::object proxy = make_proxy(site, kind, place, writable);
    Record& record = *reinterpret_cast<Record*>(proxy.ptr());
    record.point_at(place.entity, const_cast<void*>(value));
    if (kind.traits.tracked) record.written_at = 0;
    return proxy;
}

}  // namespace weft::python
