#pragma once

// A short list whose elements lie within it. A component made of such lists owns no memory, so snapshots and
// rewinds copy it as bytes.

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>

#include <weft/base/detail/compiler.hpp>

namespace weft {
namespace detail {

[[noreturn]] WEFT_COLD void fail_past_capacity(const char* call, std::size_t wanted, std::size_t capacity);
[[noreturn]] WEFT_COLD void fail_no_element(const char* call, std::size_t size);

}  // namespace detail

/// A list of at most `Capacity` values, which is trivially copyable and is saved as a `std::vector` is.
/// Going past its capacity or its size is an error that leaves it unchanged. Its elements never move, except
/// within it by `insert` and `erase`. Threads may share one as they would an array.
///
///     weft::InlineVector<weft::Entity, 4> targets{wolf, rat};
///     if (!targets.try_push_back(bear)) targets.back() = bear;
template <class T, std::size_t Capacity>
class InlineVector {
    static_assert(std::is_trivially_copyable_v<T>,
                  "An InlineVector holds trivially copyable values. Use std::vector for others.");
    static_assert(Capacity > 0, "An InlineVector needs a capacity of at least 1.");

public:
    /// The type of an element. It needs a default constructor.
    using value_type = T;

    /// An empty list.
    constexpr InlineVector() = default;
    /// A list of these values.
    constexpr InlineVector(std::initializer_list<T> values) {
        require_room("InlineVector", values.size());
        for (const T& value : values) items_[size_++] = value;
    }

    /// How many elements it has.
    [[nodiscard]] constexpr std::size_t size() const { return size_; }
    /// Whether it has no elements.
    [[nodiscard]] constexpr bool empty() const { return size_ == 0; }
    /// The most elements that it can have.
    [[nodiscard]] static constexpr std::size_t capacity() { return Capacity; }

    /// The elements, which lie side by side.
    [[nodiscard]] constexpr T* data() { return items_; }
    /// The elements, for reading.
    [[nodiscard]] constexpr const T* data() const { return items_; }
    /// Where the elements start.
    [[nodiscard]] constexpr T* begin() { return items_; }
    /// Where the elements start, for reading.
    [[nodiscard]] constexpr const T* begin() const { return items_; }
    /// Where the elements end.
    [[nodiscard]] constexpr T* end() { return items_ + size_; }
    /// Where the elements end, for reading.
    [[nodiscard]] constexpr const T* end() const { return items_ + size_; }

    /// The element at this position.
    [[nodiscard]] constexpr T& operator[](std::size_t index) { return items_[checked("operator[]", index)]; }
    /// The element at this position, for reading.
    [[nodiscard]] constexpr const T& operator[](std::size_t index) const {
        return items_[checked("operator[]", index)];
    }
    /// The first element.
    [[nodiscard]] constexpr T& front() { return items_[checked("front", 0)]; }
    /// The first element, for reading.
    [[nodiscard]] constexpr const T& front() const { return items_[checked("front", 0)]; }
    /// The last element.
    [[nodiscard]] constexpr T& back() { return items_[checked("back", size() - 1)]; }
    /// The last element, for reading.
    [[nodiscard]] constexpr const T& back() const { return items_[checked("back", size() - 1)]; }

    /// Adds a value at the end.
    constexpr void push_back(const T& value) {
        require_room("push_back", size() + 1);
        items_[size_++] = value;
    }
    /// Adds a value at the end, or returns false if the list is full.
    [[nodiscard]] constexpr bool try_push_back(const T& value) {
        if (size_ == Capacity) return false;
        push_back(value);
        return true;
    }
    /// Removes the last element.
    constexpr void pop_back() { size_ = static_cast<Size>(checked("pop_back", size() - 1)); }

    /// Adds a value before an element or at `end()`, and returns where it now is.
    constexpr T* insert(const T* before, T value) {
        const std::size_t index = before == end() ? size() : checked("insert", position_of(before));
        require_room("insert", size() + 1);
        for (std::size_t i = size_++; i > index; --i) items_[i] = items_[i - 1];
        items_[index] = value;
        return items_ + index;
    }
    /// Removes an element, keeps the order of the others, and returns where the next one now is.
    constexpr T* erase(const T* element) {
        const std::size_t index = checked("erase", position_of(element));
        --size_;
        for (std::size_t i = index; i < size_ && i + 1 < Capacity; ++i) items_[i] = items_[i + 1];
        return items_ + index;
    }

    /// Removes elements from the end, or adds default values there, until it has `count`.
    constexpr void resize(std::size_t count) {
        require_room("resize", count);
        for (std::size_t i = size_; i < count; ++i) items_[i] = T();
        size_ = static_cast<Size>(count);
    }
    /// Removes all elements.
    constexpr void clear() { size_ = 0; }

    /// Whether both have equal elements in the same order.
    friend constexpr bool operator==(const InlineVector& a, const InlineVector& b) {
        if (a.size_ != b.size_) return false;
        for (std::size_t i = 0; i < a.size_; ++i) {
            if (!(a.items_[i] == b.items_[i])) return false;
        }
        return true;
    }

private:
    using Size = std::conditional_t<Capacity <= 0xFF, std::uint8_t, std::size_t>;

    static constexpr void require_room(const char* call, std::size_t count) {
        if (count > Capacity) detail::fail_past_capacity(call, count, Capacity);
    }
    [[nodiscard]] constexpr std::size_t checked(const char* call, std::size_t index) const {
        if (index >= size_) detail::fail_no_element(call, size_);
        return index;
    }
    [[nodiscard]] constexpr std::size_t position_of(const T* element) const {
        return static_cast<std::size_t>(element - items_);
    }

    T items_[Capacity]{};
    Size size_ = 0;
};

}  // namespace weft
