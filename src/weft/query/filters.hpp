#pragma once

// The terms that a query or system can have beside plain components. All but `Mut` are empty types that only
// name what is wanted, and detail/terms.hpp gives them their meaning.

#include <cstdint>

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
        return *value_;
    }

private:
    T* value_;
    const detail::Column* column_;
    std::size_t row_;
    detail::Tick stamp_;
};

}  // namespace weft
