#pragma once

// The specialisations of `TermOf` for the terms that follow links. The filters of such a term become terms of
// their own, which come right after it and lie one level deeper.

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <weft/query/detail/terms.hpp>

namespace weft::detail {

/// Whether the term can test the far end of a link.
template <class>
inline constexpr bool is_far_filter = false;
template <class... Ts>
inline constexpr bool is_far_filter<With<Ts...>> = true;
template <class... Ts>
inline constexpr bool is_far_filter<Without<Ts...>> = true;
template <class... Ts>
inline constexpr bool is_far_filter<AnyOf<Ts...>> = true;
template <>
inline constexpr bool is_far_filter<IncludeDisabled> = true;
template <class Kind, class... Filters>
inline constexpr bool is_far_filter<Linked<Kind, Filters...>> = true;
template <class Kind, class... Filters>
inline constexpr bool is_far_filter<Unlinked<Kind, Filters...>> = true;
template <class Kind, class... Filters>
inline constexpr bool is_far_filter<LinkedFrom<Kind, Filters...>> = true;

template <class Kind>
constexpr bool check_term_kind() {
    static_assert(Component<Kind> && !std::is_const_v<Kind> && !is_far_filter<Kind>,
                  "A link term and linked_to() first take the kind of link, a class without const, as in "
                  "Linked<ChildOf, With<Ship>>.");
    static_cast<void>(checked_link_traits<Kind>());
    return true;
}

template <TermKind TheKind, class Kind, class... Filters>
struct LinkFilterTerm : NoTerms {
    static_assert(check_term_kind<Kind>());
    static constexpr bool looks_for_changes = (TermOf<Filters>::observes || ...);
    static_assert(!looks_for_changes,
                  "Added and Changed cannot test the far end of a link. Loop over the entities that changed, "
                  "and reach their sources with query.linked_to<Kind>(target).");
    static_assert(looks_for_changes || (is_far_filter<Filters> && ...),
                  "Linked, Unlinked and LinkedFrom hand out nothing, so after the kind they take only With, "
                  "Without, AnyOf, IncludeDisabled and each other. Write With<T> for a component, or read it "
                  "with Via<Kind, const T>.");

    static constexpr std::size_t count = (std::size_t{1} + ... + TermOf<Filters>::count);
    static constexpr std::size_t by_row = 1;

    static constexpr void append(Term*& out, std::uint32_t position) {
        const bool hides = sizeof...(Filters) != 0 && occurrences<IncludeDisabled, Filters...> == 0;
        *out++ = {type_info<Kind>, TheKind, Access::nothing, position, type_info<Kind>, 0, hides};
        for (Term filter : terms_of<Filters...>) {
            ++filter.depth;
            *out++ = filter;
        }
    }
};

template <TermKind TheKind, class Kind, class T>
struct FarValueTerm : TermsOn<TheKind, Access::read, T> {
    static_assert(check_term_kind<Kind>());
    static_assert(std::is_const_v<Accessed<T>>,
                  "Via and Inherited only read, since many entities may share the value. Write "
                  "Via<Kind, const T> or Inherited<Kind, const T>.");
    static_assert(!link_traits<Kind>.many,
                  "Via and Inherited need a kind of link with one target, and this one has `many`. Use "
                  "Linked<Kind, With<T>>, and loop over targets<Kind>(entity).");
    static_assert(TheKind != TermKind::inherited || link_traits<Kind>.acyclic || link_traits<Kind>.many,
                  "Inherited needs an acyclic kind of link, or its search might never end: "
                  "template <> inline constexpr weft::LinkTraits weft::link_traits<Kind>{.acyclic = true};");

    // How `T` is stored makes no difference to the loop, which is given addresses.
    static constexpr bool scatters = false;
    static constexpr std::size_t by_row = 1;
    static constexpr std::size_t switches = 0;
    static constexpr std::size_t far_values = 1;
    using FarValue = std::remove_const_t<T>;
    using Fetch = FetchFar<FarValue>;

    static constexpr void append(Term*& out, std::uint32_t position) {
        *out++ = {type_info<T>, TheKind, Access::read, position, type_info<Kind>};
    }
};

template <class Kind, class... Filters>
struct TermOf<Linked<Kind, Filters...>> : LinkFilterTerm<TermKind::linked, Kind, Filters...> {};
template <class Kind, class... Filters>
struct TermOf<Unlinked<Kind, Filters...>> : LinkFilterTerm<TermKind::unlinked, Kind, Filters...> {};
template <class Kind, class... Filters>
struct TermOf<LinkedFrom<Kind, Filters...>> : LinkFilterTerm<TermKind::linked_from, Kind, Filters...> {};
template <class Kind, class T>
struct TermOf<Via<Kind, T>> : FarValueTerm<TermKind::via, Kind, T> {};
template <class Kind, class T>
struct TermOf<Inherited<Kind, T>> : FarValueTerm<TermKind::inherited, Kind, T> {};

/// The last term of a query that `linked_to` gave. It adds nothing to the spec, so the query shares its
/// `Matches` with the one that it came from. It only picks the loop that can walk a target's sources.
struct Narrowed {};

template <>
struct TermOf<Narrowed> : NoTerms {
    static constexpr bool scatters = true;
    static constexpr std::size_t by_row = 1;
};

}  // namespace weft::detail
