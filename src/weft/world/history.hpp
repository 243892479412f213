#pragma once

// Keeps the snapshots that a game may want to rewind to. They are in order of tick, and a dropped snapshot's
// buffers are reused for the next.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <weft/world/state/snapshot.hpp>

namespace weft {

/// Snapshots by tick, within a memory budget. The oldest make way, but the newest always stays.
///
/// @code
/// weft::History history;
/// history.record(world, 1);
/// world.spawn(Bullet{});
/// history.record(world, 2);
/// history.restore(world, 1);  // The bullet is gone.
/// @endcode
class History {
public:
    /// The budget of `History{}`: 256 MiB.
    static constexpr std::size_t default_budget = std::size_t{256} << 20U;

    /// An empty history whose snapshots may take this many bytes, as `Snapshot::bytes` counts them,
    /// but with the blocks that they share counted once.
    explicit History(std::size_t budget = default_budget) : budget_(budget) {}

    /// Keeps the world's state under the tick, in place of the snapshots of that tick and all later ones. If
    /// `World::snapshot` fails, nothing is dropped.
    void record(const World& world, std::uint64_t tick);
    /// Restores the snapshot of the tick, or returns false if there is none. Later snapshots stay until the
    /// next `record`, so one can go back and forth.
    bool restore(World& world, std::uint64_t tick) const;

    /// The snapshot of the tick, or null. It lasts until the next `record`, `forget_before` or `clear`.
    [[nodiscard]] const Snapshot* try_get(std::uint64_t tick) const;
    /// The latest tick with a snapshot that is not after this one.
    [[nodiscard]] std::optional<std::uint64_t> latest_at(std::uint64_t tick) const;
    /// The first tick with a snapshot.
    [[nodiscard]] std::optional<std::uint64_t> oldest() const;
    /// The last tick with a snapshot.
    [[nodiscard]] std::optional<std::uint64_t> newest() const;

    /// Drops the snapshots before the tick, such as those that every peer has confirmed.
    void forget_before(std::uint64_t tick);
    /// Drops every snapshot, and frees the memory.
    void clear();

    /// How many snapshots there are.
    [[nodiscard]] std::size_t size() const { return kept_.size(); }
    /// Whether there are none.
    [[nodiscard]] bool empty() const { return size() == 0; }
    /// The memory that they and the buffers kept for reuse take.
    [[nodiscard]] std::size_t bytes() const;

private:
    struct Entry {
        std::uint64_t tick = 0;
        std::size_t bytes = 0;
        Snapshot snapshot;
    };

    // A queue that knows how many bytes its entries take. Unlike a `std::deque`, it allocates nothing while
    // entries come at one end and go at the other. Moving from it leaves it empty.
    class Ring {
    public:
        Ring() = default;
        Ring(Ring&& other) noexcept;
        Ring& operator=(Ring&& other) noexcept;

        [[nodiscard]] std::size_t size() const { return size_; }
        [[nodiscard]] std::size_t bytes() const { return bytes_; }
        const Entry& operator[](std::size_t index) const { return entries_[position_of(index)]; }

        void reserve(std::size_t count);
        // There must be room.
        void push_back(Entry entry) noexcept;
        Entry pop_back() noexcept;
        Entry pop_front() noexcept;
        void recount_front(std::size_t bytes) noexcept;

    private:
        [[nodiscard]] std::size_t position_of(std::size_t index) const;

        std::vector<Entry> entries_;
        std::size_t first_ = 0;
        std::size_t size_ = 0;
        std::size_t bytes_ = 0;
    };

    Entry take_oldest() noexcept;
    void keep_as_spare(Entry entry) noexcept;
    [[nodiscard]] std::size_t count_before(std::uint64_t tick) const;

    // By tick.
    Ring kept_;
    // Emptied snapshots, for their buffers. It has room for all of `kept_` too.
    Ring spares_;
    std::size_t budget_;
};

}  // namespace weft
