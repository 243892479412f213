#pragma once

// Converts between Python values and the bytes of a field. A conversion may run Python code, which may move a
// world's memory. So a value is packed into a buffer first, and only then is its place looked up.

#include <cmath>
#include <cstddef>
#include <cstring>
#include <string_view>
#include <utility>

#include "types/kinds.hpp"

namespace weft::python {

[[nodiscard]] Scalar scalar_named(std::string_view name);
/// These two take any scalar but a record.
[[nodiscard]] std::size_t size_of(Scalar scalar);
[[nodiscard]] FieldType field_type_of(Scalar scalar);

/// Writes `member.size` bytes. It raises if the value is of the wrong type, or does not fit.
void pack_element(const Member& member, nb::handle value, std::byte* bytes);
/// The same for the whole field, which may be an array.
void pack(const Member& member, nb::handle value, std::byte* bytes);
/// The value of an element that is not a record. It reads the bytes before any Python code runs.
[[nodiscard]] nb::object unpack_element(const Member& member, const std::byte* bytes);

/// Calls the function with a value of the C++ type that stores the scalar.
template <class Function>
[[gnu::always_inline]] inline auto with_storage(Scalar scalar, Function function) {
    if (scalar == Scalar::f64) [[likely]]
        return function(double{});
    switch (scalar) {
        case Scalar::boolean:
            return function(bool{});
        case Scalar::i8:
            return function(std::int8_t{});
        case Scalar::i16:
            return function(std::int16_t{});
        case Scalar::i64:
            return function(std::int64_t{});
        case Scalar::u8:
            return function(std::uint8_t{});
        case Scalar::u16:
            return function(std::uint16_t{});
        case Scalar::u32:
            return function(std::uint32_t{});
        case Scalar::u64:
            return function(std::uint64_t{});
        case Scalar::f32:
            return function(float{});
        case Scalar::f64:
            return function(double{});
        case Scalar::entity:
            return function(Entity{});
        default:
            return function(std::int32_t{});
    }
}

/// A new reference to the number or truth value, or null with an exception set.
[[gnu::always_inline]] inline PyObject* unpack_number(Scalar scalar, const std::byte* bytes) {
    return with_storage(scalar, [&]<class T>(T stored) -> PyObject* {
        // NumPy or a kernel may have written any byte to a bool.
        if constexpr (std::is_same_v<T, bool>) return Py_NewRef(*bytes != std::byte{} ? Py_True : Py_False);
        std::memcpy(static_cast<void*>(&stored), bytes, sizeof stored);
        if constexpr (std::is_floating_point_v<T>) return PyFloat_FromDouble(stored);
        if constexpr (std::is_same_v<T, std::uint64_t>) return PyLong_FromUnsignedLongLong(stored);
        if constexpr (std::is_integral_v<T>) return PyLong_FromLongLong(static_cast<long long>(stored));
        return nullptr;
    });
}

/// Packs a plain `float`, `int` or `bool` that fits, without running Python code. Anything else it leaves to
/// `pack_element`, and returns false.
[[gnu::always_inline]] inline bool try_pack_number(Scalar scalar, PyObject* value, std::byte* bytes) {
    return with_storage(scalar, [&]<class T>(T stored) {
        if constexpr (std::is_same_v<T, bool>) {
            if (!PyBool_Check(value)) return false;
            stored = value == Py_True;
        } else if constexpr (std::is_floating_point_v<T>) {
            if (!PyFloat_CheckExact(value)) return false;
            stored = static_cast<T>(PyFloat_AS_DOUBLE(value));
            if (std::is_same_v<T, float> && std::isinf(stored)) return false;
        } else if constexpr (std::is_integral_v<T>) {
            if (!PyLong_CheckExact(value)) return false;
            int overflow = 0;
            const long long number = PyLong_AsLongLongAndOverflow(value, &overflow);
            if (overflow != 0 || !std::in_range<T>(number)) return false;
            stored = static_cast<T>(number);
        }
        std::memcpy(bytes, &stored, sizeof stored);
        return true;
    });
}

}  // namespace weft::python
