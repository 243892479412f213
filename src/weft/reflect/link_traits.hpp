#pragma once

// The traits with which a program gives a kind of link its rules. They are constants of the link's type, so
// every world follows the same ones.

#include <weft/reflect/traits.hpp>

namespace weft {

/// How a kind of link behaves. Specialise `link_traits` right after the kind, before its first use.
struct LinkTraits {
    /// When a target dies, its sources are despawned rather than unlinked.
    bool despawn_sources = false;
    /// A link that would close a cycle is an error. Allows `top_down`.
    bool acyclic = false;
    /// A source may have any number of targets, so linking adds one instead of replacing the one it has.
    bool many = false;
    /// A link has no direction: each end is a target and a source of the other. Needs `many`.
    bool symmetric = false;
    /// Each link holds a value of the kind's type.
    bool data = false;

    /// Compares every trait.
    friend constexpr bool operator==(const LinkTraits&, const LinkTraits&) = default;
};

/// The traits of `Kind`: `template <> inline constexpr weft::LinkTraits weft::link_traits<Owner>{...};`
template <class Kind>
inline constexpr LinkTraits link_traits{};

/// The stock kind of link, from a child to its parent. Children die with their parent, and a cycle is an
/// error.
struct ChildOf {};

/// Children die with their parent, and form no cycle.
template <>
inline constexpr LinkTraits link_traits<ChildOf>{.despawn_sources = true, .acyclic = true};

namespace detail {
template <>
inline constexpr bool is_stock_link<ChildOf> = true;

/// Whether a kind with these traits can never be a component too.
constexpr bool excludes_component(LinkTraits kind) {
    return kind.many || kind.symmetric || kind.data;
}

template <class T>
inline constexpr bool is_link_only = excludes_component(link_traits<std::remove_const_t<T>>);

/// The traits of a kind, once they are known to make sense together.
template <class Kind>
constexpr LinkTraits checked_link_traits() {
    constexpr LinkTraits own = link_traits<Kind>;
    static_assert(own.many || !own.symmetric,
                  "A symmetric kind of link gives both ends a target, so its link_traits need .many too.");
    static_assert(!(own.many && own.despawn_sources),
                  "despawn_sources does not go with many, since a source would die with any one of its "
                  "targets. Despawn it from an on_unlink hook instead.");
    static_assert(!(own.symmetric && own.acyclic),
                  "acyclic does not go with symmetric, since each such link is a cycle of two.");
    return own;
}

template <class Kind>
constexpr void require_one_target() {
    static_assert(!link_traits<Kind>.many,
                  "target() and top_down() need a kind of link with one target. For a kind whose "
                  "link_traits say many, use targets().");
}

template <class Kind>
constexpr void require_link_data() {
    static_assert(link_traits<std::remove_const_t<Kind>>.data,
                  "Only a kind of link that carries data has a value: "
                  "template <> inline constexpr weft::LinkTraits weft::link_traits<Kind>{.data = true};");
}

}  // namespace detail

}  // namespace weft
