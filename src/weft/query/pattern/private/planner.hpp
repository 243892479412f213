#pragma once

// Chooses the order in which a join gives entities to variables, and how it finds those of each. That decides
// the order of visits, so it follows from the positive conditions and their estimates alone.

#include <cstdint>
#include <span>

#include <weft/query/pattern/private/conditions.hpp>

namespace weft::detail::patterns {

enum class Action : std::uint8_t {
    /// Drops the rows for which the condition does not hold.
    test,
    /// Drops the rows whose variable is not at its end of any link of the condition's kind.
    test_end,
    // The others give the variable its entities.
    /// The one target of the condition's other variable.
    follow,
    /// Each entity that the condition relates to its other variable.
    expand,
    /// Each entity that could be at the variable's end of the condition, whatever the other variables are.
    scan,
};

struct Step {
    /// Whether the variable is the target of the condition's links.
    [[nodiscard]] bool goes_forwards() const { return variable != condition->first; }
    [[nodiscard]] std::uint32_t other() const {
        return goes_forwards() ? condition->first : condition->second;
    }
    /// Whether it scans tables, and so passes over those that any condition on the variable rules out.
    [[nodiscard]] bool scans_tables() const { return action == Action::scan && condition->is_about_tables(); }

    Action action;
    /// For a test, whichever of the condition's variables got its entity last.
    std::uint32_t variable;
    const Condition* condition;
    /// How many variables have their entities before this step.
    std::size_t known;
    /// How many rows are expected to come to it.
    Magnitude rows;
};

struct Plan {
    std::span<const Condition> conditions;
    /// The variables in the order in which they get their entities, the bound ones first.
    std::span<const std::uint32_t> order;
    std::span<const Step> steps;
    /// The most rows that are expected to leave any step.
    Magnitude most_rows;
};

/// Each variable must be bound, or be named by a positive condition.
[[nodiscard]] Plan plan_join(std::span<const Condition> conditions, std::span<const std::uint32_t> bound,
                             const Storage& storage, Workspace& workspace);

}  // namespace weft::detail::patterns
