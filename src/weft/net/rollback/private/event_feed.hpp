#pragma once

// Runs steps so that presentation hears of each event once, however often its step is run. It keeps the
// events of every step that may still change. When such a step runs again, the new events are compared with
// those: what is new is presented, and what is gone is cancelled.

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include <weft/net/rollback/private/step.hpp>
#include <weft/world/event_record.hpp>

namespace weft::detail::netcode {

class EventFeed {
public:
    explicit EventFeed(const Simulation& simulation) : simulation_(simulation) {}

    void report(const EventReport& report);

    /// Runs a step that has been run before, or the one after the latest.
    void run(std::uint64_t step, const StepInputs& inputs);
    /// Says that the step, as it last ran, is final. Steps are confirmed in order.
    void confirm(std::uint64_t step);
    /// Cancels the events of every step that is not confirmed.
    void cancel_predictions();
    /// Presentation will hear nothing of the steps up to this one.
    void skip_to(std::uint64_t step);

private:
    void correct(std::uint64_t step, const EventRecord& before, const EventRecord& now);
    void cancel(std::uint64_t step, TypeId type, std::span<const void* const> events) const;
    void require_reports(const EventRecord& record) const;
    /// The list lasts until the next call.
    [[nodiscard]] std::span<const void* const> all_of(const EventRecord::Batch& batch);
    void retire_oldest();

    Simulation simulation_;
    std::vector<EventReport> reports_;
    std::vector<TypeId> reported_types_;
    std::uint64_t confirmed_ = 0;
    /// The events of the steps after `confirmed_`.
    std::deque<EventRecord> records_;
    std::vector<EventRecord> spares_;
    std::vector<const void*> listed_;
};

}  // namespace weft::detail::netcode
