#pragma once

// A column is the array of one component type in a table or sparse set. For a tracked type it also keeps, per
// row, the ticks at which the value was added and last changed, and for a switchable one whether it is off.
// Marks and switches always move with their value.

#include <array>
#include <cstddef>
#include <cstdint>

#include <weft/reflect/type.hpp>
#include <weft/storage/memory/detail/memory.hpp>
#include <weft/storage/tables/detail/tick.hpp>
#include <weft/storage/tables/detail/written.hpp>

namespace weft::detail {

struct Store;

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
    static constexpr std::size_t most_listed = 1024;

    Column(Store& owner, const TypeInfo& info)
        : store(&owner), type(&info), stride(info.size), plain(info.trivial() && !has_extras(info.traits)) {}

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

    /// Notes that values were handed out or changed, for a caller that does not know their type.
    void note_write(std::size_t first, std::size_t count, Tick stamp) const;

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
    /// Works out the bounds after marks were written directly, for rows as `destroy_rows` takes them.
    void summarise_marks(std::size_t first, std::size_t end) const;

    /// The first of these rows that has changed since then, or `end`.
    [[nodiscard]] std::size_t find_changed(std::size_t row, std::size_t end, Tick since) const;
    /// Lists in order the changed rows among some of those from `row` on, and returns how many. It moves
    /// `row` past those that it has looked at. `rows` must have room for `most_listed`.
    [[nodiscard]] std::size_t list_changed(std::uint32_t& row, std::uint32_t end, Tick since,
                                           std::uint32_t* rows) const;

    /// False for any row of a type that is not switchable.
    [[nodiscard]] bool is_off(std::size_t row) const {
        return off != nullptr && (off[row / 64] >> (row % 64) & 1U) != 0;
    }
    /// The type must be switchable, unless the row is to be on.
    void set_off(std::size_t row, bool is_to_be_off) const noexcept;

    /// Moves a value of any type, with its marks, to an empty row.
    void relocate_slowly(std::size_t row, const Column& to, std::size_t to_row) const noexcept;
    /// Moves the first `count` values, with their marks, to empty rows of another column.
    void relocate_all(std::size_t count, const Column& to, std::size_t to_row) const noexcept;
    /// Exchanges all values and marks with a column of the same type and capacity.
    void trade(Column& other) noexcept;
    /// Copies that many values of a trivial type to new memory, and returns the old.
    [[nodiscard]] Buffer detach(Memory& memory, std::size_t rows);
    /// Writes one value to the rows from `first` up to `end` of a plain column.
    void fill(std::size_t first, std::size_t end, const void* value) const noexcept;
    /// Destroys a value, and leaves its row switched on.
    void destroy(std::size_t row) const noexcept {
        if (plain) return;
        if (off != nullptr) set_off(row, false);
        if (type->destroy != nullptr) type->destroy(at(row), *type);
    }
    /// The same for the rows from `first`, which starts a block, up to the end of a block or of all rows.
    void destroy_rows(std::size_t first, std::size_t end) const noexcept;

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

    Store* store;
    const TypeInfo* type;
    Tick* added = nullptr;
    Tick* changed = nullptr;
    /// For a switchable type, a bit for each row that is off. Those past the last row are zero.
    std::uint64_t* off = nullptr;
    /// The blocks in which values, marks or switches were written. Those whose rows changed hands are marked
    /// in the `Rows` instead.
    mutable Written written;
    // These two lie beside the address of the values, so that moving a row reads one line of each column.
    std::size_t stride;
    /// Whether the type is trivially copyable and has no extras, so that moving a value only copies its
    /// bytes.
    bool plain;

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
