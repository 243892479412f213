#pragma once

// A table is an array of entities with a column for each of their component types. Row `i` of every array
// belongs to the same entity, and the rows have no gaps. A sparse set has the same form, with one column.

#include <cstddef>
#include <cstdint>
#include <span>

#include <weft/base/entity.hpp>
#include <weft/storage/tables/detail/column.hpp>

namespace weft::detail {

/// Entities side by side with their columns: what a table and a sparse set have in common.
class Rows {
public:
    explicit Rows(Memory& memory);
    Rows(const Rows&) = delete;
    Rows& operator=(const Rows&) = delete;
    ~Rows();

    [[nodiscard]] WEFT_INLINE Entity* entities() const { return entities_.as<Entity>(); }
    /// The columns that have bytes or marks, which come first.
    [[nodiscard]] std::span<const Column> filled() const { return {columns.data(), filled_count}; }

    void make_room(std::size_t count) {
        if (capacity - size < count) resize(capacity_for(count));
    }
    /// The capacity at which `count` more rows fit.
    [[nodiscard]] std::size_t capacity_for(std::size_t count) const;
    /// Changes the capacity, which must hold all rows.
    void resize(std::size_t new_capacity);

    // The steps of `resize`, for filling new rows while the old ones are still in place.
    void prepare(std::size_t new_capacity, bool rows_stay = true);
    void adopt() noexcept;
    void abandon() noexcept;

    /// Exchanges the entities, and the columns that both have, with rows of the same capacity.
    void trade(Rows& other) noexcept;
    /// Moves one of its columns, of a trivial type, to new memory, and returns the old.
    [[nodiscard]] Buffer detach(const Column& column);
    /// Call after an array has moved or the rank has changed.
    void announce_layout() noexcept;

    /// Call after `row` was emptied, and `size` lowered so that the last row can fill the gap.
    WEFT_INLINE void note_gap(std::uint32_t row) const {
        if (written.rows == 0) [[likely]] {
            return;
        }
        written.mark(row);
        written.mark(size);
    }

    /// Destroys every value.
    void clear() noexcept;
    [[nodiscard]] std::size_t bytes_held() const;

    /// Never resized once filled, so pointers to columns last.
    Vector<Column> columns;
    std::size_t filled_count = 0;
    /// The blocks in which a row has changed hands.
    mutable Written written;
    /// Rises whenever entities leave a table, which is the only way for a row to change hands. It is not
    /// state.
    std::uint64_t departures = 0;
    /// Rises with each `announce_layout`. It is not state.
    std::uint64_t layout = 0;
    /// A table's position in the order of iteration, which is state. Ranks count from 1 in order of first
    /// receiving an entity. A table that has had none has rank zero, and so has a sparse set.
    std::uint32_t rank = 0;
    std::uint32_t size = 0;
    std::uint32_t capacity = 0;

private:
    Buffer entities_;
    Buffer next_entities_;
    std::uint32_t next_capacity_ = 0;
    bool extended_ = false;
    Memory& memory_;
};

/// The entities that have exactly these table components.
struct Table : Rows {
    using Rows::Rows;

    /// While `size` is below this, the fast path of `spawn` may add a row. It is the capacity, or zero if the
    /// table is empty or watched, since those need the general path.
    std::uint32_t limit = 0;
    /// In order of creation, which is not state.
    std::uint32_t id = 0;
    /// Whether any of the table's types has a hook, a rule or change tracking.
    bool watched = false;
    /// Whether every column is plain, so that rows move as bytes and need no destructor.
    bool plain = true;
};

}  // namespace weft::detail
