#pragma once

// The public face of a description: what kind of value a type holds, and what its parts are called. A
// conversion does not show here, so a converted type has the kind and the parts of its plain form.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <weft/reflect/type.hpp>

namespace weft {

/// What a described value is. Later releases may add kinds at the end.
enum class ValueKind : std::uint8_t {
    /// A `bool`.
    boolean,
    /// A whole number, or an enum without `WEFT_ENUM`.
    integer,
    /// A `float` or a `double`.
    real,
    /// An enum with `WEFT_ENUM`.
    enumeration,
    /// A `std::string`.
    string,
    /// An entity's handle.
    entity,
    /// Has named fields. A tag is a record with none.
    record,
    /// A sequence whose length is fixed.
    array,
    /// A sequence that can be resized, such as a `std::vector`.
    list,
    /// A sequence of one element or none.
    optional,
    /// Has a key for each of its elements, and keeps them in order of key.
    map,
    /// Keeps its elements in order of their values, so they are read-only.
    set,
    /// Holds one of several alternatives, which is its only part.
    variant,
    /// Cannot be seen into: it is converted to a type that has no default constructor.
    opaque,
};

struct Field;

/// A named value of an enum.
struct Enumerator {
    /// As written in `WEFT_ENUM`.
    std::string_view name;
    /// Its number. An unsigned one above `INT64_MAX` wraps around.
    std::int64_t value = 0;
};

/// The type of a described value or of one of its parts, which need not be a component. It lasts, with the
/// names that it gives, as long as the `TypeId` of what holds it. Any thread may use it.
class ValueType {
public:
    /// The type of a component, resource or event. One that is not `described()` is an error.
    explicit ValueType(TypeId type);
    /// @private Use `ConstValue::type()`. The width is a bit-field's, or else zero.
    explicit ValueType(const detail::Description& type, std::size_t width = 0)
        : type_(&type), width_(width) {}

    /// The name as the compiler spells it, for people to read.
    [[nodiscard]] std::string_view name() const;
    /// What its values are.
    [[nodiscard]] ValueKind kind() const;
    /// The bytes that a value takes in memory, which tell a `float` from a `double`.
    [[nodiscard]] std::size_t size() const;

    /// A record's fields, in order. Other kinds have none.
    [[nodiscard]] std::vector<Field> fields() const;
    /// A variant's alternatives, in order. Other kinds have none.
    [[nodiscard]] std::vector<Field> alternatives() const;
    /// An enumeration's named values. Other kinds have none.
    [[nodiscard]] std::vector<Enumerator> enumerators() const;
    /// The type of a container's elements. An error for any other kind.
    [[nodiscard]] ValueType element() const;
    /// The type of a map's keys, or of a set's elements. An error for any other kind.
    [[nodiscard]] ValueType key() const;
    /// The least value of an integer or an enumeration. An error for any other kind.
    [[nodiscard]] std::int64_t lowest() const;
    /// The greatest. A bit-field holds less than the type that it was declared with.
    [[nodiscard]] std::uint64_t highest() const;
    /// Whether a container can be given new elements. It cannot if they have no default constructor.
    [[nodiscard]] bool can_grow() const;
    /// The most elements that a container can have: `SIZE_MAX` unless it is an array, an optional or an
    /// `InlineVector`. An error for any other kind.
    [[nodiscard]] std::size_t capacity() const;

private:
    const detail::Description* type_;
    std::size_t width_ = 0;
};

/// A member of a record, or an alternative of a variant.
struct Field {
    /// As written in `WEFT_FIELDS` or `WEFT_VARIANT`, or else the digits of its position.
    std::string_view name;
    /// What it holds.
    ValueType type;
};

}  // namespace weft
