#pragma once

// Each component type keeps a pointer per table: its column there, and the edge that leads from there. Plain
// arrays are the fastest way to do that, but thousands of types would each need one as long as the list of
// tables. So arrays are used while the world's allowance for empty entries lasts, and a sorted list after
// that.

#include <cstddef>
#include <cstdint>

#include <weft/storage/memory/detail/memory.hpp>

namespace weft::detail {

/// A pointer for each table number, null until it is set. Only `const Column` and `Edge` are instantiated.
template <class T>
class TableMap {
public:
    explicit TableMap(Memory& memory) : array_(&memory), overflow_(&memory) {}

    [[nodiscard]] WEFT_INLINE T* operator[](std::size_t number) const {
        if (number < array_size_) [[likely]] {
            return array_data_[number];
        }
        return overflows_ ? search(number) : nullptr;
    }

    /// The entries of the lowest numbers, for a loop that keeps them in registers.
    [[nodiscard]] WEFT_INLINE T* const* array() const { return array_data_; }
    [[nodiscard]] WEFT_INLINE std::size_t array_size() const { return array_size_; }
    /// The entry, in a map that never overflows.
    [[nodiscard]] WEFT_INLINE T* in_array(std::size_t number) const {
        return number < array_size_ ? array_data_[number] : nullptr;
    }
    /// Whether no room was ever made.
    [[nodiscard]] bool unused() const { return array_size_ == 0 && !overflows_; }

    /// Makes sure that `entry(number)` exists. A long run of empty entries is taken from the allowance.
    void make_room(std::size_t number, std::size_t& allowance);
    [[nodiscard]] T*& entry(std::size_t number) noexcept;

private:
    struct Listed {
        std::size_t number;
        T* value;
    };

    [[nodiscard]] WEFT_PURE T* search(std::size_t number) const noexcept;
    [[nodiscard]] std::size_t position_of(std::size_t number) const noexcept;

    // Copies of what the vectors know, which take fewer instructions to read.
    T** array_data_ = nullptr;
    std::size_t array_size_ = 0;
    bool overflows_ = false;
    Vector<T*> array_;
    /// Sorted by number. Once it has an entry, the array grows no further.
    Vector<Listed> overflow_;
};

}  // namespace weft::detail
