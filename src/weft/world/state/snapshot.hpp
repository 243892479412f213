#pragma once

// A snapshot is the flat form of a world's state, with its own copies of the values. The flat form stays
// behind a pointer, so a program that takes snapshots does not compile it.

#include <cstddef>
#include <memory>
#include <span>

#include <weft/base/entity.hpp>

namespace weft {

class Snapshot;
class World;

namespace detail {
struct FlatState;
/// The snapshot's state. An empty snapshot is an error of `call`.
[[nodiscard]] const FlatState& state_of(const Snapshot& snapshot, const char* call);
}  // namespace detail

/// A copy of a world's state in memory, filled by `World::snapshot`. Filling it again reuses its buffers.
/// It may outlive its world, and may be restored into any world, any number of times. If the copying of a
/// value throws, the snapshot is left empty.
///
/// @code
/// weft::Snapshot before;
/// world.snapshot(before);
/// world.despawn(ship);
/// world.restore(before);  // The ship is back, under the same handle.
/// @endcode
class Snapshot {
public:
    /// An empty snapshot.
    Snapshot();
    /// Leaves the other empty.
    Snapshot(Snapshot&& other) noexcept;
    /// Leaves the other empty.
    Snapshot& operator=(Snapshot&& other) noexcept;
    /// Destroys the copies, and runs no hooks.
    ~Snapshot();

    /// Whether it holds no state.
    [[nodiscard]] bool empty() const;
    /// The memory that its buffers take, without what the values own themselves. Blocks that it shares
    /// with other snapshots of an incremental world count in full.
    [[nodiscard]] std::size_t bytes() const;

private:
    friend World;
    friend class History;
    friend const detail::FlatState& detail::state_of(const Snapshot& snapshot, const char* call);
    std::unique_ptr<detail::FlatState> flat_;
};

/// The signal that a world emits after a restore or a load. The spans last until the handler returns.
struct Restored {
    /// The entities that are alive now and were not just before, by slot. After a load, that is all of them.
    std::span<const Entity> appeared;
    /// Those that were alive just before and are not now, by slot.
    std::span<const Entity> vanished;
};

}  // namespace weft
