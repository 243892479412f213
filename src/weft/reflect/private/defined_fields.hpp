#pragma once

// The fields of a type that was defined at run time. They are laid out as in a C struct, and get the same
// description that `WEFT_FIELDS` would make, so no code that walks values knows the difference.

#include <cstddef>
#include <deque>
#include <vector>

#include <weft/reflect/type_definition.hpp>

namespace weft::detail {

class DefinedFields {
public:
    /// Lays out the definition's fields, or fails if they are flawed. The definition must outlive this.
    explicit DefinedFields(const TypeDefinition& definition);
    DefinedFields(const DefinedFields&) = delete;
    DefinedFields& operator=(const DefinedFields&) = delete;
    ~DefinedFields() = default;

    /// Gives the type's record its size, alignment, description and functions.
    void complete(TypeInfo& type);
    /// Builds a value from the fields' defaults in uninitialised memory, while the pointers to those are
    /// good.
    void construct(void* place) const;
    /// Whether both have fields of the same names and types, in the same order.
    [[nodiscard]] bool matches(const DefinedFields& other) const;

private:
    /// A field, as `count` values side by side.
    struct Part {
        const FieldDefinition* definition = nullptr;
        SharedType type;
        std::size_t count = 1;
        std::size_t offset = 0;
        std::vector<Enumerator> enumerators{};

        [[nodiscard]] void* in(void* record) const { return static_cast<std::byte*>(record) + offset; }
        [[nodiscard]] const void* in(const void* record) const {
            return static_cast<const std::byte*>(record) + offset;
        }
    };

    void add(const FieldDefinition& field);
    const Description& with_enumerators(const Description& integer, Part& part);
    const Description& array_of(const Description& element, const Part& part);
    [[noreturn]] void refuse(const FieldDefinition& field, std::string_view why) const;

    /// Calls `build_one(part)` for each field. If one throws, those that were built are destroyed.
    template <class Build>
    void build(void* place, Build build_one) const;
    void destroy(void* value, std::size_t parts) const;

    Description record_;
    std::vector<Part> parts_;
    std::vector<Field> fields_;
    /// Those of the enums and arrays among the fields, and the arrays' names.
    std::deque<Description> descriptions_;
    std::deque<std::string> names_;
};

}  // namespace weft::detail
