#pragma once

// The hot loops, into which the user's function is inlined. The shape of a query picks one of three at
// compile time: runs of neighbouring rows, a sieve over one sparse set, or batches of scattered matches.

#include <cstddef>

#include <weft/base/dispatch.hpp>
#include <weft/query/detail/fetch.hpp>

namespace weft::detail {

template <class F, class... Slices>
WEFT_INLINE void each_row(F& function, std::size_t count, Slices... slices) {
    for (std::size_t i = 0; i < count; ++i) function(slices[i]...);
}

template <class F, class... Slices>
WEFT_AVX2 WEFT_VECTORISE WEFT_FLATTEN void each_row_avx2(F& function, std::size_t count, Slices... slices) {
    each_row(function, count, slices...);
}

template <class F, class... Slices>
WEFT_VECTORISE void each_row_vectorised(F& function, std::size_t count, Slices... slices) {
    each_row(function, count, slices...);
}

/// The fewest rows that gain from a copy of their loop.
inline constexpr std::size_t worth_a_call = 16;

/// A long run goes to a copy of the loop that is compiled for vectors, if the build gains from one.
template <bool Vectorises, class F, class... Slices>
WEFT_INLINE void each_in_run(F& function, std::size_t count, Slices... slices) {
    if constexpr (Vectorises && wants_avx2_copy) {
        if (count >= worth_a_call && uses_avx2_copies()) return each_row_avx2(function, count, slices...);
    } else if constexpr (Vectorises && wants_vectorised_copy) {
        if (count >= worth_a_call) return each_row_vectorised(function, count, slices...);
    }
    each_row(function, count, slices...);
}

/// The same for a function that has a loop of its own over that many rows, and is called once.
template <class F>
void once_for_run(F& function, [[maybe_unused]] std::size_t count) {
    if constexpr (wants_avx2_copy) {
        if (count >= worth_a_call && uses_avx2_copies()) return each_row_avx2(function, 1);
    } else if constexpr (wants_vectorised_copy) {
        if (count >= worth_a_call) return each_row_vectorised(function, 1);
    }
    function();
}

/// Calls the function for each match in the piece, or with null in the whole pass. `Form` is the query's
/// `QueryShape`.
template <class Form, bool Vectorises, class F, class... Fetches>
WEFT_INLINE void each_match(Matches& matches, Tick since, const Piece* piece, F& function,
                            Fetches... fetches) {
    typename Form::Walker cursor{matches, since, piece};
    if constexpr (Form::has_one_set) {
        const Sieve sieve{matches};
        for (Run next; cursor.next_candidates(next);) {
            const Run run = next;  // A copy, which can stay in registers.
            for (std::uint32_t i = 0; i < run.count; ++i) {
                if (Spot spot{}; sieve.passes(run, i, spot)) [[likely]] {
                    function(take(fetches, spot)...);
                }
            }
        }
    } else if constexpr (Form::scatters) {
        constexpr std::size_t batch = 64;
        // Left uninitialised: for a query with a few matches, clearing it would be most of the work.
        alignas(Spot) std::byte room[batch * sizeof(Spot)];
        auto* spots = reinterpret_cast<Spot*>(room);
        for (std::size_t count = batch; count == batch;) {
            count = cursor.next(spots, batch);
            for (std::size_t i = 0; i < count; ++i) function(take(fetches, spots[i])...);
        }
    } else {
        for (Run run; cursor.next(run);) {
            (fetches.mark(run), ...);
            each_in_run<Vectorises>(function, run.count, fetches.slice(run)...);
        }
    }
}

}  // namespace weft::detail
