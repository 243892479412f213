#pragma once

// What presentation learns of an event after the fact. `EventReader<E>` gets each event as soon as it is
// predicted, which suits a spark. These two suit what must be taken back, or must never be wrong. A session
// sends them for each type that is given to `Session::confirm_events`. Systems of the simulation get none.

#include <cstdint>

#include <weft/reflect/traits.hpp>

namespace weft::net {

/// An event that presentation was given, and that a correction has taken back. Read it in presentation, with
/// `EventReader<Cancelled<E>>`.
template <class E>
struct Cancelled {
    /// The event, as it was predicted.
    E event;
    /// The session's step in which it was predicted.
    std::uint64_t step = 0;
};

/// An event of a step that can no longer change. Each comes once, in order, but those before a peer has
/// caught up with the game do not come, and a heal does not correct those that came. Read it in presentation,
/// with `EventReader<Confirmed<E>>`.
template <class E>
struct Confirmed {
    /// The event.
    E event;
    /// The session's step in which it was sent.
    std::uint64_t step = 0;
};

}  // namespace weft::net

namespace weft {

/// @private
template <class E>
inline constexpr Traits traits<net::Cancelled<E>>{.transient = true};
/// @private
template <class E>
inline constexpr Traits traits<net::Confirmed<E>>{.transient = true};

}  // namespace weft
