// Answers questions about a type from its description. Each one first looks through conversions, and this is
// the only place where shapes become public kinds.

#include <weft/reflect/value_type.hpp>

#include <weft/reflect/fields.hpp>
#include <weft/reflect/private/value_checks.hpp>

namespace weft {
namespace detail {
namespace {

struct Tag {};

std::string_view word_for(ValueKind kind) {
    switch (kind) {
        case ValueKind::boolean:
            return "a boolean";
        case ValueKind::integer:
            return "an integer";
        case ValueKind::real:
            return "a real number";
        case ValueKind::enumeration:
            return "an enumeration";
        case ValueKind::string:
            return "a string";
        case ValueKind::entity:
            return "an entity";
        case ValueKind::record:
            return "a record";
        case ValueKind::array:
            return "an array";
        case ValueKind::list:
            return "a list";
        case ValueKind::optional:
            return "an optional";
        case ValueKind::map:
            return "a map";
        case ValueKind::set:
            return "a set";
        case ValueKind::variant:
            return "a variant";
        case ValueKind::opaque:
            break;
    }
    return "opaque";
}

[[noreturn]] void fail_on_type(std::string_view call, const ValueType& type, std::string_view wanted) {
    fail({call, ": the type is ", kind_and_name(type), ", not ", wanted, ". Check kind() first."});
}

IntegerRange range_for(std::string_view call, const ValueType& type, const Description& plain,
                       std::size_t width) {
    if (type.kind() != ValueKind::integer && type.kind() != ValueKind::enumeration)
        fail_on_type(call, type, "an integer");
    return IntegerRange::of(plain, width);
}

std::vector<weft::Field> fields_if(Shape shape, const Description& plain) {
    std::vector<weft::Field> list;
    if (plain.shape != shape) return list;
    list.reserve(plain.fields.size());
    for (const Field& field : plain.fields)
        list.push_back({field.name, ValueType{field.type(), field.bit_field ? field.bit_field->width() : 0}});
    return list;
}

}  // namespace

const Description& without_conversions(const Description& type) {
    const Description* plain = &type;
    for (int steps = 0; can_be_opened(*plain); ++steps) {
        if (steps == 64) fail({"The WEFT_CONVERT of ", type.name, " never reaches a plain type."});
        plain = &plain->element();
    }
    return *plain;
}

const Description& description_for(std::string_view call, TypeId type) {
    if (!type.described())
        fail({call, ": ", type.name(), " has no description. Write WEFT_FIELDS after it."});
    const TypeInfo& info = info_of(type);
    return info.describe ? info.describe() : description_of<Tag>();
}

std::string kind_and_name(const ValueType& type) {
    return join({word_for(type.kind()), " (", type.name(), ")"});
}

}  // namespace detail

ValueType::ValueType(TypeId type) : type_(&detail::description_for("ValueType()", type)) {}

std::string_view ValueType::name() const {
    return type_->name;
}

ValueKind ValueType::kind() const {
    using detail::Shape;
    const detail::Description& plain = detail::without_conversions(*type_);
    switch (plain.shape) {
        case Shape::boolean:
            return plain.enumerators.empty() ? ValueKind::boolean : ValueKind::enumeration;
        case Shape::signed_integer:
        case Shape::unsigned_integer:
            return plain.enumerators.empty() ? ValueKind::integer : ValueKind::enumeration;
        case Shape::real:
            return ValueKind::real;
        case Shape::string:
            return ValueKind::string;
        case Shape::entity:
            return ValueKind::entity;
        case Shape::array:
            return ValueKind::array;
        case Shape::vector:
            return ValueKind::list;
        case Shape::optional:
            return ValueKind::optional;
        case Shape::map:
            return ValueKind::map;
        case Shape::set:
            return ValueKind::set;
        case Shape::variant:
            return ValueKind::variant;
        case Shape::record:
            return ValueKind::record;
        case Shape::converted:
            break;
    }
    return ValueKind::opaque;
}

std::size_t ValueType::size() const {
    return detail::without_conversions(*type_).size;
}

std::vector<Field> ValueType::fields() const {
    return detail::fields_if(detail::Shape::record, detail::without_conversions(*type_));
}

std::vector<Field> ValueType::alternatives() const {
    return detail::fields_if(detail::Shape::variant, detail::without_conversions(*type_));
}

std::vector<Enumerator> ValueType::enumerators() const {
    std::vector<Enumerator> list;
    for (const detail::Enumerator& named : detail::without_conversions(*type_).enumerators)
        list.push_back({named.name, static_cast<std::int64_t>(named.value)});
    return list;
}

ValueType ValueType::element() const {
    const detail::Description& plain = detail::without_conversions(*type_);
    if (!plain.is_container()) detail::fail_on_type("element()", *this, "a container");
    return ValueType{plain.element()};
}

ValueType ValueType::key() const {
    const detail::Description& plain = detail::without_conversions(*type_);
    if (plain.key == nullptr) detail::fail_on_type("key()", *this, "a map or a set");
    return ValueType{plain.key()};
}

std::int64_t ValueType::lowest() const {
    return static_cast<std::int64_t>(
        detail::range_for("lowest()", *this, detail::without_conversions(*type_), width_).lowest);
}

std::uint64_t ValueType::highest() const {
    return detail::range_for("highest()", *this, detail::without_conversions(*type_), width_).highest;
}

bool ValueType::can_grow() const {
    const detail::Description& plain = detail::without_conversions(*type_);
    if (plain.key != nullptr) return plain.insert != nullptr && plain.key().construct != nullptr;
    return plain.resize != nullptr;
}

std::size_t ValueType::capacity() const {
    const detail::Description& plain = detail::without_conversions(*type_);
    if (!plain.is_container()) detail::fail_on_type("capacity()", *this, "a container");
    if (plain.shape == detail::Shape::optional) return 1;
    return plain.shape == detail::Shape::array || plain.length != 0 ? plain.length : SIZE_MAX;
}

}  // namespace weft
