#pragma once

// What the physics stage reports about collisions: the contacts that exist now, and an event for each that
// begins or ends. The events are the difference between the contacts of two steps.

#include <span>
#include <vector>

#include <weft/reflect/fields.hpp>

namespace weft::space {

/// `entity` overlaps `other`, and its mask has one of `other`'s layers. Two colliders that want each other
/// make two contacts, so a handler never has to try both ways round.
struct Contact {
    /// The one that asked to know.
    Entity entity{};
    /// What it touches.
    Entity other{};

    /// Compares both handles.
    friend constexpr bool operator==(const Contact&, const Contact&) = default;
};
WEFT_FIELDS(Contact, entity, other);

/// An event: a contact that the step before did not have. Either entity may have died by the time it is read.
struct CollisionBegan : Contact {};
WEFT_FIELDS(CollisionBegan, entity, other);

/// An event: a contact is over, because the two parted, or one died, was disabled or lost its collider.
struct CollisionEnded : Contact {};
WEFT_FIELDS(CollisionEnded, entity, other);

/// A resource: the contacts that the `physics` stage last found. It is for reading.
struct Contacts {
    /// Every contact, grouped by `entity`.
    std::vector<Contact> all{};

    /// The contacts whose `entity` this is. They last until the next `physics` stage.
    [[nodiscard]] std::span<const Contact> of(Entity entity) const;
};
WEFT_FIELDS(Contacts, all);

}  // namespace weft::space
