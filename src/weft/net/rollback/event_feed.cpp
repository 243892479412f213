// Two events are the same if their encodings are. Those of a type without a description cannot be told apart,
// so for them only the number in each step counts.

#include <weft/net/rollback/private/event_feed.hpp>

#include <algorithm>
#include <cstring>
#include <map>
#include <string>

namespace weft::detail::netcode {
namespace {

using Batch = EventRecord::Batch;
using Events = std::vector<const void*>;

Batch batch_of(const EventRecord& record, TypeId type) {
    const auto found = std::ranges::find(record.batches(), type, &Batch::type);
    return found != record.batches().end() ? *found : Batch{type};
}

/// The events of `batch` that are left when each of `other` has struck out one that is the same.
Events without(const Batch& batch, const Batch& other) {
    const auto identity = [&](const void* event) {
        const bool has_fields = batch.type.described() && batch.type.size() != 0 && other.size != 0;
        const auto bytes = has_fields ? encode(ConstValue{batch.type, event}) : std::vector<std::byte>{};
        // At -O3, g++ 12 warns falsely where vectors of bytes are ordered.
        return std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    };
    Events left;
    if (batch.size == 0) return left;
    std::map<std::string, std::ptrdiff_t> counts;
    for (std::size_t index = 0; index < other.size; ++index) ++counts[identity(other[index])];
    for (std::size_t index = 0; index < batch.size; ++index) {
        if (--counts[identity(batch[index])] < 0) left.push_back(batch[index]);
    }
    return left;
}

/// Values with the same bytes are equal, and most steps that run again send just what they sent before.
bool same_bytes(const Batch& a, const Batch& b) {
    const std::size_t bytes = a.size * a.type.size();
    return a.size == b.size && (bytes == 0 || std::memcmp(a.data, b.data, bytes) == 0);
}

}  // namespace

void EventFeed::report(const EventReport& report) {
    if (std::ranges::find(reported_types_, report.event) != reported_types_.end()) return;
    reported_types_.reserve(reports_.size() + 1);
    reports_.push_back(report);
    reported_types_.push_back(report.event);
}

void EventFeed::run(std::uint64_t step, const StepInputs& inputs) {
    if (step <= confirmed_) return simulation_.step(inputs, Replay::yes);
    const auto place = static_cast<std::size_t>(step - confirmed_ - 1);
    const Replay replay = place < records_.size() ? Replay::yes : Replay::no;
    if (spares_.empty()) spares_.emplace_back();
    EventRecord& record = spares_.back();
    record.capture(simulation_.world, [&] { simulation_.step(inputs, replay); }, reported_types_);
    if (replay == Replay::yes) {
        correct(step, records_[place], record);
        std::swap(records_[place], record);
    } else {
        require_reports(record);
        records_.push_back(std::move(record));
        spares_.pop_back();
    }
}

// Nothing else would tell a programmer why such a reader gets no events.
void EventFeed::require_reports(const EventRecord& record) const {
    for (const Batch& batch : record.batches()) {
        const std::string_view name = batch.type.name();
        if (!name.starts_with("weft::net::Confirmed<") && !name.starts_with("weft::net::Cancelled<"))
            continue;
        const auto sends_it = [&](const EventReport& report) {
            return report.confirmed == batch.type || report.cancelled == batch.type;
        };
        if (std::ranges::none_of(reports_, sends_it)) {
            fail({"A system reads ", name,
                  ", which the session does not send. Call session.confirm_events<E>() for that type of "
                  "event."});
        }
    }
}

void EventFeed::correct(std::uint64_t step, const EventRecord& before, const EventRecord& now) {
    for (const Batch& batch : now.batches()) {
        const Batch old = batch_of(before, batch.type);
        if (same_bytes(batch, old)) continue;
        cancel(step, batch.type, without(old, batch));
        EventRecord::present(simulation_.world, batch.type, without(batch, old));
    }
}

void EventFeed::cancel(std::uint64_t step, TypeId type, std::span<const void* const> events) const {
    const auto report = std::ranges::find(reports_, type, &EventReport::event);
    if (report != reports_.end()) report->cancel(simulation_.world, events, step);
}

std::span<const void* const> EventFeed::all_of(const Batch& batch) {
    listed_.resize(batch.size);
    for (std::size_t index = 0; index < batch.size; ++index) listed_[index] = batch[index];
    return listed_;
}

void EventFeed::retire_oldest() {
    spares_.push_back(std::move(records_.front()));
    records_.pop_front();
}

void EventFeed::confirm(std::uint64_t step) {
    if (step <= confirmed_) return;
    for (const EventReport& report : reports_) {
        report.confirm(simulation_.world, all_of(batch_of(records_.front(), report.event)), step);
    }
    retire_oldest();
    confirmed_ = step;
}

void EventFeed::cancel_predictions() {
    for (std::uint64_t step = confirmed_ + 1; !records_.empty(); ++step) {
        for (const Batch& batch : records_.front().batches()) cancel(step, batch.type, all_of(batch));
        retire_oldest();
    }
}

void EventFeed::skip_to(std::uint64_t step) {
    cancel_predictions();
    confirmed_ = step;
}

}  // namespace weft::detail::netcode
