#pragma once

// Turns the template arguments of a query into a `QuerySpec`, at compile time. Each kind of argument has a
// specialisation of `TermOf`, which says what it matches and which fetch hands it out. Those for links are in
// link_terms.hpp.

#include <array>
#include <cstddef>
#include <type_traits>

#include <weft/query/detail/fetch.hpp>

namespace weft::detail {

template <TermKind TheKind, Access TheAccess, class... Ts>
struct TermsOn {
    static_assert((Component<Ts> && ...),
                  "A query takes components (movable classes or enums), written as T or const T with no & or "
                  "*, and Entity, Optional, Mut and the filters.");
    static_assert(
        !(is_stock_link<std::remove_const_t<Ts>> || ...),
        "ChildOf is a link, not a component. Match on it with Linked<ChildOf>, Unlinked<ChildOf> or "
        "LinkedFrom<ChildOf>, and read a parent's component with Via<ChildOf, const T>.");
    static_assert(
        !(is_link_only<Ts> || ...),
        "A kind of link with `many`, `symmetric` or `data` is not a component. Match on it with "
        "Linked<Kind>, Unlinked<Kind> or LinkedFrom<Kind>, and reach its data with LinkData<Kind>.");

    static constexpr std::size_t count = sizeof...(Ts);
    static constexpr bool writes = TheAccess == Access::write;
    static constexpr bool observes = reads_marks(TheKind);
    /// Whether matches will seldom lie side by side.
    static constexpr bool scatters =
        TheKind != TermKind::excluded && TheKind != TermKind::any_of && (is_sparse<Ts> || ...);
    static constexpr std::size_t switchable = (std::size_t{0} + ... + (traits_of<Ts>.switchable ? 1 : 0));
    /// How many reasons there are for the terms to treat one row of a table differently from another.
    static constexpr std::size_t by_row = (switchable + ... + (observes || is_sparse<Ts> ? 1 : 0));
    /// How many of those reasons are switches that decide whether a row matches, and how many are far values.
    static constexpr std::size_t switches = TheKind != TermKind::optional ? switchable : 0;
    static constexpr std::size_t far_values = 0;
    static constexpr bool needs_set = TheKind == TermKind::required && (is_sparse<Ts> || ...);
    static constexpr bool needs_change = TheKind == TermKind::changed && !(is_sparse<Ts> || ...);
    static constexpr bool plain = TheAccess == Access::nothing || (std::is_trivially_copyable_v<Ts> && ...);
    /// Void for a filter, which is not handed out.
    using Fetch = void;
    /// The entity's own component that is handed out.
    using Value = void;
    /// The component that is read by following links.
    using FarValue = void;

    static constexpr void append([[maybe_unused]] Term*& out, [[maybe_unused]] std::uint32_t position) {
        ((*out++ = {type_info<Ts>, TheKind, TheAccess, position}), ...);
    }
};

using NoTerms = TermsOn<TermKind::required, Access::nothing>;

template <TermKind TheKind, class T, class TheFetch>
struct ValueTerm : TermsOn<TheKind, std::is_const_v<Accessed<T>> ? Access::read : Access::write, T> {
    using Fetch = TheFetch;
    using Value = std::remove_const_t<T>;
};

template <TermKind TheKind, class T>
struct ChangeTerm : TermsOn<TheKind, Access::read, T> {
    static_assert(traits_of<T>.tracked,
                  "Added<T> and Changed<T> need a tracked type: "
                  "template <> inline constexpr weft::Traits weft::traits<T>{.tracked = true};");
};

template <class T>
struct TermOf : ValueTerm<TermKind::required, T, FetchReference<Accessed<T>>> {};
template <class T>
struct TermOf<T&> : TermsOn<TermKind::required, Access::nothing, T&> {};
template <class T>
struct TermOf<Optional<T>> : ValueTerm<TermKind::optional, T, FetchPointer<Accessed<T>>> {};
template <class T>
struct TermOf<Mut<T>> : ValueTerm<TermKind::required, T, FetchMut<T>> {
    static_assert(!std::is_const_v<Accessed<T>>, "Mut<T> writes, so T can be neither const nor immutable.");
};
template <>
struct TermOf<Entity> : NoTerms {
    using Fetch = FetchEntity;
};
template <>
struct TermOf<const Entity> : TermOf<Entity> {};
template <class... Ts>
struct TermOf<With<Ts...>> : TermsOn<TermKind::required, Access::nothing, Ts...> {};
template <class... Ts>
struct TermOf<Without<Ts...>> : TermsOn<TermKind::excluded, Access::nothing, Ts...> {};
template <class... Ts>
struct TermOf<AnyOf<Ts...>> : TermsOn<TermKind::any_of, Access::nothing, Ts...> {
    static_assert(sizeof...(Ts) > 0, "AnyOf<> could never match. Name at least one component.");
};
template <class T>
struct TermOf<Added<T>> : ChangeTerm<TermKind::added, T> {};
template <class T>
struct TermOf<Changed<T>> : ChangeTerm<TermKind::changed, T> {};
template <>
struct TermOf<IncludeDisabled> : NoTerms {};
/// Holds the position of a system parameter that is no part of the query.
template <>
struct TermOf<void> : NoTerms {};

template <class... Xs>
inline constexpr auto terms_of = [] {
    std::array<Term, (std::size_t{0} + ... + TermOf<Xs>::count)> terms{};
    [[maybe_unused]] Term* out = terms.data();
    [[maybe_unused]] std::uint32_t position = 0;
    (TermOf<Xs>::append(out, position++), ...);
    return terms;
}();

constexpr QuerySpec make_spec(std::span<const Term> terms, bool include_disabled) {
    std::uint64_t hash = 0;
    for (const Term& term : terms) {
        hash = hash * 31 + term.type->name_hash + static_cast<unsigned>(term.access) + term.position;
    }
    return {terms, include_disabled, hash};
}

template <class... Xs>
inline constexpr QuerySpec spec_of = make_spec(terms_of<Xs...>, occurrences<IncludeDisabled, Xs...> != 0);

template <class... Values>
inline constexpr bool no_value_twice =
    ((std::is_void_v<Values> || occurrences<Values, Values...> == 1) && ...);

/// Whether none of the terms writes `T`.
template <class T, class... Xs>
inline constexpr bool leaves_alone =
    !((TermOf<Xs>::writes && std::is_same_v<typename TermOf<Xs>::Value, T>) || ...);

/// What the loops need to know about a query.
template <class... Xs>
struct QueryShape {
    static_assert(no_value_twice<typename TermOf<Xs>::Value...>,
                  "A query or system names the same component twice, but an entity has one of each type. "
                  "For pairs of entities, use Query::each_pair().");
    static_assert(
        (leaves_alone<typename TermOf<Xs>::FarValue, Xs...> && ...),
        "A query or system cannot write the component that it reads with Via or Inherited, since the "
        "result would depend on the order of entities. Use Links::top_down(), or write to a second "
        "component.");

    static constexpr bool observes = (TermOf<Xs>::observes || ...);
    static constexpr bool writes = (TermOf<Xs>::writes || ...);
    static constexpr bool scatters = (TermOf<Xs>::scatters || ...);
    static constexpr std::size_t by_row = (std::size_t{0} + ... + TermOf<Xs>::by_row);
    static constexpr std::size_t far_values = (std::size_t{0} + ... + TermOf<Xs>::far_values);
    static constexpr bool only_far_values = by_row != 0 && by_row == far_values;
    static constexpr bool only_switches =
        by_row != 0 && by_row == (std::size_t{0} + ... + TermOf<Xs>::switches);
    /// Whether a `Sieve` can test it.
    static constexpr bool has_one_set = by_row == 1 && (TermOf<Xs>::needs_set || ...);
    /// Whether a `ChangeCursor` can walk it.
    static constexpr bool only_changed = by_row == 1 && (TermOf<Xs>::needs_change || ...);
    using Walker = std::conditional_t<by_row == 0, TableCursor, Cursor>;
    /// Whether vector instructions might help.
    static constexpr bool vectorises = writes && !scatters && (TermOf<Xs>::plain && ...);
};

template <class>
inline constexpr bool is_optional_term = false;
template <class T>
inline constexpr bool is_optional_term<Optional<T>> = true;

/// The term that hands out `T`.
template <class T, class... Xs>
struct Pick {
    static constexpr bool is_it[sizeof...(Xs) + 1] = {
        std::is_same_v<typename TermOf<Xs>::Value, std::remove_const_t<T>>..., true};
    static constexpr bool writes[sizeof...(Xs) + 1] = {TermOf<Xs>::writes..., false};
    static constexpr bool is_optional[sizeof...(Xs) + 1] = {is_optional_term<Xs>..., false};
    static constexpr std::size_t position = [] {
        std::size_t index = 0;
        while (!is_it[index]) ++index;
        return index;
    }();
    static_assert(position < sizeof...(Xs),
                  "query.try_get<T>(): T must be a component that the query hands out.");

    using Value = std::conditional_t<writes[position], T, const T>;
    using Fetch = FetchComponent<Value, !is_optional[position]>;
};

/// A fetch, and the position of its argument.
template <class Fetch, std::size_t Position>
struct FetchAt : Fetch {
    FetchAt(const Matches& its_matches, Tick its_stamp) : Fetch(its_matches, Position, its_stamp) {}
};

template <class... As, class... Bs>
List<As..., Bs...> operator+(List<As...>, List<Bs...>);

template <class... Fetches, std::size_t... Positions>
auto list_fetches(std::index_sequence<Positions...>)
    -> decltype((List<>{} + ... +
                 std::conditional_t<std::is_void_v<Fetches>, List<>, List<FetchAt<Fetches, Positions>>>{}));

/// The fetches of the arguments that are handed out.
template <class... Xs>
using FetchesOf = decltype(list_fetches<typename TermOf<Xs>::Fetch...>(std::index_sequence_for<Xs...>{}));

template <class Fetch>
using ItemOf = decltype(std::declval<Fetch&>().peek(Spot{}));

}  // namespace weft::detail
