// Lays out and describes the fields of a run-time type. Its values are plain bytes if those of all its fields
// are, and are otherwise moved, copied and destroyed field by field, as a compiler would do it.

#include <weft/reflect/private/defined_fields.hpp>

#include <algorithm>
#include <cstring>
#include <set>

#include <weft/base/error.hpp>
#include <weft/reflect/detail/value_view.hpp>
#include <weft/reflect/private/defined_type.hpp>

namespace weft::detail {
namespace {

constexpr std::size_t aligned_up(std::size_t size, std::size_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

/// The first entry that has no name, or that of an earlier one. Null if there is none.
template <class Named>
const Named* find_misnamed(const std::vector<Named>& list) {
    std::set<std::string_view> names{""};
    for (const Named& entry : list) {
        if (!names.insert(entry.name).second) return &entry;
    }
    return nullptr;
}

}  // namespace

DefinedFields::DefinedFields(const TypeDefinition& definition) {
    record_.name = definition.name;
    record_.alignment = definition.alignment;
    record_.trivially_copyable = true;
    if (const FieldDefinition* field = find_misnamed(definition.fields))
        refuse(*field, "needs a name that no other field has");
    // Descriptions point into the parts, which therefore must not move.
    parts_.reserve(definition.fields.size());
    for (const FieldDefinition& field : definition.fields) add(field);
    record_.size = aligned_up(record_.size, record_.alignment);
    record_.fields = fields_;
    if (definition.size != 0 && definition.size != record_.size) {
        fail({"define_type(\"", definition.name, "\"): its fields take ", std::to_string(record_.size),
              " bytes, and its size says ", std::to_string(definition.size), ". Leave the size out."});
    }
}

void DefinedFields::refuse(const FieldDefinition& field, std::string_view why) const {
    fail({"define_type(\"", record_.name, "\"): the field \"", field.name, "\" ", why, "."});
}

void DefinedFields::add(const FieldDefinition& field) {
    if (!field.type.id_) refuse(field, "has no type. Give it one, such as field_type<float>()");
    const TypeInfo& type = info_of(field.type.id_);
    const Describe describe = field.type.describe_ ? field.type.describe_ : type.describe;
    if (type.size == 0) refuse(field, "is a tag, which holds nothing. Leave it out");
    if (!describe) refuse(field, join({"is a ", type.name, ", which has no description. Give that fields"}));
    if (!type.has_default() || !type.traits.copyable)
        refuse(field, join({"is a ", type.name, ", which must be copyable and have a default constructor"}));

    Part& part = parts_.emplace_back(Part{&field, share(type), std::max<std::size_t>(field.length, 1),
                                          aligned_up(record_.size, type.alignment)});
    constexpr std::size_t most = TypeDefinition::max_size;
    if (part.offset > most || part.count > (most - part.offset) / type.size)
        refuse(field, "makes the type larger than 16 MiB");
    record_.size = part.offset + part.count * type.size;
    record_.alignment = std::max(record_.alignment, type.alignment);
    record_.trivially_copyable = record_.trivially_copyable && type.trivial();

    const Description* description = &describe();
    if (!field.enumerators.empty()) description = &with_enumerators(*description, part);
    if (field.length != 0) description = &array_of(*description, part);
    fields_.push_back({.name = field.name, .type = Describe{*description}, .offset = part.offset});
}

const Description& DefinedFields::with_enumerators(const Description& integer, Part& part) {
    const FieldDefinition& field = *part.definition;
    if (integer.shape != Shape::signed_integer && integer.shape != Shape::unsigned_integer)
        refuse(field, "has enumerators, so its type must be an integer");
    if (find_misnamed(field.enumerators) != nullptr)
        refuse(field, "needs a different name for each enumerator");
    const IntegerRange range = ConstValueView{integer, nullptr}.range();
    for (const auto& [name, value] : field.enumerators) {
        const auto bits = static_cast<std::uint64_t>(value);
        if (!range.holds(value < 0, value < 0 ? 0 - bits : bits))
            refuse(field, join({"holds values ", range.text(), ", and \"", name, "\" is not among them"}));
        part.enumerators.push_back({name, bits});
    }
    Description& named = descriptions_.emplace_back(integer);
    named.enumerators = part.enumerators;
    return named;
}

const Description& DefinedFields::array_of(const Description& element, const Part& part) {
    Description& array = descriptions_.emplace_back();
    array.shape = Shape::array;
    array.name = names_.emplace_back(join({element.name, "[", std::to_string(part.count), "]"}));
    array.size = part.count * element.size;
    array.alignment = element.alignment;
    array.trivially_copyable = element.trivially_copyable;
    array.element = Describe{element};
    array.length = part.count;
    array.data = [](void* value) { return value; };
    array.made_of = part.type.get();
    return array;
}

template <class Build>
void DefinedFields::build(void* place, Build build_one) const {
    std::size_t done = 0;
    Finally undo{[&] { destroy(place, done); }};
    for (; done < parts_.size(); ++done) build_one(parts_[done]);
    undo.dismiss();
}

void DefinedFields::destroy(void* value, std::size_t parts) const {
    while (parts > 0) {
        const Part& part = parts_[--parts];
        destroy_values(*part.type, part.in(value), part.count);
    }
}

void DefinedFields::construct(void* place) const {
    std::memset(place, 0, record_.size);
    build(place, [&](const Part& part) {
        if (const void* given = part.definition->default_value) {
            copy_values(*part.type, part.in(place), given, part.count);
        } else {
            construct_values(*part.type, part.in(place), part.count);
        }
    });
}

void DefinedFields::complete(TypeInfo& type) {
    record_.made_of = &type;
    type.size = record_.size;
    type.alignment = record_.alignment;
    type.describe = Describe{record_};
    if (record_.trivially_copyable) return;
    type.move = [](void* place, void* from, const TypeInfo& whole) {
        for (const Part& part : whole.defined->fields->parts_)
            move_values(*part.type, part.in(place), part.in(from), part.count);
    };
    type.copy = [](void* place, const void* from, const TypeInfo& whole) {
        whole.defined->fields->build(place, [&](const Part& part) {
            copy_values(*part.type, part.in(place), part.in(from), part.count);
        });
    };
    type.destroy = [](void* value, const TypeInfo& whole) {
        const DefinedFields& fields = *whole.defined->fields;
        fields.destroy(value, fields.parts_.size());
    };
}

bool DefinedFields::matches(const DefinedFields& other) const {
    const auto same_value = [](const Enumerator& a, const Enumerator& b) {
        return a.name == b.name && a.value == b.value;
    };
    return std::ranges::equal(parts_, other.parts_, [&](const Part& a, const Part& b) {
        return a.definition->name == b.definition->name && a.definition->length == b.definition->length &&
               std::ranges::equal(a.enumerators, b.enumerators, same_value) && same_type(*a.type, *b.type) &&
               (a.type->defined == nullptr || same_definition(*a.type, *b.type));
    });
}

}  // namespace weft::detail

namespace weft {

std::size_t TypeId::offset_of(std::string_view field) const {
    const detail::TypeInfo& type = detail::info_of(*this);
    const auto refuse = [&](std::string_view why) {
        detail::fail({"offset_of(\"", field, "\"): ", type.name, why});
    };
    if (!type.describe || type.describe().shape != detail::Shape::record) refuse(" has no fields.");
    const std::span<const detail::Field> fields = type.describe().fields;
    const auto found = std::ranges::find(fields, field, &detail::Field::name);
    if (found == fields.end()) refuse(" has no field of that name.");
    if (type.defined != nullptr) return found->offset;
    const detail::Temporary sample{type.describe()};
    const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(sample.view().field(*found).address()) -
                                  reinterpret_cast<std::uintptr_t>(sample.get());
    if (offset >= type.size) refuse(" has it as a bit-field or a static member, which has no offset.");
    return offset;
}

}  // namespace weft
