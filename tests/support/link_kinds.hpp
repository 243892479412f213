#pragma once

// A kind of link for each way of combining `many`, `symmetric` and `data`.

#include <string>
#include <vector>

#include <weft/weft.hpp>

namespace kinds {

struct Knows {};
struct Ally {};
struct Needs {};
struct Owes {
    int gold = 7;
};
struct Treaty {
    std::string text;
};
struct Tether {
    std::string label;
};

/// The entities of a `Sources` or `Targets`.
inline std::vector<weft::Entity> listed(weft::Sources ends) {
    return {ends.begin(), ends.end()};
}

}  // namespace kinds

template <>
inline constexpr weft::LinkTraits weft::link_traits<kinds::Knows>{.many = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<kinds::Ally>{.many = true, .symmetric = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<kinds::Needs>{.acyclic = true, .many = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<kinds::Owes>{.many = true, .data = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<kinds::Treaty>{
    .many = true, .symmetric = true, .data = true};
template <>
inline constexpr weft::LinkTraits weft::link_traits<kinds::Tether>{.data = true};
