#pragma once

// What a program says about a type that it makes at run time. Such a type serves wherever a C++ one does: as
// a component, resource, event, signal, local value or kind of link.

#include <cstddef>
#include <memory>
#include <string>

#include <weft/reflect/type.hpp>

namespace weft {

/// A type that is made at run time, for `World::define_type`.
///
/// Its values are plain bytes, unless it has callbacks. Those let a value own something, such as a reference
/// to an object of a script. Weft moves such a value by copying its bytes, so it must not point into itself.
/// A value whose bytes are all zero owns nothing, and is never given to a callback.
struct TypeDefinition {
    /// The largest size and alignment.
    static constexpr std::size_t max_size = std::size_t{1} << 24U;

    /// What `find_type` finds it by, and what matches it with the same type in another world.
    std::string name;
    /// Bytes per value, a multiple of the alignment. Zero makes a tag.
    std::size_t size = 0;
    /// A power of two.
    std::size_t alignment = 1;
    /// As for a C++ type.
    Traits traits{};
    /// How it behaves as a kind of link.
    LinkTraits link_traits{};
    /// The value that a null pointer stands for, which `define_type` copies. Without one, that is zeros.
    const void* default_value = nullptr;
    /// Builds a copy of `from` in the uninitialised `place`, or throws. It runs on the thread that asks for
    /// the copy. A type that has `destroy` and lacks this cannot be copied.
    void (*copy)(void* context, void* place, const void* from) = nullptr;
    /// Lets go of what the value owns. It must not throw, nor change the structure of a world.
    void (*destroy)(void* context, void* value) = nullptr;
    /// What the callbacks are given. It is kept until the last world, snapshot, system and command that
    /// knows the type has gone.
    std::shared_ptr<void> context{};
};

}  // namespace weft
