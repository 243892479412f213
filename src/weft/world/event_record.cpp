// A capture costs the sending of events nothing. The channels only put off freeing what is sent meanwhile,
// and it is copied out at the end, into buffers that the next capture reuses.

#include <weft/world/event_record.hpp>

#include <algorithm>
#include <vector>

#include <weft/world/private/core.hpp>

namespace weft {

struct EventRecord::Copies {
    std::vector<detail::Values> values;
    std::vector<Batch> batches;
};

EventRecord::EventRecord() : copies_(std::make_unique<Copies>()) {}
EventRecord::EventRecord(EventRecord&& other) noexcept = default;
EventRecord& EventRecord::operator=(EventRecord&& other) noexcept = default;
EventRecord::~EventRecord() = default;

void EventRecord::capture(World& world, const std::function<void()>& work, std::span<const TypeId> also) {
    detail::Channels& channels = detail::core_of(world).storage.channels;
    if (channels.recording)
        detail::fail("EventRecord::capture() was called during another capture. Use one record at a time.");
    std::vector<detail::Values>& values = copies_->values;
    std::vector<Batch>& batches = copies_->batches;
    batches.clear();
    channels.each([](detail::Channel& channel) { channel.begin_record(); });
    channels.recording = true;
    const detail::Finally release{[&channels] {
        channels.recording = false;
        channels.each([](detail::Channel& channel) { channel.compact(); });
    }};
    work();
    channels.each([&](const detail::Channel& channel) {
        const TypeId type{channel.key.type};
        if (channel.key.removals || !type.traits().copyable) return;
        if (!channel.is_presented() && std::ranges::find(also, type) == also.end()) return;
        if (values.size() == batches.size()) values.emplace_back();
        detail::Values& copies = values[batches.size()];
        const auto count = static_cast<std::size_t>(channel.head() - channel.recorded());
        copies.assign(channel.event_type(), channel.at(channel.recorded()), count);
        batches.push_back({type, count, type.size() == 0 ? channel.event_type().tag : copies.data()});
    });
}

std::span<const EventRecord::Batch> EventRecord::batches() const {
    return copies_->batches;
}

void EventRecord::present(World& world, TypeId type, std::span<const void* const> events) {
    detail::Storage& storage = detail::core_of(world).storage;
    detail::Channel& channel = storage.channels[{&storage.meet(detail::info_of(type))}];
    if (!type.traits().copyable)
        detail::fail({"EventRecord::present() copies events, and ", type.name(), " cannot be copied."});
    if (storage.threaded || channel.is_open() || storage.channels.recording) {
        detail::fail({"EventRecord::present() was called for ", type.name(),
                      " while a step was running or those events were being read. Call it between steps."});
    }
    if (!events.empty()) channel.present(events);
}

}  // namespace weft
