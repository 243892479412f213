#pragma once

// The systems of one stage, bound to one world. The stage measures what they cost, and uses that to choose
// between threads and running in order. The choice never affects the result.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <weft/schedule/private/dispatcher.hpp>

namespace weft::detail {

/// A stage in one world, and the running of it.
class BoundStage {
public:
    BoundStage(const ScheduleHost& host, Roster& roster, const StagePlan& its_plan);

    void run();
    /// Lets renamed systems take over their state, which a restore or load may have brought.
    void inherit() noexcept {
        if (has_heirs_) inherit_anew();
    }

    const StagePlan& plan;
    std::vector<BoundSystem> systems;

private:
    void catch_up();
    void inherit_anew() noexcept;
    void run_startup_segment(std::size_t index);
    void run_segment(std::size_t index);
    [[nodiscard]] std::span<BoundSystem> systems_of(const Segment& segment) {
        return std::span{systems}.subspan(segment.begin, segment.end - segment.begin);
    }
    void run_in_order(const Segment& segment);
    /// Runs the first of the systems, with as many of the others as can be fused with it, and returns how
    /// many ran.
    std::size_t run_with_neighbours(std::span<BoundSystem> due);
    void run_alone(BoundSystem& system);
    void apply_commands(const Segment& segment);

    const ScheduleHost host_;
    Roster& roster_;
    /// The systems that take `Commands`.
    std::vector<std::size_t> queuers_;
    /// How long each segment last took on one thread. Negative before its first run with an executor.
    std::vector<double> costs_;
    std::uint64_t switches_seen_ = 0;
    std::uint64_t resources_seen_ = 0;
    bool has_heirs_ = false;
    std::optional<std::uint64_t> inherited_on_;
    /// Null until the stage first runs on threads.
    std::unique_ptr<Dispatcher> dispatcher_;
};

}  // namespace weft::detail
