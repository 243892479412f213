#pragma once

// The order of a schedule's systems, and which of them may run together. Making a plan takes time in
// proportion to the systems and their settings: nothing here looks at each pair of systems.

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include <weft/schedule/private/access.hpp>
#include <weft/schedule/private/dependencies.hpp>

namespace weft::detail {

/// A system at its position in a plan.
struct PlannedSystem {
    std::shared_ptr<SystemEntry> entry;
    /// As they were when the plan was made.
    std::string name;
    std::vector<std::string> former_names;
    std::vector<std::string> legacy_names;
    Footprint footprint;
    bool parallel;
    /// What `before` and `after` make it wait for, as indices into `StagePlan::ties`.
    std::vector<std::size_t> follows;
    /// Its segment, and the node there that runs it.
    std::size_t segment = 0;
    std::size_t node = 0;
};

/// Consecutive systems between which no commands apply.
struct Segment {
    std::size_t begin;
    std::size_t end;
    std::vector<PlanNode> nodes;
};

struct StagePlan {
    Stage stage;
    std::vector<PlannedSystem> systems;
    std::vector<Segment> segments;
    /// Sets of systems that others wait for, each in order. All that run after one group share one set.
    std::vector<std::vector<std::size_t>> ties;
};

/// The order of a schedule's systems, which is the same for every world.
struct Plan {
    std::vector<StagePlan> stages;
};

[[nodiscard]] Plan make_plan(Roster& roster);

[[nodiscard]] std::string to_graphviz(const Plan& plan);

}  // namespace weft::detail
