// Turns a definition into the same kind of record that a C++ type has. A move leaves zeros behind, and zeros
// own nothing, so the user's callbacks see each value exactly once however often it moves.

#include <weft/reflect/private/defined_type.hpp>

#include <algorithm>
#include <bit>
#include <cstring>

#include <weft/base/error.hpp>

namespace weft::detail {
namespace {

std::string_view find_problem(const TypeDefinition& type) {
    if (type.name.empty()) return "it needs a name";
    if (type.size > TypeDefinition::max_size || type.alignment > TypeDefinition::max_size) {
        return "its size and alignment may be at most 16 MiB";
    }
    if (!std::has_single_bit(type.alignment)) return "its alignment must be a power of two";
    if (type.size % type.alignment != 0) return "its size must be a multiple of its alignment";
    if (type.traits.indexed && (!type.traits.immutable || (type.fields.empty() && type.size != 0)))
        return "an indexed type must be immutable, and have fields";
    if (type.traits.hides && (type.traits.sparse || type.traits.transient || type.traits.switchable))
        return "a type that hides cannot be sparse, transient or switchable";
    const LinkTraits link = type.link_traits;
    if (link.symmetric && !link.many) return "a symmetric kind of link needs `many` too";
    if (link.many && link.despawn_sources) return "`despawn_sources` does not go with `many`";
    if (link.symmetric && link.acyclic) return "`acyclic` does not go with `symmetric`";
    if (!type.fields.empty()) {
        const bool has_callbacks = type.copy != nullptr || type.destroy != nullptr;
        return has_callbacks ? "it has both fields and callbacks. Give it one or the other" : "";
    }
    if (type.size == 0 && (type.copy != nullptr || type.destroy != nullptr || type.default_value != nullptr))
        return "a tag has no value, so it takes no callbacks and no default. Give it a size";
    if (type.default_value != nullptr && type.destroy != nullptr && type.copy == nullptr)
        return "its default value cannot be copied. Give it a `copy` callback";
    return {};
}

bool owns_nothing(const void* value, const TypeInfo& type) {
    const auto* bytes = static_cast<const std::byte*>(value);
    return std::all_of(bytes, bytes + type.size, [](std::byte byte) { return byte == std::byte{}; });
}

void move_defined(void* place, void* from, const TypeInfo& type) {
    std::memcpy(place, from, type.size);
    std::memset(from, 0, type.size);
}

void copy_defined(void* place, const void* from, const TypeInfo& type) {
    const TypeDefinition& definition = type.defined->definition;
    if (owns_nothing(from, type)) {
        std::memset(place, 0, type.size);
    } else {
        definition.copy(definition.context.get(), place, from);
    }
}

void destroy_defined(void* value, const TypeInfo& type) {
    const TypeDefinition& definition = type.defined->definition;
    if (!owns_nothing(value, type)) definition.destroy(definition.context.get(), value);
}

/// A null value stands for the defaults of the fields.
void keep_default(DefinedType& record, const void* value) {
    const std::align_val_t alignment{record.info.alignment};
    void* own = ::operator new(record.info.size, alignment);
    Finally undo{[&] { ::operator delete(own, alignment); }};
    if (value != nullptr) {
        copy_values(record.info, own, value, 1);
    } else {
        record.fields->construct(own);
    }
    undo.dismiss();
    record.definition.default_value = own;
}

}  // namespace

DefinedType::~DefinedType() {
    if (definition.default_value == nullptr) return;
    // It is the copy that `keep_default` made.
    void* own = const_cast<void*>(definition.default_value);
    destroy_values(info, own, 1);
    ::operator delete(own, std::align_val_t{info.alignment});
}

SharedType make_defined_type(const TypeDefinition& definition) {
    if (const std::string_view problem = find_problem(definition); !problem.empty())
        fail({"define_type(\"", definition.name, "\"): ", problem, "."});

    TypeDefinition without_default = definition;
    without_default.default_value = nullptr;
    const auto record = std::make_shared<DefinedType>();
    record->definition = std::move(without_default);

    TypeInfo& type = record->info;
    type.name = record->definition.name;
    type.stem_hash = type.name_hash = hash_name(type.name);
    type.size = definition.size;
    type.alignment = definition.alignment;
    type.tag = record.get();
    type.defined = record.get();
    type.traits = definition.traits;
    type.traits.sparse = type.traits.sparse || type.traits.transient;
    if (definition.copy != nullptr) type.copy = copy_defined;
    if (definition.destroy != nullptr) type.destroy = destroy_defined;
    if (!type.trivial()) type.move = move_defined;
    if (!type.trivial() && type.copy == nullptr) type.traits.copyable = false;
    if (!definition.fields.empty()) {
        record->fields = std::make_unique<DefinedFields>(record->definition);
        record->fields->complete(type);
    }
    if (definition.default_value != nullptr || record->fields != nullptr)
        keep_default(*record, definition.default_value);
    return {record, &type};
}

SharedType share(const TypeInfo& type) {
    return {type.defined != nullptr ? type.defined->shared_from_this() : nullptr, &type};
}

bool same_definition(const TypeInfo& a, const TypeInfo& b) {
    const TypeDefinition& first = a.defined->definition;
    const TypeDefinition& second = b.defined->definition;
    const DefinedFields* fields = a.defined->fields.get();
    const DefinedFields* others = b.defined->fields.get();
    const bool same_fields =
        fields == others || (fields != nullptr && others != nullptr && fields->matches(*others));
    return same_fields && a.size == b.size && a.alignment == b.alignment && a.traits == b.traits &&
           first.link_traits == second.link_traits && first.copy == second.copy &&
           first.destroy == second.destroy && first.context == second.context;
}

}  // namespace weft::detail
