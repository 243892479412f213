// Writes out a value's parts in order. Each container starts with its count, so no two values run together
// into the same bytes.

#include <weft/storage/index/private/key.hpp>

namespace weft::detail {

bool is_own_key(const Description& type) {
    switch (type.shape) {
        case Shape::boolean:
        case Shape::signed_integer:
        case Shape::unsigned_integer:
        case Shape::real:
        case Shape::entity:
            return true;
        case Shape::record: {
            std::size_t covered = 0;
            for (const Field& field : type.fields) {
                if (field.bit_field != nullptr || !is_own_key(field.type())) return false;
                covered += field.type().size;
            }
            return covered == type.size;
        }
        case Shape::array:
            return type.is_contiguous() && type.length * type.element().size == type.size &&
                   is_own_key(type.element());
        case Shape::string:
        case Shape::vector:
        case Shape::optional:
        case Shape::map:
        case Shape::set:
        case Shape::variant:
        case Shape::converted:
            break;
    }
    return false;
}

void IndexKey::add(ConstValueView value) {
    const Description& type = value.type();
    switch (type.shape) {
        case Shape::boolean:
        case Shape::signed_integer:
        case Shape::unsigned_integer:
        case Shape::real:
        case Shape::entity:
            return add_number(value.bits());
        case Shape::string:
            return add_text(value.text());
        case Shape::record:
            for (const Field& field : type.fields) add(value.field(field));
            return;
        case Shape::array:
        case Shape::vector:
        case Shape::optional:
        case Shape::set:
            add_number(value.count());
            return value.each_element([&](ConstValueView element) { add(element); });
        case Shape::map:
            add_number(value.count());
            return value.each_entry([&](ConstValueView key, ConstValueView element) {
                add(key);
                add(element);
            });
        case Shape::variant:
            add_number(value.chosen());
            if (const auto alternative = value.part(value.chosen())) add(*alternative);
            return;
        case Shape::converted:
            return add(Temporary::plain_of(value).view());
    }
}

void IndexKey::add_text(std::string_view text) {
    add_number(text.size());
    bytes_.append(text);
}

void IndexKey::add_number(std::uint64_t number) {
    bytes_.append(reinterpret_cast<const char*>(&number), sizeof number);
}

}  // namespace weft::detail
