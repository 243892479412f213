#pragma once

// The macros that describe a user's types, and the descriptions of the standard types that fields may have.
// Each gives a constant `Description`, so all that walks over values is compiled once.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <weft/base/detail/held.hpp>
#include <weft/base/entity.hpp>
#include <weft/base/result.hpp>
#include <weft/reflect/detail/description.hpp>
#include <weft/reflect/detail/member_count.hpp>
#include <weft/reflect/type.hpp>

/// Describes a struct for hashes, diffs, saves, prefabs and the inspector: `WEFT_FIELDS(Position, x, y);`
/// Write it right after the type, in the type's namespace or the global one, and list inherited members too.
/// Leaving out a member of an aggregate is a compile error.
/// @ingroup macros
#define WEFT_FIELDS(Type, ...)                                                                            \
    WEFT_DETAIL_DESCRIBE(Type) {                                                                          \
        using WeftType = Type;                                                                            \
        constexpr auto weft_addresses = []<class WeftRecord>(WeftRecord*)                                 \
            -> ::weft::detail::List<void WEFT_DETAIL_EACH(WEFT_DETAIL_TYPE, __VA_ARGS__)> { return {}; }; \
        static_assert(std::is_invocable_v<decltype(weft_addresses), WeftType*>,                           \
                      "WEFT_FIELDS(" #Type                                                                \
                      ", ...) lists a bit-field, a reference, or a name that is not a "                   \
                      "public member. Correct the name, or describe the type with WEFT_CONVERT.");        \
        constexpr auto weft_takes_braces =                                                                \
            []<class WeftRecord, class... WeftBases>(::weft::detail::List<WeftRecord, WeftBases...>) {    \
                return requires {                                                                         \
                    WeftRecord{WeftBases{}..., {} WEFT_DETAIL_EACH(WEFT_DETAIL_BRACES, __VA_ARGS__)};     \
                };                                                                                        \
            };                                                                                            \
        static_assert(!::weft::detail::has_more_members<WeftType>(                                        \
                          weft_addresses(static_cast<WeftType*>(nullptr)), weft_takes_braces),            \
                      "WEFT_FIELDS(" #Type                                                                \
                      ", ...) leaves out a member. List them all, so that none is "                       \
                      "lost from saves and hashes.");                                                     \
        static constexpr ::weft::detail::Field weft_list[] = {                                            \
            {} WEFT_DETAIL_EACH(WEFT_DETAIL_FIELD, __VA_ARGS__)};                                         \
        static_assert(::weft::detail::names_differ(weft_list),                                            \
                      "WEFT_FIELDS(" #Type ", ...) lists a member twice.");                               \
        static constexpr auto weft_description = ::weft::detail::describe_record<WeftType>(weft_list);    \
        return weft_description;                                                                          \
    }                                                                                                     \
    static_assert(!std::is_enum_v<Type>, "Describe an enum with WEFT_ENUM.")

/// Names an enum's values, so that files hold the names and survive renumbering:
/// `WEFT_ENUM(Team, red, blue);` An enum without it is saved as a number. Placed like `WEFT_FIELDS`.
/// @ingroup macros
#define WEFT_ENUM(Type, ...)                                                                         \
    WEFT_DETAIL_DESCRIBE(Type) {                                                                     \
        using WeftType = Type;                                                                       \
        static constexpr ::weft::detail::Enumerator weft_list[] = {                                  \
            {} WEFT_DETAIL_EACH(WEFT_DETAIL_ENUMERATOR, __VA_ARGS__)};                               \
        static_assert(::weft::detail::names_differ(weft_list),                                       \
                      "WEFT_ENUM(" #Type ", ...) lists a name twice.");                              \
        static constexpr auto weft_description = ::weft::detail::describe_enum<WeftType>(weft_list); \
        return weft_description;                                                                     \
    }                                                                                                \
    static_assert(std::is_enum_v<Type>, "WEFT_ENUM is for enums. Describe a struct with WEFT_FIELDS.")

/// Describes any other type by a plain value that stands for it: `WEFT_CONVERT(Color, to_hex, from_hex);`
/// The first function takes a `const Type&` and returns a value of any field type. The second takes that
/// and returns a `Type`, or a `Result<Type>` if it may refuse. Placed like `WEFT_FIELDS`.
/// @ingroup macros
#define WEFT_CONVERT(Type, to_plain, from_plain)                                                          \
    WEFT_DETAIL_DESCRIBE(Type) {                                                                          \
        static constexpr auto weft_description = ::weft::detail::describe_conversion<Type>(               \
            [](const Type& weft_value) { return to_plain(weft_value); },                                  \
            [](auto&& weft_plain) { return from_plain(static_cast<decltype(weft_plain)>(weft_plain)); }); \
        return weft_description;                                                                          \
    }                                                                                                     \
    static_assert(std::is_move_assignable_v<Type>, "WEFT_CONVERT needs a type that can be assigned.")

#define WEFT_DETAIL_DESCRIBE(Type) \
    [[maybe_unused]] inline const ::weft::detail::Description& weft_describe(::weft::detail::Exactly<Type>)
#define WEFT_DETAIL_TYPE(member) , decltype(&WeftRecord::member)
#define WEFT_DETAIL_BRACES(member) \
    , {}
// Unlike `&` it cannot be overloaded, and unlike `std::addressof` it takes a member of a packed struct.
#define WEFT_DETAIL_ADDRESS(value) const_cast<char*>(&reinterpret_cast<const volatile char&>(value))
#define WEFT_DETAIL_FIELD(member)                                                                       \
    , ::weft::detail::field<decltype(WeftType::member)>(#member, [](void* weft_record) -> const void* { \
        return WEFT_DETAIL_ADDRESS(static_cast<WeftType*>(weft_record)->member);                        \
    })
#define WEFT_DETAIL_ENUMERATOR(name) , ::weft::detail::enumerator(#name, WeftType::name)

// Applies a macro to each of up to 256 arguments. From the fifth on, each argument needs the preprocessor to
// scan the text again. Those scans are most of what a description costs to compile, so the first four
// arguments have macros of their own.
#define WEFT_DETAIL_EACH(macro, ...) __VA_OPT__(WEFT_DETAIL_1ST(macro, __VA_ARGS__))
#define WEFT_DETAIL_1ST(macro, first, ...) macro(first) __VA_OPT__(WEFT_DETAIL_2ND(macro, __VA_ARGS__))
#define WEFT_DETAIL_2ND(macro, first, ...) macro(first) __VA_OPT__(WEFT_DETAIL_3RD(macro, __VA_ARGS__))
#define WEFT_DETAIL_3RD(macro, first, ...) macro(first) __VA_OPT__(WEFT_DETAIL_4TH(macro, __VA_ARGS__))
#define WEFT_DETAIL_4TH(macro, first, ...) \
    macro(first) __VA_OPT__(WEFT_DETAIL_SCAN256(WEFT_DETAIL_STEP(macro, __VA_ARGS__)))
#define WEFT_DETAIL_STEP(macro, first, ...) \
    macro(first) __VA_OPT__(WEFT_DETAIL_AGAIN WEFT_DETAIL_PARENS(macro, __VA_ARGS__))
#define WEFT_DETAIL_AGAIN() WEFT_DETAIL_STEP
#define WEFT_DETAIL_PARENS ()
#define WEFT_DETAIL_SCAN256(...) \
    WEFT_DETAIL_SCAN64(WEFT_DETAIL_SCAN64(WEFT_DETAIL_SCAN64(WEFT_DETAIL_SCAN64(__VA_ARGS__))))
#define WEFT_DETAIL_SCAN64(...) \
    WEFT_DETAIL_SCAN16(WEFT_DETAIL_SCAN16(WEFT_DETAIL_SCAN16(WEFT_DETAIL_SCAN16(__VA_ARGS__))))
#define WEFT_DETAIL_SCAN16(...) \
    WEFT_DETAIL_SCAN4(WEFT_DETAIL_SCAN4(WEFT_DETAIL_SCAN4(WEFT_DETAIL_SCAN4(__VA_ARGS__))))
#define WEFT_DETAIL_SCAN4(...) WEFT_DETAIL_SCAN(WEFT_DETAIL_SCAN(WEFT_DETAIL_SCAN(__VA_ARGS__)))
#define WEFT_DETAIL_SCAN(...) __VA_ARGS__

namespace weft::detail {

template <class T>
const Description& description_of();

template <class T>
constexpr Field field(std::string_view name, const void* (*locate)(void*)) {
    return {name, description_of<T>, locate};
}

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

template <class T, class Element, std::size_t Length>
constexpr Description describe_array() {
    Description type = describe_as<T>(Shape::array);
    type.element = description_of<Element>;
    type.length = Length;
    type.count = [](const void*) { return Length; };
    type.data = [](void* value) { return value; };
    return type;
}

template <class Element, std::size_t Length>
constexpr Description describe_container(List<Element[Length]>) {
    return describe_array<Element[Length], Element, Length>();
}

template <class Element, std::size_t Length>
constexpr Description describe_container(List<std::array<Element, Length>>) {
    return describe_array<std::array<Element, Length>, Element, Length>();
}

template <class Element, class Allocator>
constexpr Description describe_container(List<std::vector<Element, Allocator>>) {
    using T = std::vector<Element, Allocator>;
    if constexpr (std::is_same_v<Element, bool>) {
        // Its elements have no addresses, so it goes through a vector whose elements do.
        enum class Flag : bool {};
        return describe_conversion<T>(
            [](const T& bits) {
                std::vector<Flag> flags;
                for (const bool bit : bits) flags.push_back(Flag{bit});
                return flags;
            },
            [](const std::vector<Flag>& flags) {
                T bits;
                for (const Flag flag : flags) bits.push_back(flag == Flag{true});
                return bits;
            });
    } else {
        Description type = describe_as<T>(Shape::vector);
        type.element = description_of<Element>;
        type.count = [](const void* value) { return static_cast<const T*>(value)->size(); };
        type.data = [](void* value) -> void* { return static_cast<T*>(value)->data(); };
        if constexpr (std::is_default_constructible_v<Element>) {
            type.resize = [](void* value, std::size_t count) { static_cast<T*>(value)->resize(count); };
        }
        return type;
    }
}

template <class Element>
constexpr Description describe_container(List<std::optional<Element>>) {
    using T = std::optional<Element>;
    Description type = describe_as<T>(Shape::optional);
    type.element = description_of<Element>;
    type.count = [](const void* value) -> std::size_t { return static_cast<const T*>(value)->has_value(); };
    type.data = [](void* value) -> void* {
        T& optional = *static_cast<T*>(value);
        return optional ? WEFT_DETAIL_ADDRESS(*optional) : nullptr;
    };
    if constexpr (std::is_default_constructible_v<Element>) {
        type.resize = [](void* value, std::size_t count) {
            T& optional = *static_cast<T*>(value);
            if (count == 0) return optional.reset();
            if (!optional) optional.emplace();
        };
    }
    return type;
}

/// Recognised by its members, which spares every program the cost of including <map>.
template <class T>
concept OrderedMap = requires(T map, typename T::key_type key) {
    typename T::key_compare;
    typename T::mapped_type;
    map.at(key);
};

/// Makes `Description::rekey` for a set or a map. It moves the nodes, so it allocates and copies nothing.
template <class T>
constexpr decltype(Description::rekey) rekey_of() {
    if constexpr (requires(T& old) { T(old.key_comp(), old.get_allocator()).extract(old.begin()); }) {
        return [](void* value, void* context, Description::VisitEntry visitor) {
            T& container = *static_cast<T*>(value);
            T old(container.key_comp(), container.get_allocator());
            old.swap(container);
            while (!old.empty()) {
                auto node = old.extract(old.begin());
                if constexpr (requires { node.key(); }) {
                    visitor(context, nullptr, WEFT_DETAIL_ADDRESS(node.key()));
                } else {
                    visitor(context, nullptr, WEFT_DETAIL_ADDRESS(node.value()));
                }
                container.insert(container.end(), std::move(node));
            }
        };
    } else {
        return nullptr;
    }
}

template <OrderedMap T>
constexpr Description describe_container(List<T>) {
    using Key = typename T::key_type;
    Description type = describe_as<T>(Shape::map);
    type.key = description_of<Key>;
    type.element = description_of<typename T::mapped_type>;
    type.count = [](const void* map) -> std::size_t { return static_cast<const T*>(map)->size(); };
    type.resize = [](void* map, std::size_t) { static_cast<T*>(map)->clear(); };
    type.visit = [](void* map, void* context, Description::VisitEntry visitor) {
        for (auto&& entry : *static_cast<T*>(map))
            visitor(context, WEFT_DETAIL_ADDRESS(entry.first), WEFT_DETAIL_ADDRESS(entry.second));
    };
    type.rekey = rekey_of<T>();
    type.erase = [](void* map, const void* key) {
        static_cast<T*>(map)->erase(*static_cast<const Key*>(key));
    };
    if constexpr (std::is_default_constructible_v<typename T::mapped_type>) {
        type.insert = [](void* map, void* key) -> void* {
            const auto [entry, added] = static_cast<T*>(map)->try_emplace(std::move(*static_cast<Key*>(key)));
            return added ? WEFT_DETAIL_ADDRESS(entry->second) : nullptr;
        };
    }
    return type;
}

template <class T>
constexpr Description describe_stock() {
    if constexpr (std::is_const_v<T> || std::is_reference_v<T>) {
        static_assert(never<T>, "A field cannot be const or a reference: loading must be able to set it.");
    } else if constexpr (std::is_volatile_v<T>) {
        static_assert(never<T>,
                      "A field cannot be volatile. Describe the type that holds it with WEFT_CONVERT.");
    } else if constexpr (std::is_same_v<T, long double>) {
        static_assert(never<T>,
                      "A field cannot be a long double, whose format differs between platforms. Use double.");
    } else if constexpr (std::is_pointer_v<T>) {
        static_assert(never<T>,
                      "A field cannot be a pointer, since no address outlives a save. Hold an Entity or an "
                      "index, or describe the type that holds it with WEFT_CONVERT.");
    } else if constexpr (std::is_integral_v<T> && sizeof(T) <= sizeof(std::uint64_t)) {
        return describe_integer<T>();
    } else if constexpr (std::is_enum_v<T>) {
        return describe_integer<T, std::underlying_type_t<T>>();
    } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
        return describe_as<T>(Shape::real);
    } else if constexpr (std::is_same_v<T, std::string>) {
        return describe_as<T>(Shape::string);
    } else if constexpr (std::is_same_v<T, Entity>) {
        return describe_as<T>(Shape::entity);
    } else if constexpr (requires { describe_container(List<T>{}); }) {
        return describe_container(List<T>{});
    } else if constexpr (std::is_empty_v<T>) {
        return describe_as<T>(Shape::record);
    } else if constexpr (requires { typename T::hasher; }) {
        static_assert(never<T>,
                      "An unordered container's order is not repeatable. Use std::map, or WEFT_CONVERT.");
    } else {
        static_assert(never<T>,
                      "This type has no description. Write WEFT_FIELDS(Type, members...) after it, or "
                      "WEFT_CONVERT if it is not a plain struct.");
    }
    return {};
}

/// The description of any field type.
template <class T>
const Description& description_of() {
    if constexpr (Described<T>) {
        return weft_describe(Exactly<T>{});
    } else {
        static constexpr Description description = describe_stock<T>();
        return description;
    }
}

}  // namespace weft::detail
