#pragma once

// A channel is the queue of one type of event, and each system that reads it has a position there. An event
// is kept until every reader of the simulation has passed it, or the capacity pushes it out. Readers in
// presentation may lag behind, but they never affect which events are state.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include <weft/storage/memory/detail/type_table.hpp>
#include <weft/storage/memory/detail/values.hpp>

namespace weft::detail {

/// Numbers a channel's events in order of sending. The numbers are not state, only their differences.
using Sequence = std::int64_t;

/// Names an event queue: that of the event `type`, or that of `Removed<type>`, whose events are entities.
struct ChannelKey {
    const TypeInfo* type = nullptr;
    bool removals = false;
};

class Channel;

/// One system's position in a channel.
struct Reader {
    enum class Claim : std::uint8_t {
        /// No schedule has said what it is: it came from a save, or its system is gone.
        unclaimed,
        enabled,
        disabled
    };

    Channel* channel = nullptr;
    std::uint32_t ordinal = 0;
    bool presentation = false;
    /// Whether `position` counts. A reader that is not placed will start at the oldest event, and is not
    /// state.
    bool placed = false;
    Claim claim = Claim::unclaimed;
    /// The first event that it has not read.
    Sequence position = 0;
    // While its system runs: the first event on offer, and the end of those handed out.
    Sequence start = 0;
    Sequence taken = 0;
};

/// The buffered events of one type.
class Channel {
public:
    static constexpr std::size_t default_capacity = std::size_t{1} << 20U;

    /// A stretch of events that presentation skips, because they were restored or were sent during a replay.
    struct Gap {
        Sequence begin;
        Sequence end;
    };
    static constexpr Gap no_gap{(std::numeric_limits<Sequence>::max)(), 0};

    Channel(Memory& memory, ChannelKey its_key, const bool& replaying, const bool& recording);

    /// The number that the next event will get.
    [[nodiscard]] Sequence head() const { return base_ + static_cast<Sequence>(events_.size()); }
    /// The oldest event that the simulation keeps.
    [[nodiscard]] Sequence tail() const { return tail_; }
    [[nodiscard]] const void* at(Sequence event) const {
        return events_.at(static_cast<std::size_t>(event - base_));
    }
    [[nodiscard]] const TypeInfo& event_type() const { return *events_.type(); }
    [[nodiscard]] bool is_state() const { return !key.type->traits.transient; }
    [[nodiscard]] bool is_open() const { return open_readers_ != 0; }

    /// Makes sure that the next `count` calls of `send` cannot fail, if nothing waits in `outbox`.
    void prepare_to_send(std::size_t count);
    /// Sends one event, which is moved from.
    void send(void* event);
    /// Sends all the events of a writer's outbox, and leaves it empty.
    void send_all(Values& sent);
    /// Sends what waits in `outbox`, unless a reader is open. What there is no memory for is dropped.
    void flush() {
        if (!outbox.empty() && !is_open()) empty_outbox();
    }
    void set_capacity(std::size_t capacity);

    /// Whether an enabled system of presentation reads it.
    [[nodiscard]] bool is_presented() const;
    /// Gives copies of the events to presentation alone, and changes no state. No reader may be open.
    void present(std::span<const void* const> events);
    /// Notes where a record begins. While the world is recording, no later event is freed.
    void begin_record() { record_ = head(); }
    /// The oldest event since then that the capacity has not pushed out.
    [[nodiscard]] Sequence recorded() const { return record_ > floor_ ? record_ : floor_; }

    void add_reader(Reader& reader);
    void remove_reader(const Reader& reader) noexcept;
    /// Offers the reader its events, which stay where they are until it is closed.
    void open(Reader& reader) noexcept;
    void close(Reader& reader) noexcept;
    /// The first of the reader's gaps that ends after that event.
    [[nodiscard]] Gap gap_after(const Reader& reader, Sequence event) const;
    [[nodiscard]] std::size_t count_from(const Reader& reader, Sequence event) const;

    /// Lets go of the events that every simulation reader has read.
    void trim() noexcept;
    /// Frees the events that nobody needs. Changes no state.
    void compact() noexcept;

    /// Makes sure that `restart` cannot fail.
    void make_room(std::size_t count);
    /// Replaces the simulation's events by `count` others, which the caller must construct in the memory
    /// that is returned. Presentation keeps what it had yet to read, and does not get the new ones.
    [[nodiscard]] void* restart(std::size_t count) noexcept;

    const ChannelKey key;
    /// Holds what is sent while a reader is open, and what writers outside a schedule send.
    Values outbox;

private:
    friend class Validator;

    void empty_outbox();
    void hide_last(std::size_t count) noexcept;
    void enforce_capacity() noexcept;
    void drop_before(Sequence event) noexcept;

    Values events_;
    /// The number of the first value in `events_`. Always `base_ <= floor_ <= tail_ <= head()`.
    Sequence base_ = 0;
    Sequence tail_ = 0;
    /// The oldest event that presentation can still get.
    Sequence floor_ = 0;
    Sequence record_ = 0;
    Sequence capacity_ = default_capacity;
    Vector<Gap> gaps_;
    Vector<Reader*> readers_;
    std::size_t open_readers_ = 0;
    const bool& replaying_;
    const bool& recording_;
};

/// A world's channels.
class Channels {
public:
    explicit Channels(Memory& memory);

    Channel& operator[](ChannelKey key);

    template <class Visit>
    void each(Visit visit) const {
        for (const Owned<Channel>& channel : events_.all()) visit(*channel);
        for (const Owned<Channel>& channel : removals_.all()) visit(*channel);
    }

    /// Whether what is sent now is hidden from presentation.
    bool replaying = false;
    /// Whether an `EventRecord` is waiting to copy what is sent now.
    bool recording = false;

private:
    TypeTable<Channel> events_;
    TypeTable<Channel> removals_;
    Memory& memory_;
};

}  // namespace weft::detail
