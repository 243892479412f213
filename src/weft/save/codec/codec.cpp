#include <weft/save/codec/private/codec.hpp>

#include <algorithm>
#include <cstring>

#include <weft/base/entity.hpp>

namespace weft::detail::saving {
namespace {

/// Whether any bytes are a value of the type, and memory holds them as a file does.
bool lies_as_encoded(const Description& type) {
    if (type.shape == Shape::array) return type.length != 0 && lies_as_encoded(type.element());
    return little_endian && (type.shape == Shape::signed_integer || type.shape == Shape::unsigned_integer ||
                             type.shape == Shape::real);
}

/// Whether the type would take no bytes, and so takes one.
bool needs_filler(const Description& type) {
    return (type.shape == Shape::record && type.fields.empty()) ||
           (type.shape == Shape::array && type.length == 0);
}

/// Whether each field is at an offset in the record, which a static member is not.
bool holds_its_fields(const Description& type, const void* record) {
    const void* end = static_cast<const std::byte*>(record) + type.size;
    return std::ranges::all_of(type.fields, [&](const Field& field) {
        return !std::less{}(field.in(record), record) && std::less{}(field.in(record), end);
    });
}

bool is_resizable(const Description& type) {
    return type.shape != Shape::array;
}

void encode_value(const Description& type, const void* value, ByteWriter& out) {
    if (needs_filler(type)) return out.number(0, 1);
    switch (type.shape) {
        case Shape::string:
            return out.text(*static_cast<const std::string*>(value));
        case Shape::record:
            for (const Field& field : type.fields) encode_value(field.type(), field.in(value), out);
            return;
        case Shape::array:
        case Shape::vector:
        case Shape::optional: {
            const std::size_t count = type.count(value);
            const Description& element = type.element();
            if (is_resizable(type)) out.count(count);
            if (count != 0 && lies_as_encoded(element))
                return out.raw(type.at(value, 0), count * element.size);
            for (std::size_t i = 0; i < count; ++i) encode_value(element, type.at(value, i), out);
            return;
        }
        case Shape::map:
            out.count(type.count(value));
            return type.each_entry(value, [&](const void* key, const void* mapped) {
                encode_value(type.key(), key, out);
                encode_value(type.element(), mapped, out);
            });
        case Shape::converted: {
            const Temporary plain{type.element()};
            type.to_plain(value, plain.get());
            return encode_value(type.element(), plain.get(), out);
        }
        default:  // The bits of a bool, a number or a handle.
            return out.number(read_integer(type, value), type.size);
    }
}

bool afford(Decoding& from, std::size_t count, std::size_t size) {
    if (from.budget.spend(count, size)) return true;
    from.error = from.budget.complaint();
    return false;
}

bool decode_value(const Description& type, Decoding& from, void* value);

bool decode_sequence(const Description& type, Decoding& from, void* value) {
    const Description& element = type.element();
    const std::size_t count = is_resizable(type) ? from.in.length() : type.length;
    if (type.shape == Shape::vector) {
        if (!afford(from, count, element.size)) return false;
        type.resize(value, 0);
    }
    if (is_resizable(type)) type.resize(value, count);
    if (count != 0 && lies_as_encoded(element)) {
        std::memcpy(type.data(value), from.in.raw(count * element.size).data(), count * element.size);
        return true;
    }
    for (std::size_t i = 0; i < count; ++i) {
        if (!decode_value(element, from, type.at(value, i))) return false;
    }
    return true;
}

bool decode_map(const Description& type, Decoding& from, void* value) {
    std::size_t left = from.in.length();
    if (!afford(from, left, element_cost(type))) return false;
    type.resize(value, 0);
    for (; left > 0; --left) {
        const Temporary key{type.key()};
        if (!decode_value(type.key(), from, key.get())) return false;
        if (void* mapped = type.insert(value, key.get())) {
            if (!decode_value(type.element(), from, mapped)) return false;
        } else if (from.remap != nullptr) {
            // Keys that pointed outside a prefab have all become null, and the first of them stays.
            const Temporary dropped{type.element()};
            if (!decode_value(type.element(), from, dropped.get())) return false;
        } else {
            from.error = "a map has the same key twice.";
            return false;
        }
    }
    return true;
}

bool decode_value(const Description& type, Decoding& from, void* value) {
    if (needs_filler(type)) from.in.raw(1);
    switch (type.shape) {
        case Shape::string: {
            const std::string_view text = from.in.text();
            if (!afford(from, 1, text.size())) return false;
            static_cast<std::string*>(value)->assign(text);
            return true;
        }
        case Shape::entity: {
            const Entity entity = Entity::from_bits(from.in.number(handle_size));
            write_as(value, from.remap != nullptr ? (*from.remap)(entity) : entity);
            return true;
        }
        case Shape::record:
            return std::all_of(type.fields.begin(), type.fields.end(), [&](const Field& field) {
                return decode_value(field.type(), from, field.in(value));
            });
        case Shape::array:
        case Shape::vector:
        case Shape::optional:
            return decode_sequence(type, from, value);
        case Shape::map:
            return decode_map(type, from, value);
        case Shape::converted: {
            const Temporary plain{type.element()};
            if (!decode_value(type.element(), from, plain.get())) return false;
            const Result<> converted = type.from_plain(value, plain.get());
            if (!converted) from.error = converted.error().message;
            return static_cast<bool>(converted);
        }
        default:
            write_integer(type, value, from.in.number(type.size));
            return true;
    }
}

}  // namespace

Codec::Codec(const TypeInfo& type, const Description& description)
    : type_(type), description_(description), layout_(description) {
    const Temporary sample{description};
    plan(description, sample.get(), sample.get());
    if (std::all_of(steps_.begin(), steps_.end(), [](const Step& step) { return step.size != 0; })) {
        for (const Step& step : steps_) packed_size_ += step.size;
    }
    verbatim_ = description.trivially_copyable && packed_size_ == description.size && steps_.size() == 1;
}

void Codec::plan(const Description& type, const void* part, const void* whole) {
    if (type.shape == Shape::record && !needs_filler(type) && holds_its_fields(type, part)) {
        for (const Field& field : type.fields) plan(field.type(), field.in(part), whole);
        return;
    }
    const auto offset =
        static_cast<std::size_t>(static_cast<const std::byte*>(part) - static_cast<const std::byte*>(whole));
    // A bool may be copied too, since the bytes that a codec reads have been checked.
    const bool copied = lies_as_encoded(type) || (little_endian && type.shape == Shape::entity) ||
                        (type.shape == Shape::boolean && type.size == 1);
    if (!copied) {
        steps_.push_back({offset, 0, &type});
    } else if (!steps_.empty() && steps_.back().size != 0 &&
               steps_.back().offset + steps_.back().size == offset) {
        steps_.back().size += type.size;
    } else {
        steps_.push_back({offset, type.size, nullptr});
    }
}

void Codec::encode(const Values& values, Blob& blob) const {
    if (verbatim_)
        return blob.borrow({static_cast<const std::byte*>(values.data()), values.size() * packed_size_});
    ByteWriter out = blob.append();
    if (packed_size_ == 0) {
        for (std::size_t i = 0; i < values.size(); ++i) encode(value_at(values, i), out);
        return;
    }
    std::byte* next = out.room(values.size() * packed_size_);
    for (std::size_t i = 0; i < values.size(); ++i) {
        for (const Step& step : steps_) {
            std::memcpy(next, static_cast<const std::byte*>(values.at(i)) + step.offset, step.size);
            next += step.size;
        }
    }
}

void Codec::encode(const void* value, ByteWriter& out) const {
    for (const Step& step : steps_) {
        const std::byte* part = static_cast<const std::byte*>(value) + step.offset;
        if (step.type != nullptr) {
            encode_value(*step.type, part, out);
        } else {
            out.raw(part, step.size);
        }
    }
}

bool Codec::decode(Decoding& from, std::size_t count, Values& values) const {
    if (!afford(from, count, type_.size)) return false;
    if (count == 0) return true;
    void* room = values.extend(count);
    if (verbatim_ && from.remap == nullptr) {
        std::memcpy(room, from.in.raw(count * packed_size_).data(), count * packed_size_);
        values.commit(count);
        return true;
    }
    for (; count > 0; --count) {
        if (!decode(from, append_default(values))) return false;
    }
    return true;
}

bool Codec::decode(Decoding& from, void* value) const {
    if (from.remap != nullptr) return decode_value(description_, from, value);
    for (const Step& step : steps_) {
        std::byte* part = static_cast<std::byte*>(value) + step.offset;
        if (step.type == nullptr) {
            std::memcpy(part, from.in.raw(step.size).data(), step.size);
        } else if (!decode_value(*step.type, from, part)) {
            return false;
        }
    }
    return true;
}

void* value_at(const Values& values, std::size_t index) {
    // Nothing reads or writes it: a tag has no members.
    alignas(256) static std::byte any_tag[256];
    return values.type()->size == 0 ? any_tag : values.at(index);
}

void* append_default(Values& values) {
    values.type()->construct(values.extend());
    values.commit();
    return value_at(values, values.size() - 1);
}

}  // namespace weft::detail::saving
