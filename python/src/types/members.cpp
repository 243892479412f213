// The checks on what goes into a field. Each error names the field, and leaves it as it was.

#include "types/members.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>

#include "base/entity.hpp"
#include "record.hpp"

namespace weft::python {
namespace {

// In the order of `Scalar`.
constexpr std::array<std::string_view, 14> scalar_names{
    "bool", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f32", "f64", "entity", "enum", "struct"};

[[noreturn]] void fail_type(const Member& member, std::string_view wanted, nb::handle value) {
    fail(PyExc_TypeError, {member.label, " takes ", wanted, ", but got ", class_name(value), "."});
}

[[noreturn]] void fail_range(const Member& member, nb::handle value, std::string_view range) {
    const std::string_view scalar = scalar_names[static_cast<std::size_t>(member.scalar)];
    fail(PyExc_OverflowError, {nb::repr(value).c_str(), " does not fit ", member.label, ", whose type ",
                               scalar, " holds ", range, "."});
}

template <class Integer>
Integer to_integer(const Member& member, nb::handle value) {
    if (PyIndex_Check(value.ptr()) == 0) fail_type(member, "a whole number", value);
    const nb::object number = checked(PyNumber_Index(value.ptr()));
    Integer result = 0;
    if (nb::try_cast(number, result, false)) return result;
    using Limits = std::numeric_limits<Integer>;
    fail_range(member, number, std::to_string(Limits::min()) + " to " + std::to_string(Limits::max()));
}

template <class Real>
Real to_real(const Member& member, nb::handle value) {
    const PyNumberMethods* methods = Py_TYPE(value.ptr())->tp_as_number;
    if (methods == nullptr || (methods->nb_float == nullptr && methods->nb_index == nullptr))
        fail_type(member, "a number", value);
    const double number = PyFloat_AsDouble(value.ptr());
    if (number == -1 && PyErr_Occurred() != nullptr) throw nb::python_error{};
    const auto result = static_cast<Real>(number);
    if (std::isinf(result) && !std::isinf(number)) fail_range(member, value, "up to about 3.4e38");
    return result;
}

// NumPy's bool is no subclass of Python's, but it equals one.
bool to_boolean(const Member& member, nb::handle value) {
    if (value.equal(nb::bool_{true})) return true;
    if (value.equal(nb::bool_{false})) return false;
    fail(PyExc_TypeError, {member.label, " takes True or False, but got ", nb::repr(value).c_str(), "."});
}

}  // namespace

Scalar scalar_named(std::string_view name) {
    return static_cast<Scalar>(std::ranges::find(scalar_names, name) - scalar_names.begin());
}

std::size_t size_of(Scalar scalar) {
    return with_storage(scalar, [](auto stored) { return sizeof stored; });
}

FieldType field_type_of(Scalar scalar) {
    return with_storage(scalar, []<class T>(T) { return field_type<T>(); });
}

void pack_element(const Member& member, nb::handle value, std::byte* bytes) {
    if (member.scalar == Scalar::record) {
        Record* record = as_record(value);
        if (record == nullptr || record->kind != member.nested)
            fail_type(member, "a " + member.nested->name, value);
        std::memcpy(bytes, record->read(), member.size);
        return;
    }
    const nb::object given = member.scalar == Scalar::enumeration
                                 ? checked(PyObject_GetItem(member.numbers.ptr(), value.ptr()))
                                 : nb::borrow(value);
    with_storage(member.scalar, [&]<class T>(T stored) {
        if constexpr (std::is_same_v<T, bool>) {
            stored = to_boolean(member, given);
        } else if constexpr (std::is_same_v<T, Entity>) {
            if (!try_entity(given, stored)) fail_type(member, "an Entity", given);
        } else if constexpr (std::is_floating_point_v<T>) {
            stored = to_real<T>(member, given);
        } else {
            stored = to_integer<T>(member, given);
        }
        std::memcpy(bytes, &stored, sizeof stored);
    });
}

void pack(const Member& member, nb::handle value, std::byte* bytes) {
    if (member.length == 0) return pack_element(member, value, bytes);
    const std::string wanted = std::to_string(member.length) + " values";
    if (PySequence_Check(value.ptr()) == 0) fail_type(member, "a sequence of " + wanted, value);
    const nb::object elements = checked(PySequence_Tuple(value.ptr()));
    if (const std::size_t given = nb::len(elements); given != member.length)
        fail(PyExc_ValueError, {member.label, " takes ", wanted, ", but got ", std::to_string(given), "."});
    for (const nb::handle element : nb::borrow<nb::tuple>(elements)) {
        pack_element(member, element, bytes);
        bytes += member.size;
    }
}

nb::object unpack_element(const Member& member, const std::byte* bytes) {
    if (member.scalar == Scalar::enumeration)
        return checked(
            PyObject_GetItem(member.members.ptr(), checked(unpack_number(Scalar::i32, bytes)).ptr()));
    if (member.scalar != Scalar::entity) return checked(unpack_number(member.scalar, bytes));
    Entity entity;
    std::memcpy(static_cast<void*>(&entity), bytes, sizeof entity);
    return entity || !member.optional ? nb::cast(entity) : nb::none();
}

}  // namespace weft::python
