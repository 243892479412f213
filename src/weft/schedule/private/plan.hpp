#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <vector>

#include <weft/schedule/private/access.hpp>

namespace weft::detail {

/// A system in its place.
struct Step {
    SystemEntry* entry;
    /// In the roster.
    std::size_t index;
    /// As they were when the plan was made.
    std::string name;
    std::vector<std::string> former_names;
    Footprint footprint;
    bool parallel;
    /// The earlier steps of the stage that `before` and `after` tie it to.
    std::vector<std::size_t> follows;
};

/// Consecutive steps between which no commands apply.
struct Segment {
    std::size_t begin;
    std::size_t end;
    /// Steps that may run together, each wave in order. Running the waves in turn gives the serial result.
    std::vector<std::vector<std::size_t>> waves;
};

struct StagePlan {
    Stage stage;
    std::vector<Step> steps;
    std::vector<Segment> segments;
};

/// The order of a schedule's systems, which is the same for every world.
struct Plan {
    std::vector<StagePlan> stages;
};

[[nodiscard]] Plan make_plan(std::deque<SystemEntry>& entries);

/// Whether the step at `later` cannot start until that at `earlier` has finished.
[[nodiscard]] bool must_wait(const StagePlan& stage, std::size_t earlier, std::size_t later);

[[nodiscard]] std::string to_graphviz(const Plan& plan);

}  // namespace weft::detail
