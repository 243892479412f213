#pragma once

// The traits with which a program chooses how a component is stored and changed. They are constants of the
// type, so that queries and other templates can act on them at compile time.

#include <type_traits>

#include <weft/base/entity.hpp>

namespace weft {

/// What a type opts into. Specialise `traits` right after the type, before its first use.
struct Traits {
    /// Kept in a sparse set: adding and removing it never moves the entity.
    bool sparse = false;
    /// Allows `Added`, `Changed` and `Removed`.
    bool tracked = false;
    /// Only const access, so every write goes through `set` and its hooks.
    bool immutable = false;
    /// Not state: left out of snapshots, hashes and saves. Implies `sparse`.
    bool transient = false;
    /// Set false for a type that claims to be copyable and is not, such as a vector of `unique_ptr`.
    bool copyable = true;
    /// Can be switched off, so that queries take it for absent, and on again. Neither moves the entity.
    bool switchable = false;
    /// Lets `World::find` find entities by value. The type must be immutable and described.
    bool indexed = false;
    /// Hides its entity from each query that does not name the type, even one with `IncludeDisabled`. The
    /// type cannot be sparse, transient or switchable.
    bool hides = false;

    /// Compares every trait.
    friend constexpr bool operator==(const Traits&, const Traits&) = default;
};

/// The traits of `T`: `template <> inline constexpr weft::Traits weft::traits<Poisoned>{.sparse = true};`
template <class T>
inline constexpr Traits traits{};

/// Any movable class or enum, with or without `const`. Resources and events follow the same rule.
template <class T>
concept Component =
    (std::is_class_v<T> || std::is_enum_v<T> || std::is_union_v<T>) && !std::is_volatile_v<T> &&
    !std::is_same_v<std::remove_const_t<T>, Entity> && std::is_move_constructible_v<std::remove_const_t<T>>;

/// A stock tag that hides its entity from queries without `IncludeDisabled`.
struct Disabled {};

namespace detail {

template <class T>
inline constexpr Traits traits_of = traits<std::remove_const_t<T>>;

template <class T>
inline constexpr bool is_sparse = traits_of<T>.sparse || traits_of<T>.transient;

/// An empty type whose constructor or destructor does something is stored like any other.
template <class T>
inline constexpr bool is_tag = std::is_empty_v<T> && std::is_trivially_copyable_v<T>;

/// `T` as the world hands it out: const if it is immutable.
template <class T>
using Accessed = std::conditional_t<traits_of<T>.immutable, const T, T>;

/// Whether access as `T` may change the value.
template <class T>
inline constexpr bool is_writable = !std::is_const_v<Accessed<T>>;

/// Whether access as `T` leaves a change mark.
template <class T>
inline constexpr bool marks_changes = traits_of<T>.tracked && is_writable<T>;

/// Whether `T` is a stock kind of link, which other libraries' users take for a component.
template <class T>
inline constexpr bool is_stock_link = false;

template <class T, class... Others>
inline constexpr int occurrences = (0 + ... + int{std::is_same_v<T, Others>});

template <class... Ts>
inline constexpr bool all_different = ((occurrences<Ts, Ts...> == 1) && ...);

template <class...>
inline constexpr bool never = false;

template <class... Ts>
struct List {};

}  // namespace detail
}  // namespace weft
