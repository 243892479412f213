#pragma once

// The record of a type that was defined at run time. Worlds, snapshots, schemas, systems and commands that
// know the type share its record, so none of them depends on the world that defined it.

#include <memory>
#include <set>

#include <weft/reflect/private/defined_fields.hpp>
#include <weft/reflect/type_definition.hpp>

namespace weft::detail {

struct DefinedType : std::enable_shared_from_this<DefinedType> {
    DefinedType() = default;
    DefinedType(const DefinedType&) = delete;
    DefinedType& operator=(const DefinedType&) = delete;
    ~DefinedType();

    /// Its `default_value` is null, or is the record's own copy.
    TypeDefinition definition;
    TypeInfo info;
    /// Null unless the definition has fields.
    std::unique_ptr<DefinedFields> fields;
};

/// The records that a world keeps alive.
struct DefinedTypes : std::set<SharedType> {};

/// Makes a record, or fails if the definition is flawed.
[[nodiscard]] SharedType make_defined_type(const TypeDefinition& definition);

}  // namespace weft::detail
