#pragma once

// Messages are ordinary buffered events at both ends, so a parallel system may send them, and those that are
// unread are state. Each `Send` becomes exactly one `Message` or one `Bounced`, which the next step reads.

#include <weft/shard/model/id.hpp>

namespace weft::shard {

/// The event that sends a message to an entity on any tile. List `T` with `Model::message`.
///
/// @code
/// void warn(const Id& self, const Friend& other, weft::EventWriter<Send<Warning>> post) {
///     post.send({other.id, Warning{3}, self});
/// }
/// @endcode
template <class T>
struct Send {
    /// Whom it is for.
    Id to{};
    /// What it says. It cannot hold a handle that is not null.
    T body{};
    /// The sender, if it has one. A bounce follows that entity if it moves on.
    Id from{};
};
WEFT_TEMPLATE_FIELDS((class T), (Send<T>), to, body, from);

/// The event that brings a message, in the step after it was sent, on the tile where its target is by then.
/// They come in order of the tile that sent them, and then of sending.
template <class T>
struct Message {
    /// The target, which is alive when that step begins.
    Entity entity{};
    /// The target's id.
    Id to{};
    /// What it says.
    T body{};
    /// The sender, or null.
    Id from{};
};
WEFT_TEMPLATE_FIELDS((class T), (Message<T>), entity, to, body, from);

/// The event that returns a message whose target was not alive at the end of the step that sent it. It comes
/// in the next step, on the sender's tile, or else on the tile that sent it.
template <class T>
struct Bounced {
    /// The sender, or null if there is none on this tile.
    Entity entity{};
    /// Whom it was for.
    Id to{};
    /// What it said.
    T body{};
    /// The sender's id, or null.
    Id from{};
};
WEFT_TEMPLATE_FIELDS((class T), (Bounced<T>), entity, to, body, from);

}  // namespace weft::shard
