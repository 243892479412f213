#pragma once

// A condition is a clause as it applies to one world at one moment: with its store, and with the counts from
// which the join is planned. Those counts are state, and all arithmetic on them is in whole numbers, so every
// peer comes to the same plan.

#include <bit>
#include <cstdint>
#include <optional>
#include <span>

#include <weft/query/pattern/private/definition.hpp>
#include <weft/query/pattern/private/workspace.hpp>
#include <weft/storage/detail/storage.hpp>

namespace weft::detail::patterns {

/// An estimate as its binary logarithm, in 256ths, so that adding two multiplies what they stand for.
using Magnitude = std::int64_t;
inline constexpr Magnitude twofold = 256;

/// It is right to within a few percent. Zero counts as one.
constexpr Magnitude magnitude_of(std::uint64_t count) {
    if (count == 0) return 0;
    const int zeros = std::countl_zero(count);
    return (63 - zeros) * twofold + static_cast<Magnitude>(count << zeros >> 55U & 255U);
}

struct Condition {
    /// Whether it holds for all of a table or for none of it, were no component switched off.
    [[nodiscard]] bool is_about_tables() const { return store != nullptr && !store->sparse; }

    Relation relation;
    std::uint32_t first;
    std::uint32_t second;
    const Store* store;
    const LinkStore* links;
    // The estimates are for positive conditions alone.
    /// How many entities could be its first variable, and how many its second.
    Magnitude firsts;
    Magnitude seconds;
    /// For `with`, how many rows a scan reads. For the others, how many pairs it would hold for if every
    /// entity had as many links as the bound one, or else as the average.
    Magnitude size;
    /// The position of its clause, which settles ties.
    std::size_t position;
};

/// The pattern's conditions in the order in which to test them, or nothing if one of them can never hold.
/// They include those that hide entities, and leave out those that always hold. `bound` has a slot or `none`
/// for each variable.
[[nodiscard]] std::optional<std::span<const Condition>> conditions_of(const Definition& pattern,
                                                                      std::span<const std::uint32_t> bound,
                                                                      const Storage& storage,
                                                                      Workspace& workspace);

}  // namespace weft::detail::patterns
