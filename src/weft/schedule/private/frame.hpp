#pragma once

// A `Frame` lasts for one call of a schedule. It binds the plan to the world and lends the world the
// schedule's executor. When it ends it puts back the outer call's time and executor, so schedules may nest.

#include <memory>
#include <optional>

#include <weft/schedule/private/bound_plan.hpp>

namespace weft::detail {

/// One call of a schedule on a world: the clocks, the stages and the keeping of events.
class Frame {
public:
    Frame(Roster& roster, World& world, std::string_view call);
    Frame(const Frame&) = delete;
    Frame& operator=(const Frame&) = delete;
    ~Frame();

    /// Runs the startup stages, unless the world has had them.
    void start();
    void run(Family family);
    void run(const Stage& stage);

    void simulate(double seconds);
    void step(bool replay);
    void present(double seconds, std::optional<float> fraction);

    /// Lets go of the events that the simulation has read.
    void end_simulation() noexcept;
    void end_presentation() noexcept;

private:
    void show_time(Family family);
    void run_fixed_step();
    /// Also lets renamed systems inherit, which must come first.
    /// The simulation's readers are state, so a call that only presents must leave them alone.
    void claim_readers(bool simulating) const noexcept;

    std::shared_ptr<Roster> roster_;
    const ScheduleHost host_;
    BoundPlan& bound_;
    void* outer_time_;
    Executor* outer_executor_;
};

}  // namespace weft::detail
