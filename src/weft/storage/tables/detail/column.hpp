#pragma once

// A column is the array of one component type in a table or sparse set. For a tracked type it also keeps, per
// row, the ticks at which the value was added and last changed, and for a switchable one whether it is off.
// Marks and switches always move with their value.

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <weft/reflect/type.hpp>
#include <weft/storage/memory/detail/memory.hpp>
#include <weft/storage/tables/detail/tick.hpp>

namespace weft::detail {

struct Store;

/// Copies one value. The common sizes need no call.
WEFT_INLINE void copy_bytes(std::byte* to, const std::byte* from, std::size_t size) {
    if (size >= 8 && size <= 16) {
        std::memcpy(to, from, 8);
        std::memcpy(to + size - 8, from + size - 8, 8);
    } else if (size == 4) {
        std::memcpy(to, from, 4);
    } else if (size != 0) {
        std::memcpy(to, from, size);
    }
}

/// Whether a type with these traits has more kept for each value than the value itself.
constexpr bool has_extras(Traits traits) {
    return traits.tracked || traits.switchable || traits.indexed;
}

/// The values of one type in a table or sparse set, with their change marks. Its owner knows how many
/// rows there are.
class Column {
public:
    /// Above the change marks are levels of upper bounds, each for eight entries of the level below, so that
    /// a search for changes skips 8, 64 or 512 rows at a time. Eight are a cache line, so the search reads
    /// only lines that the writes have just touched.
    static constexpr std::size_t fan_out = 8;
    static constexpr std::size_t levels = 3;

    Column(Store& owner, const TypeInfo& info)
        : stride(info.size), plain(info.trivial() && !has_extras(info.traits)), store(&owner), type(&info) {}

    [[nodiscard]] std::byte* at(std::size_t row) const { return values_.data() + row * stride; }

    /// `T` must be the column's type.
    template <class T>
    [[nodiscard]] WEFT_INLINE T* as(std::size_t row) const {
        if constexpr (is_tag<T>) {
            return tag_value<T>();
        } else {
            return values_.as<T>() + row;
        }
    }

    void mark(std::size_t row, Tick stamp) const {
        changed[row] = stamp;
        for (Tick* bounds : bounds_) {
            row /= fan_out;
            if (!raise(bounds[row], stamp)) break;
        }
    }
    void mark(std::size_t first, std::size_t count, Tick stamp) const;
    /// Marks new rows, if the type is tracked.
    void mark_added(std::size_t first, std::size_t count, Tick stamp) const;
    /// Works out the bounds after the marks were written directly.
    void summarise_marks(std::size_t rows) const;

    /// The first of these rows that has changed since then, or `end`.
    [[nodiscard]] std::size_t find_changed(std::size_t row, std::size_t end, Tick since) const;

    /// False for any row of a type that is not switchable.
    [[nodiscard]] bool is_off(std::size_t row) const {
        return off != nullptr && (off[row / 64] >> (row % 64) & 1U) != 0;
    }
    /// The type must be switchable, unless the row is to be on.
    void set_off(std::size_t row, bool is_to_be_off) const noexcept;

    /// Moves a value, with its marks, to an empty row.
    void relocate(std::size_t row, const Column& to, std::size_t to_row) const noexcept {
        if (plain) [[likely]] {
            // With this column's stride, the address waits for one load less.
            copy_bytes(to.values_.data() + to_row * stride, at(row), stride);
        } else {
            relocate_slowly(row, to, to_row);
        }
    }
    /// Moves the first `count` values, with their marks, to empty rows of another column.
    void relocate_all(std::size_t count, const Column& to, std::size_t to_row) const noexcept;
    /// Exchanges all values and marks with a column of the same type and capacity.
    void trade(Column& other) noexcept;
    /// Writes one value to the rows from `first` up to `end` of a plain column.
    void fill(std::size_t first, std::size_t end, const void* value) const noexcept;
    /// Destroys a value, and leaves its row switched on.
    void destroy(std::size_t row) const noexcept {
        if (plain) return;
        if (off != nullptr) set_off(row, false);
        if (type->destroy != nullptr) type->destroy(at(row), *type);
    }
    /// The same for the first `count` values.
    void destroy_all(std::size_t count) const noexcept;

    // Growing takes two steps, so that all of a table's columns grow or none does.
    // Unless `rows_stay`, the first step may already move the rows.
    void prepare(Memory& memory, std::size_t capacity, bool rows_stay);
    void adopt(std::size_t rows, std::size_t capacity) noexcept;
    void abandon() noexcept;
    /// Where a row will be once the prepared memory is adopted.
    [[nodiscard]] std::byte* upcoming(std::size_t row) const {
        return next_values_.data() != nullptr ? next_values_.data() + row * stride : at(row);
    }

    [[nodiscard]] std::size_t bytes_held() const { return values_.size() + marks_.size(); }

    std::size_t stride;
    /// Whether the type is trivially copyable and has no extras, so that moving a value only copies its
    /// bytes.
    bool plain;
    Store* store;
    const TypeInfo* type;
    Tick* added = nullptr;
    Tick* changed = nullptr;
    /// For a switchable type, a bit for each row that is off. Those past the last row are zero.
    std::uint64_t* off = nullptr;

private:
    // Raises the bound to the stamp, and returns whether it was lower. Tasks may race here, but those that
    // share a bound also share a stamp, so they all write the same value.
    static bool raise(Tick& bound, Tick stamp) {
        const bool lower = load_relaxed(bound) < stamp;
        if (lower) store_relaxed(bound, stamp);
        return lower;
    }
    void adopt_marks(std::size_t rows, std::size_t capacity, Tick* fresh) noexcept;
    void relocate_switch(std::size_t row, const Column& to, std::size_t to_row) const noexcept;
    void relocate_slowly(std::size_t row, const Column& to, std::size_t to_row) const noexcept;

    Buffer values_;
    Buffer marks_;
    /// The levels of bounds, the finest first. Each bound is at least as late as those that it covers, even
    /// past the last row.
    std::array<Tick*, levels> bounds_{};
    Buffer next_values_;
    Buffer next_marks_;
    bool extended_ = false;
};

}  // namespace weft::detail
