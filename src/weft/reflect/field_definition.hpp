#pragma once

// What a program says about one field of a type that it makes at run time. A field's type is any that a C++
// struct's field may have, or another run-time type with fields.

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#include <weft/reflect/fields.hpp>

namespace weft {

namespace detail {
class DefinedFields;
}

/// The type of a field: `field_type<float>()`, or the id of a type that has fields. It lasts as the id does.
class FieldType {
public:
    /// No type, which `define_type` refuses.
    constexpr FieldType() = default;
    /// A run-time type with fields, or a described C++ type.
    constexpr FieldType(TypeId type) : id_(type) {}
    /// @private Use `field_type<T>()`.
    constexpr FieldType(TypeId type, detail::Describe description) : id_(type), describe_(description) {}

private:
    friend detail::DefinedFields;

    TypeId id_;
    /// Null if the description is that of the id.
    detail::Describe describe_;
};

/// The field type that is `T`: a number, `bool`, an enum, `Entity`, `std::string`, or anything else that
/// `WEFT_FIELDS` takes, if it can be copied and has a default constructor.
template <class T>
[[nodiscard]] constexpr FieldType field_type() {
    static_assert(!std::is_array_v<T>, "Give the field a length, or use std::array.");
    return {TypeId{detail::type_info<T>}, detail::description_of<T>};
}

/// A name for one value of an integer field, which makes the field an enum.
struct EnumeratorDefinition {
    /// What files and the inspector call the value.
    std::string name;
    /// It must fit the field's type.
    std::int64_t value = 0;
};

/// One of `TypeDefinition::fields`.
struct FieldDefinition {
    /// What files, the inspector and `TypeId::offset_of` call it.
    std::string name;
    /// Its type, or that of its elements if it has a `length`.
    FieldType type;
    /// Unless it is zero, the field is an array of that many values.
    std::size_t length = 0;
    /// A value for the field, or a whole array of them, which `define_type` copies. Without one, the field
    /// starts as the default of its type.
    const void* default_value = nullptr;
    /// For an integer, the names of its values, as `WEFT_ENUM` gives them.
    std::vector<EnumeratorDefinition> enumerators{};
};

}  // namespace weft
