#pragma once

// Lets a module that replays steps, such as rollback netcode, decide what presentation sees. It can copy the
// events that a step sends, even a replayed one, and later hand any of them to presentation alone. Neither
// changes any state. `weft/weft.hpp` does not include this header.

#include <cstddef>
#include <functional>
#include <memory>
#include <span>

#include <weft/reflect/type.hpp>

namespace weft {

class World;

/// Copies of the buffered events that a world sent during some work. It must not outlive the definitions of
/// their types. One thread at a time may use it.
///
/// @code
/// weft::EventRecord record;
/// record.capture(world, [&] { schedule.step(world, weft::Replay::yes); });
/// for (const weft::EventRecord::Batch& batch : record.batches()) count += batch.size;
/// @endcode
class EventRecord {
public:
    /// The events of one type, in order of sending.
    struct Batch {
        /// Their type.
        TypeId type;
        /// How many there are, which may be none.
        std::size_t size = 0;
        /// The first of them. They lie side by side.
        const void* data = nullptr;

        /// The event at an index below `size`.
        [[nodiscard]] const void* operator[](std::size_t index) const {
            return static_cast<const std::byte*>(data) + index * type.size();
        }
    };

    /// A record with no batches.
    EventRecord();
    /// The other record can then only be assigned to.
    EventRecord(EventRecord&& other) noexcept;
    /// The other record can then only be assigned to.
    EventRecord& operator=(EventRecord&& other) noexcept;
    /// Destroys the copies.
    ~EventRecord();

    /// Calls `work`, and replaces the batches with one for each type that a system of presentation reads or
    /// that is listed in `also`. Types that cannot be copied, and `Removed<T>`, are left out. Call it between
    /// steps.
    void capture(World& world, const std::function<void()>& work, std::span<const TypeId> also = {});
    /// What the last `capture` found. It lasts until the next.
    [[nodiscard]] std::span<const Batch> batches() const;

    /// Gives copies of these events, all of one type, to the `EventReader`s of presentation. The simulation's
    /// readers do not get them. Call it between steps.
    static void present(World& world, TypeId type, std::span<const void* const> events);

private:
    struct Copies;
    std::unique_ptr<Copies> copies_;
};

}  // namespace weft
