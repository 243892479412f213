#pragma once

// The plain structs of the untyped side of `World`, which scripts and tools use when they learn of types only
// at run time.

#include <cstddef>
#include <string>
#include <vector>

#include <weft/reflect/type.hpp>

namespace weft {

/// A component type that is made at run time, for `World::define_type`. Its values are plain bytes.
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
};

/// A table or a sparse set, as `World::tables` reports it.
struct TableInfo {
    /// Its components, by name.
    std::vector<TypeId> types;
    /// Whether it is the sparse set of one type.
    bool sparse = false;
    /// How many entities it holds.
    std::size_t size = 0;
    /// How many it has room for.
    std::size_t capacity = 0;
    /// The memory that its arrays take.
    std::size_t bytes = 0;
};

}  // namespace weft
