#pragma once

// Each Python class that Weft has met is one run-time type, which every world shares. That lets a snapshot,
// a schema or a schedule serve any world. A kind is never freed, and neither is its class.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "base/interpreter.hpp"

namespace weft::python {

struct Kind;

/// What a field of a `Struct`, or an element of its array, holds.
enum class Scalar : std::uint8_t {
    boolean,
    i8,
    i16,
    i32,
    i64,
    u8,
    u16,
    u32,
    u64,
    f32,
    f64,
    entity,
    enumeration,
    record
};

/// A field of a `Struct`.
struct Member {
    /// Interned, so that comparing pointers finds it.
    nb::handle name;
    Scalar scalar = Scalar::f64;
    std::size_t offset = 0;
    /// The bytes of one element.
    std::size_t size = 0;
    /// Zero unless it is an array.
    std::size_t length = 0;
    const Kind* nested = nullptr;
    /// For an enumeration, its members by number and its numbers by member.
    nb::handle members;
    nb::handle numbers;
    bool required = false;
    /// Whether the null handle reads as None.
    bool optional = false;
    /// As in "Position.x".
    std::string label;

    /// Whether it is one number or truth value.
    [[nodiscard]] bool is_number() const { return length == 0 && scalar <= Scalar::f64; }
    [[nodiscard]] std::size_t bytes() const { return size * (length != 0 ? length : 1); }
};

/// How the values of a kind are stored.
enum class Flavour : std::uint8_t {
    /// As the bytes of a `Struct`'s fields.
    record,
    /// As a pointer to a `Cell`.
    object,
    /// As a `Name`.
    name
};

struct Kind {
    TypeId id;
    nb::handle cls;
    std::string name;
    Flavour flavour = Flavour::record;
    std::size_t size = 0;
    Traits traits;
    bool is_link = false;
    std::vector<Member> members;
    /// A record with each field's default.
    std::vector<std::byte> initial;
};

/// The kind of a class that has one already, or null.
[[nodiscard]] const Kind* find_kind(nb::handle cls);
/// The kind of any class, which is made on first use. That runs Python code.
[[nodiscard]] const Kind& kind_of(nb::handle cls);
/// The same for a class that is to be a component.
[[nodiscard]] const Kind& component_kind(nb::handle cls);
/// The same for one that must be a `Link`.
[[nodiscard]] const Kind& link_kind(nb::handle cls);
/// The kind that has the id, or null if Python has no class for it.
[[nodiscard]] const Kind* find_kind(TypeId id);

void bind_kinds(nb::module_& module);

}  // namespace weft::python
