#pragma once

// An edge leads from a table to the one that differs from it in one type. It also keeps a plan for copying
// the other types' values between the two, so that a move between plain tables finds no column anew. The plan
// lists the columns by size, so that the commonest sizes take a few instructions each.

#include <cstddef>
#include <cstdint>
#include <cstring>

#include <weft/storage/tables/detail/store.hpp>
#include <weft/storage/tables/private/relocate.hpp>

namespace weft::detail {

/// It is followed in memory by room for a `Step` for each filled column of the table that it leaves.
class Edge {
public:
    /// The values of one type in both tables.
    struct Step {
        std::byte* from;
        std::byte* to;
        std::size_t size;
    };

    Edge(Table& one, Table& other) : from(&one), to(&other) {}

    /// Whether the arrays of both tables are where they were when `plan` was called.
    [[nodiscard]] bool is_planned() const { return layout_ == from->layout + to->layout; }
    /// Both tables must be ranked, and plain.
    void plan() noexcept;

    /// Copies the values in `row` to `new_row` of the other table, and then those in `last` into the gap.
    WEFT_INLINE void carry(std::size_t row, std::size_t new_row, std::size_t last) const noexcept {
        const Step* step = reinterpret_cast<const Step*>(this + 1);
        for (const Step* end = eights_end_; step != end; ++step) carry_one<8>(*step, row, new_row, last);
        for (const Step* end = fours_end_; step != end; ++step) carry_one<4>(*step, row, new_row, last);
        if (step != end_) carry_other_sizes(row, new_row, last);
    }

    Table* from;
    Table* to;

private:
    template <std::size_t Size>
    WEFT_INLINE static void carry_one(Step step, std::size_t row, std::size_t new_row, std::size_t last) {
        std::memcpy(step.to + new_row * Size, step.from + row * Size, Size);
        std::memmove(step.from + row * Size, step.from + last * Size, Size);
    }
    void carry_other_sizes(std::size_t row, std::size_t new_row, std::size_t last) const noexcept;

    /// The sum of both tables' `layout` when the plan was made. A ranked table's is never zero.
    std::uint64_t layout_ = 0;
    const Step* eights_end_ = nullptr;
    const Step* fours_end_ = nullptr;
    const Step* end_ = nullptr;
};

}  // namespace weft::detail
