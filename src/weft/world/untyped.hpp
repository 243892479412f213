#pragma once

// The plain structs of the untyped side of `World`, which scripts and tools use when they learn of types only
// at run time.

#include <cstddef>
#include <vector>

#include <weft/reflect/type_definition.hpp>

namespace weft {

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
