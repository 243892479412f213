#pragma once

// The fast walk for a query that has `Via` or `Inherited` terms and otherwise takes whole tables. It finds
// the far values for a block of rows at a time, so that the loop reaches each with two loads, or has it as a
// constant. It gives the matches that `Cursor` would, in the same order.

#include <cstddef>
#include <cstdint>

#include <weft/query/detail/cursor.hpp>

namespace weft::detail {

struct FarTerm;

class FarCursor {
public:
    static constexpr std::uint32_t block_rows = 1024;

    /// One term's values for the present block. That of a row is `values[indices[row % block_rows]]`.
    struct Found {
        const std::uint16_t* indices;
        /// Where the runs with one value end, or null if they are too short to be worth a loop each.
        const std::uint16_t* run_ends;
        const void* values[block_rows];
    };

    /// `found` is uninitialised room for each far term of the query.
    FarCursor(Matches& matches, const Piece* piece, Found* found);

    /// False at the end.
    [[nodiscard]] bool next(Run& run);
    /// Whether all rows of the last run have the same far values.
    [[nodiscard]] bool is_uniform() const { return uniform_; }

private:
    [[nodiscard]] bool next_block();
    // Each of these two fills `found`, and returns whether every row has a value.
    [[nodiscard]] bool find_values(const FarTerm& term, Found& found) const;
    [[nodiscard]] bool find_row_by_row(const FarTerm& term, Found& found) const;
    [[nodiscard]] bool has_values(std::uint32_t row) const;

    TableCursor tables_;
    const Tables& all_tables_;
    const FarTerm* terms_;
    Found* found_;
    std::size_t count_;
    const Table* table_ = nullptr;
    std::uint32_t row_ = 0;
    /// Where the rows to visit end, in the block and in the table.
    std::uint32_t stop_ = 0;
    std::uint32_t end_ = 0;
    bool uniform_ = false;
    bool complete_ = false;
};

}  // namespace weft::detail
