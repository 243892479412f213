#pragma once

// Converts between Python values and the bytes of a field. A conversion may run Python code, which may move a
// world's memory. So a value is packed into a buffer first, and only then is its place looked up.

#include <cstddef>
#include <string_view>

#include "kinds.hpp"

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

}  // namespace weft::python
