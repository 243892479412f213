#pragma once

// A system's parameters are bound to a world once, so that a run does no look-ups. What it must remember
// between runs is kept in the world, under its name, and this only points to that.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <weft/query/detail/pieces.hpp>
#include <weft/schedule/private/plan.hpp>
#include <weft/schedule/private/turns.hpp>
#include <weft/world/private/schedule_host.hpp>

namespace weft::detail {

/// A system in one world: its arguments, and what it queues.
class BoundSystem {
public:
    BoundSystem(const ScheduleHost& host, const StagePlan& stage, const PlannedSystem& its_plan);

    /// Whether a run is no more than `call_directly`.
    [[nodiscard]] bool is_simple() const { return simple_; }
    void call_directly(Tick stamp) {
        call_.window.stamp = stamp;
        function_(callable_, call_);
    }

    /// Takes the system's ticks from the clock, whether or not it will run.
    void start_window(ChangeClock& clock);
    void end_window(ChangeClock& clock) const;
    [[nodiscard]] Tick stamp() const { return call_.window.stamp; }

    /// Readies the system's state, and returns whether it has a turn and its conditions hold. `close` must
    /// follow.
    [[nodiscard]] bool open();
    /// Makes the buffers that a run in that many shares needs.
    void split(std::size_t parts);
    /// Runs one share of the entities. Different shares may run at the same time.
    void run(Share share) const;
    /// Ends the reading of events. `send_events` must follow, if the system writes any.
    void close();
    /// Sends the system's events, or drops them.
    void send_events(bool keep);

    /// Whether it is parallel, touches only its own row and constant resources, and needs no `open`.
    [[nodiscard]] bool is_fusible() const { return fusible_; }
    void run_piece(const Piece* piece) const;
    [[nodiscard]] Matches& rows() const { return *call_.rows; }

    [[nodiscard]] bool has_commands() const;
    void apply_commands(FirstError& error) noexcept;
    void drop_commands() noexcept;

    void check_resources() const;
    /// Takes over what the world keeps under the system's former names, unless it has state under its own.
    void inherit() const noexcept;
    /// Says whether events wait for the system. Also starts the simulation's new readers at the oldest event,
    /// so that `missed` counts from now.
    void claim_readers() const noexcept;
    /// Whether both keep a `Local`, a reader or a last run in the same place.
    [[nodiscard]] bool shares_state_with(const BoundSystem& other) const;
    [[nodiscard]] bool has_readers() const { return !readers_.empty(); }
    [[nodiscard]] bool takes_commands() const { return task_buffers_.front()->commands != nullptr; }
    [[nodiscard]] std::size_t most_pieces() const { return detail::most_pieces(*call_.rows); }
    [[nodiscard]] Work work(Work::Kind kind) const { return {planned.name, stage_name_, kind}; }

    const PlannedSystem& planned;
    SystemState& state;
    bool enabled = false;
    /// Of a startup system: the timeline on which it has run and had its commands applied.
    std::optional<std::uint64_t> finished_on;
    /// How long its last run on threads took, in all. Negative before the first.
    double cost = -1;

private:
    /// What one share or piece of a run queues.
    struct TaskBuffers {
        Owned<Commands> commands;
        /// One for each of `outputs_`.
        std::vector<Values> outboxes;
        std::vector<void*> bound;
    };
    struct Condition {
        const Callback* callback;
        std::vector<void*> bound;
        /// Where its readers end in `readers_`.
        std::size_t readers_end = 0;
    };

    void add_task_buffers(std::size_t count);
    [[nodiscard]] bool conditions_hold();
    [[nodiscard]] std::vector<void*> bind_all(const Routine& routine);

    SystemState::Hold hold_;
    bool (*function_)(void*, const Call&);
    void* callable_;
    Call call_;
    bool simple_ = false;
    bool fusible_ = false;
    const ScheduleHost host_;
    std::string_view stage_name_;
    bool at_startup_;
    std::vector<std::unique_ptr<TaskBuffers>> task_buffers_;
    std::vector<void*> shared_;
    std::vector<Condition> conditions_;
    std::vector<Channel*> outputs_;
    /// The system's own come first, and then those of its conditions.
    std::vector<Reader*> readers_;
    std::size_t own_readers_ = 0;
    std::vector<LocalSlot*> locals_;
    /// Null for a system that runs on every tick.
    std::unique_ptr<Turns> turns_;
    LastLook next_look_;
    bool holds_state_ = false;
};

}  // namespace weft::detail
