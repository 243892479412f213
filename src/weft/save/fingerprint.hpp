#pragma once

// Tells whether two programs are set up to simulate alike, before either has run a step. It sees the shapes
// of types and the list of systems, but not the code inside a system.

#include <vector>

#include <weft/save/compare/compare.hpp>

namespace weft {
namespace detail::saving {

struct Fingerprint {
    [[nodiscard]] std::vector<TypeHash> operator()(const Schema& schema, const Schedule& schedule) const;
};

}  // namespace detail::saving

/// `fingerprint(schema, schedule)` gives a `std::vector<TypeHash>`, sorted by name, that is the same under
/// every compiler. It has a part for each type of state, as in "component health", which covers its fields,
/// version and traits. It has one for each enabled system of the fixed stages, as in "system move". The
/// others are "order of systems", "step length" and "release of Weft".
inline constexpr auto fingerprint = detail::saving::Fingerprint{};

}  // namespace weft
