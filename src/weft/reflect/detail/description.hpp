#pragma once

// A description says what a type is made of, and holds the functions that reach its parts. It is a constant
// that `WEFT_FIELDS` and its relatives make, so that hashes, diffs, saves, prefabs and the inspector are
// compiled once for all types. They call its functions only through the views in value_view.hpp.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include <weft/base/result.hpp>
#include <weft/reflect/detail/describer.hpp>

namespace weft::detail {

struct TypeInfo;

/// A switch over shapes names every one and has no `default`, so that the compiler points to each place where
/// a new shape needs handling.
enum class Shape : std::uint8_t {
    boolean,
    /// Of `size` 1, 2, 4 or 8. An enum is its underlying integer, with `enumerators` if it has `WEFT_ENUM`.
    signed_integer,
    unsigned_integer,
    /// A `float` or a `double`, by `size`.
    real,
    /// A `std::string`.
    string,
    entity,
    /// Has `fields`.
    record,
    /// The next three are the sequences, which hold `count(value)` values of `element()` in order.
    array,
    vector,
    optional,
    /// Maps `key()` to `element()`.
    map,
    /// Holds values of `key()`, which is also its `element()`. They cannot be changed in place.
    set,
    /// Holds one of its `fields`, which are its alternatives: see `chosen` and `choose`.
    variant,
    /// Stands for a value of `element()`: see `to_plain` and `from_plain`.
    converted,
};

/// Reaches a bool or an integer that has no address, through the record that holds it.
struct BitField {
    /// How many bits it has, from 1 to 64. The language does not tell, so it is found on first use.
    std::size_t (*width)() = nullptr;
    /// These give and take the value widened to 64 bits, with its sign extended if it has one.
    std::uint64_t (*get)(const void* record) = nullptr;
    void (*set)(void* record, std::uint64_t bits) = nullptr;
};

/// A member of a record or an alternative of a variant. It has either `locate`, which gives its address, or
/// `bit_field`.
struct Field {
    std::string_view name;
    Describe type = nullptr;
    const void* (*locate)(void* record) = nullptr;
    const BitField* bit_field = nullptr;
    /// Stands in for both in a type that was defined at run time.
    std::size_t offset = 0;
};

struct Enumerator {
    std::string_view name;
    /// Widened to 64 bits, with its sign extended if it has one.
    std::uint64_t value = 0;
};

struct Description {
    using VisitEntry = void (*)(void* context, const void* key, void* value);

    Shape shape = Shape::record;
    /// As the compiler spells it: for people, never for files or hashes.
    std::string_view name;
    std::size_t size = 0;
    std::size_t alignment = 1;
    bool trivially_copyable = false;
    /// Null if the type has no default constructor. So are the `resize` and `insert` that would need it.
    void (*construct)(void* place) = nullptr;
    void (*destroy)(void* value) = nullptr;
    /// Set for a record or an array that was made at run time, which has no `construct`, `destroy` or
    /// `count`. Its value is as many values of this type as fit its size.
    const TypeInfo* made_of = nullptr;

    std::span<const Field> fields;
    std::span<const Enumerator> enumerators;

    Describe element = nullptr;
    /// An array's `count`, or the most that a vector holds if its elements lie within it. Otherwise zero.
    std::size_t length = 0;
    std::size_t (*count)(const void* value) = nullptr;
    /// The first element. Null unless the elements lie side by side, and then `visit` reaches them.
    void* (*data)(void* value) = nullptr;
    /// Null for an array. An optional takes 0 or 1, and a map or a set only 0.
    void (*resize)(void* value, std::size_t count) = nullptr;
    /// Replaces the elements with `count` that have these bytes, which need not be aligned. It is null for
    /// most sequences, which take `resize` and a copy instead.
    void (*assign_bytes)(void* value, const std::byte* bytes, std::size_t count) = nullptr;

    Describe key = nullptr;
    /// Visits in order the entries of a map or a set, or with null keys the elements of a sequence without
    /// `data`. The element of a set is both its key and its value.
    void (*visit)(void* container, void* context, VisitEntry visitor) = nullptr;
    /// Moves the key in and returns its new value, or null if the map or set cannot take that key again.
    void* (*insert)(void* map, void* key) = nullptr;
    void (*erase)(void* map, const void* key) = nullptr;
    /// Takes each entry out, gives its key to the visitor as the `value` to change, and puts it back. An
    /// entry whose key is then taken is dropped. Null if the container cannot do that.
    void (*rekey)(void* map, void* context, VisitEntry visitor) = nullptr;

    /// Assigns to `plain`, a constructed `element()`.
    void (*to_plain)(const void* value, void* plain) = nullptr;
    /// Assigns to `value` unless the conversion refuses. May move from `plain`.
    Result<> (*from_plain)(void* value, void* plain) = nullptr;

    /// The position of the alternative that a variant holds, or one past them all if it has lost its value.
    std::size_t (*chosen)(const void* variant) = nullptr;
    /// Gives a variant a new, default value of an alternative, which must have a `construct`.
    void (*choose)(void* variant, std::size_t position) = nullptr;

    /// Whether it is a multimap or a multiset.
    bool repeats_keys = false;
    /// The bytes that a container allocates beside each element, and those that it allocates when empty.
    std::uint16_t node_size = 0;
    std::uint16_t empty_size = 0;

    [[nodiscard]] bool is_container() const { return shape == Shape::array || count != nullptr; }
    [[nodiscard]] bool is_contiguous() const { return data != nullptr; }
    /// Whether a vector has room for so many elements.
    [[nodiscard]] bool can_hold(std::size_t elements) const { return length == 0 || elements <= length; }
};

/// Counts the bits of a default value of `record` that `set` can change.
[[nodiscard]] std::size_t measure_bit_field(const Description& record, void (*set)(void*, std::uint64_t));

}  // namespace weft::detail
