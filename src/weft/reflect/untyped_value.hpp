#pragma once

// How a value is handed to Weft when its type is known only at run time.

#include <weft/reflect/type.hpp>

namespace weft {

/// A type, and where to get a value of it: `{health, &points}` for a copy, or `{health}` for the default
/// value. It owns nothing. The call that is given it copies or moves the value before it returns.
struct UntypedValue {
    /// Stands for a copy of the original, or with null for the type's default value.
    UntypedValue(TypeId id, const void* original = nullptr) : type(id), value(original) {}

    /// Has the original moved from, as `std::move` does. It stays the caller's to destroy, since a call that
    /// fails may not have taken it. Moving from a defined type with callbacks leaves zeros, which own
    /// nothing.
    [[nodiscard]] static UntypedValue moved(TypeId id, void* original) {
        UntypedValue given{id, original};
        given.moves = true;
        return given;
    }

    /// The value's type.
    TypeId type;
    /// The original, or null.
    const void* value;
    /// Whether the original is moved from.
    bool moves = false;
};

}  // namespace weft
