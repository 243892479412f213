#pragma once

// A view of one value of a described type, through which saves, hashes, prefabs and the inspector read and
// write it. Only the view knows how a value's parts are reached: a sequence need not be contiguous, and a
// field need not have an address. A view owns nothing, and is good until the value that it shows is moved.
//
//     const ValueView whole{description_of<Ship>(), &ship};
//     whole.field(whole.type().fields[0]).set_bits(80);

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>

#include <weft/base/entity.hpp>
#include <weft/reflect/detail/description.hpp>

namespace weft::detail {

/// The least and greatest values of an integer, in the form that `ConstValueView::bits` gives.
struct IntegerRange {
    std::uint64_t lowest;
    std::uint64_t highest;

    /// That of an integer type or, unless `width` is zero, of a bit-field of that type.
    [[nodiscard]] static IntegerRange of(const Description& type, std::size_t width);

    [[nodiscard]] bool holds(bool negative, std::uint64_t magnitude) const {
        return magnitude <= (negative ? 0 - lowest : highest);
    }
    /// As in "from -128 to 127".
    [[nodiscard]] std::string text() const;
};

/// Reads a value. Each function is for the shapes that it names, and does not check that it has one of them.
class ConstValueView {
public:
    // Only a `ValueView` writes through the pointer, and that is made from a pointer that allows it.
    ConstValueView(const Description& type, const void* value, const BitField* bit_field = nullptr)
        : type_(&type), place_(const_cast<void*>(value)), bit_field_(bit_field) {}

    [[nodiscard]] const Description& type() const { return *type_; }
    /// Null for a bit-field.
    [[nodiscard]] const void* address() const { return bit_field_ == nullptr ? place_ : nullptr; }
    /// How many bits a bit-field has. Zero for any other value.
    [[nodiscard]] std::size_t width() const { return bit_field_ != nullptr ? bit_field_->width() : 0; }

    /// The bits of a bool, a number or an entity. A signed integer has its sign extended.
    [[nodiscard]] std::uint64_t bits() const {
        if (bit_field_ != nullptr) return bit_field_->get(place_);
        return widen(type_->size == 4   ? load<std::uint32_t>()
                     : type_->size == 8 ? load<std::uint64_t>()
                     : type_->size == 1 ? load<std::uint8_t>()
                                        : load<std::uint16_t>());
    }
    /// What an integer can hold, which for a bit-field is less than its type can.
    [[nodiscard]] IntegerRange range() const { return IntegerRange::of(*type_, width()); }
    [[nodiscard]] double real() const { return type_->size == 4 ? double{load<float>()} : load<double>(); }
    [[nodiscard]] Entity entity() const { return load<Entity>(); }
    [[nodiscard]] const std::string& text() const { return *static_cast<const std::string*>(place_); }

    /// One of a record's `type().fields`.
    [[nodiscard]] ConstValueView field(const Field& field) const {
        if (field.locate != nullptr) return {field.type(), field.locate(place_)};
        return {field.type(), static_cast<const std::byte*>(place_) + field.offset, field.bit_field};
    }

    /// The position in `type().fields` of the alternative that a variant holds. It is past the last one if an
    /// exception has left the variant without a value.
    [[nodiscard]] std::size_t chosen() const { return type_->chosen(place_); }

    /// How many elements a sequence or a set has, or how many entries a map has.
    [[nodiscard]] std::size_t count() const {
        return type_->count != nullptr ? type_->count(place_) : type_->length;
    }
    /// The first element of a sequence that is contiguous.
    [[nodiscard]] const void* data() const { return type_->data(place_); }
    /// A record's field, an element, the value of a map's entry or the alternative that a variant holds, if
    /// there is one at this position. In a container that is not contiguous, it takes a pass over all the
    /// elements.
    [[nodiscard]] std::optional<ConstValueView> part(std::size_t index) const;

    /// Calls `visitor(ConstValueView element)` for each element of a sequence or a set, or each value of a
    /// map.
    template <class Visitor>
    void each_element(Visitor visitor) const {
        const Description& element = type_->element();
        if (!type_->is_contiguous())
            return visit([&](const void*, const void* value) { visitor(ConstValueView{element, value}); });
        const auto* next = static_cast<const std::byte*>(data());
        for (std::size_t left = count(); left > 0; --left, next += element.size)
            visitor(ConstValueView{element, next});
    }

    /// Calls `visitor(ConstValueView key, ConstValueView value)` for each entry of a map. The element of a
    /// set is both.
    template <class Visitor>
    void each_entry(Visitor visitor) const {
        visit([&, &key_type = type_->key(), &element = type_->element()](const void* key, const void* value) {
            visitor(ConstValueView{key_type, key}, ConstValueView{element, value});
        });
    }

private:
    friend class ValueView;
    friend class Temporary;

    /// It copies bytes, since a member of a packed struct may be misaligned.
    template <class T>
    [[nodiscard]] T load() const {
        T value;
        std::memcpy(&value, place_, sizeof value);
        return value;
    }

    [[nodiscard]] std::uint64_t widen(std::uint64_t bits) const {
        const std::uint64_t sign = type_->shape == Shape::signed_integer ? 1ULL << (type_->size * 8 - 1) : 0;
        return ((bits & (2 * sign - 1)) ^ sign) - sign;
    }

    template <class Visitor>
    void visit(Visitor visitor) const {
        type_->visit(place_, &visitor, [](void* context, const void* key, void* value) {
            (*static_cast<Visitor*>(context))(key, value);
        });
    }

    const Description* type_;
    /// The value, or for a bit-field the record that holds it.
    void* place_;
    const BitField* bit_field_;
};

/// Reads and writes a value. As with a pointer, a `const` view still writes.
class ValueView : public ConstValueView {
public:
    ValueView(const Description& type, void* value) : ConstValueView(type, value) {}
    /// For a part of a value that the caller knows it may write.
    [[nodiscard]] static ValueView from_const(const ConstValueView& part) { return ValueView{part}; }

    /// Sets a bool or a number from as many low bits as its type has. Returns false, and changes nothing,
    /// if the value is a bit-field that is too narrow for them.
    bool set_bits(std::uint64_t bits) const {
        if (bit_field_ != nullptr) return set_bit_field(widen(bits));
        type_->size == 4   ? store(static_cast<std::uint32_t>(bits))
        : type_->size == 8 ? store(bits)
        : type_->size == 1 ? store(static_cast<std::uint8_t>(bits))
                           : store(static_cast<std::uint16_t>(bits));
        return true;
    }
    void set_real(double real) const { type_->size == 4 ? store(static_cast<float>(real)) : store(real); }
    void set_entity(Entity entity) const { store(entity); }
    [[nodiscard]] std::string& text() const { return *static_cast<std::string*>(place_); }

    [[nodiscard]] ValueView field(const Field& field) const {
        return ValueView{ConstValueView::field(field)};
    }
    [[nodiscard]] void* data() const { return type_->data(place_); }
    /// Gives nothing for a set, whose elements cannot be changed in place.
    [[nodiscard]] std::optional<ValueView> part(std::size_t index) const;

    /// Replaces a variant's value with a default one of the alternative at this position, and returns it.
    ValueView choose(std::size_t position) const {
        type_->choose(place_, position);
        return field(type_->fields[position]);
    }

    /// Adds or removes elements at the end of a vector or an optional. A map or a set takes only zero.
    void resize(std::size_t count) const { type_->resize(place_, count); }
    /// Makes a sequence ready to be overwritten with `count` elements. A vector gets new ones, while an
    /// array or an optional keeps those that it has.
    void prepare(std::size_t count) const {
        if (type_->shape == Shape::vector) resize(0);
        if (type_->shape != Shape::array) resize(count);
    }
    /// Gives a contiguous sequence of trivially copyable elements `count` of them, with these bytes.
    void assign_bytes(const std::byte* bytes, std::size_t count) const {
        if (type_->assign_bytes != nullptr) return type_->assign_bytes(place_, bytes, count);
        prepare(count);
        std::memcpy(data(), bytes, count * type_->element().size);
    }
    /// Prepares a sequence, and calls `fill_one(ValueView element)` for each element in order until that
    /// returns false. The element's view must not be kept.
    template <class Fill>
    [[nodiscard]] bool fill(std::size_t count, Fill fill_one) const {
        prepare(count);
        bool filled = true;
        each_element([&](const ConstValueView& element) { filled = filled && fill_one(ValueView{element}); });
        return filled;
    }

    /// Moves a key into a map or a set, or returns nothing if that cannot take the key again. It returns the
    /// new value of a map, or the new element of a set, which must not be written.
    [[nodiscard]] std::optional<ValueView> insert(const ValueView& key) const;
    void erase(const ConstValueView& key) const { type_->erase(place_, key.place_); }
    /// Calls `change(ValueView key)`, which must not throw, for each key in order, and sorts them again.
    template <class Change>
    void rekey(Change change) const {
        auto visit_key = [&](void* key) { change(ValueView{type_->key(), key}); };
        type_->rekey(place_, &visit_key, [](void* context, const void*, void* key) {
            (*static_cast<decltype(visit_key)*>(context))(key);
        });
    }

    /// Sets a converted value from its plain form, which it may move from, unless the conversion refuses.
    Result<> set_plain(const ValueView& plain) const { return type_->from_plain(place_, plain.place_); }

private:
    explicit ValueView(const ConstValueView& part) : ConstValueView(part) {}

    template <class T>
    void store(T value) const {
        std::memcpy(place_, &value, sizeof value);
    }
    [[nodiscard]] bool set_bit_field(std::uint64_t bits) const;
};

/// Owns a value of a described type for a while, such as a map's key or a conversion's plain form.
class Temporary {
public:
    /// Holds a default-constructed value.
    explicit Temporary(const Description& type);
    /// Holds the plain form of a converted value.
    [[nodiscard]] static Temporary plain_of(const ConstValueView& value) { return Temporary{value}; }
    Temporary(const Temporary&) = delete;
    Temporary& operator=(const Temporary&) = delete;
    ~Temporary();

    [[nodiscard]] void* get() const { return value_; }
    [[nodiscard]] ValueView view() const { return {type_, value_}; }

private:
    explicit Temporary(const ConstValueView& converted);
    void release();

    const Description& type_;
    alignas(std::max_align_t) std::byte local_[64];
    void* value_ = local_;
};

}  // namespace weft::detail
