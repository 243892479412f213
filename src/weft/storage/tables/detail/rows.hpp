#pragma once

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

    /// Exchanges the arrays of entities alone, with rows of the same capacity.
    void trade_entities(Rows& other) noexcept;

    /// Destroys every value.
    void clear() noexcept;
    [[nodiscard]] std::size_t bytes_held() const;

    std::uint32_t size = 0;
    std::uint32_t capacity = 0;
    /// Never resized once filled, so pointers to columns last.
    Vector<Column> columns;
    std::size_t filled_count = 0;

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

    /// Below this size a row can be added with no more ado. Zero if the table is empty or watched.
    std::uint32_t limit = 0;
    /// From 1, in order of first receiving an entity; zero before that.
    std::uint32_t rank = 0;
    /// In order of creation, which is not state.
    std::uint32_t id = 0;
    /// Whether one of its types is.
    bool watched = false;
    /// Whether all its columns are.
    bool plain = true;
};

}  // namespace weft::detail
