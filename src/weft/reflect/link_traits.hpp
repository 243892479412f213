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
}

}  // namespace weft
