#pragma once

// The parameters through which systems read and send buffered events. They are views of a channel. A reader's
// position moves only past the events that a loop has reached, so leaving a loop early loses none.

#include <cstddef>
#include <iterator>

#include <weft/storage/events/detail/channel.hpp>

namespace weft {

/// A parameter that gives a system the events it has not read yet, oldest first: `for (const E& e : reader)`.
/// Each loop of one run starts at the same event. Events that no loop reached are offered again.
template <class E>
class EventReader {
public:
    /// @private
    class iterator {
    public:
        using iterator_category = std::forward_iterator_tag;
        using value_type = E;
        using difference_type = std::ptrdiff_t;
        using pointer = const E*;
        using reference = const E&;

        iterator() = default;
        iterator(const iterator&) = default;
        iterator& operator=(const iterator& other) {
            if (this == &other) return *this;
            report();
            state_ = other.state_;
            return *this;
        }
        ~iterator() { report(); }

        const E& operator*() const {
            state_.taken = state_.event + 1;
            return *state_.value;
        }
        const E* operator->() const { return std::addressof(**this); }
        iterator& operator++() {
            state_.taken = ++state_.event;
            if constexpr (!detail::is_tag<E>) ++state_.value;
            if (state_.event == state_.gap) [[unlikely]] {
                state_ = seek(*state_.reader, state_.event, state_.taken);
            }
            return *this;
        }
        iterator operator++(int) {
            iterator before = *this;
            ++*this;
            return before;
        }
        bool operator==(const iterator& other) const { return state_.event == other.state_.event; }

    private:
        friend EventReader;

        struct State {
            detail::Reader* reader = nullptr;
            const E* value = nullptr;
            detail::Sequence event = 0;
            detail::Sequence gap = 0;
            mutable detail::Sequence taken = 0;
        };

        explicit iterator(State state) : state_(state) {}

        static State seek(detail::Reader& reader, detail::Sequence event, detail::Sequence taken) {
            const detail::Channel& channel = *reader.channel;
            detail::Channel::Gap gap = channel.gap_after(reader, event);
            if (gap.begin == event) gap = channel.gap_after(reader, event = gap.end);
            const void* value = detail::is_tag<E> ? channel.event_type().tag : channel.at(event);
            return {&reader, static_cast<const E*>(value), event, gap.begin, taken};
        }

        // Tells the reader how far this iterator got. That is done once, rather than for each event, so that
        // the loop stays in registers.
        void report() const {
            if (state_.reader != nullptr && state_.taken > state_.reader->taken)
                state_.reader->taken = state_.taken;
        }

        State state_;
    };

    /// @private Take the reader as a parameter of a system.
    explicit EventReader(detail::Reader& reader) : reader_(&reader) {}

    /// A forward iterator over `const E`, at the oldest unread event. The events last until the system
    /// returns.
    [[nodiscard]] iterator begin() const { return iterator{iterator::seek(*reader_, reader_->start, 0)}; }
    /// The end of the events.
    [[nodiscard]] iterator end() const { return iterator{{.event = reader_->channel->head()}}; }

    /// How many events are on offer in this run.
    [[nodiscard]] std::size_t size() const { return reader_->channel->count_from(*reader_, reader_->start); }
    /// Whether none is.
    [[nodiscard]] bool empty() const { return size() == 0; }

    /// Counts all of them as read, without a loop.
    void clear() const { reader_->taken = reader_->channel->head(); }

    /// How many events this system has lost since its last run, because more than the capacity were waiting.
    [[nodiscard]] std::size_t missed() const {
        return static_cast<std::size_t>(reader_->start - reader_->position);
    }

private:
    detail::Reader* reader_;
};

/// A parameter that gives a system the entities that have lost a tracked component, by removal or despawn,
/// as an `EventReader` gives events. They may be dead, or have the component again.
template <class T>
class Removed : public EventReader<Entity> {
public:
    using EventReader::EventReader;
};

/// A parameter that lets a system send events. Readers get them once the system has finished.
template <class E>
class EventWriter {
public:
    /// @private Take the writer as a parameter of a system.
    explicit EventWriter(detail::Values& outbox) : outbox_(&outbox) {}

    /// Sends an event. Each thread of a parallel system has a writer of its own; do not share one through
    /// `Query::par_each`.
    void send(E event) const { outbox_->push(std::move(event)); }

private:
    detail::Values* outbox_;
};

}  // namespace weft
