#pragma once

// How a parallel pass is cut up. A compiler may round a row in the vector body of a loop differently from one
// in its tail, so where a loop starts and ends is part of the result. A pass is therefore cut into pieces
// that follow from state alone, and the loop starts anew for each piece on every executor. Threads and
// measured times decide only which task runs which piece.

#include <cstddef>

#include <weft/query/detail/matches.hpp>

namespace weft::detail {

/// The part of a pass that one task does: the pieces that start in one of `parts` equal stretches of it.
struct Share {
    std::size_t index = 0;
    std::size_t parts = 1;
};

/// Whether one call may take all the pieces of a share, which saves setting up for each. Only a pass over
/// whole tables is joined, and its loop still starts and ends at the same rows.
enum class Joining : bool { forbidden, allowed };
[[nodiscard]] bool can_join(const Matches& matches);

/// Runs the loop over a piece, which is null for a pass without rows. Unless pieces are joined, `number`
/// counts those of the whole pass from zero.
using PieceWork = void (*)(void* context, const Piece* piece, std::size_t number);

/// No fewer than the pieces of a pass, and at least one.
[[nodiscard]] std::size_t most_pieces(Matches& matches);

/// Calls `work` for each piece of the share, in order.
void run_share(Matches& matches, Share share, Joining joining, void* context, PieceWork work);

/// Takes passes over whole tables through their rows together. For each stretch of a table in the share, it
/// calls `work` for each pass that has that table, with the position of the pass for a number. The loops
/// start and end at the rows where those of `run_share` do.
void run_interleaved(std::span<Matches* const> passes, Share share, void* context, PieceWork work);

/// Calls `work` for each piece of a pass, on the executor. Rethrows the exception of the earliest piece.
/// Null stands for the executor of the running schedule, if any. `scope` is the piece of a `Scope`.
void run_pieces(Matches& matches, Executor* executor, void* context, PieceWork work,
                const Piece* scope = nullptr);

}  // namespace weft::detail
