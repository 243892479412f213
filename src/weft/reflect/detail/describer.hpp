#pragma once

// How one description, or a type's record, refers to a description. That of a C++ type is reached through a
// function, so that a type can hold a vector of itself. One that was made at run time is simply pointed to.

#include <cstddef>

namespace weft::detail {

struct Description;

/// Behaves as a pointer to a function that returns the description.
class Describe {
public:
    constexpr Describe() = default;
    constexpr Describe(std::nullptr_t) {}
    constexpr Describe(const Description& (*function)()) : function_(function) {}
    constexpr explicit Describe(const Description& made) : made_(&made) {}

    const Description& operator()() const { return made_ != nullptr ? *made_ : function_(); }
    explicit operator bool() const { return function_ != nullptr || made_ != nullptr; }
    bool operator==(std::nullptr_t) const { return !*this; }

private:
    const Description& (*function_)() = nullptr;
    const Description* made_ = nullptr;
};

}  // namespace weft::detail
