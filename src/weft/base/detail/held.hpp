#pragma once

// A value on its way into a world is copied first, since it may be one of the world's own and about to move.
// Most are copied on the stack. A tile map would overflow it, so a large value is copied on the heap.

#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

namespace weft::detail {

inline constexpr std::size_t largest_on_stack = 4096;

template <class... Ts>
concept AnyLarge = ((sizeof(Ts) > largest_on_stack) || ...);

/// Owns one `T` on the heap, and converts to a reference to it. Moving it leaves the value where it is.
template <class T>
class Box {
public:
    explicit Box(const T& value) : Box() { value_ = ::new (memory_) T(value); }
    explicit Box(T&& value) : Box() { value_ = ::new (memory_) T(std::move(value)); }
    Box(Box&& other) noexcept
        : memory_(std::exchange(other.memory_, nullptr)), value_(std::exchange(other.value_, nullptr)) {}
    ~Box() {
        if (value_ != nullptr) value_->~T();
        if (memory_ != nullptr) std::allocator<T>{}.deallocate(static_cast<T*>(memory_), 1);
    }

    operator T&() const { return *value_; }

private:
    // The others delegate to this one, so that the destructor frees the memory if a copy throws.
    Box() : memory_(std::allocator<T>{}.allocate(1)) {}

    void* memory_;
    T* value_ = nullptr;
};

/// A `T`, or a box around a large one. Reach the value with `static_cast<T&>(held)`.
template <class T>
using Held = std::conditional_t<AnyLarge<T>, Box<T>, T>;

/// Returns `use(copies...)`, with an lvalue for each copy of a value. An rvalue is moved from.
template <class Use, class... Ts>
decltype(auto) with_copies(Use use, Ts&&... values) {
    return [&](Box<std::remove_cvref_t<Ts>>... copies) -> decltype(auto) {
        return use(static_cast<std::remove_cvref_t<Ts>&>(copies)...);
    }(Box<std::remove_cvref_t<Ts>>(std::forward<Ts>(values))...);
}

}  // namespace weft::detail
