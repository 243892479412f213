#pragma once

// What the macros of fields.hpp expand to: the functions that make the constant `Description` of a record, an
// enum or a conversion. They name the types of the parts only through `description_of`, whose body the
// compiler looks at last, so a part may be described after the type that holds it.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

#include <weft/base/detail/held.hpp>
#include <weft/base/result.hpp>
#include <weft/reflect/detail/description.hpp>
#include <weft/reflect/detail/member_count.hpp>
#include <weft/reflect/type.hpp>

// Unlike `&` it cannot be overloaded, and unlike `std::addressof` it takes a member of a packed struct.
#define WEFT_DETAIL_ADDRESS(value) const_cast<char*>(&reinterpret_cast<const volatile char&>(value))

namespace weft::detail {

template <class T>
const Description& description_of();

/// Returns `use(make())`. What `make` returns is never copied, and lies on the heap if it is large.
template <class Make, class Use>
auto with_result(Make make, Use use) {
    // The wrapper also keeps the type's own `operator new` out of it.
    struct Made {
        std::remove_cvref_t<decltype(make())> value;
    };
    if constexpr (!AnyLarge<Made>) {
        Made made{make()};
        return use(made.value);
    } else {
        Made* made = new Made{make()};
        const Finally release{[made] { delete made; }};
        return use(made->value);
    }
}

// The macros' lists start with a blank entry, which lets the rest be empty.
template <class Named, std::size_t Length>
constexpr bool names_differ(const Named (&list)[Length]) {
    for (std::size_t i = 2; i < Length; ++i) {
        for (std::size_t earlier = 1; earlier < i; ++earlier) {
            if (list[i].name == list[earlier].name) return false;
        }
    }
    return true;
}

template <class T>
constexpr Description describe_as(Shape shape) {
    Description type;
    type.shape = shape;
    type.name = name_of<T>();
    type.size = sizeof(T);
    type.alignment = alignof(T);
    type.trivially_copyable = std::is_trivially_copyable_v<T>;
    // The wrapper lets a built-in array be made and destroyed like any other value.
    using Whole = std::conditional_t<std::is_array_v<T>, std::array<T, 1>, T>;
    if constexpr (std::is_default_constructible_v<T>)
        type.construct = [](void* place) { ::new (place) Whole(); };
    type.destroy = [](void* value) { static_cast<Whole*>(value)->~Whole(); };
    return type;
}

template <class T, std::size_t Length>
constexpr Description describe_record(const Field (&list)[Length]) {
    Description type = describe_as<T>(Shape::record);
    type.fields = {list + 1, Length - 1};
    return type;
}

template <class T, class Integer = T>
constexpr Description describe_integer() {
    // Whether `char` is signed depends on the platform, and files must not.
    constexpr bool is_signed = std::is_signed_v<Integer> && !std::is_same_v<Integer, char>;
    if (std::is_same_v<Integer, bool>) return describe_as<T>(Shape::boolean);
    return describe_as<T>(is_signed ? Shape::signed_integer : Shape::unsigned_integer);
}

template <class Enum>
constexpr Enumerator enumerator(std::string_view name, Enum value) {
    using Underlying = std::underlying_type_t<Enum>;
    using Integer = std::conditional_t<std::is_same_v<Underlying, char>, unsigned char, Underlying>;
    return {name, static_cast<std::uint64_t>(static_cast<Integer>(value))};
}

template <class T, std::size_t Length>
constexpr Description describe_enum(const Enumerator (&list)[Length]) {
    Description type = describe_integer<T, std::underlying_type_t<T>>();
    type.enumerators = {list + 1, Length - 1};
    return type;
}

template <class T, class To, class From>
constexpr Description describe_conversion(To, From) {
    using Plain = std::remove_cvref_t<decltype(To{}(std::declval<const T&>()))>;
    Description type = describe_as<T>(Shape::converted);
    type.element = description_of<Plain>;
    type.to_plain = [](const void* value, void* plain) {
        with_result([&] { return To{}(*static_cast<const T*>(value)); },
                    [&](Plain& result) { *static_cast<Plain*>(plain) = std::move(result); });
    };
    type.from_plain = [](void* value, void* plain) -> Result<> {
        const auto convert = [&] { return From{}(std::move(*static_cast<Plain*>(plain))); };
        if constexpr (std::is_same_v<decltype(convert()), T>) {
            with_result(convert, [&](T& result) { *static_cast<T*>(value) = std::move(result); });
            return {};
        } else {
            return with_result([&]() -> Result<T> { return convert(); },
                               [&](Result<T>& result) -> Result<> {
                                   if (!result) return result.error();
                                   *static_cast<T*>(value) = std::move(*result);
                                   return {};
                               });
        }
    };
    return type;
}

/// Where a member lies. `Address` is the type of a pointer to that member.
template <class Address>
struct Located {
    using Pointer = Address;
    const void* place;
};

/// `Access{}(record)` reads the bit-field, and `Access{}(record, bits)` writes it.
template <class T, class Member, class Access>
struct BitFieldOf {
    static std::uint64_t get(const void* record) {
        const std::uint64_t bits = Access{}(static_cast<const T*>(record));
        // A `char` is described as unsigned, even where the compiler gives it a sign.
        using Integer = typename std::conditional_t<std::is_enum_v<Member>, std::underlying_type<Member>,
                                                    std::type_identity<Member>>::type;
        return std::is_same_v<Integer, char> ? bits & ~(~std::uint64_t{0} << width()) : bits;
    }
    static void set(void* record, std::uint64_t bits) { Access{}(static_cast<T*>(record), bits); }
    static std::size_t width() {
        static_assert(std::is_default_constructible_v<T>,
                      "A type with a bit-field needs a default constructor to be described.");
        static const std::size_t bits = measure_bit_field(describe_as<T>(Shape::record), set);
        return bits;
    }

    static constexpr BitField functions{width, get, set};
};

template <class Address>
struct ListedField {
    Field field;
};

/// `Access{}(record)` gives a `Located`, unless the member is a bit-field.
template <class T, class Member, class Access>
constexpr auto list_field(std::string_view name, Access) {
    using Found = decltype(Access{}(static_cast<T*>(nullptr)));
    if constexpr (std::is_class_v<Found>) {
        return ListedField<typename Found::Pointer>{
            {.name = name, .type = description_of<Member>, .locate = [](void* record) {
                 return Access{}(static_cast<T*>(record)).place;
             }}};
    } else {
        static_assert(!std::is_const_v<Member>, "A field cannot be const: loading must be able to set it.");
        return ListedField<NoAddress<T>>{{.name = name,
                                          .type = description_of<Member>,
                                          .bit_field = &BitFieldOf<T, Member, Access>::functions}};
    }
}

template <class... Addresses>
struct FieldList {
    Field all[sizeof...(Addresses) + 1];
    List<void, Addresses...> addresses{};
};

template <class... Addresses>
constexpr FieldList<Addresses...> list_fields(std::nullptr_t, ListedField<Addresses>... listed) {
    return {{Field{}, listed.field...}};
}

template <class... Members>
constexpr bool has_reference(List<Members...>) {
    return (std::is_reference_v<Members> || ...);
}

/// Whether `Types{}(record)`, which gives the types of the listed members, is valid and has no references.
template <class T, class Types>
constexpr bool lists_members(Types) {
    if constexpr (std::is_invocable_v<Types, T*>) {
        return !has_reference(Types{}(static_cast<T*>(nullptr)));
    } else {
        return false;
    }
}

}  // namespace weft::detail
