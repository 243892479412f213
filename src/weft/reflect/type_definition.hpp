#pragma once

// What a program says about a type that it makes at run time. Such a type serves wherever a C++ one does: as
// a component, resource, event, signal, local value or kind of link.

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include <weft/reflect/field_definition.hpp>
#include <weft/reflect/type.hpp>

namespace weft {

/// A type that is made at run time, for `World::define_type`.
///
/// With fields, it is laid out as a C struct and described as by `WEFT_FIELDS`, so it can be saved too.
///
/// @code
/// world.define_type({.name = "Hull", .fields = {{"points", weft::field_type<int>()}}});
/// @endcode
///
/// Otherwise its values are plain bytes, unless it has callbacks. Those let a value own something, such as a
/// reference to an object of a script. Weft moves such a value by copying its bytes, so it must not point
/// into itself. A value whose bytes are all zero owns nothing, and is never given to a callback.
struct TypeDefinition {
    /// The largest size and alignment.
    static constexpr std::size_t max_size = std::size_t{1} << 24U;

    /// What `find_type` finds it by, and what matches it with the same type in another world.
    std::string name;
    /// Bytes per value, a multiple of the alignment. Zero makes a tag, or leaves it to the fields.
    std::size_t size = 0;
    /// A power of two. Fields raise it to their own.
    std::size_t alignment = 1;
    /// As for a C++ type.
    Traits traits{};
    /// How it behaves as a kind of link.
    LinkTraits link_traits{};
    /// The value that a null pointer stands for, which `define_type` copies. Without one, that is zeros, or
    /// the defaults of the fields.
    const void* default_value = nullptr;
    /// Builds a copy of `from` in the uninitialised `place`, or throws. It runs on the thread that asks for
    /// the copy. A type that has `destroy` and lacks this cannot be copied.
    void (*copy)(void* context, void* place, const void* from) = nullptr;
    /// Lets go of what the value owns. It must not throw, nor change the structure of a world.
    void (*destroy)(void* context, void* value) = nullptr;
    /// What the callbacks are given. It is kept until the last world, snapshot, schema, system and command
    /// that knows the type has gone.
    std::shared_ptr<void> context{};
    /// What a value consists of, in order. A type that has fields takes no callbacks.
    std::vector<FieldDefinition> fields{};
};

namespace detail {

/// Keeps a record alive. For a C++ type it is no more than a pointer.
using SharedType = std::shared_ptr<const TypeInfo>;

[[nodiscard]] SharedType share(const TypeInfo& type);
/// Whether values of one defined type can stand in for those of the other. Their defaults may differ.
[[nodiscard]] bool same_definition(const TypeInfo& a, const TypeInfo& b);

}  // namespace detail

}  // namespace weft
