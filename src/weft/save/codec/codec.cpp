// `encode_value` and `decode_value` are the general path, and take any described value through its view. A
// `Plan` puts a fast path in front of them: it works out once which runs of a type's bytes lie in memory as
// they do in a file, and copies those.

#include <weft/save/codec/private/codec.hpp>

#include <algorithm>
#include <cstring>

#include <weft/base/entity.hpp>

namespace weft::detail::saving {
namespace {

/// Whether the type's bytes in memory are those in a file, and every pattern of them is a valid value.
bool is_copied_as_bytes(const Description& type) {
    const Description* inner = &type;
    while (inner->shape == Shape::array && inner->length != 0 && inner->is_contiguous())
        inner = &inner->element();
    return little_endian && (inner->shape == Shape::signed_integer ||
                             inner->shape == Shape::unsigned_integer || inner->shape == Shape::real);
}

/// Whether the type has nothing to encode. It then takes one zero byte, since every value must take some.
bool needs_filler(const Description& type) {
    return (type.shape == Shape::record && type.fields.empty()) ||
           (type.shape == Shape::array && type.length == 0);
}

/// Whether each field is at an offset in the record, which a static member or a bit-field is not.
bool holds_its_fields(const ConstValueView& record) {
    const void* end = static_cast<const std::byte*>(record.address()) + record.type().size;
    return std::ranges::all_of(record.type().fields, [&](const Field& field) {
        const void* address = record.field(field).address();
        return address != nullptr && !std::less{}(address, record.address()) && std::less{}(address, end);
    });
}

/// Only a contiguous sequence may have a plan for its elements.
void encode_sequence(const ConstValueView& value, ByteWriter& out, const Plan* elements = nullptr) {
    const Description& type = value.type();
    const std::size_t count = value.count();
    // An array has no count, but that of an empty one serves as its filler.
    if (type.shape != Shape::array || needs_filler(type)) out.count(count);
    if (count == 0) return;
    if (elements != nullptr) return elements->encode(value.data(), count, out);
    const Description& element = type.element();
    if (type.is_contiguous() && is_copied_as_bytes(element))
        return out.raw(value.data(), count * element.size);
    value.each_element([&](const ConstValueView& one) { encode_value(one, out); });
}

void encode_variant(const ConstValueView& value, ByteWriter& out) {
    const std::size_t chosen = value.chosen();
    if (chosen >= value.type().fields.size()) {
        fail({"An exception has left a ", value.type().name,
              " without a value, so it cannot be saved or hashed. Assign one to it first."});
    }
    out.count(chosen);
    encode_value(value.field(value.type().fields[chosen]), out);
}

bool refuse(Decoding& from, std::string_view why) {
    from.error = why;
    return false;
}

WEFT_COLD bool refuse_as_too_costly(Decoding& from) {
    return refuse(from, from.budget.complaint());
}

bool afford(Decoding& from, std::size_t count, std::size_t size) {
    return from.budget.spend(count, size) || refuse_as_too_costly(from);
}

bool decode_string(Decoding& from, std::string& value) {
    const std::string_view text = from.in.text();
    if (!afford(from, 1, text.size())) return false;
    // Unlike `assign`, this need not allow for an overlap.
    value.clear();
    value.append(text);
    return true;
}

/// `cost` is the type's `element_cost`.
bool decode_sequence(Decoding& from, const ValueView& value, std::size_t cost,
                     const Plan* elements = nullptr) {
    const Description& type = value.type();
    if (needs_filler(type)) from.in.raw(1);
    const std::size_t count = type.shape == Shape::array ? type.length : from.in.length();
    if (!type.can_hold(count)) return refuse(from, past_capacity(type, count));
    if (count == 0) return value.prepare(0), true;
    if (!afford(from, count, cost)) return false;
    const Description& element = type.element();
    if (elements != nullptr ? elements->verbatim() : type.is_contiguous() && is_copied_as_bytes(element))
        return value.assign_bytes(from.in.raw(count * element.size).data(), count), true;
    return value.fill(count, [&](const ValueView& one) {
        if (elements == nullptr) return decode_value(from, one);
        return elements->decode(from, const_cast<void*>(one.address()));
    });
}

/// Also decodes a set, which is a map without values.
bool decode_map(Decoding& from, const ValueView& map) {
    const bool is_set = map.type().shape == Shape::set;
    std::size_t left = from.in.length();
    if (!afford(from, left, element_cost(map.type()))) return false;
    map.resize(0);
    for (; left > 0; --left) {
        const Temporary key{map.type().key()};
        if (!decode_value(from, key.view())) return false;
        const std::optional<ValueView> mapped = map.insert(key.view());
        // Keys that pointed outside a prefab have all become null. The first of them stays, and the values
        // of the others are read and dropped.
        if (!mapped && from.remap == nullptr)
            return refuse(from,
                          is_set ? "a set has the same element twice." : "a map has the same key twice.");
        if (is_set) continue;
        if (!decode_value(from, mapped ? *mapped : Temporary{map.type().element()}.view())) return false;
    }
    return true;
}

bool decode_variant(Decoding& from, const ValueView& value) {
    const auto chosen = static_cast<std::size_t>(from.in.count());
    return afford(from, 1, default_cost(value.type().fields[chosen].type())) &&
           decode_value(from, value.choose(chosen));
}

bool decode_converted(Decoding& from, const ValueView& value) {
    const Temporary plain{value.type().element()};
    if (!decode_value(from, plain.view())) return false;
    const Result<> converted = value.set_plain(plain.view());
    return converted || refuse(from, converted.error().message);
}

}  // namespace

void encode_value(const ConstValueView& value, ByteWriter& out) {
    const Description& type = value.type();
    switch (type.shape) {
        case Shape::boolean:
        case Shape::signed_integer:
        case Shape::unsigned_integer:
        case Shape::real:
        case Shape::entity:
            return out.number(value.bits(), type.size);
        case Shape::string:
            return out.text(value.text());
        case Shape::record:
            if (needs_filler(type)) out.number(0, 1);
            for (const Field& field : type.fields) encode_value(value.field(field), out);
            return;
        case Shape::array:
        case Shape::vector:
        case Shape::optional:
        case Shape::set:
            return encode_sequence(value, out);
        case Shape::variant:
            return encode_variant(value, out);
        case Shape::map:
            out.count(value.count());
            return value.each_entry([&](const ConstValueView& key, const ConstValueView& mapped) {
                encode_value(key, out);
                encode_value(mapped, out);
            });
        case Shape::converted:
            return encode_value(Temporary::plain_of(value).view(), out);
    }
}

bool decode_value(Decoding& from, const ValueView& value) {
    const Description& type = value.type();
    switch (type.shape) {
        case Shape::boolean:
        case Shape::signed_integer:
        case Shape::unsigned_integer:
        case Shape::real:
            return value.set_bits(from.in.number(type.size)) ||
                   refuse(from, "a number is out of range for its bit-field.");
        case Shape::string:
            return decode_string(from, value.text());
        case Shape::entity: {
            const Entity entity = Entity::from_bits(from.in.number(handle_size));
            value.set_entity(from.remap != nullptr ? (*from.remap)(entity) : entity);
            break;
        }
        case Shape::record:
            if (needs_filler(type)) from.in.raw(1);
            return std::ranges::all_of(
                type.fields, [&](const Field& field) { return decode_value(from, value.field(field)); });
        case Shape::array:
        case Shape::vector:
        case Shape::optional:
            return decode_sequence(from, value, element_cost(type));
        case Shape::map:
        case Shape::set:
            return decode_map(from, value);
        case Shape::variant:
            return decode_variant(from, value);
        case Shape::converted:
            return decode_converted(from, value);
    }
    return true;
}

void Plan::make(const Description& type, Plan& root) {
    type_ = &type;
    const Temporary sample{type};
    add_steps(sample.view(), sample.get(), root);
    if (std::all_of(steps_.begin(), steps_.end(), [](const Step& step) { return step.size != 0; })) {
        for (const Step& step : steps_) packed_size_ += step.size;
    }
    verbatim_ = type.trivially_copyable && packed_size_ == type.size && steps_.size() == 1;
}

const Plan* Plan::plan_for(const Description& element) {
    if (element.construct == nullptr && element.made_of == nullptr) return nullptr;
    if (&element == type_) return this;
    for (const std::unique_ptr<Plan>& plan : inner_) {
        if (plan->type_ == &element) return plan.get();
    }
    Plan* const plan = inner_.emplace_back(std::unique_ptr<Plan>{new Plan}).get();
    plan->make(element, *this);
    return plan;
}

void Plan::add_steps(const ConstValueView& part, const void* whole, Plan& root) {
    const Description& type = part.type();
    if (type.shape == Shape::record && !needs_filler(type) && holds_its_fields(part)) {
        for (const Field& field : type.fields) add_steps(part.field(field), whole, root);
        return;
    }
    const auto offset = static_cast<std::size_t>(static_cast<const std::byte*>(part.address()) -
                                                 static_cast<const std::byte*>(whole));
    // A bool may be copied too, since the bytes that a codec reads have been checked.
    const bool copied = is_copied_as_bytes(type) || (little_endian && type.shape == Shape::entity) ||
                        (type.shape == Shape::boolean && type.size == 1);
    if (!copied) {
        const Plan* elements = type.is_contiguous() ? root.plan_for(type.element()) : nullptr;
        steps_.push_back({offset, 0, &type, elements, element_cost(type)});
    } else if (!steps_.empty() && steps_.back().size != 0 &&
               steps_.back().offset + steps_.back().size == offset) {
        steps_.back().size += type.size;
    } else {
        steps_.push_back({offset, type.size});
    }
}

void Plan::encode(const void* value, ByteWriter& out) const {
    for (const Step& step : steps_) {
        const std::byte* part = static_cast<const std::byte*>(value) + step.offset;
        if (step.type == nullptr) {
            out.raw(part, step.size);
        } else if (step.elements != nullptr) {
            encode_sequence({*step.type, part}, out, step.elements);
        } else {
            encode_value({*step.type, part}, out);
        }
    }
}

void Plan::encode(const void* values, std::size_t count, ByteWriter& out) const {
    const auto* value = static_cast<const std::byte*>(values);
    if (verbatim_) return out.raw(values, count * packed_size_);
    if (packed_size_ == 0) {
        for (; count > 0; --count, value += type_->size) encode(value, out);
        return;
    }
    for (std::byte* next = out.room(count * packed_size_); count > 0; --count, value += type_->size) {
        for (const Step& step : steps_) {
            std::memcpy(next, value + step.offset, step.size);
            next += step.size;
        }
    }
}

bool Plan::decode(Decoding& from, void* value) const {
    for (const Step& step : steps_) {
        std::byte* part = static_cast<std::byte*>(value) + step.offset;
        if (step.type == nullptr) {
            std::memcpy(part, from.in.raw(step.size).data(), step.size);
            continue;
        }
        const ValueView view{*step.type, part};
        if (step.type->shape == Shape::string) {
            if (!decode_string(from, view.text())) return false;
        } else if (step.elements != nullptr) {
            if (!decode_sequence(from, view, step.element_cost, step.elements)) return false;
        } else if (!decode_value(from, view)) {
            return false;
        }
    }
    return true;
}

Codec::Codec(const TypeInfo& type, const Description& description)
    : type_(share(type)),
      description_(description),
      layout_(description),
      default_cost_(saving::default_cost(description)),
      plan_(description) {}

void Codec::encode(const Values& values, Blob& blob) const {
    if (plan_.verbatim())
        return blob.borrow({static_cast<const std::byte*>(values.data()), values.size() * type_->size});
    ByteWriter out = blob.append();
    if (type_->size != 0) return plan_.encode(values.data(), values.size(), out);
    for (std::size_t i = 0; i < values.size(); ++i) encode(value_at(values, i), out);
}

void Codec::encode(const void* value, ByteWriter& out) const {
    plan_.encode(value, out);
}

bool Codec::decode(Decoding& from, std::size_t count, Values& values) const {
    if (!afford(from, count, type_->size + default_cost_)) return false;
    if (count == 0) return true;
    void* room = values.extend(count);
    if (plan_.verbatim() && from.remap == nullptr) {
        std::memcpy(room, from.in.raw(count * type_->size).data(), count * type_->size);
        values.commit(count);
        return true;
    }
    for (; count > 0; --count) {
        if (!decode(from, append_default(values))) return false;
    }
    return true;
}

bool Codec::decode(Decoding& from, void* value) const {
    return from.remap != nullptr ? decode_value(from, {description_, value}) : plan_.decode(from, value);
}

void* value_at(const Values& values, std::size_t index) {
    // Nothing reads or writes it: a tag has no members.
    alignas(256) static std::byte any_tag[256];
    return values.type()->size == 0 ? any_tag : values.at(index);
}

void* append_default(Values& values) {
    const TypeInfo& type = *values.type();
    if (type.construct != nullptr) {
        type.construct(values.extend());
    } else {
        construct_values(type, values.extend(), 1);
    }
    values.commit();
    return value_at(values, values.size() - 1);
}

}  // namespace weft::detail::saving
