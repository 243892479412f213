#pragma once

// Who waits for whom within a segment, so that any order which respects it gives the serial result. Beside
// the systems it has nodes that do no work of the user's. They keep the number of arrows in proportion to the
// systems and their parameters, even where each of many systems waits for each of many others.

#include <cstddef>
#include <cstdint>
#include <vector>

namespace weft::detail {

struct StagePlan;

struct PlanNode {
    enum Kind : std::uint8_t {
        /// Runs the system.
        run,
        /// Sends its events. Writers of one type may run together, but send in their order.
        send,
        /// Only waits, for a group.
        wait
    };

    Kind kind = wait;
    /// Its index in the stage.
    std::size_t system = 0;
    /// How many arrows lead to it.
    std::size_t awaited = 0;
    /// The nodes that wait for it, which all come later in the list.
    std::vector<std::size_t> followers{};
};

/// The nodes of the stage's systems from `begin` up to `end`. It also notes each system's own node in its
/// plan.
[[nodiscard]] std::vector<PlanNode> find_nodes(StagePlan& stage, std::size_t begin, std::size_t end);

}  // namespace weft::detail
