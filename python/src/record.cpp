// The base class of `Struct`, written against the C API. Reading and writing fields is most of a plain Python
// loop, so the class finds them itself, ahead of Python's general look-up.

#include "record.hpp"

#include <algorithm>
#include <cstring>

#include "types/members.hpp"

namespace weft::python {
namespace {

PyTypeObject* record_type = nullptr;
constexpr std::uint64_t unchanging = 1;

Record& record_in(nb::handle self) {
    return *reinterpret_cast<Record*>(self.ptr());
}

// The object is all zeros but for what this sets.
nb::object allocate(const Kind& kind, Origin origin, bool writable) {
    const NoCollection pause;
    auto* type = reinterpret_cast<PyTypeObject*>(kind.cls.ptr());
    nb::object made = checked(type->tp_alloc(type, 0));
    Record& record = record_in(made);
    record.kind = &kind;
    record.version = &unchanging;
    record.place.origin = origin;
    record.writable = writable;
    return made;
}

std::string describe(const Record& record) {
    const std::string& name = record.kind->name;
    const Place& place = record.place;
    if (place.origin == Origin::resource || place.origin == Origin::app) return "the resource " + name;
    if (place.origin == Origin::component) return "the " + name + " of " + to_string(place.entity);
    if (place.origin != Origin::link) return "this " + name;
    return "the link " + name + " from " + to_string(place.entity) + " to " + to_string(place.target);
}

[[noreturn]] void fail_read_only(const Record& record) {
    std::string_view remedy = "It was asked for with Read, so take that away.";
    if (record.place.origin == Origin::own) remedy = "It is Weft's copy, and nothing would see the change.";
    if (record.kind->traits.immutable) remedy = "Its class is immutable, so set a new value instead.";
    fail(PyExc_AttributeError, {"Cannot write to ", describe(record), ". ", remedy});
}

[[noreturn]] void fail_expired(const Record& record, std::string_view cause) {
    fail(PyExc_ReferenceError, {"Cannot reach ", describe(record), ": ", cause,
                                ". Get it from the world again, or keep a copy.copy() of the value."});
}

// The untyped side gives a component only for reading, and `Site::mark` does what writing adds.
const void* look_up(const Record& proxy) {
    const Place& place = proxy.place;
    const TypeId type = proxy.kind->id;
    if (place.origin == Origin::app) {
        const Gate& gate = *nb::inst_ptr<Gate>(proxy.owner);
        gate.require_access();
        return gate.app->try_resource(type);
    }
    proxy.site->gate.require_access();
    World& world = proxy.site->entered();
    if (proxy.timeline != proxy.site->timeline)
        fail_expired(proxy, "the world has since been restored or loaded");
    if (place.origin == Origin::resource) return world.try_resource(type);
    if (place.origin == Origin::link) return world.link_data(place.entity, place.target, type);
    if (!world.alive(place.entity)) fail_expired(proxy, "the entity was despawned");
    return world.try_get(place.entity, type);
}

[[gnu::always_inline]] inline const Member* find_interned(const Kind& kind, PyObject* name) {
    for (const Member& member : kind.members) {
        if (member.name.ptr() == name) return &member;
    }
    return nullptr;
}

const Member* find_member(const Kind& kind, PyObject* name) {
    if (const Member* member = find_interned(kind, name)) return member;
    if (PyUnicode_Check(name) == 0 || PyUnicode_CHECK_INTERNED(name) != 0) return nullptr;
    const auto found = std::ranges::find_if(
        kind.members, [&](const Member& member) { return PyUnicode_Compare(member.name.ptr(), name) == 0; });
    return found != kind.members.end() ? &*found : nullptr;
}

nb::object get_element(nb::handle self, const Member& member, std::size_t index) {
    const std::size_t offset = member.offset + index * member.size;
    const std::byte* bytes = record_in(self).read() + offset;
    if (member.nested == nullptr) return unpack_element(member, bytes);
    nb::object part = allocate(*member.nested, Origin::part, true);
    record_in(part).owner = self.inc_ref().ptr();
    record_in(part).offset = offset;
    return part;
}

// Has `fill(bytes)` convert a value, and only then finds the place for it.
template <class Fill>
void store(Record& record, std::size_t offset, std::size_t size, Fill fill) {
    std::array<std::byte, 64> few{};
    std::vector<std::byte> many(size > few.size() ? size : 0);
    std::byte* bytes = many.empty() ? few.data() : many.data();
    fill(bytes);
    std::memcpy(record.write() + offset, bytes, size);
}

// Most writes are of a plain number to a value whose place is known, which takes no buffer.
[[gnu::always_inline]] inline bool try_set_number(Record& record, const Member& member, PyObject* value) {
    return member.is_number() && *record.version == record.written_at &&
           try_pack_number(member.scalar, value, record.data + member.offset);
}

void set_member(Record& record, const Member& member, nb::handle value) {
    if (try_set_number(record, member, value.ptr())) return;
    store(record, member.offset, member.bytes(), [&](std::byte* bytes) { pack(member, value, bytes); });
}

// These two take any attribute. They are out of line so that the quick paths below need no stack frame.
[[gnu::noinline]] PyObject* get_any(PyObject* self, PyObject* name) {
    const Member* member = find_member(*record_in(self).kind, name);
    if (member == nullptr) return PyObject_GenericGetAttr(self, name);
    return guarded([&] {
        if (member->length == 0) return get_element(self, *member, 0);
        return call_python(package.array_view, {self, member->name, nb::cast(member->length)});
    });
}

[[gnu::noinline]] int set_any(PyObject* self, PyObject* name, PyObject* value) {
    const Member* member = find_member(*record_in(self).kind, name);
    if (member == nullptr) return PyObject_GenericSetAttr(self, name, value);
    return guarded(-1, [&] {
        if (value == nullptr) fail(PyExc_AttributeError, {"Cannot delete the field ", member->label, "."});
        set_member(record_in(self), *member, value);
        return 0;
    });
}

PyObject* get_attribute(PyObject* self, PyObject* name) {
    const Record& record = record_in(self);
    const Member* member = find_interned(*record.kind, name);
    if (member == nullptr || !member->is_number() || *record.version != record.read_at)
        return get_any(self, name);
    return unpack_number(member->scalar, record.data + member->offset);
}

[[gnu::noinline]] int set_number(PyObject* self, const Member& member, PyObject* value) {
    return try_set_number(record_in(self), member, value) ? 0 : set_any(self, member.name.ptr(), value);
}

int set_attribute(PyObject* self, PyObject* name, PyObject* value) {
    const Member* member = find_interned(*record_in(self).kind, name);
    if (member == nullptr || value == nullptr) return set_any(self, name, value);
    // Unlike an integer, a float is read without a call.
    if (member->scalar != Scalar::f64) return set_number(self, *member, value);
    return try_set_number(record_in(self), *member, value) ? 0 : set_any(self, name, value);
}

PyObject* construct_record(PyTypeObject* type, PyObject*, PyObject*) {
    return guarded([&] {
        const Kind* kind = find_kind(reinterpret_cast<PyObject*>(type));
        if (kind == nullptr || kind->flavour != Flavour::record)
            fail(PyExc_TypeError, {type->tp_name, " is only a base. Make a subclass of it."});
        return copy_record(*kind, kind->initial.data(), true);
    });
}

// Says what is wrong with keywords that were not all used.
[[noreturn]] void fail_keywords(const Kind& kind, nb::handle keywords, std::size_t positional) {
    for (const auto [name, value] : nb::borrow<nb::dict>(keywords)) {
        const Member* member = find_member(kind, name.ptr());
        if (member == nullptr)
            fail(PyExc_TypeError, {kind.name, " has no field ", nb::repr(name).c_str(), "."});
        if (member < kind.members.data() + positional)
            fail(PyExc_TypeError, {kind.name, "() got two values for ", nb::repr(name).c_str(), "."});
    }
    fail(PyExc_TypeError, {kind.name, "() lacks a value."});
}

int initialise_record(PyObject* self, PyObject* arguments, PyObject* keywords) {
    return guarded(-1, [&] {
        Record& record = record_in(self);
        const Kind& kind = *record.kind;
        const auto positional = static_cast<std::size_t>(PyTuple_GET_SIZE(arguments));
        if (positional > kind.members.size()) {
            fail(PyExc_TypeError, {kind.name, " has ", std::to_string(kind.members.size()),
                                   " fields, but got ", std::to_string(positional), " values."});
        }
        Py_ssize_t unused = keywords != nullptr ? PyDict_Size(keywords) : 0;
        const Member* missing = nullptr;
        for (std::size_t index = 0; index < kind.members.size(); ++index) {
            const Member& member = kind.members[index];
            PyObject* value = nullptr;
            if (index < positional) {
                value = PyTuple_GET_ITEM(arguments, static_cast<Py_ssize_t>(index));
            } else if (unused != 0) {
                value = PyDict_GetItem(keywords, member.name.ptr());
                unused -= value != nullptr ? 1 : 0;
            }
            if (value != nullptr) set_member(record, member, value);
            if (value == nullptr && member.required && missing == nullptr) missing = &member;
        }
        if (unused != 0) fail_keywords(kind, keywords, positional);
        if (missing != nullptr)
            fail(PyExc_TypeError, {missing->label, " has no default, so give it a value."});
        return 0;
    });
}

void free_record(PyObject* self) {
    PyObject_GC_UnTrack(self);
    const Record& record = record_in(self);
    PyObject* owner = record.owner;
    if (record.place.origin == Origin::own && record.data != record.small.data()) PyMem_Free(record.data);
    PyTypeObject* type = Py_TYPE(self);
    type->tp_free(self);
    Py_DECREF(type);
    Py_XDECREF(owner);
}

int traverse_record(PyObject* self, visitproc function, void* argument) {
    Visit visit{function, argument};
    visit(reinterpret_cast<PyObject*>(Py_TYPE(self)));
    visit(record_in(self).owner);
    return visit.result;
}

Record& require_record(nb::handle object) {
    Record* record = as_record(object);
    if (record == nullptr) fail(PyExc_TypeError, {"Expected a Struct, but got ", class_name(object), "."});
    return *record;
}

const Member& array_in(nb::handle self, nb::handle name, std::size_t index) {
    const Member* member = find_member(*require_record(self).kind, name.ptr());
    if (member == nullptr || index >= member->length) fail(PyExc_IndexError, {"There is no such element."});
    return *member;
}

}  // namespace

std::byte* Record::find(bool writes) {
    if (writes && !writable) fail_read_only(*this);
    if (place.origin == Origin::part) {
        Record& whole = record_in(owner);
        return (writes ? whole.write() : const_cast<std::byte*>(whole.read())) + offset;
    }
    const void* value = look_up(*this);
    if (value == nullptr) fail_expired(*this, "it was removed");
    if (writes && kind->traits.tracked && place.origin == Origin::component) site->mark(place.entity, *kind);
    data = static_cast<std::byte*>(const_cast<void*>(value));
    read_at = *version;
    if (writes) written_at = *version;
    return data;
}

Record* as_record(nb::handle object) {
    return PyObject_TypeCheck(object.ptr(), record_type) != 0 ? &record_in(object) : nullptr;
}

nb::object copy_record(const Kind& kind, const void* bytes, bool writable) {
    nb::object made = allocate(kind, Origin::own, writable);
    Record& record = record_in(made);
    record.data = kind.size <= record.small.size() ? record.small.data()
                                                   : static_cast<std::byte*>(PyMem_Malloc(kind.size));
    if (record.data == nullptr) throw std::bad_alloc{};
    std::copy_n(static_cast<const std::byte*>(bytes), kind.size, record.data);
    record.read_at = unchanging;
    record.written_at = writable ? unchanging : 0;
    return made;
}

nb::object make_proxy(Site& site, const Kind& kind, Place place, bool writable) {
    nb::object made = allocate(kind, place.origin, writable && !kind.traits.immutable);
    Record& record = record_in(made);
    record.version = &site.gate.version;
    record.place = place;
    record.owner = site.wrapper.inc_ref().ptr();
    record.site = &site;
    record.timeline = site.timeline;
    return made;
}

nb::object make_shared_proxy(const Owner<Gate>& gate, const Kind& kind) {
    nb::object made = allocate(kind, Origin::app, !kind.traits.immutable);
    record_in(made).version = &gate->version;
    record_in(made).owner = gate.object().inc_ref().ptr();
    return made;
}

void bind_record(nb::module_& module) {
    std::array slots{slot(Py_tp_new, construct_record),
                     slot(Py_tp_init, initialise_record),
                     slot(Py_tp_dealloc, free_record),
                     slot(Py_tp_traverse, traverse_record),
                     slot(Py_tp_getattro, get_attribute),
                     slot(Py_tp_setattro, set_attribute),
                     PyType_Slot{}};
    PyType_Spec spec{"weft._core.Record", sizeof(Record), 0,
                     Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC, slots.data()};
    const nb::handle type = checked(PyType_FromSpec(&spec)).release();
    record_type = reinterpret_cast<PyTypeObject*>(type.ptr());
    module.attr("Record") = type;

    module.def("copy_record", [](nb::handle self) {
        Record& record = require_record(self);
        return copy_record(*record.kind, record.read(), true);
    });
    module.def("is_proxy", [](nb::handle self) {
        const Record* record = &require_record(self);
        while (record->place.origin == Origin::part) record = &record_in(record->owner);
        return record->place.origin != Origin::own;
    });
    module.def("record_bytes", [](nb::handle self) {
        Record& record = require_record(self);
        return nb::bytes{record.read(), record.kind->size};
    });
    module.def("default_bytes", [](nb::handle cls) {
        const Kind& kind = kind_of(cls);
        return nb::bytes{kind.initial.data(), kind.initial.size()};
    });
    module.def("get_element", [](nb::handle self, nb::handle name, std::size_t index) {
        return get_element(self, array_in(self, name, index), index);
    });
    module.def(
        "set_element",
        [](nb::handle self, nb::handle name, std::size_t index, nb::handle value) {
            const Member& member = array_in(self, name, index);
            store(record_in(self), member.offset + index * member.size, member.size,
                  [&](std::byte* bytes) { pack_element(member, value, bytes); });
        },
        nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
}

}  // namespace weft::python
