#pragma once

// The terms that a query or system can have beside plain components. Most are empty types that only name what
// is wanted. detail/terms.hpp and detail/link_terms.hpp give them their meaning.

#include <cstdint>
#include <memory>

#include <weft/storage/tables/detail/column.hpp>

namespace weft {

/// Matches entities that have all of these components, without reading them.
template <class... Ts>
struct With {};

/// Matches entities that have none of these components.
template <class... Ts>
struct Without {};

/// Matches entities that have at least one of these components.
template <class... Ts>
struct AnyOf {};

/// Gives a `T*`, which is null for an entity that lacks the component.
template <class T>
struct Optional {};

/// Matches entities that gained the tracked component since this system, or this query, last looked.
template <class T>
struct Added {};

/// Matches entities whose tracked component was added or mutably accessed since this system, or this
/// query, last looked.
template <class T>
struct Changed {};

/// Also matches entities that are `Disabled` or `Stowed`. A query that names one of the two needs no such
/// filter to see entities that have it.
struct IncludeDisabled {};

/// Matches entities that have a target by this kind of link. If there are filters, a target must pass them as
/// it would in a query, so one that is `Disabled` or `Stowed` counts only with `IncludeDisabled`. They may be
/// `With`, `Without`, `AnyOf`, `IncludeDisabled`, `Linked`, `Unlinked` and `LinkedFrom`.
///
///     world.query<Ship, Linked<DockedTo, With<Planet>, Unlinked<RuledBy>>>();
template <class Kind, class... Filters>
struct Linked {};

/// Matches the entities that `Linked<Kind, Filters...>` does not.
template <class Kind, class... Filters>
struct Unlinked {};

/// As `Linked`, but matches entities that have such a source.
template <class Kind, class... Filters>
struct LinkedFrom {};

/// Matches entities whose target has a `T`, even if that target is `Disabled`. A query hands out that value
/// as `const T&`, and a system takes the term itself. The kind must have one target, and `T` must be const.
///
///     void follow(Position& own, weft::Via<Follows, const Waypoint> goal) { own.x = goal->x; }
template <class Kind, class T>
class Via {
public:
    /// @private Queries and systems make these.
    Via(const T& value) : value_(std::addressof(value)) {}

    /// Reads the target's value.
    const T& operator*() const { return *value_; }
    /// Reads a member.
    const T* operator->() const { return value_; }

private:
    const T* value_;
};

/// As `Via`, but gives the entity's own `T` if it has one, and else the nearest one up an acyclic kind. The
/// search ends at a `Stowed` entity, whose `T` may be in its parcel.
template <class Kind, class T>
class Inherited {
public:
    /// @private Queries and systems make these.
    Inherited(const T& value) : value_(std::addressof(value)) {}

    /// Reads the nearest value.
    const T& operator*() const { return *value_; }
    /// Reads a member.
    const T* operator->() const { return value_; }

private:
    const T* value_;
};

/// Write access that marks a tracked component as changed only when `write()` is called. It lasts as a
/// reference to the component would.
template <class T>
class Mut {
public:
    /// @private Queries and systems make these.
    Mut(const detail::Column& column, std::size_t row, detail::Tick stamp)
        : value_(column.as<T>(row)), column_(&column), row_(row), stamp_(stamp) {}

    /// Reads the value.
    const T& operator*() const { return *value_; }
    /// Reads a member.
    const T* operator->() const { return value_; }

    /// Marks the value as changed, and returns it for writing.
    T& write() const {
        if constexpr (detail::marks_changes<T>) column_->mark(row_, stamp_);
        column_->written.mark(row_);
        return *value_;
    }

private:
    T* value_;
    const detail::Column* column_;
    std::size_t row_;
    detail::Tick stamp_;
};

}  // namespace weft
