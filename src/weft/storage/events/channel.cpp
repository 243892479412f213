// Sending, reading and dropping events. While any reader is open the buffer must not move, so new events wait
// in the outbox and nothing is dropped until the last reader has closed.

#include <weft/storage/events/detail/channel.hpp>

#include <algorithm>

#include <weft/base/error.hpp>

namespace weft::detail {

Channel::Channel(Memory& memory, ChannelKey its_key, const bool& replaying, const bool& recording)
    : key(its_key),
      outbox(memory, key.removals ? type_info<Entity> : key.type),
      events_(memory, outbox.type()),
      gaps_(&memory),
      readers_(&memory),
      replaying_(replaying),
      recording_(recording) {}

void Channel::make_room(std::size_t count) {
    reserve_one(gaps_);
    static_cast<void>(events_.extend(count));
}

void Channel::prepare_to_send(std::size_t count) {
    static_cast<void>((is_open() ? outbox : events_).extend(count));
    if (replaying_ && (gaps_.empty() || gaps_.back().end != head())) reserve_one(gaps_);
}

void Channel::send(void* event) {
    flush();
    prepare_to_send(1);
    Values& queue = is_open() ? outbox : events_;
    move_value(event_type(), queue.at(queue.size()), event);
    queue.commit();
    if (is_open()) return;
    if (replaying_) hide_last(1);
    enforce_capacity();
}

void Channel::empty_outbox() {
    // Events that stayed behind would arrive at some later send, and be in no snapshot meanwhile.
    const Finally drop{[&] { outbox.clear(); }};
    send_all(outbox);
}

void Channel::send_all(Values& sent) {
    const std::size_t count = sent.size();
    if (count == 0) return;
    if (is_open()) return outbox.take_all(sent);
    if (events_.empty() && sent.capacity() >= events_.capacity() / 2) {
        reserve_one(gaps_);
        std::swap(events_, sent);
    } else {
        make_room(count);
        events_.take_all(sent);
    }
    if (replaying_) hide_last(count);
    enforce_capacity();
}

void Channel::hide_last(std::size_t count) noexcept {
    if (count == 0) return;
    const Sequence first = head() - static_cast<Sequence>(count);
    if (gaps_.empty() || gaps_.back().end != first) gaps_.push_back({first, first});
    gaps_.back().end = head();
}

void Channel::enforce_capacity() noexcept {
    const Sequence oldest = head() - capacity_;
    if (oldest <= floor_ || is_open()) return;
    tail_ = std::max(tail_, oldest);
    drop_before(oldest);
}

void Channel::drop_before(Sequence event) noexcept {
    floor_ = std::max(floor_, event);
    gaps_.erase(gaps_.begin(), std::ranges::upper_bound(gaps_, floor_, {}, &Gap::end));
    // Waiting until half are dead keeps the cost of moving the rest constant per event.
    if (floor_ - base_ < head() - floor_) return;
    events_.erase_front(static_cast<std::size_t>(floor_ - base_));
    base_ = floor_;
}

void Channel::set_capacity(std::size_t capacity) {
    if (capacity == 0) fail({"set_event_capacity<", key.type->name, ">(): the capacity must be at least 1."});
    capacity_ = static_cast<Sequence>(std::min<std::uint64_t>(capacity, no_gap.begin / 2));
    enforce_capacity();
}

bool Channel::is_presented() const {
    return std::ranges::any_of(readers_, [](const Reader* reader) {
        return reader->presentation && reader->claim == Reader::Claim::enabled;
    });
}

// The simulation must not see the new events, so its own are copied to a place after them, where presentation
// skips them, and its readers move by as much.
void Channel::present(std::span<const void* const> events) {
    const auto waiting = static_cast<std::size_t>(head() - tail_);
    make_room(events.size() + waiting);
    Values copies{*readers_.get_allocator().resource(), events_.type()};
    copies.reserve(events.size() + waiting);
    const auto append = [&](const void* first, std::size_t count) {
        copy_values(event_type(), copies.extend(count), first, count);
        copies.commit(count);
    };
    for (const void* event : events) append(event, 1);
    if (waiting != 0) append(at(tail_), waiting);

    const auto shift = static_cast<Sequence>(copies.size());
    events_.take_all(copies);
    hide_last(waiting);
    tail_ += shift;
    for (Reader* reader : readers_) {
        if (!reader->presentation) reader->position += shift;
    }
    enforce_capacity();
}

void Channel::add_reader(Reader& reader) {
    readers_.push_back(&reader);
    reader.channel = this;
    reader.position = tail_;
}

void Channel::remove_reader(const Reader& reader) noexcept {
    std::erase(readers_, &reader);
}

void Channel::open(Reader& reader) noexcept {
    ++open_readers_;
    if (!std::exchange(reader.placed, true) && !reader.presentation) reader.position = tail_;
    reader.taken = reader.start = std::max(reader.position, reader.presentation ? floor_ : tail_);
}

void Channel::close(Reader& reader) noexcept {
    --open_readers_;
    reader.position = reader.taken;
}

Channel::Gap Channel::gap_after(const Reader& reader, Sequence event) const {
    if (!reader.presentation) return no_gap;
    const auto gap = std::ranges::upper_bound(gaps_, event, {}, &Gap::end);
    return gap != gaps_.end() ? Gap{std::max(gap->begin, event), gap->end} : no_gap;
}

std::size_t Channel::count_from(const Reader& reader, Sequence event) const {
    Sequence count = head() - event;
    for (Gap gap = gap_after(reader, event); gap.begin < head(); gap = gap_after(reader, gap.end)) {
        count -= gap.end - gap.begin;
    }
    return static_cast<std::size_t>(count);
}

void Channel::trim() noexcept {
    if (is_open()) return;
    Sequence needed = head();
    for (Reader* reader : readers_) {
        if (reader->presentation) continue;
        if (reader->claim == Reader::Claim::unclaimed) {
            // No system has claimed this reader. It holds events back as it did in the saved world, until it
            // is more than the capacity behind.
            reader->placed = reader->placed &&
                             head() - reader->position <= std::max(capacity_, Sequence{default_capacity});
        } else if (reader->claim == Reader::Claim::enabled && !std::exchange(reader->placed, true)) {
            reader->position = tail_;
        }
        if (reader->placed && reader->claim != Reader::Claim::disabled) {
            needed = std::min(needed, std::max(reader->position, tail_));
        }
    }
    tail_ = needed;
    for (Reader* reader : readers_) {
        // A disabled reader that the tail has caught up with would resume at the tail whatever its position.
        // So it stops being placed, which takes it out of the state. Otherwise it would hold events back
        // after a load, where nothing says that it is disabled.
        if (!reader->presentation && reader->claim == Reader::Claim::disabled && reader->position <= tail_)
            reader->placed = false;
    }
    compact();
}

void Channel::compact() noexcept {
    if (is_open()) return;
    Sequence needed = recording_ ? std::min(tail_, record_) : tail_;
    for (Reader* reader : readers_) {
        if (!reader->presentation) continue;
        if (reader->claim != Reader::Claim::enabled) reader->position = std::max(reader->position, tail_);
        const Gap gap = gap_after(*reader, reader->position);
        if (gap.begin == reader->position) reader->position = gap.end;
        needed = std::min(needed, reader->position);
    }
    drop_before(needed);
}

void* Channel::restart(std::size_t count) noexcept {
    outbox.clear();
    tail_ = head();
    compact();
    for (Reader* reader : readers_) reader->placed = reader->placed && reader->presentation;
    void* room = events_.extend(count);
    events_.commit(count);
    hide_last(count);
    return room;
}

Channels::Channels(Memory& memory) : events_(memory), removals_(memory), memory_(memory) {}

Channel& Channels::operator[](ChannelKey key) {
    return (key.removals ? removals_ : events_).obtain(*key.type, memory_, key, replaying, recording);
}

}  // namespace weft::detail
