#pragma once

// The filters of an `on_match` or `on_unmatch` hook. They judge one entity as a query would, but need no
// memory to do so, and can also say what the verdict will be after a change.

#include <span>
#include <vector>

#include <weft/query/detail/matches.hpp>

namespace weft::detail {

/// What a change is about to do to an entity.
struct ComingChange {
    std::span<Store* const> lost{};
    std::span<const NewValue> gained{};
    /// Those of the gained types that arrive switched off.
    std::span<Store* const> off{};
};

class MatchFilter {
public:
    struct Check {
        Store* store;
        TermKind kind;
        std::uint32_t position;
    };

    MatchFilter() = default;
    /// Fails, naming the call, unless the terms are filters of which one at least needs a component.
    MatchFilter(Storage& storage, std::string_view call, const QuerySpec& spec);

    /// Whether a living entity matches, or would after the change.
    [[nodiscard]] bool holds(const Storage& storage, Entity entity, const ComingChange& change = {}) const;
    /// With those for `Disabled` and `Stowed`.
    [[nodiscard]] std::span<const Check> checks() const { return checks_; }

private:
    std::vector<Check> checks_;
};

}  // namespace weft::detail
