#pragma once

// The macros that describe a user's types. Each gives a constant `Description`, so all that walks over values
// is compiled once. The standard types that fields may have need no macro.

#include <cstdint>
#include <type_traits>

#include <weft/base/detail/compiler.hpp>
#include <weft/reflect/detail/describe.hpp>
#include <weft/reflect/detail/standard_types.hpp>

/// Describes a struct for hashes, diffs, saves, prefabs and the inspector: `WEFT_FIELDS(Position, x, y);`
/// Write it right after the type, in the type's namespace or the global one, and list inherited members too.
/// Leaving out a member of an aggregate is a compile error.
/// @ingroup macros
#define WEFT_FIELDS(Type, ...)                                          \
    WEFT_DETAIL_DESCRIBE(Type) {                                        \
        using WeftType = Type;                                          \
        WEFT_DETAIL_RECORD("WEFT_FIELDS(" #Type ", ...)", __VA_ARGS__); \
    }                                                                   \
    static_assert(!std::is_enum_v<Type>, "Describe an enum with WEFT_ENUM.")

/// As `WEFT_FIELDS`, for every instance of a template: `WEFT_TEMPLATE_FIELDS((class T), (Timer<T>), left);`
/// The template's parameters and the type each go in parentheses. An instance's own description comes first.
/// @ingroup macros
#define WEFT_TEMPLATE_FIELDS(Parameters, Type, ...)                                                    \
    template <WEFT_DETAIL_SCAN Parameters>                                                             \
    const ::weft::detail::Description& weft_describe(::weft::detail::Exactly<WEFT_DETAIL_SCAN Type>) { \
        using WeftType = WEFT_DETAIL_SCAN Type;                                                        \
        WEFT_DETAIL_RECORD("WEFT_TEMPLATE_FIELDS(" #Parameters ", " #Type ", ...)", __VA_ARGS__);      \
    }                                                                                                  \
    static_assert(true)

/// Names the alternatives of a `std::variant`, so that files hold the names and survive reordering:
/// `WEFT_VARIANT(Order, Move, Attack);` List the type of each, in any order; it is saved as it is spelled
/// here. A variant without it is saved by position. Write it in an alternative's namespace or the global one.
/// @ingroup macros
#define WEFT_VARIANT(Type, ...)                                                                              \
    WEFT_DETAIL_DESCRIBE(Type) {                                                                             \
        using WeftAll = ::weft::detail::Alternatives<Type>;                                                  \
        static constexpr auto weft_list =                                                                    \
            WeftAll::name(::weft::detail::List<void, __VA_ARGS__>{},                                         \
                          {"" WEFT_DETAIL_EACH(WEFT_DETAIL_SPELLING, __VA_ARGS__)});                         \
        static_assert(weft_list.complete,                                                                    \
                      "WEFT_VARIANT(" #Type ", ...) must list the type of each alternative, and no other."); \
        static_assert(::weft::detail::names_differ(weft_list.all),                                           \
                      "WEFT_VARIANT(" #Type ", ...) lists a name twice. Give each an alias of its own.");    \
        static constexpr auto weft_description = WeftAll::describe(weft_list.all);                           \
        return weft_description;                                                                             \
    }                                                                                                        \
    static_assert(::weft::detail::Described<Type>,                                                           \
                  "WEFT_VARIANT(" #Type ", ...) would not be found here. Move it to the global namespace.")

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
#define WEFT_DETAIL_RECORD(call, ...)                                                                       \
    constexpr auto weft_types = []<class WeftRecord>(WeftRecord*)                                           \
        -> ::weft::detail::List<void WEFT_DETAIL_EACH(WEFT_DETAIL_TYPE, __VA_ARGS__)> { return {}; };       \
    static_assert(::weft::detail::lists_members<WeftType>(weft_types), call                                 \
                  " lists a reference, or a name that is not a public member. Correct the name, or "        \
                  "describe the type with WEFT_CONVERT.");                                                  \
    static constexpr auto weft_list =                                                                       \
        ::weft::detail::list_fields(nullptr WEFT_DETAIL_EACH(WEFT_DETAIL_FIELD, __VA_ARGS__));              \
    constexpr auto weft_takes_braces =                                                                      \
        []<class WeftRecord, class... WeftBases>(::weft::detail::List<WeftRecord, WeftBases...>) {          \
            return requires {                                                                               \
                WeftRecord{WeftBases{}..., {} WEFT_DETAIL_EACH(WEFT_DETAIL_BRACES, __VA_ARGS__)};           \
            };                                                                                              \
        };                                                                                                  \
    static_assert(!::weft::detail::has_more_members<WeftType>(weft_list.addresses, weft_takes_braces),      \
                  call " leaves out a member. List them all, so that none is lost from saves and hashes."); \
    static_assert(::weft::detail::names_differ(weft_list.all), call " lists a member twice.");              \
    static constexpr auto weft_description = ::weft::detail::describe_record<WeftType>(weft_list.all);      \
    return weft_description
#define WEFT_DETAIL_TYPE(member) , decltype(WeftRecord::member)
#define WEFT_DETAIL_SPELLING(type) , #type
#define WEFT_DETAIL_BRACES(member) \
    , {}
// Only a template can ask whether a member has an address. One that has none is a bit-field.
#define WEFT_DETAIL_FIELD(member)                                                                          \
    , ::weft::detail::list_field<WeftType, decltype(WeftType::member)>(                                    \
          #member, []<class WeftRecord>(WeftRecord* weft_record, [[maybe_unused]] auto... weft_bits) {     \
              if constexpr (requires { &WeftRecord::member; }) {                                           \
                  return ::weft::detail::Located<decltype(&WeftRecord::member)>{                           \
                      WEFT_DETAIL_ADDRESS(weft_record->member)};                                           \
              } else {                                                                                     \
                  WEFT_NARROWING(                                                                          \
                      ((weft_record->member = static_cast<decltype(WeftRecord::member)>(weft_bits)), ...)) \
                  if constexpr (sizeof...(weft_bits) == 0)                                                 \
                      return static_cast<std::uint64_t>(weft_record->member);                              \
              }                                                                                            \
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
